/// @file
#pragma once

#include <string_view>

#include "emulator/ptx/syntax.hpp"

namespace warpbook::emu::ptx {

/// Throws Error, naming the line of the PTX, for text that it cannot read.
Module parse(std::string_view text);

}  // namespace warpbook::emu::ptx
