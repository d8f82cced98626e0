/// @file
/// Carries arguments and results between a caller's argument area and its callee's.
#pragma once

#include "emulator/exec/frame.hpp"

namespace warpbook::emu {

void copy_argument(const Frame& from, Slot source, Frame& to, Slot target, LaneMask lanes);

/// On return: gives the caller the results of the call that made `callee`.
void copy_results(const Frame& callee, const Program& program, LaneMask lanes);

}  // namespace warpbook::emu
