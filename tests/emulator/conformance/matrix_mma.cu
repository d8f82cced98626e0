// Architecture: 90
// mma.sync in each shape and type, and the instructions that move 8 x 8 matrices.
#include "matrix_values.cuh"

// An instruction names as many of these registers as it needs.
#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define A8 "{%4, %5, %6, %7, %8, %9, %10, %11}"
#define B1 "{%12}"
#define B2 "{%12, %13}"
#define B4 "{%12, %13, %14, %15}"

#define TRY(T, kind, factors, sums, name, D, A, B)                                                \
    try_product(product, name, factors, sums, [] __device__(Product* all) {                       \
        const T* a = all->a.mine<T>();                                                            \
        const T* b = all->b.mine<T>();                                                            \
        const T* c = all->c.mine<T>();                                                            \
        T d[] = {c[0], c[1], c[2], c[3]};                                                         \
        asm("mma.sync.aligned." name " " D ", " A ", " B ", " D ";"                               \
            : "+" kind(d[0]), "+" kind(d[1]), "+" kind(d[2]), "+" kind(d[3])                      \
            : kind(a[0]), kind(a[1]), kind(a[2]), kind(a[3]), kind(a[4]), kind(a[5]), kind(a[6]), \
              kind(a[7]), kind(b[0]), kind(b[1]), kind(b[2]), kind(b[3]));                        \
        for (int i = 0; i < 4; ++i) {                                                             \
            all->d.mine<T>()[i] = d[i];                                                           \
        }                                                                                         \
    })
#define TRY_32(...) TRY(unsigned, "r", __VA_ARGS__)
#define TRY_64(...) TRY(double, "d", f64, f64, __VA_ARGS__)

template <typename Multiply>
__global__ void run(Product* product, Multiply multiply) {
    multiply(product);
}

template <typename Multiply>
void try_product(Product* product, const char* name, Format factors, Format sums,
                 Multiply multiply) {
    product->fill(factors, sums);
    run<<<kinds, 32>>>(product, multiply);
    cudaDeviceSynchronize();
    product->print(name);
}

void try_products(Product* product) {
    TRY_32(f16, f32, "m16n8k8.row.col.f32.f16.f16.f32", D4, A2, B1);
    TRY_32(f16, f32, "m16n8k16.row.col.f32.f16.f16.f32", D4, A4, B2);
    TRY_32(f16, f16, "m16n8k8.row.col.f16.f16.f16.f16", D2, A2, B1);
    TRY_32(f16, f16, "m16n8k16.row.col.f16.f16.f16.f16", D2, A4, B2);
    TRY_32(bf16, f32, "m16n8k8.row.col.f32.bf16.bf16.f32", D4, A2, B1);
    TRY_32(bf16, f32, "m16n8k16.row.col.f32.bf16.bf16.f32", D4, A4, B2);
    TRY_32(f32, f32, "m16n8k4.row.col.f32.tf32.tf32.f32", D4, A2, B1);
    TRY_32(f32, f32, "m16n8k8.row.col.f32.tf32.tf32.f32", D4, A4, B2);
    TRY_32(i8, i32, "m8n8k16.row.col.s32.s8.s8.s32", D2, A1, B1);
    TRY_32(i8, i32, "m16n8k16.row.col.s32.u8.s8.s32", D4, A2, B1);
    TRY_32(i8, i32, "m16n8k32.row.col.s32.u8.u8.s32", D4, A4, B2);
    TRY_32(i8, i32, "m16n8k32.row.col.satfinite.s32.s8.u8.s32", D4, A4, B2);
    TRY_64("m8n8k4.row.col.f64.f64.f64.f64", D2, A1, B1);
    TRY_64("m16n8k4.row.col.f64.f64.f64.f64", D4, A2, B1);
    TRY_64("m16n8k8.row.col.f64.f64.f64.f64", D4, A4, B2);
    TRY_64("m16n8k16.row.col.f64.f64.f64.f64", D4, A8, B4);
}

#define MOVE(instruction)                                             \
    asm volatile(instruction ";"                                      \
                 : "+r"(got.x), "+r"(got.y), "+r"(got.z), "+r"(got.w) \
                 : "r"(row), "l"(&rows[mine])                         \
                 : "memory")

constexpr const char* move_names[] = {
    "ldmatrix.x1", "ldmatrix.x2.trans", "ldmatrix.x4", "ldmatrix.x4.trans", "ldmatrix generic",
    "stmatrix.x1", "stmatrix.x2.trans", "stmatrix.x4", "stmatrix.x4.trans", "movmatrix"};

__global__ void move_matrices(Product* product, int which) {
    __shared__ uint4 rows[32];
    rows[threadIdx.x] = *product->a.mine<uint4>();
    uint4 got = *product->b.mine<uint4>();
    const unsigned mine = threadIdx.x * 5 % 32;
    auto row = static_cast<unsigned>(__cvta_generic_to_shared(&rows[mine]));
    __syncthreads();
    // clang-format off
    switch (which) {
        // NOLINTNEXTLINE(bugprone-branch-clone): it cannot see into the assembly.
        case 0: MOVE("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4]"); break;
        case 1: MOVE("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 " D2 ", [%4]"); break;
        case 2: MOVE("ldmatrix.sync.aligned.x4.m8n8.shared::cta.b16 " D4 ", [%4]"); break;
        case 3: MOVE("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 " D4 ", [%4]"); break;
        case 4: MOVE("ldmatrix.sync.aligned.m8n8.x2.b16 " D2 ", [%5]"); break;
        case 5: MOVE("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%4], {%0}"); break;
        case 6: MOVE("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%4], " D2); break;
        case 7: MOVE("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%4], " D4); break;
        case 8: MOVE("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4], " D4); break;
        default: MOVE("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1");
    }
    // clang-format on
    __syncthreads();
    product->d.mine<uint4>()[0] = got;
    product->d.mine<uint4>()[1] = rows[threadIdx.x];
}

/// Half of A and half of B are never written, which must not spoil the rest of the product.
__global__ void multiply_ragged(Product* product) {
    __shared__ unsigned a[2][32];
    __shared__ unsigned b[32];
    const unsigned lane = threadIdx.x;
    a[0][lane] = *product->a.mine<unsigned>();
    if (lane < 16) {
        b[lane] = *product->b.mine<unsigned>();
    }
    __syncthreads();
    float d[4] = {};
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 " D4 ", " A2 ", {%6}, " D4 ";"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0][lane]), "r"(a[1][lane]), "r"(b[lane]));
    if (lane % 4 < 2) {
        *product->d.mine<float2>() = {d[0], d[1]};
    }
}

int main() {
    Product* product = nullptr;
    cudaMallocManaged(&product, sizeof(Product));
    try_products(product);

    product->fill(f16, f16);
    multiply_ragged<<<1, 32>>>(product);
    cudaDeviceSynchronize();
    show("ragged", product->d.bytes[0], block_bytes);
    for (int which = 0; which < 10; ++which) {
        move_matrices<<<1, 32>>>(product, which);
        cudaDeviceSynchronize();
        show(move_names[which], product->d.bytes[0], block_bytes);
    }
    return cudaFree(product) == cudaSuccess ? 0 : 1;
}
