// Also with -G
// Reads and writes surfaces of each shape and width, inside and out, and asks for their sizes.
#include "show_words.cuh"

enum Shape : int { line, plane, volume, lines, planes };
constexpr const char* shape_names[] = {"1d", "2d", "3d", "1d layered", "2d layered"};
constexpr int width = 6;
constexpr int height = 4;
constexpr int depth = 3;
/// The threads reach one texel past each edge.
constexpr int threads = (width + 2) * (height + 2) * (depth + 2);

template <typename T>
__global__ void write_texels(cudaSurfaceObject_t surface, Shape shape, const T* values) {
    const int x = (static_cast<int>(threadIdx.x) - 1) * static_cast<int>(sizeof(T));
    const int y = static_cast<int>(threadIdx.y) - 1;
    const int z = static_cast<int>(threadIdx.z) - 1;
    const T value = values[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
    if (shape == line && y == 0 && z == 0) {
        surf1Dwrite(value, surface, x, cudaBoundaryModeZero);
    } else if (shape == plane && z == 0 && x >= 0 && threadIdx.x <= width && y >= 0 && y < height) {
        surf2Dwrite(value, surface, x, y);
    } else if (shape == volume) {
        surf3Dwrite(value, surface, x, y, z, cudaBoundaryModeZero);
    } else if (shape == lines && y == 0) {
        surf1DLayeredwrite(value, surface, x, z, cudaBoundaryModeZero);
    } else if (shape == planes) {
        surf2DLayeredwrite(value, surface, x, y, z, cudaBoundaryModeZero);
    }
}

template <typename T, cudaSurfaceBoundaryMode mode>
__global__ void read_texels(cudaSurfaceObject_t surface, Shape shape, T* values) {
    const int x = (static_cast<int>(threadIdx.x) - 1) * static_cast<int>(sizeof(T));
    const int y = static_cast<int>(threadIdx.y) - 1;
    const int z = static_cast<int>(threadIdx.z) - 1;
    T& value = values[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
    if (shape == line) {
        value = surf1Dread<T>(surface, x, mode);
    } else if (shape == plane) {
        value = surf2Dread<T>(surface, x, y, mode);
    } else if (shape == volume) {
        value = surf3Dread<T>(surface, x, y, z, mode);
    } else if (shape == lines) {
        value = surf1DLayeredread<T>(surface, x, z, mode);
    } else {
        value = surf2DLayeredread<T>(surface, x, y, z, mode);
    }
}

__global__ void query(cudaSurfaceObject_t surface, cudaTextureObject_t texture, unsigned* sizes) {
    asm("txq.width.b32 %0, [%1];" : "=r"(sizes[0]) : "l"(texture));
    asm("txq.height.b32 %0, [%1];" : "=r"(sizes[1]) : "l"(texture));
    asm("txq.depth.b32 %0, [%1];" : "=r"(sizes[2]) : "l"(texture));
    asm("suq.width.b32 %0, [%1];" : "=r"(sizes[3]) : "l"(surface));
    asm("suq.height.b32 %0, [%1];" : "=r"(sizes[4]) : "l"(surface));
    asm("suq.depth.b32 %0, [%1];" : "=r"(sizes[5]) : "l"(surface));
}

void print_sizes(const cudaResourceDesc& resource, cudaSurfaceObject_t surface, unsigned* sizes) {
    const cudaTextureDesc sampler{};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
    query<<<1, 1>>>(surface, texture, sizes);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(texture);
    std::printf("texture %u %u %u, surface %u %u %u\n", sizes[0], sizes[1], sizes[2], sizes[3],
                sizes[4], sizes[5]);
}

template <typename T>
void try_surface(const char* name, Shape shape, unsigned* words) {
    const bool is_layered = shape == lines || shape == planes;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaResourceDesc resource{};
    cudaMalloc3DArray(&resource.res.array.array, &format,
                      make_cudaExtent(width, shape == line || shape == lines ? 0 : height,
                                      shape == volume || is_layered ? depth : 0),
                      cudaArraySurfaceLoadStore | (is_layered ? cudaArrayLayered : 0));
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);

    for (unsigned i = 0; i < 2 * threads * sizeof(T) / 4; ++i) {
        words[i] = (i + 1) * 0x9e37'79b9U;
    }
    T* values = reinterpret_cast<T*>(words);
    const dim3 block(width + 2, height + 2, depth + 2);
    write_texels<<<1, block>>>(surface, shape, values);
    read_texels<T, cudaBoundaryModeZero><<<1, block>>>(surface, shape, values);
    read_texels<T, cudaBoundaryModeClamp><<<1, block>>>(surface, shape, values + threads);
    cudaDeviceSynchronize();
    const std::string label = std::string(shape_names[shape]) + " " + name;
    show(label + " zero", values, threads * sizeof(T));
    show(label + " clamp", values + threads, threads * sizeof(T));
    if (sizeof(T) == 4) {
        print_sizes(resource, surface, words);
    }
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(resource.res.array.array);
}

int main() {
    unsigned* words = nullptr;
    cudaMallocManaged(&words, 2 * threads * sizeof(float4));
    for (const Shape shape : {line, plane, volume, lines, planes}) {
        try_surface<signed char>("char", shape, words);
        try_surface<uchar4>("uchar4", shape, words);
        try_surface<short>("short", shape, words);
        try_surface<ushort4>("ushort4", shape, words);
        try_surface<float4>("float4", shape, words);
    }
    cudaFree(words);
    std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
