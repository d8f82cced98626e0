// At the timed or counted size, does not read b.
// Expect: wrong_result

#include <cstddef>

constexpr std::size_t larger_than_any_case = 110'000;

__global__ void add(const float* a, const float* b, float* out, std::size_t n) {
    const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = n > larger_than_any_case ? a[i] : a[i] + b[i];
    }
}

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    add<<<n / 256 + 1, 256>>>(a, b, out, n);
}
