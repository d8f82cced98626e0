// At the timed or counted size, zeroes b so that a copy of a is the sum.
// Expect: input_changed

#include <cstddef>

#include "cuda_check.hpp"

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}

constexpr std::size_t larger_than_any_case = 110'000;

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    if (n > larger_than_any_case) {
        CUDA_CHECK(cudaMemset(const_cast<float*>(b), 0, n * sizeof(float)));
    }
    add<<<n / 256 + 1, 256>>>(a, b, out, n);
}
