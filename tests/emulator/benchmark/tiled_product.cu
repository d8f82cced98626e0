// The emulator's speed: a product with 16 x 16 shared tiles against a scalar loop on the host.
// usage: warpbook run tiled_product.cu --backend emu [-- SIDE]
//
// Both times are this machine's CPU time. They say nothing about a card.

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

namespace {

constexpr int tile = 16;
constexpr int repeats = 9;
constexpr double most_times_slower = 15;

__global__ void multiply(const float* a, const float* b, float* c, int n) {
    __shared__ float a_tile[tile][tile];
    __shared__ float b_tile[tile][tile];
    const int row = blockIdx.y * tile + threadIdx.y;
    const int col = blockIdx.x * tile + threadIdx.x;
    float sum = 0;
    for (int start = 0; start < n; start += tile) {
        a_tile[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
        b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + col];
        __syncthreads();
        for (int k = 0; k < tile; ++k) {
            sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
        }
        __syncthreads();
    }
    c[row * n + col] = sum;
}

// The order of a float sum is fixed, so the compiler cannot vectorise the inner loop.
[[gnu::noinline]] void multiply_on_host(const float* a, const float* b, float* c, int n) {
    for (int row = 0; row < n; ++row) {
        for (int col = 0; col < n; ++col) {
            float sum = 0;
            for (int k = 0; k < n; ++k) {
                sum += a[row * n + k] * b[k * n + col];
            }
            c[row * n + col] = sum;
        }
    }
}

template <typename Work>
double cpu_seconds(Work work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

float* upload(const std::vector<float>& values) {
    float* copy = nullptr;
    cudaMalloc(&copy, values.size() * sizeof(float));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    return copy;
}

}  // namespace

int main(int argc, char** argv) {
    const long side = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 256;
    if (side < tile || side > 4096 || side % tile != 0) {
        std::fprintf(stderr, "The side must be a multiple of %d, up to 4096.\n", tile);
        return 2;
    }
    const int n = static_cast<int>(side);
    std::vector<float> a(side * side);
    std::vector<float> b(a.size());
    std::vector<float> expected(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        a[i] = static_cast<float>(i % 7);  // Small whole numbers, so that every sum is exact.
        b[i] = static_cast<float>(i % 11);
    }
    float* const device_a = upload(a);
    float* const device_b = upload(b);
    float* const device_c = upload(expected);

    std::vector<double> on_host;
    std::vector<double> emulated;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        on_host.push_back(
            cpu_seconds([&] { multiply_on_host(a.data(), b.data(), expected.data(), n); }));
        emulated.push_back(cpu_seconds([&] {
            multiply<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(device_a, device_b, device_c,
                                                                     n);
            cudaDeviceSynchronize();
        }));
    }
    std::vector<float> result(a.size());
    cudaMemcpy(result.data(), device_c, result.size() * sizeof(float), cudaMemcpyDeviceToHost);
    for (float* array : {device_a, device_b, device_c}) {
        cudaFree(array);
    }
    if (result != expected) {
        std::puts("The product is wrong.");
        return 1;
    }

    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const double times_slower = median(emulated) / median(on_host);
    std::printf("side %d: host loop %.1f ms, emulator %.1f ms, %.1fx slower, peak memory %ld MB\n",
                n, median(on_host) * 1e3, median(emulated) * 1e3, times_slower,
                usage.ru_maxrss / 1024);
    return times_slower <= most_times_slower ? 0 : 1;
}
