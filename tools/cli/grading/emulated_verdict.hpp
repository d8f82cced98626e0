/// @file
/// Reads the gates from a run on the emulator.
#pragma once

#include "cli/grading/emulation.hpp"
#include "cli/grading/result.hpp"

namespace warpbook {

/// The correct and the clean gate, where the emulator is the only judge.
void apply_emulation(const Emulation& emulation, Result& result);

/// The clean gate, where a card has judged the others.
void apply_emulation_beside_card(const Emulation& emulation, Result& result);

/// The fast gate, by `result.budget`.
void apply_budget(Result& result);

}  // namespace warpbook
