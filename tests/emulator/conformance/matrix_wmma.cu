// The WMMA interface: which elements each lane's fragment holds, and what a product gives.
#include <mma.h>

#include <type_traits>

#include "matrix_values.cuh"

using namespace nvcuda::wmma;

constexpr int stride = 48;

/// Each element of the first matrix holds its place in its line, and of the second its line.
struct alignas(256) Places {
    unsigned char bytes[2][32 * stride * 8];

    void fill(int element_bytes) {
        for (std::uint64_t i = 0; i < 32 * stride; ++i) {
            const std::uint64_t place[] = {i % stride, i / stride};
            std::memcpy(&bytes[0][i * element_bytes], &place[0], element_bytes);
            std::memcpy(&bytes[1][i * element_bytes], &place[1], element_bytes);
        }
    }
};

struct Memory {
    Places factors, sums, stored;
    Product product;
    unsigned char loaded[3][2][32][lane_bytes];
};
Memory* memory;

template <typename Fragment, typename... Layout>
__device__ void load_places(const Places& places, unsigned char (*to)[32][lane_bytes],
                            Layout... layout) {
    using Element = typename Fragment::storage_element_type;
#pragma unroll 1
    for (int i = 0; i < 2; ++i) {
        Fragment part;
        load_matrix_sync(part, reinterpret_cast<const Element*>(places.bytes[i]), stride,
                         layout...);
        *reinterpret_cast<Fragment*>(to[i][threadIdx.x]) = part;
    }
}

template <typename A, typename B, typename C>
__global__ void multiply(Memory* all, layout_t layout, bool saturates) {
    using Sum = typename C::element_type;
    if (blockIdx.x == 0) {
        load_places<A>(all->factors, all->loaded[0]);
        load_places<B>(all->factors, all->loaded[1]);
        load_places<C>(all->sums, all->loaded[2], layout);
    }
    Product& product = all->product;
    C sum = *product.c.mine<C>();
    if (blockIdx.x == 0) {
        store_matrix_sync(reinterpret_cast<Sum*>(all->stored.bytes), sum, stride, layout);
    }
    if constexpr (std::is_integral_v<Sum>) {
        mma_sync(sum, *product.a.mine<A>(), *product.b.mine<B>(), sum, saturates);
    } else {
        mma_sync(sum, *product.a.mine<A>(), *product.b.mine<B>(), sum);
    }
    *product.d.mine<C>() = sum;
}

template <typename Factor, typename Sum, int m, int n, int k, typename Left, typename Right>
void try_layout(const std::string& name, Format factors, Format sums) {
    constexpr bool by_rows = std::is_same_v<Left, row_major>;
    const std::string label = name + " m" + std::to_string(m) + "n" + std::to_string(n) +
                              (by_rows ? " row.col" : " col.row");
    std::memset(static_cast<void*>(memory), 0, sizeof(Memory));
    memory->factors.fill(factors.bytes());
    memory->sums.fill(sums.bytes());
    memory->product.fill(factors, sums);
    multiply<fragment<matrix_a, m, n, k, Factor, Left>, fragment<matrix_b, m, n, k, Factor, Right>,
             fragment<accumulator, m, n, k, Sum>>
        <<<kinds, 32>>>(memory, by_rows ? mem_row_major : mem_col_major, by_rows);
    cudaDeviceSynchronize();
    for (int i = 0; i < 3; ++i) {
        show(label + " load " + "abc"[i], memory->loaded[i], sizeof memory->loaded[i]);
    }
    show(label + " store", memory->stored.bytes, sizeof memory->stored.bytes[0]);
    memory->product.print(label);
}

template <typename Factor, typename Sum, int m, int n, int k>
void try_shape(const std::string& name, Format factors, Format sums) {
    try_layout<Factor, Sum, m, n, k, row_major, col_major>(name, factors, sums);
    try_layout<Factor, Sum, m, n, k, col_major, row_major>(name, factors, sums);
}

template <typename Factor, typename Sum>
void try_shapes(const std::string& name, Format factors, Format sums) {
    try_shape<Factor, Sum, 16, 16, 16>(name, factors, sums);
    try_shape<Factor, Sum, 32, 8, 16>(name, factors, sums);
    try_shape<Factor, Sum, 8, 32, 16>(name, factors, sums);
}

int main() {
    cudaMallocManaged(&memory, sizeof(Memory));
    try_shapes<half, float>("f16.f32", f16, f32);
    try_shapes<half, half>("f16.f16", f16, f16);
    try_shapes<__nv_bfloat16, float>("bf16", bf16, f32);
    try_shapes<signed char, int>("s8", i8, i32);
    try_shape<unsigned char, int, 16, 16, 16>("u8", i8, i32);
    try_shape<precision::tf32, float, 16, 16, 8>("tf32", f32, f32);
    try_shape<double, double, 8, 8, 4>("f64", f64, f64);
    return cudaFree(memory) == cudaSuccess ? 0 : 1;
}
