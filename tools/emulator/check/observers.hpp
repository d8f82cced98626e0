/// @file
/// Everyone who watches a launch.
#pragma once

#include "emulator/check/barrier_checker.hpp"
#include "emulator/check/cost_counter.hpp"
#include "emulator/check/footprint_recorder.hpp"
#include "emulator/check/ordering.hpp"
#include "emulator/check/race_checker.hpp"

namespace warpbook::emu {

struct Observers {
    explicit Observers(Grid& grid) : costs(grid), barriers(grid), races(grid, ordering) {}

    /// Calls `event` with each. An access is checked for races before it orders anything.
    template <typename Event>
    void tell(Event event) {
        event(costs);
        event(footprint);
        event(barriers);
        event(races);
        event(ordering);
    }

    CostCounter costs;
    FootprintRecorder footprint;
    BarrierChecker barriers;
    Ordering ordering;
    RaceChecker races;
};

}  // namespace warpbook::emu
