// Also with -G
// The atomic functions, on global and shared memory. Where threads compete, only results that are
// the same in any order are printed.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>

#include "per_thread.cuh"

template <typename T>
__device__ Word bits_of(T value) {
    Word bits = 0;
    memcpy(&bits, static_cast<const void*>(&value), sizeof value);
    return bits;
}

// Each thread has a cell of its own, so every returned value is fixed.
__device__ __forceinline__ Word operate_alone(Word* cell, unsigned t) {
    const unsigned x = scramble(t);
    const Word y = Word{scramble(x)} << 32 | x;
    auto* const as_unsigned = reinterpret_cast<unsigned*>(cell);
    auto* const as_int = reinterpret_cast<int*>(cell) + 1;
    auto* const as_long = reinterpret_cast<long long*>(cell);
    Word digest = 0;
    const auto note = [&](auto old) { digest = mix(digest, bits_of(old)); };

    *cell = ~y * 7;
    note(atomicAdd(as_unsigned, x));
    note(atomicSub(as_int, static_cast<int>(x)));
    note(atomicMin(as_unsigned, x));
    note(atomicMax(as_unsigned, ~x));
    note(atomicMin(as_int, static_cast<int>(x)));
    note(atomicMax(as_int, static_cast<int>(x * 3)));
    note(atomicAnd(as_unsigned, x * 5));
    note(atomicOr(as_int, static_cast<int>(x & 0x0f0f)));
    note(atomicXor(as_unsigned, x));
    note(atomicExch(as_unsigned, t % 5));
    note(atomicInc(as_unsigned, 3));
    note(atomicDec(as_unsigned, t % 3));
    note(atomicCAS(as_unsigned, t % 2, x));
    note(atomicCAS(reinterpret_cast<unsigned short*>(cell) + 1, 0, static_cast<unsigned short>(t)));
    note(atomicAdd(cell, y));
    note(atomicMin(cell, y));
    note(atomicMax(cell, y * 3));
    note(atomicMin(as_long, static_cast<long long>(y * 5)));
    note(atomicMax(as_long, static_cast<long long>(y * 7)));
    note(atomicAnd(cell, y * 9));
    note(atomicOr(cell, y << 20));
    note(atomicXor(cell, y));
    note(atomicExch(cell, Word{t % 2} << 40));
    note(atomicCAS(cell, 0, y));
    note(atomicAdd_block(as_int, 3));
    note(atomicExch(reinterpret_cast<float*>(cell), 0.1F * t));
    note(atomicAdd(reinterpret_cast<float*>(cell), 1.0F / 3));
    return mix(digest, *cell);
}

__global__ void alone_in_global(Word* out) {
    out[threadIdx.x] = operate_alone(out + threadIdx.x, threadIdx.x);
}

__global__ void alone_in_shared(Word* out) {
    __shared__ Word cells[64];
    out[threadIdx.x] = operate_alone(cells + threadIdx.x, threadIdx.x);
}

__global__ void alone_in_either(Word* out) {
    __shared__ Word cells[64];
    out[threadIdx.x] = operate_alone((threadIdx.x % 2 ? out : cells) + threadIdx.x, threadIdx.x);
}

// The small values are subnormal in T, which some atomics flush to zero.
template <typename T>
__global__ void add_reals(Word* out, T start, T addend) {
    __shared__ Word shared_cell;
    T* const in_global = reinterpret_cast<T*>(out);
    T* const in_shared = reinterpret_cast<T*>(&shared_cell);
    *in_global = start;
    *in_shared = start;
    out[2] = bits_of(atomicAdd(in_global, addend));
    out[3] = bits_of(atomicAdd(in_shared, addend));
    out[1] = bits_of(*in_shared);
}

template <typename T>
void show_sum(const char* label, T start, T addend) {
    const Words out(4);
    add_reals<<<1, 1>>>(out.data(), start, addend);
    out.show(label);
}

struct Totals {
    unsigned sum, wrapped_up, wrapped_down, flags;
    int lowest, highest;
    float real_sum, real_highest;
    double double_sum;
    Word long_sum;
    __half halves[2];
    __nv_bfloat162 pair;
};

__device__ void raise_to(float* highest, float value) {
    auto* const bits = reinterpret_cast<int*>(highest);
    int seen = atomicAdd(bits, 0);
    while (__int_as_float(seen) < value) {
        const int assumed = seen;
        seen = atomicCAS(bits, assumed, __float_as_int(value));
        if (seen == assumed) {
            break;
        }
    }
}

// The reals are small whole numbers, whose sums are exact in any order.
__device__ __forceinline__ void contribute(Totals& totals, unsigned t) {
    const auto x = static_cast<int>(scramble(t));
    atomicAdd(&totals.sum, x);
    atomicInc(&totals.wrapped_up, 36);
    atomicDec(&totals.wrapped_down, 36);
    atomicXor(&totals.flags, x);
    atomicMin(&totals.lowest, x);
    atomicMax(&totals.highest, x);
    atomicAdd(&totals.real_sum, x % 100);
    raise_to(&totals.real_highest, x % 1000);
    atomicAdd(&totals.double_sum, x);
    atomicAdd(&totals.long_sum, Word{scramble(t)} << 8);
    atomicAdd(&totals.halves[t % 2], __int2half_rn(t % 3));
    atomicAdd(&totals.pair, __floats2bfloat162_rn(t % 2, t % 4 == 0 ? -1 : 0));
}

__global__ void compete_in_global(Word* out) {
    contribute(*reinterpret_cast<Totals*>(out), thread_number());
}

__global__ void compete_in_shared(Word* out) {
    constexpr unsigned words = sizeof(Totals) / sizeof(Word);
    __shared__ Word totals[words];
    if (threadIdx.x < words) {
        totals[threadIdx.x] = 0;
    }
    __syncthreads();
    contribute(*reinterpret_cast<Totals*>(totals), thread_number());
    __syncthreads();
    if (threadIdx.x < words) {
        out[thread_number()] = totals[threadIdx.x];
    }
}

__device__ unsigned next_ticket;

__global__ void tickets_are_unique(Word* out) {
    out[atomicAdd_system(&next_ticket, 1)] += 1;
}

__global__ void histogram(Word* out) {
    __shared__ unsigned bins[16];
    if (threadIdx.x < 16) {
        bins[threadIdx.x] = 0;
    }
    __syncthreads();
    atomicAdd(&bins[scramble(thread_number()) % 16], 1);
    __syncthreads();
    if (threadIdx.x < 16) {
        atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
    }
}

__global__ void reductions(Word* out) {
    const unsigned x = scramble(threadIdx.x);
    asm volatile("red.global.add.u32 [%0], %1;" ::"l"(out), "r"(x) : "memory");
    asm volatile("red.relaxed.gpu.global.min.s32 [%0+8], %1;" ::"l"(out), "r"(x) : "memory");
    asm volatile("red.release.sys.or.b32 [%0+16], %1;" ::"l"(out), "r"(x & x >> 9 & x >> 17)
                 : "memory");
    asm volatile("red.global.inc.u32 [%0+24], 9;" ::"l"(out) : "memory");
    asm volatile("red.global.add.f32 [%0+32], 0f3F000000;" ::"l"(out) : "memory");
}

int main() {
    run("alone in global", alone_in_global, {1, 64});
    run("alone in shared", alone_in_shared, {1, 64});
    run("alone in either", alone_in_either, {1, 64});
    show_sum("float", 1.0F, 1e-7F);
    show_sum("small float", 1e-40F, 2e-40F);
    show_sum("double", 1.0, 1.0 / 3);
    show_sum("small double", 1e-310, 2e-310);
    show_sum("half", __float2half(1), __float2half(0.3F));
    show_sum("small half", __float2half(1e-6F), __float2half(2e-6F));
    show_sum("half2", __floats2half2_rn(2048, 65504), __floats2half2_rn(3, 100));
    show_sum("bfloat16", __float2bfloat16(1), __float2bfloat16(0.3F));
    show_sum("bfloat162", __floats2bfloat162_rn(256, 1e-39F), __floats2bfloat162_rn(3, 1e-39F));
    run("compete in global", compete_in_global, {4, 100});
    run("compete in shared", compete_in_shared, {2, 100});
    run("tickets", tickets_are_unique, {5, 77});
    run("histogram", histogram, {7, 128});
    run("reductions", reductions, {1, 45});
}
