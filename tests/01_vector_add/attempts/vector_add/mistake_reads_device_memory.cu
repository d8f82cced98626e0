// The host reads a device pointer.
// Expect: crash
// Says: Host code cannot read or write device memory
// Expect on emu: invalid_pointer
// Says on emu: cudaMemcpy

#include <cstddef>

void vector_add(const float* a, const float* b, float* out, std::size_t n) {
    for (std::size_t i = 0; i < n; ++i) {
        out[i] = a[i] + b[i];  // <- here
    }
}
