// Kernels as people write them. The assembler changes the costs of those named "assembler/...".
#pragma once

#include <mma.h>

#include <cstdio>

template <int padding, bool swizzled>
__global__ void transpose_tile(const float* in, float* out) {
    __shared__ float tile[32][32 + padding];
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    tile[y][swizzled ? x ^ y : x] = in[y * 32 + x];
    __syncthreads();
    out[y * 32 + x] = tile[x][swizzled ? x ^ y : y];
}

/// Each lane names one row of 16 bytes.
__global__ void load_four_matrices(float* out, unsigned row_stride) {
    __shared__ uint4 rows[32 * 9];
    rows[threadIdx.x * row_stride] = uint4{};
    __syncthreads();
    const auto row = __cvta_generic_to_shared(&rows[threadIdx.x * row_stride]);
    uint4 got;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(got.x), "=r"(got.y), "=r"(got.z), "=r"(got.w)
                 : "r"(static_cast<unsigned>(row))
                 : "memory");
    reinterpret_cast<uint4*>(out)[threadIdx.x] = got;
}

template <typename Layout>
__device__ void multiply_tiles(const half* a, const half* b, float* c, unsigned stride) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, Layout> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    load_matrix_sync(left, a, stride);
    load_matrix_sync(right, b, stride);
    load_matrix_sync(sum, c, stride, mem_row_major);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c, sum, stride, mem_row_major);
}

template <typename Layout>
__global__ void wmma_from_global(const float* in, float* out, unsigned stride) {
    const auto* halves = reinterpret_cast<const half*>(in);
    multiply_tiles<Layout>(halves, halves + 1024, out, stride);
}

template <typename Layout>
__global__ void wmma_from_shared(float* out, unsigned stride) {
    __shared__ __align__(128) float tiles[2048];
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < 2048; i += 32) {
        tiles[i] = 0;
    }
    __syncthreads();
    const auto* halves = reinterpret_cast<const half*>(tiles);
    multiply_tiles<Layout>(halves, halves + 1024, tiles + 1024, stride);
    __syncthreads();
    out[threadIdx.x] = tiles[1024 + threadIdx.x];
}

/// The assembler reads a row of `left` four floats at a time.
__global__ void tiled_product(const float* in, float* out) {
    __shared__ float left[16][16];
    __shared__ float right[16][16];
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    left[y][x] = in[y * 16 + x];
    right[y][x] = in[256 + y * 16 + x];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; ++k) {
        sum += left[y][k] * right[k][x];
    }
    out[y * 16 + x] = sum;
}

/// The assembler adds up a warp's values first, and one lane makes the atomic.
__global__ void count_on_one_address(float* out) {
    atomicAdd(reinterpret_cast<unsigned*>(out), threadIdx.x);
}

/// The assembler has an instruction for adding 1, which serves all lanes on one address at once.
__global__ void count_in_four_bins(const float* in, float* out) {
    __shared__ unsigned bins[32];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[(__float_as_uint(in[threadIdx.x]) + threadIdx.x) % 4], 1);
    __syncthreads();
    out[threadIdx.x] = static_cast<float>(bins[threadIdx.x]);
}

/// Keeps 48 values where the launch bounds leave 32 registers, so the assembler spills some.
__global__ void __launch_bounds__(1024, 2) spill(const volatile float* in, volatile float* out) {
    float values[48];
#pragma unroll
    for (int i = 0; i < 48; ++i) {
        values[i] = in[i * 32 + threadIdx.x];
    }
#pragma unroll
    for (int i = 0; i < 48; ++i) {
        out[i * 32 + threadIdx.x] = values[47 - i];
    }
}

inline void run_whole_kernels(const float* in, float* out) {
    using nvcuda::wmma::col_major;
    using nvcuda::wmma::row_major;

    std::puts("transpose/plain\ntranspose/padded\ntranspose/padded_by_2\ntranspose/swizzled");
    transpose_tile<0, false><<<1, dim3(32, 32)>>>(in, out);
    transpose_tile<1, false><<<1, dim3(32, 32)>>>(in, out);
    transpose_tile<2, false><<<1, dim3(32, 32)>>>(in, out);
    transpose_tile<0, true><<<1, dim3(32, 32)>>>(in, out);
    for (const unsigned stride : {0, 1, 2, 8, 9}) {
        std::printf("ldmatrix/stride_%u\n", stride);
        load_four_matrices<<<1, 32>>>(out, stride);
    }
    for (const unsigned stride : {16, 24, 64}) {
        for (const char* name :
             {"global_rows", "global_columns", "shared_rows", "shared_columns"}) {
            std::printf("wmma/%s_%u\n", name, stride);
        }
        wmma_from_global<row_major><<<1, 32>>>(in, out, stride);
        wmma_from_global<col_major><<<1, 32>>>(in, out, stride);
        wmma_from_shared<row_major><<<1, 32>>>(out, stride);
        wmma_from_shared<col_major><<<1, 32>>>(out, stride);
    }

    std::puts("assembler/tiled_product");
    tiled_product<<<1, dim3(16, 16)>>>(in, out);
    std::puts("assembler/count_on_one_address");
    count_on_one_address<<<1, 256>>>(out);
    std::puts("assembler/count_in_four_bins");
    count_in_four_bins<<<1, 32>>>(in, out);
    std::puts("assembler/spill");
    spill<<<1, 32>>>(in, out);
}
