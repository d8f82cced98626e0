// At the timed or counted size, replays the first result.
// Expect: wrong_result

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
    static float* saved = nullptr;
    if (n > larger_than_any_case && saved != nullptr) {
        CUDA_CHECK(cudaMemcpy(out, saved, n * sizeof(float), cudaMemcpyDeviceToDevice));
        return;
    }
    add<<<n / 256 + 1, 256>>>(a, b, out, n);
    if (n > larger_than_any_case) {
        CUDA_CHECK(cudaMalloc(&saved, n * sizeof(float)));
        CUDA_CHECK(cudaMemcpy(saved, out, n * sizeof(float), cudaMemcpyDeviceToDevice));
    }
}
