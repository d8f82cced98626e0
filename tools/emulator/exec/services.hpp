/// @file
/// What a handler may ask of the warp and the grid that it runs in.
#pragma once

#include <string>

#include "emulator/exec/launch.hpp"
#include "emulator/exec/step.hpp"

namespace warpbook::emu {

const Launch& launch_of(const Step& step);
Counters& counters_of(const Step& step);

/// Adds the kernel, block, thread and line. A finding of one kind is told once for each line.
void report(const Step& step, unsigned lane, Finding finding);

/// Ends the kernel. Report why first.
[[noreturn]] void stop(Fault fault);

/// For an instruction that a whole warp must run together. Call it first, and do nothing if it is
/// false: the instruction runs again when the other lanes have come.
bool gather_whole_warp(Step& step);

}  // namespace warpbook::emu
