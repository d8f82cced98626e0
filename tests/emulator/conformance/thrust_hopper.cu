// Architecture: 90
// For Hopper, Thrust picks other tunings and instructions.

#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "thrust_results.cuh"

int main() {
    thrust::device_vector<int> numbers = random_numbers(10007, 100000);
    std::printf("reduce: %d\n", thrust::reduce(numbers.begin(), numbers.end()));
    thrust::sort(numbers.begin(), numbers.end());
    show("sort", numbers);
    thrust::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
    show("scan", numbers);
}
