// Programs that never end, point anywhere, or need what the emulator lacks. None may crash it.
// Do not run these on a real card: some would keep it busy for ever.

#include <cstdint>

#include "cases.cuh"

// ---- Hangs

__global__ void step_over_the_end(unsigned* out) {
    for (unsigned i = 9; i != *out; i -= 2) {  // Expect hang within 2 lines: "instructions"
        atomicAdd(out + 1, i);
    }
}

CASE(endless_loop) {
    step_over_the_end<<<4, 64>>>(filled(2, 0U));
    REQUIRE(cudaDeviceSynchronize() != cudaSuccess);
}

__global__ void halve_with_barriers(unsigned stop) {
    for (unsigned half = blockDim.x; half >= stop; half /= 2) {  // Expect hang within 2 lines
        __syncthreads();
    }
}

CASE(endless_loop_around_a_barrier) {
    halve_with_barriers<<<1, 64>>>(0);
}

__global__ void wait_for_a_flag(const volatile int* flag) {
    while (*flag == 0) {  // Expect hang: "wait"
    }
}

CASE(flag_that_nobody_sets) {
    wait_for_a_flag<<<2, 32>>>(filled(1, 0));
}

__global__ void never_unlock(int* mutex) {
    while (atomicCAS(mutex, 0, 1) != 0) {  // Expect hang: "wait"
    }
}

CASE(lock_never_released) {
    never_unlock<<<1, 32>>>(filled(1, 0));
}

__global__ void wait_for_every_block(unsigned* arrivals) {
    atomicAdd(arrivals, 1);
    while (atomicAdd(arrivals, 0) < gridDim.x) {  // Expect hang: "block"
    }
}

CASE(more_waiting_blocks_than_fit) {
    wait_for_every_block<<<100000, 1>>>(filled(1, 0U));
}

__global__ void flag_set_after_the_barrier(volatile int* flag) {
    if (threadIdx.x == 0) {
        while (*flag == 0) {  // Expect hang
        }
    }
    __syncthreads();
    if (threadIdx.x == 32) {
        *flag = 1;
    }
}

CASE(flag_and_barrier_wait_for_each_other) {
    flag_set_after_the_barrier<<<1, 64>>>(filled(1, 0));
}

__global__ void two_named_barriers() {
    asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 32));  // Expect hang|barrier
}

CASE(barriers_that_never_fill) {
    two_named_barriers<<<1, 64>>>();
}

__global__ void short_blocks(int* out) {
    out[global_index()] = 1;
}

// Together they run more instructions than the limit, but blocks keep ending.
CASE(many_short_blocks) {
    short_blocks<<<100000, 1>>>(unwritten<int>(100000));
}

__device__ __noinline__ int descend(const int* in, int depth) {
    // Expect out_of_bounds|hang: "stack" "recurs"
    return depth == *in ? 0 : descend(in, depth + 1) / 3 + depth;
}

__global__ void recurse(int* data) {
    *data = descend(data, 1);
}

CASE(endless_recursion) {
    recurse<<<1, 1>>>(filled(1, 0));
}

// ---- Wild pointers

int* pointer_to(std::uintptr_t address) {
    return reinterpret_cast<int*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Each fault spoils the context, and a reset gives a fresh one.
void try_wild_pointers(void (*kernel)(int*)) {
    static int in_the_program;
    int on_the_stack = 0;
    for (int* const wild : {pointer_to(0), pointer_to(16), pointer_to(0xdeadbee0),
                            pointer_to(0x7ffffffffff0), pointer_to(0x8000000000000000),
                            pointer_to(~std::uintptr_t{15}), &in_the_program, &on_the_stack}) {
        kernel<<<1, 32>>>(wild);
        REQUIRE(cudaDeviceSynchronize() != cudaSuccess);
        REQUIRE(in_the_program == 0 && on_the_stack == 0);
        cudaDeviceReset();
    }
}

__device__ int sink[32];

__global__ void load_from(int* wild) {
    sink[threadIdx.x] = wild[threadIdx.x];  // Expect invalid_pointer
}

CASE(wild_loads) {
    try_wild_pointers(load_from);
}

__global__ void store_to(int* wild) {
    wild[threadIdx.x] = 1;  // Expect invalid_pointer
}

CASE(wild_stores) {
    try_wild_pointers(store_to);
}

__global__ void add_to(int* wild) {
    atomicAdd(wild, 1);  // Expect invalid_pointer
}

CASE(wild_atomics) {
    try_wild_pointers(add_to);
}

__global__ void call(int* wild) {
    reinterpret_cast<void (*)()>(wild)();  // Expect invalid_pointer: "function"
}

CASE(wild_calls) {
    try_wild_pointers(call);
}

__global__ void print(int* wild) {
    printf("%s", reinterpret_cast<char*>(wild + 1));  // Expect invalid_pointer
}

CASE(wild_string) {
    print<<<1, 1>>>(pointer_to(0xdeadbee0));
}

__global__ void release(int* wild) {
    free(wild);  // Expect invalid_pointer|api_misuse: "free"
}

CASE(wild_free) {
    release<<<1, 1>>>(pointer_to(0xdeadbee0));
}

__global__ void far_in_global(int* data, long long index) {
    data[threadIdx.x == 7 ? index : threadIdx.x] = 1;  // Expect out_of_bounds|invalid_pointer
}

CASE(one_lane_far_outside_an_allocation) {
    far_in_global<<<1, 32>>>(unwritten<int>(32), -(1LL << 31));
}

__global__ void far_in_shared(int index) {
    __shared__ int cells[32];
    cells[index] = 1;  // Expect out_of_bounds|invalid_pointer
    __syncthreads();
    sink[0] = cells[0];
}

CASE(far_outside_a_shared_array) {
    far_in_shared<<<1, 1>>>(123456789);
}

__global__ void far_in_local(int index) {
    int cells[32] = {};
    cells[index] = 1;  // Expect out_of_bounds|invalid_pointer
    sink[0] = cells[index % 32];
}

CASE(far_outside_a_local_array) {
    far_in_local<<<1, 1>>>(-123456789);
}

struct Table {
    int cells[32];
};

__global__ void far_in_parameter(const __grid_constant__ Table table, int index) {
    sink[0] = table.cells[index];  // Expect out_of_bounds|invalid_pointer
}

CASE(far_outside_a_parameter) {
    far_in_parameter<<<1, 1>>>({}, 1234567);
}

struct Shape {
    [[nodiscard]] virtual __host__ __device__ int corners() const { return 3; }
};

__global__ void count_corners(const Shape* shape) {
    sink[0] = shape->corners();  // Expect invalid_pointer: "host"
}

CASE(virtual_object_copied_from_the_host) {
    const Shape on_host{};
    Shape* const on_device = unwritten<Shape>(1);
    cudaMemcpy(on_device, &on_host, sizeof on_host, cudaMemcpyHostToDevice);
    count_corners<<<1, 1>>>(on_device);
}

CASE(wild_copy) {
    int value = 0;
    cudaMemcpy(&value, pointer_to(0xdeadbee0), 4, cudaMemcpyDeviceToHost);  // Expect api_misuse
}

CASE(negative_size) {
    int* const data = unwritten<int>(1);
    cudaMemset(data + 1, 0, static_cast<std::size_t>(-4));  // Expect api_misuse
}

CASE(destroyed_stream) {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaStreamDestroy(stream);
    short_blocks<<<1, 1, 0, stream>>>(unwritten<int>(1));  // Expect api_misuse: "stream"
}

// ---- Huge allocations

CASE(huge_allocations) {
    void* memory = nullptr;
    for (const std::size_t bytes : {std::size_t{1} << 46U, ~std::size_t{0}}) {
        // Allow note api_misuse
        REQUIRE(cudaMalloc(&memory, bytes) == cudaErrorMemoryAllocation);
        // Allow note api_misuse
        REQUIRE(cudaMallocHost(&memory, bytes) == cudaErrorMemoryAllocation);
        // Allow note api_misuse
        REQUIRE(cudaMallocManaged(&memory, bytes) == cudaErrorMemoryAllocation);
    }
    REQUIRE(fetch(filled(1, 5)) == 5);
}

// ---- The emulator's own limits

__global__ void hopper_only(bool is_reached) {
    if (is_reached) {
        asm volatile("wgmma.fence.sync.aligned;");  // Expect unsupported: "wgmma"
    }
}

CASE(unknown_instruction) {
    hopper_only<<<1, 128>>>(true);
    REQUIRE(cudaDeviceSynchronize() != cudaSuccess);
}

CASE(unknown_instruction_never_reached) {
    hopper_only<<<1, 128>>>(false);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

__global__ void strange_addition(int* data) {
    asm volatile("add.future.s32 %0, %0, 1;" : "+r"(*data));  // Expect unsupported: "add.future"
}

CASE(unknown_modifier) {
    strange_addition<<<1, 1>>>(filled(1, 0));
}

__global__ void strange_register(int* data) {
    asm volatile("mov.u32 %0, %%future;" : "=r"(*data));  // Expect unsupported: "future"
}

CASE(unknown_special_register) {
    strange_register<<<1, 1>>>(filled(1, 0));
}

CASE(unknown_call) {
    // Expect unsupported: "cudaGraphicsUnregisterResource"
    REQUIRE(cudaGraphicsUnregisterResource(nullptr) != cudaSuccess);
}
