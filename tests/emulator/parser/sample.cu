// Never run. Its PTX has many kinds of syntax in few lines, for the parser's tests to mutate.
#include <cstdio>

__constant__ double weights[2][2] = {{0.5, -1}, {2, 3}};
__device__ int table[4] = {1, 2, 3};
__device__ int* second = &table[1];
__managed__ float total;

__device__ __noinline__ int twice(int x) {
    return 2 * x;
}

__device__ __noinline__ int halved(int x) {
    return x / 2;
}

__device__ int (*operations[])(int) = {twice, halved};

__global__ void __launch_bounds__(64, 2) sample(const float4* in, cudaTextureObject_t texture) {
    extern __shared__ float tile[];
    const float4 value = in[threadIdx.x];
    tile[threadIdx.x] = value.x + value.z * tex2D<float>(texture, value.y, -1.5F);
    __syncthreads();
    const int chosen = operations[threadIdx.x % 2](__shfl_down_sync(~0U, *second, 1));
    if (chosen > weights[1][threadIdx.x % 2]) {
        printf("%d\n", chosen);
    }
    atomicAdd(&total, tile[chosen]);
}
