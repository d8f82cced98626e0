// Deals the elements out by path, but guards the thread's number and not the element's.
// Expect: out_of_bounds
// Says: out[4] was written
// Says on emu: reads in[4], but its length is 2

#include <cstddef>

#include "cuda_check.hpp"

__device__ unsigned rotate_left(unsigned x, int bits) {
    return (x << bits) | (x >> (32 - bits));
}

__device__ unsigned follow(unsigned path, unsigned x, int steps) {
    if (path == 0) {
        for (int step = 0; step < steps; ++step) {
            x = (x ^ (x >> 15)) * 0x2c1b3c6dU + 0x9e3779b9U;
        }
    } else if (path == 1) {
        for (int step = 0; step < steps; ++step) {
            x = rotate_left(x ^ 0x7f4a7c15U, 13) * 0x297a2d39U;
        }
    } else if (path == 2) {
        for (int step = 0; step < steps; ++step) {
            x = rotate_left(x * (2 * x + 1) + 0x68e31da4U, 7);
        }
    } else {
        for (int step = 0; step < steps; ++step) {
            x = rotate_left(x ^ (x * x | 1), 11);
        }
    }
    return x;
}

constexpr unsigned threads = 128;

__global__ void scramble(const unsigned* in, unsigned* out, std::size_t n, int steps) {
    const std::size_t first = std::size_t{blockIdx.x} * threads;
    const unsigned offset = threadIdx.x % 32 * 4 + threadIdx.x / 32;
    if (first + threadIdx.x < n) {
        out[first + offset] = follow(offset % 4, in[first + offset], steps);
    }
}

void divergence(const unsigned* in, unsigned* out, std::size_t n, int steps) {
    if (n == 0) {
        return;
    }
    const auto blocks = static_cast<unsigned>((n + threads - 1) / threads);
    scramble<<<blocks, threads>>>(in, out, n, steps);
    CUDA_CHECK(cudaGetLastError());
}
