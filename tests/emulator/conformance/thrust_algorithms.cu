// Thrust's algorithms, at a size for one block and at a size for several, which take other paths.

#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "thrust_results.cuh"

struct IsPositive {
    __device__ bool operator()(int x) const { return x > 0; }
};

struct Triple {
    __device__ int operator()(int x) const { return 3 * x + 1; }
};

// A comparison of one's own selects the merge sort, and none the radix sort.
struct ByLastDigit {
    __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

int main() {
    for (const unsigned count : {100U, 12001U}) {
        const thrust::device_vector<int> numbers = random_numbers(count, 100000);
        std::printf("reduce: %d\n", thrust::reduce(numbers.begin(), numbers.end()));

        thrust::device_vector<int> result(count);
        thrust::transform(numbers.begin(), numbers.end(), result.begin(), Triple{});
        show("transform", result);
        thrust::inclusive_scan(numbers.begin(), numbers.end(), result.begin());
        show("inclusive scan", result);
        thrust::exclusive_scan(result.begin(), result.begin() + 50, result.begin(), 7);
        show("exclusive scan in place", result);
        const auto end =
            thrust::copy_if(numbers.begin(), numbers.end(), result.begin(), IsPositive{});
        std::printf("kept %d\n", static_cast<int>(end - result.begin()));
        show("copy_if", result);

        result = numbers;
        thrust::sort(result.begin(), result.end());
        show("sort", result);
        result = numbers;
        thrust::stable_sort(result.begin(), result.end(), ByLastDigit{});
        show("merge sort", result);

        thrust::device_vector<int> keys = numbers;
        thrust::sequence(result.begin(), result.end());
        thrust::sort_by_key(keys.begin(), keys.end(), result.begin());
        show("sort_by_key", result);
    }
}
