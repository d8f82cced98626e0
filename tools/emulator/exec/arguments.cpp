#include "emulator/exec/arguments.hpp"

#include <algorithm>
#include <cstring>

namespace warpbook::emu {

void copy_argument(const Frame& from, Slot source, Frame& to, Slot target, LaneMask lanes) {
    const Region& here = from.areas[argument_area];
    const Region& there = to.areas[argument_area];
    const std::uint32_t bytes = std::min(source.bytes, target.bytes);
    for (const unsigned lane : EachLane{lanes}) {
        const std::size_t start = lane * from.stride(argument_area) + source.offset;
        const std::size_t goal = lane * to.stride(argument_area) + target.offset;
        std::memcpy(there.data + goal, here.data + start, bytes);
        std::memcpy(there.written + goal, here.written + start, bytes);
        for (std::size_t i = 0; i < bytes && !from.stored_origins.empty(); i += 4) {
            const auto origin = from.stored_origins.find(here.data + (start + i) / 4 * 4);
            if (origin != from.stored_origins.end()) {
                to.stored_origins[there.data + (goal + i) / 4 * 4] = origin->second;
            }
        }
    }
}

void copy_results(const Frame& callee, const Program& program, LaneMask lanes) {
    Frame& caller = *callee.caller;
    const CallSite& site =
        program.calls[caller.function.code[callee.return_position - 1].immediate];
    const std::vector<Slot>& results = callee.function.results;
    for (std::size_t i = 0; i < std::min(results.size(), site.results.size()); ++i) {
        copy_argument(callee, results[i], caller, site.results[i], lanes);
    }
}

}  // namespace warpbook::emu
