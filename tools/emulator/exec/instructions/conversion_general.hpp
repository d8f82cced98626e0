/// @file
/// Any `cvt`, one lane at a time. The common ones have quicker handlers in conversion.cpp.
#pragma once

#include "emulator/exec/instructions/float_modes.hpp"
#include "emulator/exec/step.hpp"

namespace warpbook::emu {

enum ConversionMode : std::uint8_t {
    to_type = first_free_mode,
    from_type,
    makes_integral,  ///< `.rni` and its like
    stays_finite,    ///< `.satfinite`
};

void convert_any(Step& step);

}  // namespace warpbook::emu
