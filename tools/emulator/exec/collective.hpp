/// @file
/// How lanes meet for a shuffle, a vote or __syncwarp.
///
/// A lane waits until every lane in its mask has come to an operation of the same kind, or has
/// ended. They need not come to the same instruction.
#pragma once

#include <cstdint>

#include "emulator/exec/step.hpp"
#include "emulator/exec/unwritten.hpp"

namespace warpbook::emu {

/// What the lanes that met have brought.
struct Meeting {
    LaneMask lanes = 0;
    Plane members;  ///< Each lane's mask, less those that are not there.
    std::array<Plane, 2> values;
    LaneMask unwritten_lanes = 0;
    Lanes<Unwritten> unwritten;
};

using Finish = void (*)(const Step&, const Meeting&);

/// Makes an instruction a collective. Its first input is the value that it brings, and its last the
/// mask. `finish` computes the outputs of the lanes at one instruction.
void make_collective(Instruction& instruction, Finish finish);

/// For when lanes have ended, and for when the missing ones will never come.
void finish_ready_collectives(Warp& warp);
void finish_all_collectives(Warp& warp);

}  // namespace warpbook::emu
