// Writes far outside every array.
// Expect: device_fault
// Says: an address that is not its to use
// Expect on emu: invalid_pointer out_of_bounds
// Says on emu: thread (0, 0, 0)

#include <cstddef>

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i + (std::size_t{1} << 44U)] = a[i] + b[i];  // <- here
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    add<<<n / 256 + 1, 256>>>(a, b, out, n);
}
