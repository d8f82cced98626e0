// Also with -G
// Fetches from textures of each format and shape, with each filter and address mode.
#include <cmath>
#include <random>
#include <vector>

#include "show_words.cuh"

enum Fetch : int { line, plane, volume, lines, planes, pitched, level, gather, index_of, integers };
constexpr const char* fetch_names[] = {"1d",      "2d",    "3d",     "1d layered", "2d layered",
                                       "pitched", "level", "gather", "index",      "integers"};
constexpr int samples = 128;

struct Memory {
    float4 coordinates[samples];
    float4 results[samples];
    int layers[samples];
};
Memory* memory;
char* buffer;

__global__ void sample(cudaTextureObject_t texture, Fetch fetch, Memory* all) {
    const float4 at = all->coordinates[threadIdx.x];
    const int layer = all->layers[threadIdx.x];
    float4& result = all->results[threadIdx.x];
    if (fetch == line) {
        result = tex1D<float4>(texture, at.x);
    } else if (fetch == plane || fetch == pitched) {
        result = tex2D<float4>(texture, at.x, at.y);
    } else if (fetch == volume) {
        result = tex3D<float4>(texture, at.x, at.y, at.z);
    } else if (fetch == lines) {
        result = tex1DLayered<float4>(texture, at.x, layer);
    } else if (fetch == planes) {
        result = tex2DLayered<float4>(texture, at.x, at.y, layer);
    } else if (fetch == level) {
        result = tex2DLod<float4>(texture, at.x, at.y, static_cast<float>(layer));
    } else if (fetch == gather) {
        result = tex2Dgather<float4>(texture, at.x, at.y, static_cast<int>(threadIdx.x % 4));
    } else if (fetch == index_of) {
        result = tex1Dfetch<float4>(texture, static_cast<int>(threadIdx.x) - 5);
    } else {
        reinterpret_cast<int4&>(result) = tex2D<int4>(texture, at.x, at.y);
    }
}

unsigned below(std::size_t limit) {
    static std::mt19937 random(1);
    return static_cast<unsigned>(random() % limit);
}

/// Floats of both signs and many sizes, a few of them special, or else any integers.
std::vector<unsigned> random_texels(const cudaChannelFormatDesc& format, std::size_t words) {
    constexpr unsigned special[] = {0, 0x8000'0000, 0x7f80'0000, 0x7fc1'2345, 0x0040'1234};
    std::vector<unsigned> texels(words);
    for (unsigned& word : texels) {
        word = below(~0U);
        if (format.f == cudaChannelFormatKindFloat && format.x == 32) {
            const unsigned exponent = 120 + below(12);
            word = below(40) == 0 ? special[below(5)] : (word & 0x807f'ffff) | exponent << 23U;
        }
    }
    return texels;
}

cudaResourceDesc make_resource(Fetch fetch, const cudaChannelFormatDesc& format, cudaExtent size) {
    const std::size_t row = size.width * (format.x + format.y + format.z + format.w) / 8;
    std::vector<unsigned> texels = random_texels(format, row * size.height * size.depth / 4 + 256);
    cudaResourceDesc resource{};
    if (fetch == index_of) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {buffer, format, row * size.height};
    } else if (fetch == pitched) {
        resource.resType = cudaResourceTypePitch2D;
        resource.res.pitch2D = {buffer, format, size.width, size.height, 128};
    } else {
        const bool is_layered = fetch == lines || fetch == planes;
        const cudaExtent extent{size.width, fetch == line || fetch == lines ? 0 : size.height,
                                fetch == volume || is_layered ? size.depth : 0};
        const unsigned flags = fetch == gather ? cudaArrayTextureGather : cudaArrayDefault;
        cudaMalloc3DArray(&resource.res.array.array, &format, extent,
                          is_layered ? cudaArrayLayered : flags);
        cudaMemcpy3DParms copy{};
        copy.extent = {size.width, extent.height == 0 ? 1 : extent.height,
                       extent.depth == 0 ? 1 : extent.depth};
        copy.srcPtr = make_cudaPitchedPtr(texels.data(), row, size.width, copy.extent.height);
        copy.dstArray = resource.res.array.array;
        copy.kind = cudaMemcpyHostToDevice;
        cudaMemcpy3D(&copy);
        return resource;
    }
    cudaMemcpy(buffer, texels.data(), 1024, cudaMemcpyHostToDevice);
    return resource;
}

/// Mostly inside, and mostly on or next to a point where a texel or a weight changes.
float random_coordinate(std::size_t size, bool normalised) {
    constexpr float special[] = {NAN, INFINITY, -INFINITY, 1e30F, -1e-40F, -1e-10F, 1000.3F, -0.0F};
    if (below(32) == 0) {
        return special[below(8)];
    }
    const auto length = static_cast<double>(size);
    const double steps = below(4) == 0 ? 2 : 512;
    double x = below(static_cast<std::size_t>(steps * length)) / steps;
    x += below(4) == 0 ? length * (below(5) - 2.0) : 0;
    const auto rounded = static_cast<float>(normalised ? x / length : x);
    return rounded * (1 + (static_cast<float>(below(5)) - 2) * 0x1p-23F);
}

void try_texture(Fetch fetch, const char* name, const cudaChannelFormatDesc& format, bool linear,
                 cudaExtent size = {7, 5, 3}) {
    const cudaResourceDesc resource = make_resource(fetch, format, size);
    std::vector<float4> results;
    for (int addressing = 0; addressing < 8; ++addressing) {
        cudaTextureDesc sampler{};
        sampler.normalizedCoords = addressing / 4;
        for (int axis = 0; axis < 3; ++axis) {
            sampler.addressMode[axis] =
                static_cast<cudaTextureAddressMode>((addressing + axis) % 4);
        }
        sampler.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
        if (format.f != cudaChannelFormatKindFloat && fetch != integers) {
            sampler.readMode = cudaReadModeNormalizedFloat;
        }
        constexpr float border[] = {0.3F, -7.7F, 1000.123F, -0.61F};
        std::memcpy(sampler.borderColor, border, sizeof border);
        for (int i = 0; i < samples; ++i) {
            memory->coordinates[i] = {random_coordinate(size.width, addressing >= 4),
                                      random_coordinate(size.height, addressing >= 4),
                                      random_coordinate(size.depth, addressing >= 4), 0};
            memory->layers[i] = static_cast<int>(below(size.depth + 2)) - 1;
        }
        cudaTextureObject_t texture = 0;
        if (cudaCreateTextureObject(&texture, &resource, &sampler, nullptr) != cudaSuccess) {
            std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
            continue;
        }
        sample<<<1, samples>>>(texture, fetch, memory);
        cudaDeviceSynchronize();
        cudaDestroyTextureObject(texture);
        results.insert(results.end(), memory->results, memory->results + samples);
    }
    show(std::string(fetch_names[fetch]) + " " + name + (linear ? " linear " : " point ") +
             std::to_string(size.width),
         results.data(), results.size() * sizeof(float4));
    if (resource.resType == cudaResourceTypeArray) {
        cudaFreeArray(resource.res.array.array);
    }
}

void try_format(const char* name, const cudaChannelFormatDesc& format) {
    for (const Fetch fetch :
         {line, plane, volume, lines, planes, pitched, level, gather, index_of}) {
        try_texture(fetch, name, format, false);
        try_texture(fetch, name, format, true);
    }
    if (format.f != cudaChannelFormatKindFloat) {
        try_texture(integers, name, format, false);
    }
}

int main() {
    cudaMallocManaged(&memory, sizeof(Memory));
    cudaMalloc(&buffer, 1024);
    try_format("float", cudaCreateChannelDesc<float>());
    try_format("float4", cudaCreateChannelDesc<float4>());
    try_format("half2", cudaCreateChannelDescHalf2());
    try_format("uchar4", cudaCreateChannelDesc<uchar4>());
    try_format("char2", cudaCreateChannelDesc<char2>());
    try_format("ushort", cudaCreateChannelDesc<unsigned short>());
    try_format("short4", cudaCreateChannelDesc<short4>());
    try_texture(integers, "int2", cudaCreateChannelDesc<int2>(), false);

    // A normalised coordinate is kept to more bits in a larger texture.
    const cudaChannelFormatDesc bytes = cudaCreateChannelDesc<unsigned char>();
    for (const std::size_t size : {1000, 8192, 8193, 16383, 16385, 40000}) {
        try_texture(line, "uchar", bytes, true, {size, 1, 1});
        try_texture(plane, "uchar tall", bytes, true, {3, size, 1});
    }
    try_texture(line, "uchar", bytes, true, {100'000, 1, 1});
    try_texture(volume, "uchar deep", bytes, true, {3, 3, 3000});
    cudaFree(buffer);
    cudaFree(memory);
    std::printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
