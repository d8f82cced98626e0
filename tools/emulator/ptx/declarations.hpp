/// @file
/// The two parts of the grammar that stand on their own: operands and variables.
#pragma once

#include <vector>

#include "emulator/ptx/lexer.hpp"
#include "emulator/ptx/syntax.hpp"

namespace warpbook::emu::ptx {

Operand parse_operand(Lexer& lexer);

/// True if the next token starts a variable: it names a state space.
bool at_variable(const Lexer& lexer);

/// One of a parameter list.
Variable parse_parameter(Lexer& lexer);

/// A declaration of one or more, up to and with its semicolon.
std::vector<Variable> parse_variables(Lexer& lexer);

}  // namespace warpbook::emu::ptx
