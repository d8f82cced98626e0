// Multiplies the built-in variables in 32 bits.
// Expect: wrong_result
// Says: a 32-bit index
// Expect on emu: race

#include <cstddef>

__global__ void scale_and_add(float a, const float* x, float* y, std::size_t n) {
    const unsigned first = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned stride = gridDim.x * blockDim.x;
    for (std::size_t i = first; i < n; i += stride) {
        y[i] = a * x[i] + y[i];  // <- here
    }
}

void grid_stride(float a, const float* x, float* y, std::size_t n, int blocks, int threads) {
    scale_and_add<<<blocks, threads>>>(a, x, y, n);
}
