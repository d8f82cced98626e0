/// @file
/// One PTX statement on its way to becoming an Instruction.
///
/// A decoder takes the modifiers that it understands and binds the operands. If a modifier or an
/// operand is left over, the instruction is unsupported: it is never run as something it is not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "emulator/exec/instruction.hpp"
#include "emulator/ptx/syntax.hpp"

namespace warpbook::emu {

class FunctionBuilder;

/// Every member throws ptx::Error for an operand that is missing or of the wrong kind.
class Decoding {
public:
    Decoding(const ptx::Statement& statement, FunctionBuilder& builder);

    /// "ld", for "ld.global.f32".
    [[nodiscard]] std::string_view opcode() const { return opcode_; }
    /// The modifiers not yet taken, in order and without their dots.
    [[nodiscard]] const std::vector<std::string_view>& modifiers() const { return modifiers_; }

    bool take(std::string_view modifier);
    /// Takes the first modifier that is among `choices`, and returns its place among them.
    std::optional<unsigned> take_one_of(std::initializer_list<std::string_view> choices);
    /// Takes the first modifier that is a type.
    ptx::Type take_type();
    /// Generic if none is named.
    ptx::Space take_space();

    [[nodiscard]] std::size_t operand_count() const { return statement_.operands.size(); }
    /// Takes the next operand, to bind its parts one by one.
    const ptx::Operand& take_operand();
    [[nodiscard]] bool has_operand() const { return next_operand_ < operand_count(); }

    /// These bind an operand, or else the next one. A list binds each of its items as `type`. They
    /// return how many they bound.
    std::size_t output(ptx::Type type) { return output(take_operand(), type); }
    std::size_t input(ptx::Type type) { return input(take_operand(), type); }
    std::size_t output(const ptx::Operand& operand, ptx::Type type);
    std::size_t input(const ptx::Operand& operand, ptx::Type type);

    /// The usual shape: one output and its inputs, none of them a list.
    void bind(Handler handler, ptx::Type result, std::initializer_list<ptx::Type> inputs);

    /// Binds the next operand, `[base+displacement]`, as an input. Returns the displacement.
    std::uint64_t address();
    /// The next operand, which must be a number.
    std::uint64_t number();

    /// True if everything was taken.
    [[nodiscard]] bool is_complete() const;

    [[nodiscard]] const ptx::Statement& statement() const { return statement_; }
    [[nodiscard]] FunctionBuilder& builder() const { return builder_; }

    Instruction instruction;

private:
    const ptx::Statement& statement_;
    FunctionBuilder& builder_;
    std::string_view opcode_;
    std::vector<std::string_view> modifiers_;
    std::size_t next_operand_ = 0;
};

}  // namespace warpbook::emu
