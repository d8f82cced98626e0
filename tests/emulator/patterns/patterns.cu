// Launches one small kernel for each pattern of memory accesses, and prints the patterns' names.
// record.sh counts what they cost on a card, and compare.sh on the emulator.
#include <cstdint>
#include <cstdio>
#include <random>
#include <string>

#include "whole_kernels.cuh"

constexpr int tile_bytes = 32 * 1024;
constexpr unsigned all_lanes = ~0U;

/// The element that each lane of one warp touches.
struct Pattern {
    unsigned lanes;
    unsigned index[32];
};

/// One for each block. Profiling takes long for each launch, so random patterns share theirs.
struct Patterns {
    unsigned count;
    Pattern of_block[16];
};

template <typename T>
__device__ T mix(T a, T b) {
    return static_cast<T>(a ^ b);
}
__device__ uint4 mix(uint4 a, uint4 b) {
    return {a.x ^ b.x, a.y ^ b.y, a.z ^ b.z, a.w ^ b.w};
}

/// One load and one store, in global and in shared memory.
template <typename T>
__global__ void touch(Patterns patterns, const T* in, T* out) {
    __shared__ T tile[tile_bytes / sizeof(T)];
    const Pattern& pattern = patterns.of_block[blockIdx.x];
    const bool takes_part = (pattern.lanes >> threadIdx.x & 1) != 0;
    const unsigned i = pattern.index[threadIdx.x];
    if (takes_part) {
        tile[i] = T{};
    }
    __syncthreads();
    if (takes_part) {
        out[i] = mix(in[i], tile[i]);
    }
}

__global__ void touch_atomically(Patterns patterns, unsigned* out) {
    __shared__ unsigned tile[tile_bytes / sizeof(unsigned)];
    const Pattern& pattern = patterns.of_block[blockIdx.x];
    const bool takes_part = (pattern.lanes >> threadIdx.x & 1) != 0;
    const unsigned i = pattern.index[threadIdx.x];
    if (takes_part) {
        tile[i] = 0;
    }
    __syncthreads();
    if (takes_part) {
        atomicAdd(&tile[i], i + threadIdx.x);
        atomicAdd(&out[i], threadIdx.x);
    }
}

void* in;
void* out;

template <typename T>
void launch(const Patterns& patterns) {
    touch<<<patterns.count, 32>>>(patterns, static_cast<const T*>(in), static_cast<T*>(out));
}

template <typename Index>
Pattern make_pattern(Index index, unsigned lanes = all_lanes) {
    Pattern pattern{lanes, {}};
    for (unsigned lane = 0; lane < 32; ++lane) {
        pattern.index[lane] = index(lane);
    }
    return pattern;
}

void run(int bits, const std::string& name, const Patterns& patterns) {
    std::printf("%d_bit/%s\n", bits, name.c_str());
    switch (bits) {
        case 8:
            return launch<std::uint8_t>(patterns);
        case 16:
            return launch<std::uint16_t>(patterns);
        case 32:
            return launch<std::uint32_t>(patterns);
        case 64:
            return launch<std::uint64_t>(patterns);
        default:
            return launch<uint4>(patterns);
    }
}

void run_regular_patterns(int bits) {
    const auto named = [&](const std::string& name, auto index, unsigned lanes = all_lanes) {
        run(bits, name, {1, {make_pattern(index, lanes)}});
    };
    for (const unsigned stride : {0, 1, 2, 3, 4, 8, 16, 32, 33}) {
        named("stride_" + std::to_string(stride), [=](unsigned lane) { return lane * stride; });
    }
    const auto in_order = [](unsigned lane) { return lane; };
    named("offset_1", [](unsigned lane) { return lane + 1; });
    named("reversed", [](unsigned lane) { return 31 - lane; });
    named("permuted", [](unsigned lane) { return lane * 13 % 32; });
    named("neighbours_share", [](unsigned lane) { return lane / 2; });
    named("next_but_one_shares", [](unsigned lane) { return lane / 4 * 2 + lane % 2; });
    named("ends_of_four_share", [](unsigned lane) { return lane / 4 * 2 + (lane + 1) / 2 % 2; });
    named("halves_pair_differently",
          [](unsigned lane) { return lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2; });
    named("quarters_repeat", [](unsigned lane) { return lane % 8; });
    named("halves_repeat", [](unsigned lane) { return lane % 16; });
    named("one_for_each_quarter", [](unsigned lane) { return lane / 8; });
    named("two_rows", [](unsigned lane) { return lane / 16 * 64 + lane % 16; });
    named("one_lane", in_order, 0x0000'0100);
    named("first_quarter", in_order, 0x0000'00ff);
    named("first_half", in_order, 0x0000'ffff);
    named("last_half", in_order, 0xffff'0000);
    named("first_20", in_order, 0x000f'ffff);
    named("even_lanes", in_order, 0x5555'5555);
    named("two_in_each_quarter", in_order, 0x0303'0303);
    named("conflict_in_first_quarter", [](unsigned lane) { return lane * 32; }, 0x0000'0007);
}

/// Wholly random lanes would never pair up, nor leave a quarter of the warp idle.
Pattern random_pattern(std::mt19937& random) {
    const auto below = [&](unsigned limit) { return static_cast<unsigned>(random() % limit); };
    const unsigned range = 2U << below(8);
    const unsigned stride = 1U << below(4);
    Pattern pattern = make_pattern([&](unsigned) { return below(range) * stride; });

    const unsigned shared_bits = below(5);
    for (unsigned lane = 0; lane < 32; ++lane) {
        pattern.index[lane] = pattern.index[lane & ~shared_bits];
    }
    if (below(4) == 0) {
        const unsigned odd_one_out = below(32);
        pattern.index[odd_one_out] = below(range);
    }
    for (unsigned thinnings = below(3); thinnings > 0; --thinnings) {
        pattern.lanes &= below(2) == 0 ? below(all_lanes) : ~(0xffffU << 8 * below(4));
    }
    pattern.lanes |= 1U << below(32);
    return pattern;
}

Patterns random_patterns(std::mt19937& random) {
    Patterns patterns{};
    for (Pattern& pattern : patterns.of_block) {
        pattern = random_pattern(random);
        ++patterns.count;
    }
    return patterns;
}

int main() {
    cudaMalloc(&in, tile_bytes);
    cudaMalloc(&out, tile_bytes);
    cudaMemset(in, 0, tile_bytes);
    cudaMemset(out, 0, tile_bytes);

    run_whole_kernels(static_cast<const float*>(in), static_cast<float*>(out));
    std::mt19937 random(1);
    for (const int bits : {8, 16, 32, 64, 128}) {
        run_regular_patterns(bits);
        for (int i = 0; i < (bits < 64 ? 4 : 14); ++i) {
            run(bits, "random_" + std::to_string(i), random_patterns(random));
        }
    }
    for (int i = 0; i < 4; ++i) {
        std::printf("atomic/random_%d\n", i);
        const Patterns patterns = random_patterns(random);
        touch_atomically<<<patterns.count, 32>>>(patterns, static_cast<unsigned*>(out));
    }

    const cudaError_t error = cudaDeviceSynchronize();
    cudaFree(in);
    cudaFree(out);
    return error == cudaSuccess ? 0 : 1;
}
