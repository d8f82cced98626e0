// Also with -G
// Real calls: arguments of every shape, recursion, pointers to functions, objects and the heap.

#include <cstring>
#include <new>

#include "per_thread.cuh"

__device__ __noinline__ double widen(signed char a, unsigned short b, bool c, float d,
                                     long long e) {
    return c ? a + b + static_cast<double>(d) : static_cast<double>(e - a);
}

__device__ __noinline__ short narrow(int x) {
    return static_cast<short>(x);
}

__global__ void scalars(Word* out) {
    const unsigned t = thread_number();
    const auto x = static_cast<int>(scramble(t));
    const double wide = widen(static_cast<signed char>(x), static_cast<unsigned short>(x >> 8),
                              t % 3 == 0, 0.25F * t, -5LL * x);
    out[t] = __double_as_longlong(wide) + narrow(x);
}

struct Padded {
    char tag;
    double weight;
    short parts[3];
    float4 colour;
};

__device__ __noinline__ Padded make_padded(unsigned t) {
    Padded made;
    made.tag = static_cast<char>('a' + t % 26);
    made.weight = t * 0.5;
    for (int i = 0; i < 3; ++i) {
        made.parts[i] = static_cast<short>(scramble(t + i));
    }
    made.colour = make_float4(t, 1, 2, 3);
    return made;
}

__device__ __noinline__ Padded changed(Padded copy, unsigned part) {
    copy.parts[part] = -1;
    copy.colour.z += 1;
    return copy;
}

__global__ void structs(Word* out) {
    const unsigned t = thread_number();
    const Padded first = make_padded(t);
    const Padded second = t % 2 == 0 ? changed(first, t % 3) : first;
    out[t] = digest_of(first.parts[t % 3], second.tag, second.weight * 2, second.parts[0],
                       second.parts[1], second.parts[2], second.colour.x, second.colour.z);
}

__device__ __noinline__ void swap_through(unsigned& a, unsigned* b) {
    const unsigned kept = a;
    a = *b;
    *b = kept;
}

__global__ void references(Word* out) {
    const unsigned t = thread_number();
    unsigned cells[5] = {t, t + 1, t + 2, t + 3, t + 4};
    unsigned single = 99;
    swap_through(single, &cells[scramble(t) % 5]);
    out[t] = digest_of(single, cells[0], cells[1], cells[2], cells[3], cells[4]);
}

__device__ __noinline__ unsigned fibonacci(unsigned n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ bool is_odd(unsigned n);
__device__ __noinline__ bool is_even(unsigned n) {
    return n == 0 || is_odd(n - 1);
}
__device__ __noinline__ bool is_odd(unsigned n) {
    return n != 0 && is_even(n - 1);
}

// Each frame reads its caller's array, so frames must neither move nor overlap.
__device__ __noinline__ Word frames(const unsigned* callers, unsigned depth) {
    unsigned own[4];
    for (unsigned i = 0; i < 4; ++i) {
        own[i] = scramble(callers[(i + depth) % 4]);
    }
    return depth == 0 ? own[0] : mix(frames(own, depth - 1), own[depth % 4]);
}

__global__ void recursion(Word* out) {
    const unsigned t = thread_number();
    const unsigned seeds[4] = {t, 1, 2, 3};
    out[t] = frames(seeds, t % 6) << 16 | fibonacci(t % 11) << 4 | is_even(t % 9);
}

// clang-format off
__device__ int add(int a, int b) { return a + b; }
__device__ int subtract(int a, int b) { return a - b; }
__device__ int larger(int a, int b) { return a > b ? a : b; }
// clang-format on

using Operation = int (*)(int, int);
__device__ Operation operations[] = {add, subtract, larger};
__constant__ Operation favourite = subtract;

__global__ void function_pointers(Word* out, Operation from_host) {
    const auto t = static_cast<int>(thread_number());
    const Operation chosen = t % 5 == 0 ? larger : operations[scramble(t) % 3];
    out[t] = from_host(favourite(chosen(t, 20), -100), 1000) * 2 + (chosen == add);
}

class Figure {
public:
    virtual __device__ ~Figure() {}
    [[nodiscard]] virtual __device__ unsigned area() const = 0;
    [[nodiscard]] virtual __device__ unsigned corners() const { return 0; }
};

class Tagged {
public:
    virtual __device__ ~Tagged() {}
    [[nodiscard]] virtual __device__ unsigned tag() const = 0;
};

class Circle : public Figure {
public:
    explicit __device__ Circle(unsigned radius) : radius_(radius) {}
    [[nodiscard]] __device__ unsigned area() const override { return 3 * radius_ * radius_; }

private:
    unsigned radius_;
};

class Square : public Figure, public Tagged {
public:
    __device__ Square(unsigned side, Word* farewell) : side_(side), farewell_(farewell) {}
    __device__ ~Square() override { *farewell_ += 1ULL << 40; }
    [[nodiscard]] __device__ unsigned area() const override { return side_ * side_; }
    [[nodiscard]] __device__ unsigned corners() const override { return 4; }
    [[nodiscard]] __device__ unsigned tag() const override { return side_ + 7; }

private:
    unsigned side_;
    Word* farewell_;
};

__device__ Figure* figures[64];

__global__ void make_figures(Word* out) {
    const unsigned t = thread_number();
    figures[t] =
        scramble(t) % 2 == 0 ? static_cast<Figure*>(new Circle(t)) : new Square(t, out + t);
}

__global__ void use_figures(Word* out) {
    const unsigned t = thread_number();
    out[t] = figures[t]->area() << 4 | figures[t]->corners();
    delete figures[t];
}

__device__ __noinline__ unsigned tag_of(const Tagged& tagged) {
    return tagged.tag();
}

__global__ void second_base(Word* out) {
    const unsigned t = thread_number();
    const Square square(t, out + t);
    out[t] = tag_of(square);
}

struct Node {
    Node* next;
    unsigned value;
};

__global__ void linked_list(Word* out) {
    const unsigned t = thread_number();
    Node* head = nullptr;
    for (unsigned i = 0; i < t % 5; ++i) {
        head = new (malloc(sizeof(Node))) Node{head, t * 10 + i};
    }
    while (head != nullptr) {
        Node* const done = head;
        out[t] = out[t] << 12 | done->value;
        head = done->next;
        free(done);
    }
    free(nullptr);
}

__global__ void block_buffer(Word* out) {
    __shared__ unsigned* buffer;
    if (threadIdx.x == 0) {
        buffer = new unsigned[blockDim.x];
        memset(buffer, 1, blockDim.x * sizeof(unsigned));
    }
    __syncthreads();
    buffer[threadIdx.x] += thread_number();
    __syncthreads();
    unsigned copy = 0;
    memcpy(&copy, buffer + blockDim.x - 1 - threadIdx.x, sizeof copy);
    out[thread_number()] = copy + reinterpret_cast<Word>(buffer) % 16;
    __syncthreads();
    if (threadIdx.x == 0) {
        delete[] buffer;
    }
}

__global__ void heap_is_full(Word* out, std::size_t bytes) {
    void* const memory = malloc(bytes);
    out[0] = reinterpret_cast<Word>(memory);
}

__device__ __noinline__ unsigned from_neighbour(unsigned* cells, unsigned value) {
    cells[threadIdx.x] = value;
    __syncthreads();
    const unsigned neighbours = cells[(threadIdx.x + 33) % blockDim.x];
    __syncthreads();
    return __shfl_xor_sync(all_lanes, neighbours, 1);
}

__global__ void barrier_in_callee(Word* out) {
    __shared__ unsigned cells[96];
    out[thread_number()] = from_neighbour(cells, from_neighbour(cells, thread_number()) * 3);
}

template <typename Function>
__global__ void apply(Word* out, Function function) {
    out[thread_number()] = function(thread_number());
}

template <typename Function>
void run_lambda(Function function) {
    run("lambda", apply<Function>, {1, 40}, function);
}

int main() {
    must(cudaDeviceSetLimit(cudaLimitStackSize, 8192));
    run("scalars", scalars, {1, 48});
    run("structs", structs, {2, 40});
    run("references", references, {1, 64});
    run("recursion", recursion, {1, 70});

    Operation from_host = nullptr;
    must(cudaMemcpyFromSymbol(&from_host, operations, sizeof from_host));
    run("function pointers", function_pointers, {1, 64}, from_host);

    const Words out(64);
    make_figures<<<2, 32>>>(out.data());
    use_figures<<<1, 64>>>(out.data());
    out.show("virtual functions");
    run("second base", second_base, {1, 32});
    run("linked list", linked_list, {2, 33});
    run("block buffer", block_buffer, {3, 50});
    run("heap is full", heap_is_full, {1, 1}, std::size_t{1} << 30);
    run("barrier in callee", barrier_in_callee, {2, 96});

    const Padded captured{'x', 2.5, {1, -2, 3}, {}};
    run_lambda([=] __device__(unsigned t) { return captured.tag + captured.parts[t % 3] * 16; });
}
