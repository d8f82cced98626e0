/// @file
/// Finds threads that wait at different barriers, or that skip one and carry on behind it.
///
/// Threads that simply return are fine. The optimiser may merge their last lines with those that
/// follow a barrier, so only a -G build can tell for sure.
#pragma once

#include <cstdint>
#include <vector>

#include "emulator/check/observer.hpp"

namespace warpbook::emu {

struct Path;

class BarrierChecker : public Observer {
public:
    explicit BarrierChecker(Grid& grid) : grid_(grid) {}

    void on_block_start(const Block& block);
    void on_access(const Step& step, const Access& access);
    void on_exit(const Warp& warp, LaneMask lanes);
    void on_barrier(const Block& block);

private:
    /// Threads that ended since the last barrier, by the last store that they made.
    struct Leavers {
        const Instruction* store;
        unsigned count;
    };

    struct Watch {
        std::vector<Lanes<const Instruction*>> last_stores;  ///< For each warp.
        std::vector<LaneMask> have_stored;
        std::vector<Leavers> leavers;
        const Instruction* last_barrier = nullptr;
    };

    void check_same_barrier(const Block& block, const Warp& first_warp, const Path& first);
    void check_leavers(const Block& block, const Warp& first_warp, const Path& first);

    Grid& grid_;
    std::vector<Watch> watches_;  ///< By slot.
};

}  // namespace warpbook::emu
