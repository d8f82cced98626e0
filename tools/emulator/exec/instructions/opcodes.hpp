/// @file
/// The table of instructions, which each family adds its own to.
#pragma once

#include <span>
#include <string_view>

#include "emulator/exec/decoding.hpp"

namespace warpbook::emu {

/// Families may share a name, as integers and floats do `add`. Each is tried afresh, until one
/// sets a handler and leaves nothing over.
struct Opcode {
    std::string_view name;
    void (*decode)(Decoding&);
};

using Opcodes = std::span<const Opcode>;

// Values
Opcodes move_opcodes();
Opcodes integer_opcodes();
Opcodes bit_opcodes();
Opcodes comparison_opcodes();
Opcodes float_opcodes();
Opcodes half_opcodes();
Opcodes conversion_opcodes();

// Memory
Opcodes memory_opcodes();
Opcodes atomic_opcodes();
Opcodes async_copy_opcodes();
Opcodes mbarrier_opcodes();
Opcodes texture_opcodes();

// Threads together
Opcodes control_opcodes();
Opcodes call_opcodes();
Opcodes barrier_opcodes();
Opcodes collective_opcodes();
Opcodes matrix_opcodes();

}  // namespace warpbook::emu
