// Also with -G
// Shuffles, votes, match and redux, with whole warps, parts of warps and diverged lanes.

#include "per_thread.cuh"

__global__ void shuffle_by_index(Word* out, int width) {
    const int t = static_cast<int>(threadIdx.x);
    out[t] = __shfl_sync(all_lanes, t, 3, width) << 16 |
             __shfl_sync(all_lanes, t, t * 7 + 40, width) << 8 |
             __shfl_sync(all_lanes, t, t - 1, width);
}

__global__ void shuffle_by_distance(Word* out, int width) {
    const unsigned t = threadIdx.x;
    for (const unsigned distance : {0, 1, 5, 16, 31}) {
        out[t] = mix(out[t], __shfl_up_sync(all_lanes, t, distance, width) << 16 |
                                 __shfl_down_sync(all_lanes, t, distance, width) << 8 |
                                 __shfl_xor_sync(all_lanes, t, distance, width));
    }
}

__global__ void shuffle_types(Word* out) {
    const unsigned t = threadIdx.x;
    out[t] = digest_of(__shfl_xor_sync(all_lanes, t * 1.5F, 1) * 2,
                       __shfl_down_sync(all_lanes, t * 1e10, 2),
                       __shfl_up_sync(all_lanes, -(1LL << 40) * t, t % 4));
}

__global__ void shuffle_predicate(Word* out) {
    unsigned sum = threadIdx.x;
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        asm volatile(
            "{ .reg .u32 other; .reg .pred inside;\n"
            "  shfl.sync.up.b32 other|inside, %0, %1, 0, 0xffffffff;\n"
            "  @inside add.u32 %0, %0, other; }"
            : "+r"(sum)
            : "r"(distance));
    }
    out[threadIdx.x] = sum;
}

__global__ void partial_masks(Word* out) {
    const unsigned t = threadIdx.x;
    const unsigned chosen = __ballot_sync(all_lanes, scramble(t) % 3 == 0);
    if (chosen >> t % 32 & 1) {
        out[t] =
            __shfl_sync(chosen, t, __ffs(chosen) - 1) << 8 | __popc(__ballot_sync(chosen, t % 2));
    }
}

// One instruction, in which each quarter of the warp names only itself.
__global__ void a_mask_for_each_quarter(Word* out) {
    const unsigned t = threadIdx.x;
    const unsigned quarter = 0xffU << (t & 24);
    out[t] = digest_of(__shfl_xor_sync(quarter, t, 5), __ballot_sync(quarter, t % 3) & quarter,
                       __any_sync(quarter, t == 9), __reduce_add_sync(quarter, t));
}

// Since Volta, shuffles in different branches meet each other.
__global__ void from_different_branches(Word* out) {
    const unsigned t = threadIdx.x;
    if (t % 2 == 0) {
        out[t] = scramble(t) % 16;
        out[t] += __shfl_xor_sync(all_lanes, t * 0x100, 1);
    } else {
        out[t] = __shfl_xor_sync(all_lanes, t * 0x10000, 3) / (t + 1);
    }
}

__global__ void after_uneven_loops(Word* out) {
    unsigned x = threadIdx.x;
    for (unsigned i = 0; i < threadIdx.x % 7; ++i) {
        x = scramble(x);
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        x += __shfl_xor_sync(all_lanes, x, distance);
    }
    out[threadIdx.x] = x;
}

// Lanes that have returned, or never existed, are not waited for.
__global__ void missing_lanes(Word* out, unsigned staying) {
    if (threadIdx.x >= staying) {
        return;
    }
    __syncwarp();
    out[threadIdx.x] = Word{__ballot_sync(all_lanes, 1)} << 16 | __all_sync(all_lanes, 1) << 8 |
                       __shfl_sync(all_lanes, threadIdx.x, 1);
}

__global__ void votes(Word* out) {
    const unsigned t = threadIdx.x;
    const bool yes = t < 32 || (t >= 64 && scramble(t) % 2 == 0);
    out[t] = Word{__ballot_sync(all_lanes, yes)} << 12 | __all_sync(all_lanes, yes) << 8 |
             __any_sync(all_lanes, yes) << 4 | __uni_sync(all_lanes, yes);
}

__global__ void active_at_the_start(Word* out) {
    out[threadIdx.x] = __activemask();
}

__global__ void matches(Word* out) {
    const unsigned t = threadIdx.x;
    int all_same = 0;
    const unsigned everyone = __match_all_sync(all_lanes, t < 32 ? 7 : t % 2, &all_same);
    out[t] = digest_of(__match_any_sync(all_lanes, Word{t % 3} << 40), everyone, all_same,
                       __match_any_sync(all_lanes, t % 2 ? 0.0F : -0.0F))
                 << 32 |
             __match_any_sync(all_lanes, scramble(t) % 5);
}

__global__ void aggregated_histogram(Word* out) {
    const unsigned bin = scramble(thread_number()) % 6;
    const unsigned peers = __match_any_sync(__activemask(), bin);
    if (threadIdx.x % 32 == __ffs(peers) - 1U) {
        atomicAdd(out + bin, __popc(peers));
    }
}

__global__ void redux(Word* out) {
    const unsigned x = scramble(threadIdx.x);
    const auto y = static_cast<int>(x);
    const unsigned peers = __match_any_sync(all_lanes, x % 3);
    out[threadIdx.x] = digest_of(
        __reduce_add_sync(all_lanes, x), __reduce_add_sync(peers, y), __reduce_min_sync(peers, x),
        __reduce_min_sync(all_lanes, y), __reduce_max_sync(all_lanes, x),
        __reduce_max_sync(peers, y), __reduce_and_sync(peers, x | 0xff0),
        __reduce_or_sync(peers, x & x >> 7 & x >> 13), __reduce_xor_sync(all_lanes, x));
}

__global__ void exchange_through_shared(Word* out) {
    __shared__ unsigned cells[64];
    const unsigned t = threadIdx.x;
    cells[t] = t;
    if (t % 2 == 0) {
        cells[t] = scramble(t) % 256;
        __syncwarp();
        out[t] = cells[t + 1];
    } else {
        __syncwarp();
        out[t] = cells[t - 1] * 0x100;
    }
}

int main() {
    for (const int width : {32, 16, 4, 1}) {
        std::printf("width %d\n", width);
        run("by index", shuffle_by_index, {1, 64}, width);
        run("by distance", shuffle_by_distance, {1, 64}, width);
    }
    run("types", shuffle_types, {1, 32});
    run("predicate", shuffle_predicate, {1, 64});
    run("partial masks", partial_masks, {1, 96});
    run("a mask for each quarter", a_mask_for_each_quarter, {1, 64});
    run("different branches", from_different_branches, {1, 64});
    run("after uneven loops", after_uneven_loops, {1, 64});
    run("returned lanes", missing_lanes, {1, 64}, 41U);
    run("partial warp", missing_lanes, {1, 11}, 64U);
    run("votes", votes, {1, 128});
    run("active mask", active_at_the_start, {1, 45});
    run("match", matches, {1, 64});
    run("aggregated histogram", aggregated_histogram, {3, 75});
    run("redux", redux, {1, 64});
    run("exchange through shared", exchange_through_shared, {1, 64});
}
