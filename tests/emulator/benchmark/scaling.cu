// How the emulator's time and memory grow with the data: a map and a block sum over n floats.
// usage: warpbook run scaling.cu --backend emu -- N

#include <sys/resource.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "cuda_check.hpp"

constexpr unsigned threads = 256;

__global__ void double_and_count(const float* in, float* out, unsigned* count, std::size_t n) {
    __shared__ unsigned cells[threads];
    const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
    cells[threadIdx.x] = i < n ? 1 : 0;
    if (i < n) {
        out[i] = 2 * in[i];
    }
    for (unsigned half = threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            cells[threadIdx.x] += cells[threadIdx.x + half];
        }
    }
    if (threadIdx.x == 0) {
        atomicAdd(count, cells[0]);
    }
}

int main(int argc, char** argv) {
    const std::size_t n = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 0;
    if (n == 0 || n > 100'000'000) {
        std::fprintf(stderr, "Give a length from 1 to 100000000.\n");
        return 2;
    }
    const std::size_t bytes = n * sizeof(float);
    const std::vector<float> values(n, 1);
    float* in = nullptr;
    float* out = nullptr;
    unsigned* count = nullptr;
    CUDA_CHECK(cudaMalloc(&in, bytes));
    CUDA_CHECK(cudaMalloc(&out, bytes));
    CUDA_CHECK(cudaMalloc(&count, sizeof *count));
    CUDA_CHECK(cudaMemcpy(in, values.data(), bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(count, 0, sizeof *count));

    const std::clock_t start = std::clock();
    double_and_count<<<(n + threads - 1) / threads, threads>>>(in, out, count, n);
    unsigned counted = 0;
    CUDA_CHECK(cudaMemcpy(&counted, count, sizeof counted, cudaMemcpyDeviceToHost));
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("n = %zu: %.2f s, peak memory %ld MB\n", n, seconds, usage.ru_maxrss / 1024);
    CUDA_CHECK(cudaFree(in));
    CUDA_CHECK(cudaFree(out));
    CUDA_CHECK(cudaFree(count));
    return counted == n ? 0 : 1;
}
