/// @file
/// Findings about threads that wait for what never comes, or never end.
#pragma once

#include "emulator/exec/warp.hpp"

namespace warpbook::emu {

void report_outside_mask(const Step& step, unsigned lane, LaneMask mask);

/// Some of the warp's lanes are in `state`, and nothing in the block can move.
void report_absent_lanes(Warp& warp, Path::State state);

/// All of the block's threads are at barriers, and none of those can complete.
void report_deadlock(const Block& block);

/// The block has passed the instruction limit.
void report_endless(const Block& block, bool some_blocks_never_started);

}  // namespace warpbook::emu
