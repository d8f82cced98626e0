/// @file
/// The events that checkers and counters see. An observer hides the members that concern it.
///
/// They are not virtual, since Observers knows each type, and an empty one must cost nothing.
#pragma once

#include "emulator/exec/locate.hpp"

namespace warpbook::emu {

class Block;
class Grid;

struct Observer {
    void on_block_start(const Block& /*block*/) {}
    /// The step's lanes are about to take a conditional branch, or not.
    void on_decision(const Step& /*step*/) {}
    void on_exit(const Warp& /*warp*/, LaneMask /*lanes*/) {}

    /// A whole instruction's access, and then each region's part of it, before memory changes.
    void on_request(const Step& /*step*/, const Request& /*request*/) {}
    void on_access(const Step& /*step*/, const Access& /*access*/) {}
    void on_free(const Region& /*region*/) {}

    /// All of the block's threads are there, and none has gone on yet.
    void on_barrier(const Block& /*block*/) {}
    /// A barrier for a stated number of threads.
    void on_named_arrival(const Warp& /*warp*/, unsigned /*barrier*/) {}
    void on_named_departure(const Warp& /*warp*/, unsigned /*barrier*/) {}
    void on_warp_sync(const Warp& /*warp*/, LaneMask /*lanes*/) {}
    void on_fence(const Warp& /*warp*/, Scope /*scope*/) {}
};

}  // namespace warpbook::emu
