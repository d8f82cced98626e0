// Streams and the host, with and without something to order their work.

#include <ctime>

#include "cases.cuh"

constexpr int count = 64;
constexpr std::size_t bytes = count * sizeof(int);

/// What most cases need. A non-blocking stream does not wait for the default one.
struct Scene {
    explicit Scene(unsigned flags = cudaStreamDefault) {
        cudaStreamCreateWithFlags(&first, flags);
        cudaStreamCreateWithFlags(&second, flags);
        cudaEventCreate(&event);
        cudaMallocHost(&pinned, bytes);
        cudaMallocManaged(&managed, bytes);
        std::memset(pinned, 0, bytes);
        std::memset(managed, 0, bytes);
    }
    ~Scene() {
        cudaDeviceSynchronize();
        cudaStreamDestroy(first);
        cudaStreamDestroy(second);
        cudaEventDestroy(event);
        cudaFreeHost(pinned);
        cudaFree(managed);
    }

    cudaStream_t first = nullptr;
    cudaStream_t second = nullptr;
    cudaEvent_t event = nullptr;
    int* data = filled(count, 0);
    int* out = filled(count, 0);
    int* pinned = nullptr;
    int* managed = nullptr;
};

__global__ void fill(int* out, int value, int stride = 1) {
    out[threadIdx.x * stride] = value;
}

__global__ void add_one(const int* in, int* out) {
    out[threadIdx.x] = in[threadIdx.x] + 1;
}

// ---- Between streams

CASE(consumer_does_not_wait) {
    const Scene s;
    fill<<<1, count, 0, s.first>>>(s.data, 1);          // The other side
    add_one<<<1, count, 0, s.second>>>(s.data, s.out);  // Expect stream_hazard: "event"
}

CASE(two_writers) {
    const Scene s;
    fill<<<1, count, 0, s.first>>>(s.data, 1);    // The other side
    cudaMemsetAsync(s.data, 0, bytes, s.second);  // Expect stream_hazard
}

__global__ void count_threads(int* total) {
#ifdef __CUDACC_DEBUG__
    // With -G, atomicAdd always fetches the old value, as the reader of a flag would.
    asm volatile("red.add.s32 [%0], 1;" ::"l"(total) : "memory");
#else
    atomicAdd(total, 1);
#endif
}

CASE(total_zeroed_in_another_stream) {
    const Scene s;
    cudaMemsetAsync(s.data, 0, sizeof(int), s.first);  // The other side
    count_threads<<<1, count, 0, s.second>>>(s.data);  // Expect stream_hazard
}

CASE(two_streams_add_to_one_total) {
    const Scene s;
    cudaMemset(s.data, 0, sizeof(int));
    count_threads<<<1, count, 0, s.first>>>(s.data);
    count_threads<<<1, count, 0, s.second>>>(s.data);
}

CASE(buffer_reused_while_still_read) {
    const Scene s;
    add_one<<<1, count, 0, s.first>>>(s.data, s.out);  // The other side
    // Expect stream_hazard
    cudaMemcpyAsync(s.data, s.pinned, bytes, cudaMemcpyHostToDevice, s.second);
}

CASE(event_recorded_too_early) {
    const Scene s;
    cudaEventRecord(s.event, s.first);
    fill<<<1, count, 0, s.first>>>(s.data, 1);  // The other side
    cudaStreamWaitEvent(s.second, s.event);
    add_one<<<1, count, 0, s.second>>>(s.data, s.out);  // Expect stream_hazard
}

CASE(wait_before_the_record) {
    const Scene s;
    fill<<<1, count, 0, s.first>>>(s.data, 1);  // The other side
    cudaStreamWaitEvent(s.second, s.event);
    cudaEventRecord(s.event, s.first);
    add_one<<<1, count, 0, s.second>>>(s.data, s.out);  // Expect stream_hazard
}

CASE(default_stream_ignores_a_non_blocking_one) {
    const Scene s(cudaStreamNonBlocking);
    fill<<<1, count, 0, s.first>>>(s.data, 1);                    // The other side
    cudaMemcpy(s.pinned, s.data, bytes, cudaMemcpyDeviceToHost);  // Expect stream_hazard
}

CASE(pooled_memory_freed_in_another_stream) {
    const Scene s;
    int* scratch = nullptr;
    cudaMallocAsync(&scratch, bytes, s.first);
    cudaStreamSynchronize(s.first);
    fill<<<1, count, 0, s.first>>>(scratch, 1);  // The other side
    cudaFreeAsync(scratch, s.second);            // Expect stream_hazard
}

CASE(joined_by_an_event) {
    const Scene s(cudaStreamNonBlocking);
    fill<<<1, count, 0, s.first>>>(s.data, 1);
    cudaEventRecord(s.event, s.first);
    cudaStreamWaitEvent(s.second, s.event);
    add_one<<<1, count, 0, s.second>>>(s.data, s.out);
    cudaEventRecord(s.event, s.second);
    cudaStreamWaitEvent(nullptr, s.event);
    REQUIRE(fetch(s.out) == 2);
}

CASE(joined_by_the_default_stream) {
    const Scene s;
    fill<<<1, count, 0, s.first>>>(s.data, 1);
    add_one<<<1, count>>>(s.data, s.data);
    add_one<<<1, count, 0, s.second>>>(s.data, s.out);
    REQUIRE(fetch(s.out) == 3);
}

CASE(joined_by_the_host) {
    const Scene s;
    fill<<<1, count, 0, s.first>>>(s.data, 1);
    cudaStreamSynchronize(s.first);
    add_one<<<1, count, 0, s.second>>>(s.data, s.pinned);
    while (cudaStreamQuery(s.second) == cudaErrorNotReady) {
    }
    REQUIRE(s.pinned[0] == 2);
}

CASE(interleaved_writes) {
    const Scene s;
    fill<<<1, count / 2, 0, s.first>>>(s.data, 1, 2);
    fill<<<1, count / 2, 0, s.second>>>(s.data + 1, 2, 2);
}

CASE(two_readers) {
    const Scene s;
    add_one<<<1, count, 0, s.first>>>(s.data, s.out);
    add_one<<<1, count, 0, s.second>>>(s.data, s.managed);
}

__global__ void tally(int* total) {
    atomicAdd(total, 1);
}

CASE(atomics_from_two_streams) {
    const Scene s;
    tally<<<1, count, 0, s.first>>>(s.data);
    tally<<<1, count, 0, s.second>>>(s.data);
    REQUIRE(fetch(s.data) == 2 * count);
}

CASE(pipeline_of_chunks) {
    const Scene s(cudaStreamNonBlocking);
    constexpr int chunk = 5;
    for (int i = 0; i < 12; ++i) {
        cudaStream_t stream = i % 2 == 0 ? s.first : s.second;
        int* const buffer = s.data + i % 2 * chunk;
        int* const part = s.pinned + i * chunk;
        part[0] = i;
        cudaMemcpyAsync(buffer, part, chunk * sizeof(int), cudaMemcpyHostToDevice, stream);
        add_one<<<1, chunk, 0, stream>>>(buffer, buffer);
        cudaMemcpyAsync(part, buffer, chunk * sizeof(int), cudaMemcpyDeviceToHost, stream);
    }
    cudaStreamSynchronize(s.first);
    REQUIRE(s.pinned[10 * chunk] == 11);
}

// ---- Graphs

void launch_captured(cudaStream_t stream) {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    REQUIRE(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphLaunch(executable, stream);
    cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
}

void make_wait(cudaStream_t waiter, cudaStream_t awaited, cudaEvent_t event) {
    cudaEventRecord(event, awaited);
    cudaStreamWaitEvent(waiter, event);
}

CASE(graph_with_an_edge_missing) {
    const Scene s;
    cudaStreamBeginCapture(s.first, cudaStreamCaptureModeGlobal);
    make_wait(s.second, s.first, s.event);
    fill<<<1, count, 0, s.first>>>(s.data, 1);          // The other side
    add_one<<<1, count, 0, s.second>>>(s.data, s.out);  // Expect stream_hazard
    make_wait(s.first, s.second, s.event);
    launch_captured(s.first);
}

CASE(graph_with_every_edge) {
    const Scene s;
    cudaStreamBeginCapture(s.first, cudaStreamCaptureModeGlobal);
    fill<<<1, count, 0, s.first>>>(s.data, 1);
    make_wait(s.second, s.first, s.event);
    add_one<<<1, count, 0, s.second>>>(s.data, s.out);
    make_wait(s.first, s.second, s.event);
    launch_captured(s.first);
    REQUIRE(fetch(s.out) == 2);
}

// ---- With the host

volatile int host_result;

CASE(result_read_before_the_copy_ends) {
    const Scene s;
    cudaMemcpyAsync(s.pinned, s.data, bytes, cudaMemcpyDeviceToHost, s.first);  // The other side
    host_result = s.pinned[3];  // Expect stream_hazard: "host" "Synchronize"
}

CASE(input_changed_before_the_copy_ends) {
    const Scene s;
    cudaMemcpyAsync(s.data, s.pinned, bytes, cudaMemcpyHostToDevice, s.first);  // The other side
    s.pinned[3] = 1;  // Expect stream_hazard: "host"
}

CASE(managed_result_read_with_no_wait) {
    const Scene s;
    fill<<<1, count>>>(s.managed, 1);  // The other side
    host_result = s.managed[3];        // Expect stream_hazard: "host" "Synchronize"
}

CASE(managed_total_read_with_no_wait) {
    const Scene s;
    tally<<<1, count>>>(s.managed);  // The other side
    host_result = s.managed[0];      // Expect stream_hazard: "host"
}

CASE(wait_for_the_wrong_stream) {
    const Scene s;
    fill<<<1, count, 0, s.first>>>(s.pinned, 1);  // The other side
    cudaStreamSynchronize(s.second);
    host_result = s.pinned[3];  // Expect stream_hazard: "host"
}

CASE(host_works_on_the_other_half) {
    const Scene s;
    fill<<<1, count / 2, 0, s.first>>>(s.pinned, 1);
    cudaEventRecord(s.event, s.first);
    s.pinned[count / 2] = 2;
    cudaEventSynchronize(s.event);
    REQUIRE(s.pinned[0] + s.pinned[count / 2] == 3);
}

CASE(host_reads_what_is_being_uploaded) {
    const Scene s;
    cudaMemcpyAsync(s.data, s.pinned, bytes, cudaMemcpyHostToDevice, s.first);
    host_result = s.pinned[3];
}

CASE(host_function_in_the_stream) {
    const Scene s;
    fill<<<1, count, 0, s.first>>>(s.pinned, 1);
    cudaLaunchHostFunc(s.first, [](void* values) { *static_cast<int*>(values) += 10; }, s.pinned);
    add_one<<<1, count, 0, s.first>>>(s.pinned, s.out);
    REQUIRE(fetch(s.out) == 12);
}

__global__ void answer_the_host(int* message, volatile int* turn) {
    for (int round = 0; round < 3; ++round) {
        while (*turn != 2 * round + 1) {
        }
        __threadfence_system();
        *message *= 2;
        __threadfence_system();
        *turn = 2 * round + 2;
    }
}

CASE(kernel_and_host_talk_through_a_flag) {
    const Scene s;
    int* const turn = s.pinned + 1;
    answer_the_host<<<1, 1, 0, s.first>>>(s.pinned, turn);
    for (int round = 0; round < 3; ++round) {
        s.pinned[0] += 1;
        __atomic_store_n(turn, 2 * round + 1, __ATOMIC_RELEASE);
        while (__atomic_load_n(turn, __ATOMIC_ACQUIRE) != 2 * round + 2) {
        }
    }
    REQUIRE(s.pinned[0] == 14);
}

__global__ void pass_on(int* data, int* turn, int own_turn) {
    while (atomicAdd(turn, 0) != own_turn) {
    }
    __threadfence();
    *data += 1;
    __threadfence();
    atomicAdd(turn, 1);
}

CASE(two_kernels_talk_through_a_flag) {
    const Scene s;
    pass_on<<<1, 1, 0, s.first>>>(s.data, s.out, 0);
    pass_on<<<1, 1, 0, s.second>>>(s.data, s.out, 1);
    REQUIRE(fetch(s.data) == 2);
}

// The call returns only once it has read or filled the pageable memory.
CASE(asynchronous_copy_from_pageable_memory) {
    const Scene s;
    int values[count] = {7};
    // Note stream_hazard|api_misuse: "pageable" "overlap" "cudaMallocHost"
    cudaMemcpyAsync(s.data, values, bytes, cudaMemcpyHostToDevice, s.first);
    values[0] = 8;
    REQUIRE(fetch(s.data) == 7);
}

CASE(clock_stopped_before_the_kernel_ends) {
    const Scene s;
    const std::clock_t start = std::clock();
    fill<<<1, count>>>(s.data, 1);           // The other side
    const std::clock_t stop = std::clock();  // Note stream_hazard: "only the launch" "Synchronize"
    REQUIRE(stop >= start);
}

CASE(clock_stopped_after_a_wait) {
    const Scene s;
    const std::clock_t start = std::clock();
    fill<<<1, count>>>(s.data, 1);
    cudaDeviceSynchronize();
    REQUIRE(std::clock() >= start);
}
