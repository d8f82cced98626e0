#include "kernels.hpp"

__global__ void increment_in_own_stream(unsigned* number) {
    ++*number;
}

void increment_per_thread(unsigned* number) {
    increment_in_own_stream<<<1, 1>>>(number);
}

// No call has more words of arguments.
cudaError_t set_volume_per_thread(cudaPitchedPtr volume, int value, cudaExtent extent) {
    return cudaMemset3DAsync(volume, value, extent);
}
