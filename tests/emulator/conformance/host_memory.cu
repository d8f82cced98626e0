// Memory of every kind, copies of every shape, symbols and pools.

#include <cstdint>
#include <numeric>
#include <vector>

#include "host_calls.cuh"

__device__ int counter = 7;
__constant__ int weights[4] = {1, 2, 3, 4};
__managed__ int tally = 5;

__global__ void use_symbols(int* out) {
    counter += weights[3];
    tally *= 3;
    *out = counter;
}

__global__ void __launch_bounds__(256) with_tile(int* out) {
    __shared__ int tile[100];
    tile[threadIdx.x] = 1;
    __syncthreads();
    *out = tile[0];
}

void show_hash(const char* label, const std::vector<unsigned char>& bytes) {
    unsigned hash = 0;
    for (const unsigned char byte : bytes) {
        hash = hash * 31 + byte;
    }
    std::printf("%s: %08x\n", label, hash);
}

void describe(const char* label, const void* pointer) {
    cudaPointerAttributes found{};
    const cudaError_t error = cudaPointerGetAttributes(&found, pointer);
    std::printf("%s: %s, type %d, device %d, for the device %d, for the host %d\n", label,
                cudaGetErrorName(error), found.type, found.device, found.devicePointer == pointer,
                found.hostPointer == pointer);
}

void kinds_of_memory() {
    int* const data = device_ints(4);
    int* pinned = nullptr;
    int* managed = nullptr;
    int* mapped = nullptr;
    std::vector<int> registered(3000, 4);
    unsigned flags = 0;
    SHOW(cudaHostAlloc(&pinned, 16, cudaHostAllocPortable));
    SHOW(cudaMallocManaged(&managed, 16));
    describe("pageable", registered.data());
    describe("device", data + 1);
    describe("pinned", pinned + 1);
    describe("managed", managed + 1);
    SHOW_VALUE(reinterpret_cast<std::uintptr_t>(data) % 256);
    SHOW(cudaHostGetFlags(&flags, pinned));
    SHOW_VALUE(flags);
    SHOW(cudaHostRegister(registered.data(), 12000, cudaHostRegisterMapped));
    SHOW(cudaHostRegister(registered.data() + 1, 4, cudaHostRegisterMapped));
    SHOW(cudaHostGetDevicePointer(&mapped, registered.data() + 2999, 0));
    *pinned = 1;
    *managed = 2;
    for (int* number : {pinned, managed, mapped}) {
        append<<<1, 1>>>(number, 9);
    }
    SHOW(cudaDeviceSynchronize());
    std::printf("%d %d %d\n", *pinned, *managed, registered.back());
    SHOW(cudaMemset(pinned, 1, 4));
    SHOW_VALUE(*pinned);
    SHOW(cudaHostUnregister(registered.data()));
    SHOW(cudaFree(managed));
    SHOW(cudaFreeHost(pinned));
}

void shapes() {
    std::vector<unsigned char> source(20 * 6 * 4);
    std::iota(source.begin(), source.end(), 1);
    std::vector<unsigned char> result(source.size());
    void* rows = nullptr;
    std::size_t pitch = 0;
    SHOW(cudaMallocPitch(&rows, &pitch, 20, 6));
    SHOW_VALUE(pitch);
    SHOW(cudaMemset2D(rows, pitch, 0x1ab, 20, 6));
    SHOW(cudaMemcpy2D(rows, pitch, source.data(), 20, 7, 5, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DAsync(result.data(), 23, rows, pitch, 20, 6, cudaMemcpyDeviceToHost));
    SHOW(cudaStreamSynchronize(nullptr));
    show_hash("2D", result);

    cudaPitchedPtr volume{};
    SHOW(cudaMalloc3D(&volume, {20, 6, 4}));
    std::printf("%zu %zu %zu\n", volume.pitch, volume.xsize, volume.ysize);
    SHOW(cudaMemset3D(volume, 3, {20, 6, 4}));
    const cudaPitchedPtr box{source.data(), 20, 20, 6};
    cudaMemcpy3DParms in{nullptr,   {1, 2, 1}, box,       nullptr,
                         {5, 1, 2}, volume,    {9, 3, 2}, cudaMemcpyHostToDevice};
    SHOW(cudaMemcpy3D(&in));
    cudaMemcpy3DParms out{nullptr, {}, volume, nullptr, {}, box, {20, 6, 4}, cudaMemcpyDefault};
    out.dstPtr.ptr = result.data();
    SHOW(cudaMemcpy3D(&out));
    show_hash("3D", result);
    in.extent.width = 21;
    SHOW(cudaMemcpy3D(&in));
    in.extent = {9, 7, 2};
    SHOW(cudaMemcpy3D(&in));
}

void symbols() {
    int* const out = device_ints(1);
    const int ten = 10;
    int value = 0;
    void* address = nullptr;
    std::size_t bytes = 0;
    tally += 1;
    SHOW(cudaMemcpyToSymbol(weights, &ten, 4, 12));
    use_symbols<<<1, 1>>>(out);
    SHOW(cudaMemcpyFromSymbol(&value, counter, 4));
    std::printf("%d %d %d\n", value, fetch(out), tally);
    SHOW(cudaMemcpyFromSymbol(&value, tally, 4));
    SHOW_VALUE(value);
    SHOW(cudaGetSymbolSize(&bytes, weights));
    SHOW_VALUE(bytes);
    SHOW(cudaGetSymbolAddress(&address, weights));
    SHOW_VALUE(fetch(static_cast<int*>(address) + 1));
    describe("symbol", address);
    describe("managed symbol", &tally);
}

void show_pool(cudaMemPool_t pool) {
    std::uint64_t used = 0;
    std::uint64_t most_used = 0;
    std::uint64_t reserved = 0;
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &most_used);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
    std::printf("used %lu, at most %lu, holds memory %d\n", used, most_used, reserved != 0);
}

void pools() {
    cudaStream_t stream = new_stream();
    cudaMemPool_t pool = nullptr;
    int* data = nullptr;
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 0));
    SHOW(cudaMemPoolDestroy(pool));
    for (std::uint64_t threshold : {std::uint64_t{0}, UINT64_MAX}) {
        SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
        SHOW(cudaMallocAsync(&data, 4096, stream));
        cudaMemsetAsync(data, 0, 4, stream);
        append<<<1, 1, 0, stream>>>(data, 6);
        SHOW_VALUE(fetch(data));
        show_pool(pool);
        SHOW(cudaFreeAsync(data, stream));
        SHOW(cudaStreamSynchronize(stream));
        show_pool(pool);
    }
    SHOW(cudaMemPoolTrimTo(pool, 0));
    show_pool(pool);
    SHOW(cudaMallocAsync(&data, std::size_t{1} << 50U, stream));

    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    SHOW(cudaMemPoolCreate(&pool, &properties));
    SHOW(cudaMallocFromPoolAsync(&data, 1024, pool, stream));
    SHOW(cudaStreamSynchronize(stream));
    show_pool(pool);
    SHOW(cudaFree(data));
    SHOW(cudaMemPoolDestroy(pool));
    SHOW(cudaFreeAsync(device_ints(1), stream));
}

void functions_and_limits() {
    cudaFuncAttributes found{};
    int blocks = -1;
    std::size_t limit = 0;
    SHOW(cudaFuncGetAttributes(&found, with_tile));
    std::printf("%zu %d %d %d %d\n", found.sharedSizeBytes, found.maxThreadsPerBlock,
                found.ptxVersion, found.maxDynamicSharedSizeBytes, found.preferredShmemCarveout);
    for (const int threads : {0, 32, 100, 256, 512, 2048}) {
        SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, with_tile, threads, 0));
        SHOW_VALUE(blocks);
    }
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, with_tile, 32, 60'000));
    SHOW_VALUE(blocks);
    SHOW(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
    SHOW_VALUE(limit);
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
    SHOW(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
    SHOW_VALUE(limit);
}

int main() {
    kinds_of_memory();
    shapes();
    symbols();
    pools();
    functions_and_limits();
    SHOW(cudaDeviceReset());
    int value = 0;
    SHOW(cudaMemcpyFromSymbol(&value, counter, 4));
    SHOW_VALUE(value);
}
