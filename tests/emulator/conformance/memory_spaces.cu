// Also with -G
// Loads and stores of every width in every space, and the ways of making an address.

#include "per_thread.cuh"

#ifdef __clang__  // It lacks these, and reads this file only to lint it.
// NOLINTBEGIN
__device__ int __ldca(const int*);
__device__ int __ldlu(const int*);
__device__ void __stcg(int*, int);
__device__ void __stcs(int*, int);
__device__ void __stwb(int*, int);
// NOLINTEND
#endif

constexpr unsigned threads = 64;
constexpr unsigned bytes_each = 32;

__device__ __align__(16) unsigned char global_bytes[threads * bytes_each];
__constant__ __align__(16) unsigned char constant_bytes[threads * bytes_each];

template <typename T>
__device__ __forceinline__ T& at(void* base, unsigned offset) {
    return *reinterpret_cast<T*>(static_cast<char*>(base) + offset);
}

// A barrier for the compiler only, which would otherwise pass values along in registers.
__device__ __forceinline__ void forget_memory() {
    asm volatile("" ::: "memory");
}

__device__ __forceinline__ void store_every_width(void* p, unsigned t) {
    const unsigned x = scramble(t);
    at<uint4>(p, 0) = make_uint4(x, ~x, x * 3, x * 5);
    at<double2>(p, 16) = make_double2(x, -1.0 * t);
    forget_memory();
    at<char>(p, 1) = static_cast<char>(x >> 3);
    at<short>(p, 6) = static_cast<short>(x >> 5);
    at<uchar4>(p, 8) = make_uchar4(t, x >> 8, 0x80, 0xff);
    at<short2>(p, 20) = make_short2(-1, static_cast<short>(x));
    forget_memory();
}

__device__ __forceinline__ Word load_every_width(void* p) {
    Word digest = digest_of(at<signed char>(p, 1), at<unsigned char>(p, 3), at<short>(p, 6),
                            at<unsigned short>(p, 10), at<int>(p, 4), at<unsigned>(p, 12),
                            at<long long>(p, 16));
    forget_memory();
    const char2 a = at<char2>(p, 2);
    const char4 b = at<char4>(p, 8);
    const short4 c = at<short4>(p, 16);
    const int2 d = at<int2>(p, 24);
    digest = digest_of(digest, a.x, a.y, b.x, b.y, b.z, b.w, c.x, c.y, c.z, c.w, d.x, d.y);
    forget_memory();
    const float4 e = at<float4>(p, 0);
    const longlong2 f = at<longlong2>(p, 16);
    return digest_of(digest, __float_as_int(e.x), __float_as_int(e.y), __float_as_int(e.z),
                     __float_as_int(e.w), f.x, f.y);
}

__global__ void global_widths(Word* out) {
    store_every_width(global_bytes + threadIdx.x * bytes_each, threadIdx.x);
    out[threadIdx.x] = load_every_width(global_bytes + threadIdx.x * bytes_each);
}

__global__ void shared_widths(Word* out) {
    __shared__ __align__(16) unsigned char bytes[threads * bytes_each];
    store_every_width(bytes + threadIdx.x * bytes_each, threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = load_every_width(bytes + (threads - 1 - threadIdx.x) * bytes_each);
}

__global__ void local_widths(Word* out) {
    __align__(16) unsigned char bytes[3 * bytes_each];
    store_every_width(bytes + threadIdx.x % 3 * bytes_each, threadIdx.x);
    out[threadIdx.x] = load_every_width(bytes + threadIdx.x % 3 * bytes_each);
}

__global__ void constant_widths(Word* out) {
    out[threadIdx.x] = load_every_width(constant_bytes + threadIdx.x * bytes_each);
}

__device__ __noinline__ Word through_generic(void* p, unsigned t) {
    Word space = __isGlobal(p) | __isShared(p) << 1 | __isLocal(p) << 2 | __isConstant(p) << 3;
    if (!__isConstant(p)) {
        store_every_width(p, t);
    }
    return load_every_width(p) << 4 | space;
}

// The lanes of one instruction go to four different spaces.
__global__ void generic_pointers(Word* out) {
    __shared__ __align__(16) unsigned char shared_bytes[threads * bytes_each];
    __align__(16) unsigned char local_bytes[bytes_each];
    const unsigned own = threadIdx.x * bytes_each;
    void* const places[] = {global_bytes + own, shared_bytes + own, local_bytes,
                            constant_bytes + own};
    out[threadIdx.x] = through_generic(places[threadIdx.x % 4], threadIdx.x);
}

__global__ void window_addresses(Word* out) {
    __shared__ unsigned cells[threads];
    const auto address = static_cast<unsigned>(__cvta_generic_to_shared(cells + threadIdx.x));
    asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(threadIdx.x * 3) : "memory");
    __syncthreads();
    unsigned before = 0;
    if (threadIdx.x > 0) {
        asm volatile("ld.shared.u32 %0, [%1+-4];" : "=r"(before) : "r"(address) : "memory");
    }
    out[threadIdx.x] = before << 8 | *static_cast<unsigned*>(__cvta_shared_to_generic(address));
}

struct Entry {
    char letter;
    double weight;
    const int* numbers;
    const char* name;
};

__device__ int primes[8] = {2, 3, 5, 7, -11};
__device__ int* third_prime = &primes[2];
__constant__ int squares[2][3] = {{0, 1, 4}, {9, 16}};
__device__ Entry entries[] = {{'a', 1.5, primes + 1, "first"}, {'b', -2, squares[1], "second"}};
__constant__ float weights[] = {0.5F, -1.25F, 1e-40F};
__device__ const short steps[] = {-3, 300, -30000};
__device__ Word zeroed[4];
__managed__ int managed = 41;

__global__ void initialisers(Word* out) {
    static const unsigned char digits[] = {3, 1, 4, 1, 5, 9, 2, 6};
    const unsigned t = threadIdx.x;
    const Entry& entry = entries[t % 2];
    out[t] = digest_of(primes[t % 8], *third_prime, squares[t % 2][t % 3], entry.letter,
                       __double_as_longlong(entry.weight), entry.numbers[1], entry.name[t % 6],
                       __float_as_int(weights[t % 3]), steps[t % 3], zeroed[t % 4], digits[t % 8],
                       managed);
}

__global__ void count_launches(Word* out) {
    static unsigned launches = 10;
    out[0] = ++launches;
}

__global__ void local_sort(Word* out) {
    unsigned short values[24];
    const unsigned count = 8 + threadIdx.x % 17;
    for (unsigned i = 0; i < count; ++i) {
        const auto value = static_cast<unsigned short>(scramble(threadIdx.x * 24 + i));
        unsigned place = i;
        for (; place > 0 && values[place - 1] > value; --place) {
            values[place] = values[place - 1];
        }
        values[place] = value;
    }
    out[threadIdx.x] = Word{values[0]} << 32 | Word{values[count / 2]} << 16 | values[count - 1];
}

// Every extern array starts at the same place.
extern __shared__ double dynamic_doubles[];
extern __shared__ unsigned char dynamic_bytes[];

__global__ void static_and_dynamic(Word* out, unsigned gap) {
    __shared__ char letters[threads + 1];
    __shared__ short tile[8][9];
    const unsigned t = threadIdx.x;
    int* const numbers = reinterpret_cast<int*>(dynamic_doubles + threads + gap);
    letters[t] = static_cast<char>(t + blockIdx.x);
    tile[t / 8][t % 8] = static_cast<short>(-t);
    dynamic_doubles[t] = t + 0.5;
    numbers[t] = static_cast<int>(t * t);
    __syncthreads();
    const unsigned other = threads - 1 - t;
    out[thread_number()] = digest_of(letters[other], tile[t % 8][t / 8], numbers[other],
                                     dynamic_bytes[other * sizeof(double) + 6]);
}

__global__ void cache_hints(Word* out, const int4* __restrict__ in, int* scratch) {
    const unsigned t = threadIdx.x;
    const int* const numbers = &in[t].x;
    const int4 whole = __ldg(in + t);
    __stwb(scratch + 4 * t, __ldca(numbers));
    __stcg(scratch + 4 * t + 1, __ldcg(numbers + 1));
    __stcs(scratch + 4 * t + 2, __ldcs(numbers + 2));
    __stwt(scratch + 4 * t + 3, __ldlu(numbers + 3));
    int hinted = 0;
    asm volatile("prefetch.global.L2 [%0];" ::"l"(numbers));
    asm volatile("ld.global.nc.L1::no_allocate.L2::128B.s32 %0, [%1];"
                 : "=r"(hinted)
                 : "l"(numbers + 1));
    const volatile int* const again = scratch + 4 * t;
    out[t] = digest_of(whole.x, whole.y, whole.z, whole.w, again[0], again[1], again[2],
                       __ldcv(scratch + 4 * t + 3), hinted,
                       __ldg(reinterpret_cast<const signed char*>(numbers) + 3));
}

struct Table {
    char tag;
    int values[900];
    double scale;
};

__global__ void big_parameter(Word* out, signed char small, Table table, short last, float2 pair) {
    out[threadIdx.x] = digest_of(small, table.tag, table.values[threadIdx.x * 14], table.scale,
                                 last, pair.x, pair.y);
}

// Each thread changes a copy of its own.
__global__ void changed_parameter(Word* out, Table table) {
    table.values[threadIdx.x % 4] += 1000;
    out[threadIdx.x] = table.values[threadIdx.x / 2 % 4];
}

__device__ __noinline__ int look_up(const Table& table, unsigned index) {
    return table.values[index];
}

__global__ void grid_constant(Word* out, const __grid_constant__ Table table) {
    out[threadIdx.x] = look_up(table, 899 - threadIdx.x);
}

int main() {
    const Shape block{1, threads};
    unsigned noise[threads * bytes_each / sizeof(unsigned)];
    for (unsigned i = 0; unsigned& each : noise) {
        each = scramble(i++);
    }
    must(cudaMemcpyToSymbol(constant_bytes, noise, sizeof noise));
    run("global", global_widths, block);
    run("shared", shared_widths, block);
    run("local", local_widths, block);
    run("constant", constant_widths, block);
    run("generic", generic_pointers, block);
    run("window addresses", window_addresses, block);
    ++managed;
    run("initialisers", initialisers, block);
    run("static variable", count_launches, {1, 1});
    run("static variable again", count_launches, {1, 1});
    run("local sort", local_sort, block);
    run("static and dynamic", static_and_dynamic, {3, threads, threads * 12}, 0U);
    must(cudaFuncSetAttribute(static_and_dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              64000));
    run("more than 48 KB", static_and_dynamic, {2, threads, 64000}, 7800U);

    const Words in(threads * 2);
    const Words scratch(threads * 2);
    must(cudaMemcpy(in.data(), noise, threads * sizeof(int4), cudaMemcpyHostToDevice));
    run("cache hints", cache_hints, block, reinterpret_cast<const int4*>(in.data()),
        reinterpret_cast<int*>(scratch.data()));

    Table table{'t', {}, 12.0};
    for (int i = 0; int& each : table.values) {
        each = 3 * i++;
    }
    run("big parameter", big_parameter, block, -5, table, -300, make_float2(1, 2));
    run("changed parameter", changed_parameter, block, table);
    run("grid constant", grid_constant, block, table);
}
