// Input and output for the programs that use Thrust.
#pragma once

#include <thrust/device_vector.h>

#include <vector>

#include "per_thread.cuh"

inline thrust::device_vector<int> random_numbers(unsigned count, int limit) {
    std::vector<int> numbers(count);
    for (unsigned i = 0; i < count; ++i) {
        numbers[i] = static_cast<int>(scramble(i)) % limit;
    }
    return {numbers.begin(), numbers.end()};
}

inline void show(const char* label, const thrust::device_vector<int>& numbers) {
    std::vector<int> copy(numbers.size());
    thrust::copy(numbers.begin(), numbers.end(), copy.begin());
    Word digest = 1;
    for (const int each : copy) {
        digest = mix(digest, static_cast<Word>(each));
    }
    std::printf("%s: %d ... %d (%zu numbers, digest %016llx)\n", label, copy.front(), copy.back(),
                copy.size(), digest);
}
