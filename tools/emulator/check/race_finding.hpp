/// @file
/// Puts a race into words.
#pragma once

#include <cstdint>

#include "emulator/check/ordering.hpp"

namespace warpbook::emu {

struct Race {
    Address address;
    std::uint32_t bytes;
    unsigned lane;  ///< Of the step, which makes the later access.
    Action action;
    Ordering::Stamp earlier;
    std::uint16_t earlier_line;
    bool earlier_wrote;
    bool relies_on_lockstep;
    bool is_same_value;
};

void report_race(const Step& step, const Race& race);

}  // namespace warpbook::emu
