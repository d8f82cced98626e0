/// @file
/// The harness's side of the emulator. On a card there is none, and nothing here does anything.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "emulator/inspector.hpp"

namespace warpbook {

/// Null on a real card.
emu::Inspector* emulator();

/// For a test whose largest cases would take too long to emulate.
inline bool on_emulator() {
    return emulator() != nullptr;
}

/// What the emulator saw of one call of the function under test.
struct WatchedCall {
    emu::Costs costs;
    emu::SourceLine last_launch;
    std::optional<emu::SourceLine> unjoined_work;  ///< Still queued when the result was due.
};

/// Runs `invoke`, which calls `function` and does not throw. Unless `grid_ends` is 0, only that
/// many blocks run at each end of a grid.
WatchedCall watch_call(const void* function, const std::function<void()>& invoke,
                       bool may_return_early, std::uint64_t grid_ends);

/// Adds a finding to the report under the current step, unless the report has it already.
void observe(const emu::Finding& finding);

/// Observes all that the emulator has found so far.
void collect_findings();

}  // namespace warpbook
