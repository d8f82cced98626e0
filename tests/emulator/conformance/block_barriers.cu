// Also with -G
// __syncthreads and its relatives, in the kernels that students write with them.

#include "per_thread.cuh"

__global__ void counting_barriers(Word* out) {
    const unsigned t = thread_number();
    const int count = __syncthreads_count(scramble(t) % 3 == 0);
    const bool all = __syncthreads_and(t != 5);
    const bool any = __syncthreads_or(t == 105);
    out[t] = count << 8 | all << 4 | any;
}

__global__ void until_all_agree(Word* out) {
    unsigned x = scramble(thread_number()) % 5000;
    unsigned rounds = 0;
    while (__syncthreads_or(x > 1)) {
        x /= 2;
        ++rounds;
    }
    out[thread_number()] = rounds;
}

__global__ void returned_threads(Word* out, unsigned staying) {
    __shared__ unsigned cells[128];
    if (threadIdx.x >= staying) {
        return;
    }
    cells[threadIdx.x] = threadIdx.x * 5;
    __syncthreads();
    out[threadIdx.x] = cells[staying - 1 - threadIdx.x];
}

__global__ void scan(Word* out) {
    __shared__ unsigned cells[2][1024];
    const unsigned t = threadIdx.x;
    unsigned from = 0;
    cells[from][t] = scramble(thread_number()) % 10;
    for (unsigned distance = 1; distance < blockDim.x; distance *= 2, from ^= 1) {
        __syncthreads();
        cells[from ^ 1][t] = cells[from][t] + (t >= distance ? cells[from][t - distance] : 0);
    }
    out[thread_number()] = cells[from][t];
}

__global__ void bitonic_sort(Word* out) {
    extern __shared__ unsigned keys[];
    const unsigned t = threadIdx.x;
    keys[t] = scramble(thread_number()) % 4096;
    __syncthreads();
    for (unsigned size = 2; size <= blockDim.x; size *= 2) {
        for (unsigned stride = size / 2; stride > 0; stride /= 2) {
            const unsigned partner = t ^ stride;
            if (partner > t && (keys[t] > keys[partner]) == ((t & size) == 0)) {
                const unsigned kept = keys[t];
                keys[t] = keys[partner];
                keys[partner] = kept;
            }
            __syncthreads();
        }
    }
    out[thread_number()] = keys[t];
}

// Each pair of warps has a barrier of its own, and passes it a different number of times.
__global__ void named_barriers(Word* out) {
    __shared__ unsigned cells[192];
    const unsigned t = threadIdx.x;
    const unsigned team = t / 64;
    unsigned x = t;
    for (unsigned round = 0; round <= team; ++round) {
        cells[t] = x;
        asm volatile("bar.sync %0, 64;" ::"r"(team + 1) : "memory");
        x = cells[t ^ 33] * 3;
        asm volatile("barrier.sync %0, 64;" ::"r"(team + 1) : "memory");
    }
    out[t] = x;
}

// The first warp fills a buffer and the second drains it. Neither waits when it only signals.
__global__ void producer_and_consumer(Word* out, unsigned rounds) {
    __shared__ unsigned buffer[32];
    const unsigned lane = threadIdx.x % 32;
    for (unsigned round = 0; round < rounds; ++round) {
        if (threadIdx.x < 32) {
            buffer[lane] = round * 32 + lane;
            asm volatile("bar.arrive 1, 64;" ::: "memory");
            asm volatile("bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            out[lane] = out[lane] << 8 | buffer[31 - lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
}

__device__ unsigned blocks_done;

__global__ void last_block_sums(Word* out) {
    __shared__ bool is_last;
    out[thread_number()] = scramble(thread_number()) % 100;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        is_last = atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) {
        __threadfence();
        for (unsigned block = 1; block < gridDim.x; ++block) {
            out[threadIdx.x] += __ldcg(&out[block * blockDim.x + threadIdx.x]);
        }
    }
}

int main() {
    run("count, and, or", counting_barriers, {3, 100});
    run("until all agree", until_all_agree, {4, {5, 9}});
    run("returned threads", returned_threads, {1, 128}, 45U);
    run("scan", scan, {2, 1024});
    run("scan of a ragged block", scan, {2, 77});
    run("bitonic sort", bitonic_sort, {2, 128, 128 * sizeof(unsigned)});
    run("named barriers", named_barriers, {1, 192});
    run("producer and consumer", producer_and_consumer, {1, 64}, 5U);
    run("last block sums", last_block_sums, {40, 64});
}
