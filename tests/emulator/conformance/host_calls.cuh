// For the programs about the host API, which print what each call returns.
#pragma once

#include <cuda_runtime.h>

#include <atomic>
#include <chrono>
#include <cstdio>

inline void show_error(const char* call, cudaError_t error) {
    std::printf("%s: %s\n", call, cudaGetErrorName(error));
}

/// Prints a call and its result, and clears the last error.
#define SHOW(...) (show_error(#__VA_ARGS__, __VA_ARGS__), static_cast<void>(cudaGetLastError()))
#define SHOW_VALUE(...) \
    std::printf("%s = %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

/// Zeroed, and never freed.
inline int* device_ints(std::size_t count) {
    int* data = nullptr;
    cudaMalloc(&data, count * sizeof(int));
    cudaMemset(data, 0, count * sizeof(int));
    cudaDeviceSynchronize();
    return data;
}

inline int fetch(const int* on_device) {
    int value = -1;
    cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDefault) {
    cudaEvent_t event = nullptr;
    cudaEventCreateWithFlags(&event, flags);
    return event;
}

/// False if it has not happened after a few seconds, so that no program can hang a card.
template <typename Condition>
bool comes_true(Condition condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(4);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
    }
    return true;
}

/// Holds a stream up until it is opened.
class Gate {
public:
    explicit Gate(cudaStream_t stream) : stream_(stream) {
        const auto wait = [](void* gate) {
            comes_true([=] { return static_cast<Gate*>(gate)->is_open_.load(); });
        };
        cudaLaunchHostFunc(stream, wait, this);
    }
    ~Gate() {
        open();
        cudaStreamSynchronize(stream_);
    }

    void open() { is_open_ = true; }

private:
    cudaStream_t stream_;
    std::atomic<bool> is_open_ = false;
};

/// Appends a digit, so that the number tells the order in which kernels ran.
static __global__ void append(int* number, int digit) {
    *number = *number * 10 + digit;
}
