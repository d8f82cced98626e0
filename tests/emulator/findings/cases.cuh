/// @file
/// Makes a file of small cases into a program that runs the one named by its argument.
/// expectations.hpp explains the comments that say what the emulator must find in each.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

inline constexpr unsigned all_lanes = 0xffffffff;

struct Case {
    Case(const char* case_name, void (*case_body)()) : name(case_name), body(case_body) {
        newest = this;
    }

    static inline const Case* newest = nullptr;
    const Case* older = newest;
    const char* name;
    void (*body)();
};

#define CASE(name)                                     \
    static void run_##name();                          \
    static const Case case_##name(#name, &run_##name); \
    static void run_##name()

/// A case that would end in a signal on a real card, too.
#define FATAL_CASE CASE

/// Makes sure that a case does what it claims, such as getting the right answer.
#define REQUIRE(condition) require((condition), #condition, __LINE__)

inline void require(bool holds, const char* condition, int line) {
    if (!holds) {
        std::fprintf(stderr, "Line %d requires %s\n", line, condition);
        std::exit(1);
    }
}

/// What `unwritten` has handed out, for main to free.
inline void* allocations[16];
inline std::size_t allocation_count = 0;

template <typename T>
T* unwritten(std::size_t count) {
    T* array = nullptr;
    REQUIRE(allocation_count < sizeof allocations / sizeof allocations[0]);
    REQUIRE(cudaMalloc(&array, count * sizeof(T)) == cudaSuccess);
    allocations[allocation_count++] = array;
    return array;
}

/// Device memory that holds first, first + step, first + 2 * step and so on.
template <typename T>
T* counting(std::size_t count, T first = 0, T step = 1) {
    T* const values = new T[count];
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = static_cast<T>(first + static_cast<T>(i) * step);
    }
    T* const array = unwritten<T>(count);
    REQUIRE(cudaMemcpy(array, values, count * sizeof(T), cudaMemcpyHostToDevice) == cudaSuccess);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);  // Non-blocking streams do not wait for it.
    delete[] values;
    return array;
}

template <typename T>
T* filled(std::size_t count, T value) {
    return counting<T>(count, value, 0);
}

/// Reads one value of device memory.
template <typename T>
T fetch(const T* address) {
    T value{};
    REQUIRE(cudaMemcpy(&value, address, sizeof value, cudaMemcpyDeviceToHost) == cudaSuccess);
    return value;
}

__device__ __forceinline__ int global_index() {
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

// NOLINTNEXTLINE(misc-definitions-in-headers): each program is one file.
int main(int argc, char** argv) {
    for (const Case* each = Case::newest; argc == 2 && each != nullptr; each = each->older) {
        if (std::strcmp(each->name, argv[1]) == 0) {
            each->body();
            cudaDeviceSynchronize();
            for (std::size_t i = 0; i < allocation_count; ++i) {
                cudaFree(allocations[i]);
            }
            return 0;
        }
    }
    std::fprintf(stderr, "usage: %s CASE\n", argv[0]);
    return 2;
}
