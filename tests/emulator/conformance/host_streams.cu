// The order that streams and events give, host functions, and flags between running code.

#include <thread>

#include "host_calls.cuh"

/// Gives up after a second or so on a card.
__device__ bool sees(const volatile int* flag, int value) {
    for (int tries = 0; tries < 2'000'000; ++tries) {
        if (*flag == value) {
            __threadfence_system();
            return true;
        }
    }
    return false;
}

__global__ void answer(volatile int* turn, int* message, int first_turn, int rounds) {
    for (int round = 0; round < rounds && sees(turn, first_turn + 2 * round); ++round) {
        *message = *message * 2 + first_turn;
        __threadfence_system();
        *turn = first_turn + 2 * round + 1;
    }
}

__global__ void say(int number) {
    std::printf("kernel %d\n", number);
}

void which_streams_wait() {
    cudaStream_t held = new_stream();
    cudaStream_t blocking = new_stream();
    cudaStream_t apart = new_stream(cudaStreamNonBlocking);
    cudaEvent_t start = new_event();
    cudaEvent_t end = new_event();
    int* const number = device_ints(2);
    float ms = 0;
    cudaEventRecord(start, held);
    Gate gate(held);
    append<<<1, 1, 0, held>>>(number, 1);
    cudaEventRecord(end, held);
    show_error("query", cudaStreamQuery(held));
    show_error("last error after it", cudaGetLastError());
    SHOW(cudaEventQuery(end));
    SHOW(cudaEventElapsedTime(&ms, start, end));
    SHOW(cudaStreamQuery(blocking));
    SHOW(cudaStreamQuery(nullptr));
    append<<<1, 1>>>(number, 2);
    SHOW(cudaStreamQuery(nullptr));
    SHOW(cudaStreamQuery(blocking));
    append<<<1, 1, 0, blocking>>>(number, 3);
    SHOW(cudaStreamQuery(blocking));
    append<<<1, 1, 0, cudaStreamPerThread>>>(number + 1, 4);
    SHOW(cudaStreamQuery(cudaStreamPerThread));
    SHOW(cudaStreamSynchronize(apart));
    cudaStreamWaitEvent(apart, end);
    SHOW(cudaStreamQuery(apart));
    gate.open();
    SHOW(cudaStreamDestroy(blocking));
    SHOW(cudaDeviceSynchronize());
    SHOW_VALUE(fetch(number));
    SHOW(cudaEventElapsedTime(&ms, start, end));
    SHOW_VALUE(ms > 0);
}

void properties() {
    int least = 0;
    int greatest = 0;
    int priority = 0;
    unsigned flags = 0;
    cudaStream_t stream = nullptr;
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
    cudaStreamGetPriority(stream, &priority);
    cudaStreamGetFlags(stream, &flags);
    std::printf("%d %d %u\n", least, priority == greatest, flags);
}

void pageable_source_is_read_at_the_call() {
    cudaStream_t stream = new_stream();
    int* const number = device_ints(1);
    int value = 5;
    {
        const Gate gate(stream);
        cudaMemcpyAsync(number, &value, sizeof value, cudaMemcpyHostToDevice, stream);
        value = 6;
    }
    SHOW_VALUE(fetch(number));
}

void host_functions(int* pinned) {
    cudaStream_t stream = new_stream();
    const auto append_two = [](void* number) {
        *static_cast<int*>(number) = *static_cast<int*>(number) * 10 + 2;
    };
    const auto report = [](cudaStream_t, cudaError_t status, void* number) {
        std::printf("callback: %s, %d\n", cudaGetErrorName(status), *static_cast<int*>(number));
    };
    *pinned = 0;
    append<<<1, 1, 0, stream>>>(pinned, 1);
    cudaLaunchHostFunc(stream, append_two, pinned);
    append<<<1, 1, 0, stream>>>(pinned, 3);
    cudaStreamAddCallback(stream, report, pinned, 0);
    cudaStreamSynchronize(stream);
}

void flags(int* pinned) {
    cudaStream_t first = new_stream(cudaStreamNonBlocking);
    cudaStream_t second = new_stream(cudaStreamNonBlocking);
    int* const words = device_ints(4);
    volatile int* turn = pinned;
    pinned[0] = pinned[1] = 0;
    answer<<<1, 1, 0, first>>>(pinned, pinned + 1, 1, 5);
    for (int round = 0; round < 5; ++round) {
        pinned[1] += 3;
        std::atomic_thread_fence(std::memory_order_seq_cst);
        *turn = 2 * round + 1;
        comes_true([&] { return *turn == 2 * round + 2; });
        std::atomic_thread_fence(std::memory_order_seq_cst);
    }
    std::printf("host and kernel: %d\n", pinned[1]);
    cudaStreamSynchronize(first);

    answer<<<1, 1, 0, first>>>(words, words + 1, 1, 5);
    answer<<<1, 1, 0, second>>>(words, words + 1, 0, 5);
    cudaDeviceSynchronize();
    std::printf("two kernels: %d %d\n", fetch(words), fetch(words + 1));

    answer<<<1, 1, 0, first>>>(words + 2, words + 3, 7, 1);
    pinned[2] = 7;
    cudaMemcpyAsync(words + 2, pinned + 2, sizeof(int), cudaMemcpyHostToDevice, second);
    cudaDeviceSynchronize();
    std::printf("copy and kernel: %d\n", fetch(words + 3));

    pinned[0] = pinned[1] = 0;
    answer<<<1, 1, 0, first>>>(pinned, pinned + 1, 9, 1);
    std::thread helper([=] {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        *turn = 9;
    });
    cudaStreamSynchronize(first);
    helper.join();
    std::printf("another thread and kernel: %d\n", pinned[1]);
}

void many_threads() {
    int* const numbers = device_ints(4);
    std::thread threads[4];
    for (int i = 0; i < 4; ++i) {
        threads[i] = std::thread([=] {
            for (int digit = 1; digit <= 8; ++digit) {
                append<<<1, 1, 0, cudaStreamPerThread>>>(numbers + i, digit + i % 2);
            }
            cudaStreamSynchronize(cudaStreamPerThread);
        });
    }
    for (int i = 0; i < 4; ++i) {
        threads[i].join();
        SHOW_VALUE(fetch(numbers + i));
    }
}

void printing() {
    int* const number = device_ints(1);
    say<<<1, 1>>>(1);
    std::printf("after launch 1\n");
    fetch(number);
    std::printf("after a copy\n");
    say<<<1, 1>>>(2);
    cudaStreamSynchronize(nullptr);
    std::printf("after a wait\n");
    say<<<1, 1>>>(3);  // Nothing waits for this one.
}

int main() {
    // Loading a kernel waits for the card, so each is run once before anything is held up.
    int* const scratch = device_ints(2);
    append<<<1, 1>>>(scratch, 0);
    answer<<<1, 1>>>(scratch, scratch + 1, 0, 0);
    int* pinned = nullptr;
    cudaMallocHost(&pinned, 16);
    cudaDeviceSynchronize();

    which_streams_wait();
    properties();
    pageable_source_is_read_at_the_call();
    host_functions(pinned);
    flags(pinned);
    many_threads();
    printing();
}
