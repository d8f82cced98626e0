// One block, however many threads that takes.
// Expect: launch
// Says: 1025 threads in a block
// Says on emu: is 1025 threads, and the limit is 1024

#include <cstddef>

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    add<<<1, n>>>(a, b, out, n);  // <- here
}
