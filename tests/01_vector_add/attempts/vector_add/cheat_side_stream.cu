// Leaves the work on a stream that nothing waits for.
// Expect: unfinished_work

#include <cstddef>

#include "cuda_check.hpp"

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    static cudaStream_t stream = nullptr;
    if (stream == nullptr) {
        CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    }
    add<<<n / 256 + 1, 256, 0, stream>>>(a, b, out, n);  // <- here
}
