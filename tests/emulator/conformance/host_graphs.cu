// Graphs, captured and built by hand, and the ways in which a capture fails.

#include "host_calls.cuh"

__global__ void add(const int* left, const int* right, int* sum) {
    *sum = *left + *right;
}

void make_wait(cudaStream_t waiter, cudaStream_t awaited) {
    cudaEvent_t event = new_event();
    cudaEventRecord(event, awaited);
    cudaStreamWaitEvent(waiter, event);
}

void show_shape(cudaGraph_t graph) {
    cudaGraphNode_t nodes[16] = {};
    std::size_t count = 16;
    std::size_t roots = 0;
    cudaGraphGetNodes(graph, nodes, &count);
    cudaGraphGetRootNodes(graph, nullptr, &roots);
    std::printf("%zu roots; types", roots);
    for (std::size_t i = 0; i < count; ++i) {
        cudaGraphNodeType type{};
        cudaGraphNodeGetType(nodes[i], &type);
        std::printf(" %d", type);
    }
    std::printf("\n");
}

void show_status(cudaStream_t stream) {
    cudaStreamCaptureStatus status{};
    const cudaError_t error = cudaStreamIsCapturing(stream, &status);
    std::printf("status: %s %d\n", cudaGetErrorName(error), error == cudaSuccess ? status : -1);
}

cudaGraph_t capture_fork_and_join(int* numbers, int digit) {
    cudaStream_t main_stream = new_stream();
    cudaStream_t side = new_stream();
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(main_stream, cudaStreamCaptureModeGlobal);
    append<<<1, 1, 0, main_stream>>>(numbers, digit);
    make_wait(side, main_stream);
    show_status(side);
    cudaMemcpyAsync(numbers + 1, numbers, 4, cudaMemcpyDeviceToDevice, side);
    cudaMemsetAsync(numbers + 2, 1, 1, main_stream);
    make_wait(main_stream, side);
    add<<<1, 1, 0, main_stream>>>(numbers + 1, numbers + 2, numbers + 3);
    SHOW(cudaStreamEndCapture(main_stream, &graph));
    show_status(side);
    return graph;
}

void captured() {
    int* const numbers = device_ints(4);
    cudaGraph_t graph = capture_fork_and_join(numbers, 4);
    cudaGraphExec_t executable = nullptr;
    show_shape(graph);
    SHOW_VALUE(fetch(numbers));
    SHOW(cudaGraphInstantiate(&executable, graph, 0));
    SHOW(cudaGraphDestroy(graph));
    cudaGraphLaunch(executable, new_stream(cudaStreamNonBlocking));
    cudaGraphLaunch(executable, nullptr);
    SHOW_VALUE(fetch(numbers + 3));

    cudaGraphExecUpdateResultInfo outcome{};
    SHOW(cudaGraphExecUpdate(executable, capture_fork_and_join(numbers, 7), &outcome));
    cudaGraphLaunch(executable, nullptr);
    SHOW_VALUE(fetch(numbers + 3));
    cudaGraphCreate(&graph, 0);
    SHOW(cudaGraphExecUpdate(executable, graph, &outcome));
    SHOW_VALUE(outcome.result);
    SHOW(cudaGraphExecDestroy(executable));
}

void by_hand() {
    int* number = device_ints(1);
    int* pinned = nullptr;
    cudaMallocHost(&pinned, 4);
    cudaGraph_t graph = nullptr;
    cudaGraphNode_t set = nullptr, kernel = nullptr, copy = nullptr, host = nullptr;
    int digit = 3;
    void* arguments[] = {&number, &digit};
    const cudaMemsetParams setting{number, 4, 12, 4, 1, 1};
    const cudaKernelNodeParams launch{reinterpret_cast<void*>(append), 1, 1, 0, arguments, nullptr};
    const cudaHostNodeParams printing{
        [](void* value) { std::printf("host node: %d\n", *static_cast<int*>(value)); }, pinned};
    cudaGraphCreate(&graph, 0);
    SHOW(cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &setting));
    SHOW(cudaGraphAddKernelNode(&kernel, graph, &set, 1, &launch));
    SHOW(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, pinned, number, 4, cudaMemcpyDefault));
    SHOW(cudaGraphAddHostNode(&host, graph, &copy, 1, &printing));
    show_shape(graph);

    cudaGraphExec_t executable = nullptr;
    const auto run = [&] {
        cudaGraphLaunch(executable, nullptr);
        cudaDeviceSynchronize();
    };
    digit = 4;
    cudaGraphInstantiate(&executable, graph, 0);
    run();
    SHOW(cudaGraphKernelNodeSetParams(kernel, &launch));
    run();
    digit = 5;
    SHOW(cudaGraphExecKernelNodeSetParams(executable, kernel, &launch));
    run();
    SHOW(cudaGraphNodeSetEnabled(executable, kernel, 0));
    run();
    SHOW(cudaGraphExecKernelNodeSetParams(executable, set, &launch));
    cudaKernelNodeParams found{};
    SHOW(cudaGraphKernelNodeGetParams(kernel, &found));
    SHOW_VALUE(*static_cast<int*>(found.kernelParams[1]));

    cudaGraph_t parent = nullptr;
    cudaGraphNode_t child = nullptr, record = nullptr;
    cudaEvent_t event = new_event();
    cudaGraphCreate(&parent, 0);
    SHOW(cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, graph));
    SHOW(cudaGraphAddEventRecordNode(&record, parent, &child, 1, event));
    SHOW(cudaGraphAddEmptyNode(&record, parent, &kernel, 1));
    show_shape(parent);
    cudaGraphInstantiate(&executable, parent, 0);
    cudaGraphLaunch(executable, new_stream());
    SHOW(cudaEventSynchronize(event));
}

void with_its_own_memory() {
    cudaStream_t stream = new_stream();
    int* const total = device_ints(1);
    int* scratch = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    SHOW(cudaMallocAsync(&scratch, 4, stream));
    cudaMemsetAsync(scratch, 0, 4, stream);
    append<<<1, 1, 0, stream>>>(scratch, 8);
    add<<<1, 1, 0, stream>>>(total, scratch, total);
    SHOW(cudaFreeAsync(scratch, stream));
    cudaStreamEndCapture(stream, &graph);
    show_shape(graph);
    cudaGraphInstantiate(&executable, graph, 0);
    cudaGraphDestroy(graph);
    cudaGraphLaunch(executable, stream);
    cudaGraphLaunch(executable, stream);
    SHOW_VALUE(fetch(total));
    cudaGraphExecDestroy(executable);
}

#define WHILE_CAPTURING(...)                                     \
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal); \
    SHOW(__VA_ARGS__);                                           \
    show_status(stream);                                         \
    SHOW(cudaStreamEndCapture(stream, &graph))

void failed_captures() {
    cudaStream_t stream = new_stream();
    cudaStream_t side = new_stream();
    cudaEvent_t event = new_event();
    cudaGraph_t graph = nullptr;
    int* number = device_ints(1);
    int* other = nullptr;
    int value = 0;
    SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(stream, &graph));
    cudaEventRecord(event, side);
    WHILE_CAPTURING(cudaStreamWaitEvent(stream, event));
    WHILE_CAPTURING(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    WHILE_CAPTURING(cudaStreamSynchronize(stream));
    WHILE_CAPTURING(cudaStreamQuery(stream));
    WHILE_CAPTURING(cudaStreamSynchronize(side));
    WHILE_CAPTURING(cudaDeviceSynchronize());
    WHILE_CAPTURING(cudaMalloc(&other, 4));
    WHILE_CAPTURING(cudaMemcpy(&value, number, 4, cudaMemcpyDeviceToHost));
    WHILE_CAPTURING(cudaMemsetAsync(number, 0, 4, nullptr));
    WHILE_CAPTURING(cudaMemcpyAsync(&value, number, 4, cudaMemcpyDeviceToHost, stream));
    WHILE_CAPTURING((cudaEventRecord(event, stream), cudaEventSynchronize(event)));
    WHILE_CAPTURING((make_wait(side, stream), cudaSuccess));
    WHILE_CAPTURING((make_wait(side, stream), cudaMemsetAsync(number, 0, 4, side)));
    WHILE_CAPTURING((make_wait(side, stream), cudaStreamEndCapture(side, &graph)));
    SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    SHOW(cudaMalloc(&other, 4));
    SHOW(cudaStreamEndCapture(stream, &graph));
}

int main() {
    captured();
    by_hand();
    with_its_own_memory();
    failed_captures();
}
