// Correct programs that share memory between threads, and so look like those of races.cu.

#include "cases.cuh"

// ---- No conflict at all

__global__ void neighbouring_bytes(char* out) {
    __shared__ char cells[64];
    cells[threadIdx.x] = static_cast<char>(threadIdx.x);
    __syncthreads();
    out[threadIdx.x * gridDim.x + blockIdx.x] = cells[63 - threadIdx.x];
}

CASE(bytes_of_one_word) {
    neighbouring_bytes<<<3, 64>>>(unwritten<char>(192));
}

struct alignas(16) Particle {
    float x, y, z, energy;
};

// The three loads become one of all four fields, while another warp writes the fourth.
__global__ void move_and_heat(Particle* particles, float* out) {
    Particle& particle = particles[threadIdx.x % 32];
    if (threadIdx.x < 32) {
        out[threadIdx.x] = particle.x + particle.y + particle.z;
    } else {
        particle.energy = 5;
    }
}

CASE(widened_load) {
    move_and_heat<<<1, 64>>>(reinterpret_cast<Particle*>(filled(128, 1.0F)), unwritten<float>(32));
}

__global__ void red_black(float* cells, int colour, int n) {
    const int i = 2 * global_index() + colour;
    if (i > 0 && i < n - 1) {
        cells[i] = (cells[i - 1] + cells[i + 1]) / 2;
    }
}

CASE(red_black_in_place) {
    float* const cells = counting<float>(255);
    for (int step = 0; step < 4; ++step) {
        red_black<<<2, 64>>>(cells, step % 2, 255);
    }
}

__global__ void any_positive(const int* in, int* found) {
    if (in[global_index()] > 0) {
        *found = 1;  // Note race: "same value"
    }
}

CASE(two_writes_of_one_value) {
    any_positive<<<3, 64>>>(counting<int>(192), filled(1, 0));
}

__global__ void everyone_zeroes(int* out) {
    __shared__ int count;
    count = 0;  // Note race: "same value"
    __syncthreads();
    atomicAdd(&count, 1);
    __syncthreads();
    out[threadIdx.x] = count;
}

CASE(every_thread_zeroes_the_counter) {
    everyone_zeroes<<<1, 96>>>(unwritten<int>(96));
}

__global__ void append(int* queue, int* size) {
    queue[atomicAdd(size, 1)] = global_index();
}

CASE(slots_from_an_atomic_counter) {
    append<<<3, 50>>>(unwritten<int>(150), filled(1, 0));
}

// As in NVIDIA's programming guide: the first guess is a plain read, which the swap then checks.
__device__ void atomic_maximum(float* address, float value) {
    auto* const bits = reinterpret_cast<int*>(address);
    int seen = *bits;  // Allow note race
    int assumed = 0;
    do {
        assumed = seen;
        seen = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (seen != assumed);
}

__global__ void maximum(const float* in, float* out) {
    atomic_maximum(out, in[global_index()]);
}

CASE(compare_and_swap_loop) {
    float* const out = filled(1, 0.0F);
    maximum<<<3, 64>>>(counting<float>(192), out);
    REQUIRE(fetch(out) == 191);
}

// ---- Barriers

__global__ void sum_with_syncwarp(int* data) {
    __shared__ int cells[64];
    const unsigned t = threadIdx.x;
    cells[t] = data[t];
    __syncthreads();
    if (t < 32) {
        int sum = cells[t];
        for (unsigned distance = 32; distance > 0; distance /= 2) {
            sum += cells[t + distance];
            __syncwarp();
            cells[t] = sum;
            __syncwarp();
        }
        data[t] = sum;
    }
}

CASE(last_warp_with_syncwarp) {
    int* const data = filled(64, 1);
    sum_with_syncwarp<<<1, 64>>>(data);
    REQUIRE(fetch(data) == 64);
}

__global__ void shrinking_masks(int* data) {
    const unsigned t = threadIdx.x;
    for (unsigned half = 16; half > 0 && t < half; half /= 2) {
        data[t] += data[t + half];
        __syncwarp((1U << half) - 1);
    }
}

CASE(syncwarp_with_shrinking_masks) {
    int* const data = filled(32, 1);
    shrinking_masks<<<1, 32>>>(data);
    REQUIRE(fetch(data) == 32);
}

// Lane 0 never meets lane 2, but lane 1 meets one and then the other.
__global__ void relay(int* cell) {
    if (threadIdx.x == 0) {
        *cell = 1;
    }
    if (threadIdx.x <= 1) {
        __syncwarp(0b011);
    }
    if (threadIdx.x >= 1) {
        __syncwarp(0b110);
    }
    if (threadIdx.x == 2) {
        *cell += 1;
    }
}

CASE(order_is_transitive) {
    relay<<<1, 3>>>(unwritten<int>(1));
}

__global__ void double_buffered(const int* in, int* out, int tiles) {
    __shared__ int buffers[2][64];
    int sum = 0;
    for (int i = 0; i < tiles; ++i) {
        buffers[i % 2][threadIdx.x] = in[i * 64 + threadIdx.x];
        __syncthreads();
        sum += buffers[i % 2][63 - threadIdx.x];
    }
    out[global_index()] = sum;
}

CASE(one_barrier_with_two_buffers) {
    double_buffered<<<300, 64>>>(counting<int>(320), unwritten<int>(300 * 64), 5);
}

__global__ void reverse_in_global(int* data) {
    int* const part = data + blockIdx.x * blockDim.x;
    const int taken = part[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    part[threadIdx.x] = taken;
}

CASE(barrier_orders_global_memory) {
    reverse_in_global<<<2, 96>>>(counting<int>(192));
}

// A thread that has returned counts as having arrived, with all that it wrote.
__global__ void write_and_leave(int* out) {
    __shared__ int cells[64];
    cells[threadIdx.x] = 1;
    if (threadIdx.x >= 20) {
        return;
    }
    __syncthreads();
    out[threadIdx.x] = cells[threadIdx.x] + cells[threadIdx.x + 20] + cells[threadIdx.x + 40];
}

CASE(writer_returns_before_the_barrier) {
    write_and_leave<<<1, 64>>>(unwritten<int>(20));
}

// ---- Locks

__device__ void lock(int* mutex) {
    while (atomicCAS(mutex, 0, 1) != 0) {
    }
    __threadfence();
}

__device__ void unlock(int* mutex) {
    __threadfence();
    atomicExch(mutex, 0);
}

__global__ void count_under_lock(int* mutex, int* total) {
    lock(mutex);
    *total += 1;
    unlock(mutex);
}

void count_with(void (*kernel)(int*, int*), int blocks, int threads) {
    int* const total = filled(1, 0);
    kernel<<<blocks, threads>>>(filled(1, 0), total);
    REQUIRE(fetch(total) == blocks * threads);
}

CASE(spin_lock_between_blocks) {
    count_with(count_under_lock, 300, 1);
}

CASE(spin_lock_within_a_warp) {
    count_with(count_under_lock, 1, 32);
}

CASE(spin_lock_for_every_thread) {
    count_with(count_under_lock, 3, 70);
}

// The form that was needed before Volta.
__global__ void count_inside_the_loop(int* mutex, int* total) {
    for (bool done = false; !done;) {
        if (atomicExch(mutex, 1) == 0) {
            __threadfence();
            *total += 1;
            __threadfence();
            atomicExch(mutex, 0);
            done = true;
        }
    }
}

CASE(try_lock_in_a_loop) {
    count_with(count_inside_the_loop, 2, 40);
}

__global__ void count_under_shared_lock(int* /*unused*/, int* total) {
    __shared__ int mutex;
    if (threadIdx.x == 0) {
        mutex = 0;
    }
    __syncthreads();
    while (atomicCAS(&mutex, 0, 1) != 0) {
    }
    __threadfence_block();
    *total += 1;
    __threadfence_block();
    atomicExch(&mutex, 0);
}

CASE(spin_lock_in_shared_memory) {
    count_with(count_under_shared_lock, 1, 70);
}

__global__ void one_locks_for_all(int* mutex, int* totals) {
    if (threadIdx.x == 0) {
        lock(mutex);
    }
    __syncthreads();
    totals[(threadIdx.x + blockIdx.x) % blockDim.x] += 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        unlock(mutex);
    }
}

CASE(lock_held_for_a_whole_block) {
    int* const totals = filled(64, 0);
    one_locks_for_all<<<10, 64>>>(filled(1, 0), totals);
    REQUIRE(fetch(totals + 5) == 10);
}

// ---- The last block finishes the sum

enum class Form { both_fences, writer_fence_only, volatile_parts };

template <Form form, typename Part>
__global__ void last_block_sums(Part* parts, unsigned* done, int* total) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = 2;
        __threadfence();
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) {
        if (form == Form::both_fences) {
            __threadfence();
        }
        for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) {
            atomicAdd(total, parts[i]);
        }
        if (threadIdx.x == 0) {
            *done = 0;
        }
    }
}

template <Form form, typename Part>
void sum_twice() {
    int* const total = filled(1, 0);
    unsigned* const done = filled(1, 0U);
    int* const parts = unwritten<int>(300);
    last_block_sums<form, Part><<<300, 64>>>(parts, done, total);
    last_block_sums<form, Part><<<5, 64>>>(parts, done, total);
    REQUIRE(fetch(total) == 610);
}

CASE(last_block_with_both_fences) {
    sum_twice<Form::both_fences, int>();
}

// NVIDIA's threadFenceReduction sample has this form.
CASE(last_block_with_the_writers_fence) {
    sum_twice<Form::writer_fence_only, int>();
}

// NVIDIA's programming guide has this one.
CASE(last_block_with_volatile_parts) {
    sum_twice<Form::volatile_parts, volatile int>();
}

// Every thread writes, and one fence after the barrier publishes it all.
__global__ void last_block_sums_rows(int* rows, unsigned* done, int* totals) {
    rows[global_index()] = 1;
    __syncthreads();
    bool is_last = false;
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicAdd(done, 1) == gridDim.x - 1;
        __threadfence();
    }
    if (__syncthreads_or(is_last)) {
        int sum = 0;
        for (unsigned block = 0; block < gridDim.x; ++block) {
            sum += rows[block * blockDim.x + threadIdx.x];
        }
        totals[threadIdx.x] = sum;
    }
}

CASE(last_block_with_one_fence_for_the_block) {
    int* const totals = unwritten<int>(64);
    last_block_sums_rows<<<20, 64>>>(unwritten<int>(20 * 64), filled(1, 0U), totals);
    REQUIRE(fetch(totals + 63) == 20);
}

// The ticket reaches the other lanes by a shuffle, with no barrier.
__global__ void last_warp_sums(int* parts, unsigned* done, int* total) {
    unsigned ticket = 0;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = 3;
        __threadfence();
        ticket = atomicAdd(done, 1);
    }
    if (__shfl_sync(all_lanes, ticket, 0) == gridDim.x - 1) {
        __threadfence();
        atomicAdd(total, parts[threadIdx.x]);
    }
}

CASE(last_block_told_by_a_shuffle) {
    int* const total = filled(1, 0);
    last_warp_sums<<<32, 32>>>(unwritten<int>(32), filled(1, 0U), total);
    REQUIRE(fetch(total) == 96);
}

// ---- Flags

__global__ void hand_over(int* data, volatile int* flag, int producer) {
    if (global_index() == producer) {
        *data = 42;
        __threadfence();
        *flag = 1;
    } else if (global_index() == 0) {
        while (*flag == 0) {
        }
        __threadfence();
        *data += 1;
    }
}

CASE(producer_and_consumer) {
    for (const int producer : {1, 40, 100}) {  // In the same warp, the same block, and another.
        int* const data = unwritten<int>(1);
        hand_over<<<2, 64>>>(data, filled(1, 0), producer);
        REQUIRE(fetch(data) == 43);
    }
}

__global__ void ring_buffer(int* out, int count) {
    __shared__ int slots[4];
    __shared__ volatile int written;
    __shared__ volatile int taken;
    if (threadIdx.x == 0) {
        written = 0;
        taken = 0;
    }
    __syncthreads();
    for (int i = 0; i < count && threadIdx.x == 32; ++i) {
        while (i - taken == 4) {
        }
        __threadfence_block();
        slots[i % 4] = i;
        __threadfence_block();
        written = i + 1;
    }
    for (int i = 0; i < count && threadIdx.x == 0; ++i) {
        while (written == i) {
        }
        __threadfence_block();
        *out += slots[i % 4];
        __threadfence_block();
        taken = i + 1;
    }
}

CASE(ring_buffer_between_warps) {
    int* const out = filled(1, 0);
    ring_buffer<<<1, 64>>>(out, 20);
    REQUIRE(fetch(out) == 190);
}

__global__ void chained_scan(int* sums, int* ready, int* next_tile) {
    const int tile = atomicAdd(next_tile, 1);
    int before = 0;
    if (tile > 0) {
        while (atomicAdd(&ready[tile - 1], 0) == 0) {
        }
        before = sums[tile - 1];
    }
    sums[tile] = before + 1;
    __threadfence();
    atomicAdd(&ready[tile], 1);
}

// Textbooks fence the writer only.
CASE(scan_passed_from_block_to_block) {
    int* const sums = unwritten<int>(300);
    chained_scan<<<300, 1>>>(sums, filled(300, 0), filled(1, 0));
    REQUIRE(fetch(sums + 299) == 300);
}

enum Status : int { nothing, own_sum_known, prefix_known };

__global__ void look_back(int* own_sums, int* prefixes, volatile int* status, int* next_tile) {
    const int tile = atomicAdd(next_tile, 1);
    own_sums[tile] = 2;
    __threadfence();
    status[tile] = own_sum_known;
    int sum = 2;
    for (int other = tile - 1; other >= 0; --other) {
        int seen = nothing;
        while ((seen = status[other]) == nothing) {
        }
        __threadfence();
        sum += seen == prefix_known ? prefixes[other] : own_sums[other];
        if (seen == prefix_known) {
            break;
        }
    }
    prefixes[tile] = sum;
    __threadfence();
    status[tile] = prefix_known;
}

CASE(decoupled_look_back) {
    int* const prefixes = unwritten<int>(400);
    look_back<<<400, 1>>>(unwritten<int>(400), prefixes, filled(400, 0), filled(1, 0));
    REQUIRE(fetch(prefixes + 399) == 800);
}

// Status and sum share a word, so that no fence is needed. A warp looks at 32 tiles at once.
__global__ void packed_look_back(volatile int* words, int* next_tile) {
    const int lane = threadIdx.x;
    const int tile = __shfl_sync(all_lanes, lane == 0 ? atomicAdd(next_tile, 1) : 0, 0);
    if (lane == 0) {
        words[tile] = 2 << 2 | own_sum_known;
    }
    int sum = 2;
    for (int other = tile - 1 - lane, complete = 0; complete == 0; other -= 32) {
        int word = nothing;
        do {
            word = other < 0 ? prefix_known : words[other];
        } while (__any_sync(all_lanes, word == nothing));
        complete = __ffs(__ballot_sync(all_lanes, word % 4 == prefix_known));
        sum += __reduce_add_sync(all_lanes, complete == 0 || lane < complete ? word >> 2 : 0);
    }
    if (lane == 0) {
        words[tile] = sum << 2 | prefix_known;
    }
}

CASE(decoupled_look_back_in_one_word) {
    int* const words = filled(400, 0);
    packed_look_back<<<400, 32>>>(words, filled(1, 0));
    REQUIRE(fetch(words + 399) >> 2 == 800);
}

__device__ void wait_for_all_blocks(unsigned* arrivals, unsigned round) {
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrivals, 1);
        while (*static_cast<volatile unsigned*>(arrivals) < round * gridDim.x) {
        }
        __threadfence();
    }
    __syncthreads();
}

__global__ void rotate(int* data, unsigned* arrivals) {
    for (unsigned step = 0; step < 3; ++step) {
        const int taken = data[(global_index() + 64) % 256];
        wait_for_all_blocks(arrivals, 2 * step + 1);
        data[global_index()] = taken;
        wait_for_all_blocks(arrivals, 2 * step + 2);
    }
}

CASE(hand_made_grid_barrier) {
    int* const data = counting<int>(256);
    rotate<<<4, 64>>>(data, filled(1, 0U));
    REQUIRE(fetch(data) == 192);
}

// Of two children, the one that arrives second goes on to their parent.
__global__ void climb_the_tree(int* sums, int* visits) {
    int node = 128 + global_index();
    sums[node] = 1;
    for (node /= 2; node > 0; node /= 2) {
        __threadfence();
        if (atomicAdd(&visits[node], 1) == 0) {
            return;
        }
        __threadfence();
        sums[node] = sums[2 * node] + sums[2 * node + 1];
    }
}

CASE(tree_summed_from_the_leaves) {
    int* const sums = unwritten<int>(256);
    climb_the_tree<<<2, 64>>>(sums, filled(128, 0));
    REQUIRE(fetch(sums + 1) == 128);
}
