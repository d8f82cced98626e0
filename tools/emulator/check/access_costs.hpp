/// @file
/// What one request costs the memory system, by the rules that Nsight Compute's counters show.
#pragma once

#include <cstdint>

#include "emulator/exec/access.hpp"

namespace warpbook::emu {

/// The 32-byte sectors that a request for global memory moves.
std::uint32_t count_sectors(const Request& request);

/// The passes over the 32 banks that a request for shared memory takes. Adding one multiple of 16
/// to every address never changes it.
std::uint32_t count_wavefronts(const Request& request);

}  // namespace warpbook::emu
