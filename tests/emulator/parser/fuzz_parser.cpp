/// @file
/// The target for libFuzzer. fuzz.sh builds and runs it.
#include <cstddef>
#include <cstdint>

#include "properties.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    warpbook::emu::ptx::parses_soundly({reinterpret_cast<const char*>(data), size});
    return 0;
}
