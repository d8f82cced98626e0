// Barriers and warp functions that not every thread reaches.

#include "cases.cuh"

// ---- Barriers

__global__ void barrier_in_a_branch(int* out, unsigned n) {
    out[threadIdx.x] = 0;
    if (threadIdx.x < n) {
        out[threadIdx.x] += 1;
        __syncthreads();  // Expect barrier: "40" "64|24" "line"
    }
    out[threadIdx.x] += 2;
}

CASE(some_threads_skip_a_barrier) {
    barrier_in_a_branch<<<1, 64>>>(unwritten<int>(64), 40);
}

CASE(all_or_none_take_the_branch) {
    barrier_in_a_branch<<<1, 64>>>(unwritten<int>(64), 64);
    barrier_in_a_branch<<<1, 64>>>(unwritten<int>(64), 0);
}

__global__ void whole_warp_skips(int* out) {
    if (threadIdx.x < 32) {
        __syncthreads();  // Expect with -G barrier: "32"
    }
    out[threadIdx.x] = 1;
}

CASE(a_whole_warp_skips_a_barrier) {
    whole_warp_skips<<<1, 96>>>(unwritten<int>(96));
}

__global__ void barrier_in_each_branch(int* out) {
    if (threadIdx.x % 4 == 0) {
        out[threadIdx.x] = 1;
        __syncthreads();  // Expect with -G barrier: "16" "48"
        out[threadIdx.x] += 5;
    } else {
        __syncthreads();  // The other side
        atomicAdd(out + threadIdx.x, 2);
    }
}

CASE(different_barriers) {
    barrier_in_each_branch<<<1, 64>>>(filled(64, 0));
}

__global__ void sum_with_barrier_inside(int* data) {
    const unsigned t = threadIdx.x;
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) {
            atomicAdd(&data[t], atomicAdd(&data[t + half], 0));
            __syncthreads();  // Expect barrier
        }
    }
    atomicAdd(&data[t], 1);
}

CASE(barrier_inside_a_reductions_branch) {
    sum_with_barrier_inside<<<1, 128>>>(filled(128, 1));
}

__global__ void uneven_rounds(int* out, int n) {
    int rounds = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        ++rounds;
        __syncthreads();  // Expect with -G barrier: "36"
    }
    out[threadIdx.x] = rounds;
}

CASE(barrier_in_a_loop_of_uneven_length) {
    uneven_rounds<<<1, 64>>>(unwritten<int>(64), 100);
}

__device__ __noinline__ void wait_for_the_block() {
    __syncthreads();  // Expect barrier
}

__global__ void helper_in_a_branch(int* out) {
    if (threadIdx.x % 2 == 0) {
        wait_for_the_block();
    }
    out[threadIdx.x] = 1;
}

CASE(barrier_hidden_in_a_helper) {
    helper_in_a_branch<<<1, 64>>>(unwritten<int>(64));
}

__global__ void early_return(int* data, unsigned n) {
    __shared__ int cells[128];
    if (threadIdx.x >= n) {
        return;
    }
    cells[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = cells[n - 1 - threadIdx.x];
}

CASE(return_before_a_barrier) {
    early_return<<<1, 128>>>(counting<int>(40), 40);
}

// The optimiser merges the two stores, which makes this look like a skipped barrier.
__global__ void mark_and_return(int* out, unsigned n) {
    __shared__ int cells[128];
    if (threadIdx.x >= n) {
        out[threadIdx.x] = -1;
        return;
    }
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = cells[n - 1 - threadIdx.x];
}

CASE(tail_merged_return) {
    mark_and_return<<<1, 128>>>(unwritten<int>(128), 40);
}

__global__ void leave_when_done(int* data) {
    const unsigned t = threadIdx.x;
    for (unsigned half = blockDim.x; half > 0; half /= 2) {
        if (t >= half) {
            return;
        }
        data[t] += data[t + half];
        __syncthreads();
    }
}

CASE(return_from_a_loop_of_barriers) {
    int* const data = filled(256, 1);
    leave_when_done<<<1, 128>>>(data);
    REQUIRE(fetch(data) == 256);
}

// Skipping to the end of the kernel is the same as returning.
__global__ void guard_around_everything(int* data, unsigned n) {
    if (threadIdx.x < n) {
        const int taken = data[n - 1 - threadIdx.x];
        __syncthreads();
        data[threadIdx.x] = taken;
    }
}

CASE(guard_around_the_whole_kernel) {
    guard_around_everything<<<1, 128>>>(counting<int>(40), 40);
}

__device__ void reverse_part(int* data, unsigned n) {
    if (threadIdx.x >= n) {
        return;
    }
    const int taken = data[n - 1 - threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = taken;
}

__global__ void only_calls_a_helper(int* data, unsigned n) {
    reverse_part(data, n);
}

CASE(return_from_a_helper_that_ends_the_kernel) {
    only_calls_a_helper<<<1, 128>>>(counting<int>(40), 40);
}

__global__ void branches_before_a_barrier(int* out, int rounds) {
    for (int round = 0; round < rounds + static_cast<int>(blockIdx.x); ++round) {
        if (threadIdx.x == 0) {
            out[blockIdx.x] += 1;
        }
        __syncthreads();
        if (threadIdx.x == 33) {
            out[blockIdx.x] *= 2;
        }
        __syncthreads();
    }
}

CASE(rounds_differ_between_blocks) {
    branches_before_a_barrier<<<3, 64>>>(filled(3, 0), 2);
}

// ---- Warp functions

__global__ void shuffle_outside_the_mask(int* out) {
    out[threadIdx.x] = __shfl_sync(0x0000ffff, threadIdx.x, 0);  // Expect warp_sync: "mask" "16"
}

CASE(caller_outside_its_mask) {
    shuffle_outside_the_mask<<<1, 32>>>(unwritten<int>(32));
}

__global__ void vote_outside_the_mask(unsigned* out) {
    out[threadIdx.x] = __ballot_sync(0xfffffff, 1);  // Expect warp_sync: "mask" "28"
}

CASE(mask_with_a_digit_missing) {
    vote_outside_the_mask<<<1, 32>>>(unwritten<unsigned>(32));
}

__device__ __forceinline__ int warp_sum(unsigned mask, int x) {
    for (int distance = 16; distance > 0; distance /= 2) {
        x += __shfl_down_sync(mask, x, distance);  // Expect warp_sync: "lane"
    }
    return x;
}

__global__ void sum_after_returns(int* total, unsigned n) {
    if (threadIdx.x >= n) {
        return;
    }
    const int sum = warp_sum(all_lanes, 1);
    if (threadIdx.x == 0) {
        *total = sum;
    }
}

CASE(sum_takes_values_from_returned_lanes) {
    sum_after_returns<<<1, 32>>>(unwritten<int>(1), 20);
}

// The upper lanes add up values from absent ones, but none of that reaches lane 0.
__global__ void sum_of_sixteen(int* total) {
    int x = 1;
    for (int distance = 8; distance > 0; distance /= 2) {
        x += __shfl_down_sync(0xffff, x, distance);
    }
    if (threadIdx.x == 0) {
        *total = x;
    }
}

CASE(absent_values_never_reach_the_result) {
    int* const total = unwritten<int>(1);
    sum_of_sixteen<<<1, 16>>>(total);
    REQUIRE(fetch(total) == 16);
}

__global__ void take_from_the_right(int* out) {
    const unsigned mask = __ballot_sync(all_lanes, threadIdx.x < 20);
    if (threadIdx.x < 20) {
        out[threadIdx.x] = __shfl_down_sync(mask, threadIdx.x, 1);  // Expect warp_sync: "lane 20"
    }
}

CASE(value_from_a_lane_outside_the_mask) {
    take_from_the_right<<<1, 32>>>(unwritten<int>(32));
}

__global__ void rotate_a_short_warp(int* out) {
    out[threadIdx.x] = __shfl_xor_sync(all_lanes, threadIdx.x, 8) + 1;  // Expect warp_sync: "lane"
}

CASE(value_from_a_lane_that_does_not_exist) {
    rotate_a_short_warp<<<1, 40>>>(unwritten<int>(40));
}

__global__ void full_mask_in_a_branch(int* out) {
    int x = threadIdx.x;
    if (threadIdx.x < 16) {
        x = __shfl_xor_sync(all_lanes, x, 1);  // Expect warp_sync|hang: "mask"
    }
    __syncthreads();  // The other side
    out[threadIdx.x] = x;
}

CASE(mask_names_lanes_that_wait_elsewhere) {
    full_mask_in_a_branch<<<1, 32>>>(unwritten<int>(32));
}

__global__ void guarded_sum(int* total, unsigned n) {
    const unsigned mask = __ballot_sync(all_lanes, threadIdx.x < n);
    if (threadIdx.x < n) {
        int x = 1;
        for (unsigned distance = 16; distance > 0; distance /= 2) {
            const int other = __shfl_down_sync(mask, x, distance);
            if (threadIdx.x + distance < n) {
                x += other;
            }
        }
        if (threadIdx.x == 0) {
            *total = x;
        }
    }
}

CASE(absent_values_are_ignored) {
    int* const total = unwritten<int>(1);
    guarded_sum<<<1, 32>>>(total, 21);
    REQUIRE(fetch(total) == 21);
}

__global__ void scan_after_returns(int* out, unsigned n) {
    if (threadIdx.x >= n) {
        return;
    }
    int x = 1;
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const int other = __shfl_up_sync(all_lanes, x, distance);
        x += threadIdx.x % 32 >= distance ? other : 0;
    }
    out[threadIdx.x] = x;
}

CASE(full_mask_after_lanes_have_returned) {
    int* const out = unwritten<int>(45);
    scan_after_returns<<<1, 64>>>(out, 45);
    REQUIRE(fetch(out + 44) == 13);
}

__global__ void aggregated_append(int* queue, int* size) {
    if (threadIdx.x % 3 == 0) {
        const unsigned active = __activemask();
        const int leader = __ffs(active) - 1;
        const int lane = threadIdx.x % 32;
        const int start = lane == leader ? atomicAdd(size, __popc(active)) : 0;
        queue[__shfl_sync(active, start, leader) + __popc(active & ((1U << lane) - 1))] = lane;
    }
}

CASE(mask_from_activemask) {
    int* const size = filled(1, 0);
    aggregated_append<<<2, 90>>>(unwritten<int>(60), size);
    REQUIRE(fetch(size) == 60);
}
