// For programs whose kernels leave one word for each thread: runs them, and prints what they left.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>

using Word = unsigned long long;

inline constexpr unsigned all_lanes = 0xffffffff;

/// Test data that the compiler cannot fold away.
__host__ __device__ inline unsigned scramble(unsigned x) {
    x = (x + 1) * 0x9e3779b1U;
    x = (x ^ (x >> 15)) * 0x85ebca6bU;
    return x ^ (x >> 13);
}

/// Folds one more value into a digest. The order matters.
__host__ __device__ inline Word mix(Word digest, Word value) {
    digest = (digest ^ value) * 0x100000001b3ULL;
    return digest ^ (digest >> 29);
}

template <typename... Values>
__host__ __device__ Word digest_of(Values... values) {
    Word digest = 1;
    ((digest = mix(digest, static_cast<Word>(values))), ...);
    return digest;
}

__device__ inline unsigned thread_number() {
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return block * blockDim.x * blockDim.y * blockDim.z + thread;
}

inline void must(cudaError_t error) {
    if (error != cudaSuccess) {
        std::printf("unexpected %s\n", cudaGetErrorName(error));
        std::exit(1);
    }
}

/// Zeroed device words.
class Words {
public:
    explicit Words(std::size_t count) : count_(count) {
        must(cudaMalloc(&words_, count * sizeof(Word)));
        must(cudaMemset(words_, 0, count * sizeof(Word)));
    }
    ~Words() { cudaFree(words_); }
    Words(const Words&) = delete;
    Words& operator=(const Words&) = delete;

    [[nodiscard]] Word* data() const { return words_; }

    /// Prints the first few words, and a digest of them all.
    void show(const char* label) const {
        must(cudaGetLastError());
        auto* copy = new Word[count_];
        must(cudaMemcpy(copy, words_, count_ * sizeof(Word), cudaMemcpyDeviceToHost));
        std::printf("%s:", label);
        Word digest = 1;
        for (std::size_t i = 0; i < count_; ++i) {
            digest = mix(digest, copy[i]);
            if (i < 20) {
                std::printf(" %llx", copy[i]);
            }
        }
        std::printf(" (%zu words, digest %016llx)\n", count_, digest);
        delete[] copy;
    }

private:
    Word* words_ = nullptr;
    std::size_t count_;
};

struct Shape {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes = 0;

    [[nodiscard]] std::size_t threads() const {
        return std::size_t{grid.x} * grid.y * grid.z * block.x * block.y * block.z;
    }
};

/// Launches a kernel whose first argument has a zeroed word for each thread, and shows the words.
template <typename... Parameters, typename... Arguments>
void run(const char* label, void (*kernel)(Word*, Parameters...), Shape shape,
         Arguments... arguments) {
    const Words out(shape.threads());
    kernel<<<shape.grid, shape.block, shape.shared_bytes>>>(out.data(), arguments...);
    out.show(label);
}
