// Values that nobody wrote: those that matter, and those that never do.

#include "cases.cuh"

#pragma nv_diag_suppress used_before_set

// ---- Those that matter

__global__ void block_sum(const float* in, float* out, int n) {
    __shared__ float cells[64];
    const unsigned t = threadIdx.x;
    if (global_index() < n) {
        cells[t] = in[global_index()];
    }
    for (unsigned half = 32; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) {
            cells[t] += cells[t + half];  // Expect uninitialized: "cells" "36" "zero"
        }
    }
    if (t == 0) {
        out[blockIdx.x] = cells[0];
    }
}

CASE(partial_block_sums_unwritten_cells) {
    block_sum<<<2, 64>>>(filled(100, 1.0F), unwritten<float>(2), 100);
}

CASE(whole_blocks_write_every_cell) {
    block_sum<<<2, 64>>>(filled(128, 1.0F), unwritten<float>(2), 128);
}

__global__ void add_to_total(const float* in, float* total) {
    atomicAdd(total, in[threadIdx.x]);  // Expect uninitialized: "cudaMemset|zero"
}

CASE(total_never_zeroed) {
    add_to_total<<<1, 32>>>(filled(32, 1.0F), unwritten<float>(1));
}

CASE(total_zeroed_by_memset) {
    float* const total = unwritten<float>(1);
    cudaMemset(total, 0, sizeof(float));
    add_to_total<<<1, 32>>>(filled(32, 1.0F), total);
}

__global__ void accumulate(const float* in, float* out, int n) {
    for (int i = 0; i < n; ++i) {
        out[threadIdx.x] += in[i];  // Expect uninitialized
    }
}

CASE(output_never_zeroed) {
    accumulate<<<1, 32>>>(filled(8, 1.0F), unwritten<float>(32), 8);
}

__global__ void sum_in_a_variable(const float* in, float* out, int n) {
    float sum;
    for (int i = 0; i < n; ++i) {
        sum += in[i];  // Expect with -G uninitialized: "variable"
    }
    *out = sum;
}

CASE(variable_never_zeroed) {
    sum_in_a_variable<<<1, 1>>>(filled(8, 1.0F), unwritten<float>(1), 8);
}

__global__ void local_histogram(const int* in, int* out, int n) {
    int counts[16];
    for (int i = 0; i < n; ++i) {
        ++counts[in[i]];  // Expect uninitialized: "local"
    }
    *out = counts[in[0]];
}

CASE(local_array_never_zeroed) {
    local_histogram<<<1, 1>>>(counting<int>(8), unwritten<int>(1), 8);
}

__global__ void shared_histogram(int* out) {
    __shared__ int bins[64];
    if (threadIdx.x < 32) {
        bins[threadIdx.x] = 0;
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], 1);  // Expect uninitialized: "bins" "32"
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}

CASE(half_of_the_bins_zeroed) {
    shared_histogram<<<1, 64>>>(unwritten<int>(64));
}

__global__ void only_first_block_loads(int* out) {
    __shared__ int factor;
    if (global_index() == 0) {
        factor = out[0];
    }
    __syncthreads();
    out[global_index()] = factor * 3;  // Expect uninitialized: "factor"
}

CASE(shared_memory_is_fresh_in_each_block) {
    only_first_block_loads<<<300, 32>>>(filled(300 * 32, 1));
}

__global__ void double_all(float* data) {
    data[threadIdx.x] *= 2;  // Expect uninitialized: "100" "400" "bytes"
}

CASE(element_count_where_bytes_are_due) {
    const float values[100] = {};
    float* const data = unwritten<float>(100);
    cudaMemcpy(data, values, 100, cudaMemcpyHostToDevice);
    double_all<<<1, 100>>>(data);
}

__global__ void fill(int* out) {
    out[global_index()] = 1;
}

__global__ void increment(int* data, int n) {
    if (global_index() < n) {
        data[global_index()] += 1;  // Expect uninitialized: "96 to 99"
    }
}

CASE(block_count_rounds_down) {
    int* const data = unwritten<int>(100);
    fill<<<100 / 32, 32>>>(data);
    increment<<<4, 32>>>(data, 100);
}

__global__ void gather(const int* places, const int* in, int* out) {
    const int place = places[threadIdx.x];  // Expect uninitialized: "address"
    out[threadIdx.x] = in[place & 7];
}

CASE(decides_an_address) {
    gather<<<1, 8>>>(unwritten<int>(8), filled(8, 1), unwritten<int>(8));
}

__global__ void count_marked(const int* marks, int* count) {
    const int mark = marks[threadIdx.x];  // Expect uninitialized: "branch"
    if (mark != 0) {
        atomicAdd(count, 1);
    }
}

CASE(decides_a_branch) {
    count_marked<<<1, 8>>>(unwritten<int>(8), filled(1, 0));
}

__global__ void negate(int* data) {
    data[threadIdx.x] = -data[threadIdx.x];  // Expect uninitialized
}

CASE(survives_a_copy_between_allocations) {
    int* const copy = filled(8, 1);
    cudaMemcpy(copy, unwritten<int>(8), 8 * sizeof(int), cudaMemcpyDeviceToDevice);
    negate<<<1, 8>>>(copy);
}

__device__ __noinline__ int squared(int x) {
    return x * x;
}

__global__ void pass_along(const int* in, int* out) {
    const int x = in[threadIdx.x];  // Expect uninitialized
    out[threadIdx.x] = squared(__shfl_xor_sync(all_lanes, x, 1));
}

CASE(survives_a_shuffle_and_a_call) {
    pass_along<<<1, 32>>>(unwritten<int>(32), unwritten<int>(32));
}

// ---- Those that never do

struct alignas(16) Padded {
    char tag;
    int count;
    short level;
};

__global__ void make_records(Padded* out) {
    __shared__ Padded records[32];
    Padded record;
    record.tag = 'x';
    record.count = threadIdx.x;
    record.level = 3;
    records[threadIdx.x] = record;
    __syncthreads();
    out[threadIdx.x] = records[31 - threadIdx.x];
}

__global__ void update_records(Padded* records) {
    Padded record = records[threadIdx.x];
    record.count += record.tag + record.level;
    ++record.tag;
    records[threadIdx.x] = record;
}

CASE(struct_copied_with_its_padding) {
    Padded* const records = unwritten<Padded>(32);
    make_records<<<1, 32>>>(records);
    update_records<<<1, 32>>>(records);
    REQUIRE(fetch(records).count == 31 + 'x' + 3);
}

struct Flags {
    unsigned seen : 1;
    unsigned depth : 7;
    int change : 5;
    unsigned spare : 19;
};

// Setting a bit-field reads the whole word, and writes it back.
__global__ void set_fields(Flags* flags) {
    flags[threadIdx.x].seen = threadIdx.x % 2;
    flags[threadIdx.x].change = -3;
}

__global__ void use_fields(const Flags* flags, int* out) {
    if (flags[threadIdx.x].seen) {
        out[threadIdx.x] = flags[threadIdx.x].change * 2;
    }
}

CASE(bit_fields) {
    Flags* const flags = unwritten<Flags>(8);
    int* const out = unwritten<int>(8);
    set_fields<<<1, 8>>>(flags);
    use_fields<<<1, 8>>>(flags, out);
    REQUIRE(fetch(out + 1) == -6);
}

__global__ void set_three(float4* points, uchar4* pixels) {
    points->x = points->y = points->z = 2;
    pixels->x = pixels->y = pixels->z = 3;
}

__global__ void use_three(const float4* points, const uchar4* pixels, float* out) {
    const float4 point = *points;
    const uchar4 pixel = *pixels;
    *out = point.x * pixel.x + point.y * pixel.y + point.z * pixel.z;
}

CASE(fourth_element_unused) {
    float4* const points = unwritten<float4>(1);
    uchar4* const pixels = unwritten<uchar4>(1);
    float* const out = unwritten<float>(1);
    set_three<<<1, 1>>>(points, pixels);
    use_three<<<1, 1>>>(points, pixels, out);
    REQUIRE(fetch(out) == 18);
}

__global__ void load_then_choose(float* out, unsigned n) {
    __shared__ float cells[64];
    if (threadIdx.x < n) {
        cells[threadIdx.x] = 2;
    }
    __syncthreads();
    const float square = cells[63 - threadIdx.x] * cells[63 - threadIdx.x];
    out[threadIdx.x] = 63 - threadIdx.x < n ? square : 0;
}

CASE(selected_away) {
    load_then_choose<<<1, 64>>>(unwritten<float>(64), 40);
}

// The optimiser tests both halves of the && at once.
__global__ void short_circuit(int* count, unsigned n) {
    __shared__ int cells[64];
    if (threadIdx.x < n) {
        cells[threadIdx.x] = threadIdx.x;
    }
    __syncthreads();
    const int cell = cells[threadIdx.x];
    if (threadIdx.x < n && cell > 3) {
        atomicAdd(count, 1);
    }
}

CASE(second_half_of_a_false_condition) {
    short_circuit<<<1, 64>>>(filled(1, 0), 40);
}

__global__ void ragged_product(const float* a, float* out, unsigned rows) {
    __shared__ float tile[8][8];
    const unsigned row = threadIdx.y;
    const unsigned col = threadIdx.x;
    if (row < rows) {
        tile[row][col] = a[row * 8 + col];
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 8; ++k) {
        sum += tile[row][k] * tile[0][col];
    }
    if (row < rows) {
        out[row * 8 + col] = sum;
    }
}

CASE(computed_with_but_never_stored) {
    ragged_product<<<1, dim3(8, 8)>>>(filled(40, 1.0F), unwritten<float>(40), 5);
}

// Threads past the end compute with anything, in functions that branch on their argument.
__global__ void ragged_maths(const float* in, float* out, unsigned n) {
    __shared__ float cells[32];
    if (threadIdx.x < n) {
        cells[threadIdx.x] = in[threadIdx.x];
    }
    __syncthreads();
    const float result = expf(cells[threadIdx.x]) / 3;
    if (threadIdx.x < n) {
        out[threadIdx.x] = result;
    }
}

CASE(maths_library_on_an_unused_value) {
    ragged_maths<<<1, 32>>>(filled(20, 1.0F), unwritten<float>(20), 20);
}

__global__ void broadcast(const int* in, int* out) {
    int value;
    if (threadIdx.x == 0) {
        value = atomicAdd(out + 32, *in);
    }
    out[threadIdx.x] = __shfl_sync(all_lanes, value, 0) + 1;
}

CASE(only_the_source_lane_has_a_value) {
    broadcast<<<1, 32>>>(filled(1, 5), filled(33, 0));
}

__global__ void first_match(const int* in, int* out, int n) {
    int best;
    bool found = false;
    for (int i = 0; i < n; ++i) {
        if (in[i] > static_cast<int>(threadIdx.x) && (!found || in[i] < best)) {
            best = in[i];
            found = true;
        }
    }
    out[threadIdx.x] = found ? best + 1 : -1;
}

CASE(variable_guarded_by_a_flag) {
    first_match<<<1, 16>>>(counting<int>(9), unwritten<int>(16), 9);
}

__global__ void copy_all(const int* in, int* out) {
    out[threadIdx.x] = in[threadIdx.x];
}

CASE(spare_capacity_copied_along) {
    int* const partly_used = unwritten<int>(64);
    int* const copy = unwritten<int>(64);
    fill<<<1, 20>>>(partly_used);
    copy_all<<<1, 64>>>(partly_used, copy);
    increment<<<1, 64>>>(copy, 20);
}

__global__ void set_by_exchange(int* cell) {
    atomicExch(cell, 1);
}

CASE(exchange_that_ignores_the_old_value) {
    int* const cell = unwritten<int>(1);
    set_by_exchange<<<1, 32>>>(cell);
    increment<<<1, 1>>>(cell, 1);
}

__device__ int launches;

__global__ void count_launch(int* out) {
    *out += ++launches;
}

CASE(written_by_the_loader_and_by_the_host) {
    int* managed = nullptr;
    cudaMallocManaged(&managed, sizeof(int));
    *managed = 0;
    count_launch<<<1, 1>>>(managed);
    cudaDeviceSynchronize();
    REQUIRE(*managed == 1);
    cudaFree(managed);
}

__global__ void store_ones(int* out) {
    out[global_index()] = 1;
}

CASE(download_after_too_few_blocks) {
    int* const out = unwritten<int>(100);
    int result[100];
    store_ones<<<100 / 32, 32>>>(out);
    // Note uninitialized: "384 to 399" "rounded up"
    cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
}

__global__ void spoil_a_full_tile(const int* junk, int* out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    __syncthreads();
    const int first = tile[63 - threadIdx.x];
    __syncthreads();
    tile[threadIdx.x] = junk[threadIdx.x];  // Expect uninitialized
    __syncthreads();
    out[threadIdx.x] = first + tile[63 - threadIdx.x];
}

CASE(junk_stored_over_written_cells) {
    spoil_a_full_tile<<<1, 64>>>(unwritten<int>(64), unwritten<int>(64));
}
