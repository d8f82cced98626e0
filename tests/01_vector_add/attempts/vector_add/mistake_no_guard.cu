// No guard.
// Expect: out_of_bounds
// Says: out[1] was written, but the length of out is 1
// Says on emu: [1]

#include <cstddef>

__global__ void add(const float* a, const float* b, float* out, std::size_t /*n*/) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    out[i] = a[i] + b[i];  // <- here
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    if (n > 0) {
        add<<<(n + 255) / 256, 256>>>(a, b, out, n);
    }
}
