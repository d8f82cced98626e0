/// @file
/// Runs a list of instructions or expressions on many inputs, and prints a line for each.
///
/// A list is a struct with a function `run(Trial&)`. Compiled for the device, its entries compute
/// values; compiled for the host, the same entries give their names.
///
/// To find the input behind a hash that differs, set SHOW_ALL=1 on a card and on the emulator.
#pragma once

#include <cuda_runtime.h>

#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "trial_inputs.cuh"

/// The same bits as another type. Any that are left over are zero.
template <typename To, typename From>
__host__ __device__ To bits_as(From from) {
    To to{};
    memcpy(static_cast<void*>(&to), &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
}

struct Tolerance {
    double relative;
    double absolute;
};

struct Entry {
    const char* name;
    Tolerance tolerance{};  ///< All zero for an exact entry.
};

template <typename T>
struct Three {
    T a;
    T b;
    T c;
};

struct Trial {
    Inputs in;
    std::uint64_t* next_result;
    std::size_t stride;
    std::vector<Entry>* entries;

    template <typename T>
    __host__ __device__ Three<T> as() const {
        return {bits_as<T>(in.a), bits_as<T>(in.b), bits_as<T>(in.c)};
    }

    __device__ void keep(std::uint64_t bits) {
        *next_result = bits;
        next_result += stride;
    }
};

// Registers by the letters that asm has for them.
#define REGISTER_h std::uint16_t
#define REGISTER_r std::uint32_t
#define REGISTER_l std::uint64_t
#define OPERAND(letter, input) #letter(static_cast<REGISTER_##letter>(trial.in.input))

#ifdef __CUDA_ARCH__
/// Any PTX, in which %0 is the result, %1 to %3 are inputs, and p and q are predicates.
#define SEQUENCE(name, text, result_letter, first, second, third)                 \
    {                                                                             \
        REGISTER_##result_letter result;                                          \
        asm volatile("{ .reg .pred p, q; " text "; }"                             \
                     : "=" #result_letter(result)                                 \
                     : OPERAND(first, a), OPERAND(second, b), OPERAND(third, c)); \
        trial.keep(result);                                                       \
    }
/// Makes an entry approximate. Its result must be a double.
#define WITHIN(relative, absolute, ...) __VA_ARGS__
#define VALUE(name, ...) trial.keep(bits_as<std::uint64_t>(__VA_ARGS__))
#else
#define SEQUENCE(name, ...) trial.entries->push_back({name})
#define VALUE(name, ...) trial.entries->push_back({name})
#define WITHIN(relative, absolute, ...) \
    __VA_ARGS__;                        \
    trial.entries->back().tolerance = {relative, absolute}
#endif

#define EXACT(...) VALUE(#__VA_ARGS__, __VA_ARGS__)
#define CLOSE(relative, absolute, ...) \
    WITHIN(relative, absolute, VALUE(#__VA_ARGS__, static_cast<double>(__VA_ARGS__)))

#define UNARY(opcode, d, a) SEQUENCE(opcode, opcode " %0, %1", d, a, r, r)
#define BINARY(opcode, d, a, b) SEQUENCE(opcode, opcode " %0, %1, %2", d, a, b, r)
#define TERNARY(opcode, d, a, b, c) SEQUENCE(opcode, opcode " %0, %1, %2, %3", d, a, b, c)
/// For an instruction that sets p. The result is 1 or 0.
#define PREDICATE(opcode, operands, a) \
    SEQUENCE(opcode, opcode " p, " operands "; selp.u32 %0, 1, 0, p", r, a, a, r)

/// One entry for each rounding, which goes between `head` and `tail`.
#define EACH_ROUNDING(SHAPE, head, tail, ...) \
    SHAPE(head ".rn" tail, __VA_ARGS__);      \
    SHAPE(head ".rz" tail, __VA_ARGS__);      \
    SHAPE(head ".rm" tail, __VA_ARGS__);      \
    SHAPE(head ".rp" tail, __VA_ARGS__)

template <typename List>
__global__ void run_list(const Inputs* inputs, std::uint64_t* results, std::size_t count) {
    const std::size_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) {
        Trial trial{inputs[index], results + index, count, nullptr};
        List::run(trial);
    }
}

inline void require(cudaError_t error) {
    if (error != cudaSuccess) {
        std::printf("%s\n", cudaGetErrorString(error));
        std::exit(1);
    }
}

inline void print_entry(const Entry& entry, const std::vector<Inputs>& inputs,
                        const std::uint64_t* results) {
    const auto [relative, absolute] = entry.tolerance;
    if (std::getenv("SHOW_ALL") != nullptr) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            std::printf("%s of %" PRIx64 " %" PRIx64 " %" PRIx64 ": %" PRIx64 "\n", entry.name,
                        inputs[i].a, inputs[i].b, inputs[i].c, results[i]);
        }
    } else if (relative > 0 || absolute > 0) {
        std::printf("approx %.3g %.3g %s:", relative, absolute, entry.name);
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            std::printf(" %.*g", relative < 1e-10 && absolute < 1e-10 ? 17 : 9,
                        bits_as<double>(results[i]));
        }
        std::printf("\n");
    } else {
        std::uint64_t hash = 0;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            hash = scrambled(hash + results[i]);
        }
        const std::size_t last = inputs.size() - 1;
        std::printf("%s: %" PRIx64 " %" PRIx64 " ... %" PRIx64 ", hash %016" PRIx64 "\n",
                    entry.name, results[0], results[last / 8], results[last], hash);
    }
}

template <typename List>
void run_trials(const char* title, const std::vector<Inputs>& inputs) {
    std::vector<Entry> entries;
    Trial naming{{}, nullptr, 0, &entries};
    List::run(naming);

    const std::size_t count = inputs.size();
    std::vector<std::uint64_t> results(entries.size() * count);
    const std::size_t result_bytes = results.size() * sizeof(results[0]);
    Inputs* device_inputs = nullptr;
    std::uint64_t* device_results = nullptr;
    require(cudaMalloc(&device_inputs, count * sizeof(Inputs)));
    require(cudaMalloc(&device_results, result_bytes));
    require(cudaMemcpy(device_inputs, inputs.data(), count * sizeof(Inputs), cudaMemcpyDefault));
    run_list<List><<<(count + 63) / 64, 64>>>(device_inputs, device_results, count);
    require(cudaGetLastError());
    require(cudaMemcpy(results.data(), device_results, result_bytes, cudaMemcpyDefault));
    require(cudaFree(device_inputs));
    require(cudaFree(device_results));

    std::printf("== %s, %zu inputs\n", title, count);
    for (std::size_t row = 0; row < entries.size(); ++row) {
        print_entry(entries[row], inputs, &results[row * count]);
    }
}
