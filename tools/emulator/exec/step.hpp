/// @file
/// What a handler sees while one warp runs one instruction.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "emulator/exec/instruction.hpp"
#include "emulator/exec/lanes.hpp"

namespace warpbook::emu {

class Warp;
struct Frame;

/// T is bool for a predicate, an integer, float or double. Halves travel as their bits.
template <typename T>
T value_in(const Plane* planes, unsigned lane) {
    if constexpr (sizeof(T) == 8) {
        return std::bit_cast<T>(std::uint64_t{planes[1][lane]} << 32U | planes[0][lane]);
    } else if constexpr (std::is_same_v<T, float>) {
        return std::bit_cast<float>(planes[0][lane]);
    } else if constexpr (std::is_same_v<T, bool>) {
        return (planes[0][lane] & 1U) != 0;
    } else {
        return static_cast<T>(planes[0][lane]);
    }
}

/// A result on its way to a register. Integers are extended as their type says.
template <typename T>
struct Result {
    Plane low;
    Plane high;

    void set(unsigned lane, T value) {
        if constexpr (sizeof(T) == 8) {
            low[lane] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value));
            high[lane] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> 32U);
        } else if constexpr (std::is_same_v<T, float>) {
            low[lane] = std::bit_cast<std::uint32_t>(value);
        } else {
            low[lane] = static_cast<std::uint32_t>(value);  // NOLINT(bugprone-signed-char-misuse)
        }
    }
};

struct Step {
    const Instruction* instruction = nullptr;
    LaneMask lanes = 0;  ///< Those that run it. Never empty.
    Plane* registers = nullptr;
    const Plane* constants = nullptr;
    Frame* frame = nullptr;
    Warp* warp = nullptr;

    [[nodiscard]] const Plane* planes(Operand operand) const {
        return (operand.is_constant ? constants : registers) + operand.plane;
    }
    [[nodiscard]] const Plane* input(std::size_t index) const {
        return planes(instruction->inputs[index]);
    }
    template <typename T>
    [[nodiscard]] T input(std::size_t index, unsigned lane) const {
        return value_in<T>(input(index), lane);
    }

    /// Writes the lanes that run, so the others of `result` may hold anything.
    template <typename T>
    void write(std::size_t index, const Result<T>& result) const {
        const Operand output = instruction->outputs[index];
        blend(registers[output.plane], result.low, lanes);
        if constexpr (sizeof(T) == 8) {
            blend(registers[output.plane + 1], result.high, lanes);
        } else if (output.bytes == 8) {
            extend(output, std::is_integral_v<T> && std::is_signed_v<T>);
        }
    }

    /// Fills the high plane of a 64-bit register from its low one.
    void extend(Operand output, bool with_sign) const;
};

}  // namespace warpbook::emu
