// The host's calls for arrays, textures and surfaces, with the errors that they give.
#include <cstdio>
#include <numeric>
#include <vector>

#define SHOW(call) show(#call, call)

void show(const char* call, cudaError_t error) {
    std::printf("%s: %s, last %d\n", call, cudaGetErrorName(error), cudaGetLastError());
}

const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<uchar4>();
const cudaChannelFormatDesc ints = cudaCreateChannelDesc<int>();

cudaError_t try_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
    cudaArray_t array = nullptr;
    const cudaError_t error = cudaMalloc3DArray(&array, &format, extent, flags);
    if (array != nullptr) {
        cudaArrayGetInfo(&format, &extent, &flags, array);
        std::printf("%d %d %d %d of kind %d, %zu x %zu x %zu, flags %u\n", format.x, format.y,
                    format.z, format.w, format.f, extent.width, extent.height, extent.depth, flags);
        cudaFreeArray(array);
    }
    return error;
}

void allocate_arrays() {
    SHOW(try_array(floats, {5, 0, 0}));
    SHOW(try_array(bytes, {5, 4, 0}, cudaArraySurfaceLoadStore));
    SHOW(try_array(cudaCreateChannelDescHalf2(), {5, 4, 3}));
    SHOW(try_array(ints, {5, 0, 3}, cudaArrayLayered));
    SHOW(try_array(ints, {5, 4, 0}, cudaArrayLayered));
    SHOW(try_array(ints, {5, 0, 3}));
    SHOW(try_array(ints, {0, 4, 0}));
    SHOW(try_array(ints, {0, 0, 0}));
    SHOW(try_array(ints, {131072, 0, 0}));
    SHOW(try_array(ints, {131073, 0, 0}));
    SHOW(try_array(ints, {4, 65537, 0}));
    SHOW(try_array(ints, {4, 4, 40000}));
    SHOW(try_array(ints, {4, 4, 2049}, cudaArrayLayered));
    SHOW(try_array(ints, {16384, 16384, 16384}));
    SHOW(try_array(ints, {4, 4, 0}, 0x4000));
    SHOW(try_array(ints, {4, 4, 4}, cudaArrayTextureGather));
    SHOW(try_array(cudaCreateChannelDesc<float3>(), {4, 4, 0}));
    SHOW(try_array(cudaCreateChannelDesc<double>(), {4, 4, 0}));
    SHOW(try_array({32, 32, 32, 0, cudaChannelFormatKindFloat}, {4, 4, 0}));
    SHOW(try_array({8, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 4, 0}));
    SHOW(try_array({8, 16, 0, 0, cudaChannelFormatKindSigned}, {4, 4, 0}));
    cudaArray_t array = nullptr;
    cudaChannelFormatDesc format{};
    SHOW(cudaMallocArray(nullptr, &floats, 4, 4));
    SHOW(cudaMallocArray(&array, nullptr, 4, 4));
    SHOW(cudaMallocArray(&array, &floats, 0, 4));
    SHOW(cudaMallocArray(&array, &floats, 4, 4, cudaArrayLayered));
    SHOW(cudaGetChannelDesc(&format, nullptr));
    SHOW(cudaArrayGetInfo(&format, nullptr, nullptr, nullptr));
    SHOW(cudaFreeArray(nullptr));
}

void print(const std::vector<int>& values) {
    for (const int value : values) {
        std::printf("%d ", value);
    }
    std::puts("");
}

void copy_rectangles() {
    std::vector<int> in(24);
    std::vector<int> out(24);
    std::iota(in.begin(), in.end(), 1);
    cudaArray_t array = nullptr;
    cudaArray_t other = nullptr;
    cudaMallocArray(&array, &ints, 6, 4);
    cudaMallocArray(&other, &ints, 6, 4);
    constexpr cudaMemcpyKind up = cudaMemcpyHostToDevice;
    constexpr cudaMemcpyKind down = cudaMemcpyDeviceToHost;
    SHOW(cudaMemcpy2DToArray(array, 0, 0, in.data(), 24, 24, 4, up));
    SHOW(cudaMemcpy2DToArrayAsync(array, 8, 1, in.data(), 12, 8, 2, cudaMemcpyDefault));
    SHOW(cudaMemcpy2DArrayToArray(other, 0, 0, array, 0, 0, 24, 4));
    SHOW(cudaMemcpy2DArrayToArray(other, 4, 3, array, 12, 0, 12, 1));
    SHOW(cudaMemcpy2DFromArray(out.data(), 24, other, 0, 0, 24, 4, down));
    print(out);
    SHOW(cudaMemcpy2DFromArrayAsync(out.data(), 16, array, 4, 2, 8, 2, down));
    cudaDeviceSynchronize();
    print(out);
    SHOW(cudaMemcpy2DToArray(array, 0, 0, in.data(), 24, 0, 4, up));
    SHOW(cudaMemcpy2DToArray(array, 4, 0, in.data(), 24, 24, 4, up));
    SHOW(cudaMemcpy2DToArray(array, 0, 1, in.data(), 24, 24, 4, up));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, in.data(), 12, 24, 4, up));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, in.data(), 24, 6, 4, up));
    SHOW(cudaMemcpy2DToArray(array, 2, 0, in.data(), 24, 8, 4, up));
    SHOW(cudaMemcpy2DToArray(array, 0, 0, in.data(), 24, 24, 4, down));
    SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, in.data(), 24, 24, 4, up));
    SHOW(cudaMemcpy2DFromArray(out.data(), 24, array, 0, 0, 24, 4, up));
    SHOW(cudaMemcpy2DArrayToArray(other, 0, 0, array, 0, 0, 24, 4, up));

    // Older books copy a run of bytes, which goes on from row to row.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma nv_diag_suppress 1444
    SHOW(cudaMemcpyToArray(array, 0, 0, in.data(), 96, up));
    SHOW(cudaMemcpyToArray(array, 16, 0, in.data(), 60, up));
    SHOW(cudaMemcpyFromArray(out.data(), array, 4, 0, 88, down));
    SHOW(cudaMemcpyToArray(array, 0, 1, in.data(), 96, up));
#pragma GCC diagnostic pop
    print(out);
    cudaFreeArray(array);
    cudaFreeArray(other);
}

void copy_boxes() {
    std::vector<int> in(24);
    std::vector<int> out(8);
    std::iota(in.begin(), in.end(), 1);
    cudaArray_t array = nullptr;
    cudaMalloc3DArray(&array, &ints, {4, 3, 2});
    cudaMemcpy3DParms up{};
    up.srcPtr = make_cudaPitchedPtr(in.data(), 16, 4, 3);
    up.dstArray = array;
    up.extent = {4, 3, 2};
    up.kind = cudaMemcpyHostToDevice;
    SHOW(cudaMemcpy3D(&up));
    cudaMemcpy3DParms down{};
    down.srcArray = array;
    down.srcPos = {1, 1, 0};
    down.dstPtr = make_cudaPitchedPtr(out.data(), 8, 2, 2);
    down.extent = {2, 2, 2};
    down.kind = cudaMemcpyDeviceToHost;
    SHOW(cudaMemcpy3D(&down));
    print(out);
    down.srcPos = {3, 1, 0};
    SHOW(cudaMemcpy3D(&down));
    up.dstPtr = up.srcPtr;
    SHOW(cudaMemcpy3D(&up));
    cudaFreeArray(array);
}

cudaResourceDesc buffer(void* start, std::size_t size, cudaChannelFormatDesc format = floats) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {start, format, size};
    return resource;
}

cudaResourceDesc pitched(void* start, std::size_t width, std::size_t height, std::size_t pitch) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {start, floats, width, height, pitch};
    return resource;
}

cudaResourceDesc over(cudaArray_t array) {
    cudaResourceDesc resource{};
    resource.res.array.array = array;
    return resource;
}

cudaError_t try_texture(cudaResourceDesc resource, bool linear = false, bool normalised = false) {
    cudaTextureDesc sampler{};
    sampler.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
    sampler.readMode = normalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    cudaTextureObject_t texture = 0;
    const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
    if (error == cudaSuccess) {
        resource = {};
        sampler = {};
        cudaGetTextureObjectResourceDesc(&resource, texture);
        cudaGetTextureObjectTextureDesc(&sampler, texture);
        std::printf("type %d, filter %d\n", resource.resType, sampler.filterMode);
        cudaDestroyTextureObject(texture);
    }
    return error;
}

cudaError_t try_surface(const cudaResourceDesc& resource) {
    cudaSurfaceObject_t surface = 0;
    const cudaError_t error = cudaCreateSurfaceObject(&surface, &resource);
    return error == cudaSuccess ? cudaDestroySurfaceObject(surface) : error;
}

void create_objects() {
    char* memory = nullptr;
    cudaMalloc(&memory, 4096);
    cudaArray_t of_floats = nullptr;
    cudaArray_t of_bytes = nullptr;
    cudaArray_t of_ints = nullptr;
    cudaMallocArray(&of_floats, &floats, 4, 4, cudaArraySurfaceLoadStore);
    cudaMallocArray(&of_bytes, &bytes, 4, 4);
    cudaMallocArray(&of_ints, &ints, 4, 4);
    alignas(512) static float on_host[128];
    SHOW(try_texture(buffer(memory, 4096)));
    SHOW(try_texture(buffer(memory, 4096), true));
    SHOW(try_texture(buffer(memory, 8192)));
    SHOW(try_texture(buffer(memory, 0)));
    SHOW(try_texture(buffer(memory, 7)));
    SHOW(try_texture(buffer(memory + 4, 64)));
    SHOW(try_texture(buffer(memory + 256, 64)));
    SHOW(try_texture(buffer(memory + 512, 64)));
    SHOW(try_texture(buffer(nullptr, 64)));
    SHOW(try_texture(buffer(on_host, 64)));
    SHOW(try_texture(buffer(memory, 64, {})));
    SHOW(try_texture(pitched(memory, 5, 4, 32), true));
    SHOW(try_texture(pitched(memory, 5, 4, 20)));
    SHOW(try_texture(pitched(memory, 9, 4, 32)));
    SHOW(try_texture(pitched(memory, 0, 4, 32)));
    SHOW(try_texture(pitched(memory, 5, 400, 32)));
    SHOW(try_texture(pitched(memory + 32, 5, 4, 32)));
    SHOW(try_texture(over(of_floats), true));
    SHOW(try_texture(over(of_floats), false, true));
    SHOW(try_texture(over(of_bytes), true));
    SHOW(try_texture(over(of_bytes), true, true));
    SHOW(try_texture(over(of_ints), false, true));
    SHOW(try_texture(over(of_ints), true, true));
    SHOW(try_texture(over(nullptr)));
    SHOW(try_surface(over(of_floats)));
    SHOW(try_surface(over(of_bytes)));
    SHOW(try_surface(over(nullptr)));
    SHOW(try_surface(buffer(memory, 4096)));
    cudaTextureObject_t texture = 0;
    cudaResourceDesc resource = over(of_floats);
    SHOW(cudaCreateTextureObject(&texture, nullptr, nullptr, nullptr));
    SHOW(cudaCreateTextureObject(&texture, &resource, nullptr, nullptr));
    SHOW(cudaGetTextureObjectResourceDesc(&resource, 0));
    SHOW(cudaDestroyTextureObject(0));
    SHOW(cudaDestroySurfaceObject(0));
    for (cudaArray_t array : {of_floats, of_bytes, of_ints}) {
        cudaFreeArray(array);
    }
    cudaFree(memory);
}

int main() {
    allocate_arrays();
    copy_rectangles();
    copy_boxes();
    create_objects();
}
