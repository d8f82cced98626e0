// threadIdx.x where the global index belongs.
// Expect: unwritten
// Says: add blockIdx.x * blockDim.x

#include <cstddef>

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = threadIdx.x;
    if (i < n) {
        out[i] = a[i] + b[i];
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    add<<<n / 256 + 1, 256>>>(a, b, out, n);  // <- here
}
