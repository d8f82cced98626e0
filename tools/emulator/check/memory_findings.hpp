/// @file
/// Puts a bad address into words, and decides whether the kernel can go on.
#pragma once

#include "emulator/exec/access.hpp"

namespace warpbook::emu {

/// Returns after an overrun, which a card would mostly not notice. Stops the kernel after a wild
/// pointer, as a card would.
void report_bad_address(const Step& step, const Request& request, unsigned lane);

[[noreturn]] void report_misaligned(const Step& step, const Request& request, unsigned lane);

}  // namespace warpbook::emu
