// Hands the host's pointers to the kernel.
// Expect: invalid_pointer device_fault
// Says: host

#include <cstddef>

#include "cuda_check.hpp"

__global__ void evaluate(const float* x, const float* coefficients, float* y, std::size_t n,
                         int terms) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        const float point = x[i];  // <- here
        float value = 0;
        for (int term = terms - 1; term >= 0; --term) {
            value = value * point + coefficients[term];
        }
        y[i] = value;
    }
}

void round_trip(const float* x, const float* coefficients, float* y, std::size_t n, int terms) {
    evaluate<<<n / 256 + 1, 256>>>(x, coefficients, y, n, terms);
    CUDA_CHECK(cudaDeviceSynchronize());
}
