// Adds to an output that nobody zeroed.
// Expect: wrong_result
// Says: zero it before adding
// Expect on emu: uninitialized
// Says on emu: out[0]

#include <cstddef>

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] += a[i] + b[i];  // <- here
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    add<<<n / 256 + 1, 256>>>(a, b, out, n);
}
