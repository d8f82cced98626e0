// Counts a lane's own vote in its rank, so every element lands one cell too far.
// Expect: out_of_bounds
// Says: out[1] was written
// Says on emu: writes out[1], but its length is 1

#include <cstddef>

#include "cuda_check.hpp"

constexpr unsigned all_lanes = 0xffffffff;
constexpr unsigned threads = 256;

__global__ void keep_positive(const int* in, int* out, unsigned* count, std::size_t n) {
    const unsigned lane = threadIdx.x % 32;
    const std::size_t i = std::size_t{blockIdx.x} * threads + threadIdx.x;
    const int value = i < n ? in[i] : 0;
    const unsigned kept = __ballot_sync(all_lanes, value > 0);
    unsigned start = 0;
    if (lane == 0) {
        start = atomicAdd(count, __popc(kept));
    }
    start = __shfl_sync(all_lanes, start, 0);
    if (value > 0) {
        out[start + __popc(kept & ((2U << lane) - 1))] = value;
    }
}

void compact(const int* in, int* out, unsigned* count, std::size_t n) {
    CUDA_CHECK(cudaMemset(count, 0, sizeof(unsigned)));
    if (n == 0) {
        return;
    }
    const auto blocks = static_cast<unsigned>((n + threads - 1) / threads);
    keep_positive<<<blocks, threads>>>(in, out, count, n);
    CUDA_CHECK(cudaGetLastError());
}
