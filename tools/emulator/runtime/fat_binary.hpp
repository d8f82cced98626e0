/// @file
#pragma once

#include <string_view>

namespace warpbook::emu::runtime {

/// The PTX in the wrapper that nvcc registers: the newest that this architecture can run, or else
/// the oldest. Fails as unsupported if there is none in plain text.
std::string_view find_ptx(const void* wrapper, int architecture);

}  // namespace warpbook::emu::runtime
