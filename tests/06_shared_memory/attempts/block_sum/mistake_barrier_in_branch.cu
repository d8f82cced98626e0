// A barrier inside a branch that only half of the warps take.
// Expect: barrier race wrong_result
// Expect on emu: barrier

#include <cstddef>

#include "cuda_check.hpp"

constexpr unsigned threads = 512;  // A power of two, so that halving leaves no cell over.

__global__ void add_up(const float* in, float* sum, std::size_t n) {
    __shared__ float partial[threads];
    const unsigned t = threadIdx.x;
    const std::size_t i = std::size_t{blockIdx.x} * threads + t;
    partial[t] = i < n ? in[i] : 0.0F;  // The tree reads every cell, even in the last block.

    __syncthreads();
    if (t < threads / 2) {
        partial[t] += partial[t + threads / 2];
        __syncthreads();  // <- here
    }
    for (unsigned half = threads / 4; half > 0; half /= 2) {
        __syncthreads();  // Another thread wrote partial[t + half], in the step before.
        if (t < half) {
            partial[t] += partial[t + half];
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
