// An element count where bytes are due.
// Expect: unwritten wrong_result
// Says: bytes
// Expect on emu: api_misuse
// Says on emu: this copy moves 1 of the 4 bytes of y

#include <cstddef>

#include "cuda_check.hpp"

__global__ void evaluate(const float* x, const float* coefficients, float* y, std::size_t n,
                         int terms) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        const float point = x[i];
        float value = 0;
        for (int term = terms - 1; term >= 0; --term) {
            value = value * point + coefficients[term];
        }
        y[i] = value;
    }
}

void round_trip(const float* x, const float* coefficients, float* y, std::size_t n, int terms) {
    float* memory = nullptr;
    CUDA_CHECK(cudaMalloc(&memory, (2 * n + terms) * sizeof(float)));
    CUDA_CHECK(cudaMemcpy(memory, x, n * sizeof(float), cudaMemcpyHostToDevice));
    CUDA_CHECK(
        cudaMemcpy(memory + 2 * n, coefficients, terms * sizeof(float), cudaMemcpyHostToDevice));
    evaluate<<<n / 256 + 1, 256>>>(memory, memory + 2 * n, memory + n, n, terms);
    CUDA_CHECK(cudaMemcpy(y, memory + n, n, cudaMemcpyDeviceToHost));  // <- here
    CUDA_CHECK(cudaFree(memory));
}
