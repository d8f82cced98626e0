// Asks the installed runtime for the name and description of every error, which needs no card, so
// that the emulator's are exactly the toolkit's.
// usage: write_error_texts FILE

#include <cuda_runtime_api.h>

#include <cstring>
#include <fstream>
#include <iomanip>

int main(int count, char** arguments) {
    if (count != 2) {
        return 2;
    }
    std::ofstream file(arguments[1]);
    constexpr int unused_code = cudaErrorUnknown + 1;
    const char* no_name = cudaGetErrorName(static_cast<cudaError_t>(unused_code));
    for (int code = 0; code <= unused_code; ++code) {
        const auto error = static_cast<cudaError_t>(code);
        if (code == unused_code || std::strcmp(cudaGetErrorName(error), no_name) != 0) {
            file << '{' << code << ", " << std::quoted(cudaGetErrorName(error)) << ", "
                 << std::quoted(cudaGetErrorString(error)) << "},\n";
        }
    }
    file.close();
    return file ? 0 : 1;
}
