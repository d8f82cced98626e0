// Reads a float4 at an odd offset.
// Expect: device_fault
// Says: multiple of 16 bytes
// Expect on emu: misaligned
// Says on emu: 16

#include <cstddef>

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i + 5 < n) {
        const float4 ahead = *reinterpret_cast<const float4*>(a + i + 1);  // <- here
        out[i] = ahead.x + ahead.y + ahead.z + ahead.w;
    } else if (i < n) {
        out[i] = a[i] + b[i];
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    add<<<n / 256 + 1, 256>>>(a, b, out, n);
}
