// The last warp of the tree relies on its lanes moving in lockstep.
// Expect: race wrong_result
// Expect on emu: race
// Says on emu: __syncwarp

#include <cstddef>

#include "cuda_check.hpp"

constexpr unsigned threads = 512;  // A power of two, so that halving leaves no cell over.

__global__ void add_up(const float* in, float* sum, std::size_t n) {
    __shared__ volatile float partial[threads];
    const unsigned t = threadIdx.x;
    const std::size_t i = std::size_t{blockIdx.x} * threads + t;
    partial[t] = i < n ? in[i] : 0.0F;  // The tree reads every cell, even in the last block.

    for (unsigned half = threads / 2; half > 0; half /= 2) {
        if (half >= 32) {
            __syncthreads();
        }
        if (t < half) {
            partial[t] = partial[t] + partial[t + half];  // <- here
        }
    }
    if (t == 0) {  // No barrier: this thread wrote partial[0] itself.
        atomicAdd(sum, partial[0]);
    }
}

void block_sum(const float* in, float* sum, std::size_t n) {
    CUDA_CHECK(cudaMemset(sum, 0, sizeof(float)));  // The kernel adds to what is there.
    if (n == 0) {
        return;
    }
    const auto blocks = static_cast<unsigned>((n + threads - 1) / threads);
    add_up<<<blocks, threads>>>(in, sum, n);
    CUDA_CHECK(cudaGetLastError());
}
