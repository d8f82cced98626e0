// Launches no blocks when n is 0. The launch fails, but there was nothing to do.
// Expect: passed

#include <cstddef>

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    add<<<(n + 255) / 256, 256>>>(a, b, out, n);
}
