// A loop whose counter never reaches its end. A card would run it until the check gives up.
// Expect on emu: hang

#include <cstddef>

__global__ void add(const float* a, const float* b, volatile float* out, std::size_t n) {
    const std::size_t step = std::size_t{blockDim.x} * (gridDim.x - 1);
    for (std::size_t i = threadIdx.x; i < n; i += step) {  // <- here
        out[i] = a[i] + b[i];
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    add<<<n / 256 + 1, 256>>>(a, b, out, n);
}
