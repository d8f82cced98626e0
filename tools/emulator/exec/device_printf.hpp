/// @file
/// printf in a kernel. Each step here has one lane.
#pragma once

#include <string>

#include "emulator/exec/step.hpp"
#include "emulator/memory/address_space.hpp"

namespace warpbook::emu {

struct Printed {
    std::string text;
    int result = 0;  ///< Unlike the host's printf, the number of arguments.
};

/// `arguments` points to the values, packed with their natural alignment.
Printed format_printf(const Step& step, Address format, Address arguments);

std::string read_string(const Step& step, Address address);

}  // namespace warpbook::emu
