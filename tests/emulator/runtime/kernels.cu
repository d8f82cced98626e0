#include "kernels.hpp"

namespace {

__device__ unsigned calls;

__global__ void scramble_kernel(unsigned* data, int steps) {
    unsigned& element = data[blockIdx.x * blockDim.x + threadIdx.x];
    unsigned x = element;
    for (int step = 0; step < steps; ++step) {
        x = (x ^ (x >> 15)) * 0x2c1b3c6dU + 1;
    }
    element = x;
}

__global__ void increment_kernel(unsigned* number) {
    ++*number;
}

__global__ void count_kernel() {
    ++calls;
}

__global__ void await_kernel(const volatile unsigned* flag) {
    while (*flag == 0) {
    }
}

}  // namespace

void scramble(unsigned* data, unsigned warps, int steps, cudaStream_t stream) {
    scramble_kernel<<<warps, 32, 0, stream>>>(data, steps);
}

void increment(unsigned* number, cudaStream_t stream) {
    increment_kernel<<<1, 1, 0, stream>>>(number);
}

unsigned count_on_device() {
    count_kernel<<<1, 1>>>();
    unsigned count = 0;
    cudaMemcpyFromSymbol(&count, calls, sizeof count);
    return count;
}

void await_flag(const unsigned* flag, cudaStream_t stream) {
    await_kernel<<<1, 1, 0, stream>>>(flag);
}
