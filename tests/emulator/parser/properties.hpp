/// @file
/// What must hold for any text at all. The seeded test and the fuzzer both check it.
#pragma once

#include <bit>
#include <stdexcept>
#include <string_view>

#include "emulator/ptx/parser.hpp"

namespace warpbook::emu::ptx {

inline void require(bool holds, const char* property) {
    if (!holds) {
        throw std::logic_error(property);
    }
}

inline void check_variable(const Variable& variable, std::size_t scopes) {
    require(std::has_single_bit(variable.alignment), "an alignment is a power of two");
    require(variable.scope < scopes, "a variable's scope exists");
    require(variable.initialisers.size() * size_of(variable.type) <= variable.bytes,
            "initial values fit their variable");
    for (const Initialiser& initialiser : variable.initialisers) {
        require(initialiser.shift >= 0 && initialiser.shift < 64, "a shift is defined");
    }
}

inline void check_function(const Function& function, const Module& module) {
    const std::size_t scopes = function.parent_scopes.size();
    for (std::size_t scope = 1; scope < scopes; ++scope) {
        require(function.parent_scopes[scope] < scope, "scopes form a tree");
    }
    for (const auto* variables : {&function.parameters, &function.results, &function.variables}) {
        for (const Variable& variable : *variables) {
            check_variable(variable, scopes);
        }
    }
    for (const Label& label : function.labels) {
        require(label.scope < scopes, "a label's scope exists");
        require(label.statement <= function.statements.size(), "a label is within the code");
    }
    for (const Statement& statement : function.statements) {
        require(!statement.opcode.empty(), "a statement has an opcode");
        require(statement.scope < scopes, "a statement's scope exists");
        require(statement.location < module.locations.size(), "a statement's location exists");
    }
}

/// Text is either refused with an Error, or gives a module whose indices are safe to follow.
/// Returns true if it was accepted, and throws anything else that goes wrong.
inline bool parses_soundly(std::string_view text) {
    Module module;
    try {
        module = parse(text);
    } catch (const Error&) {
        return false;
    }
    for (std::size_t index = 1; index < module.locations.size(); ++index) {
        require(module.locations[index].inlined_at < index, "inlining has no cycle");
    }
    for (const Variable& variable : module.variables) {
        check_variable(variable, 1);
    }
    for (const Function& function : module.functions) {
        check_function(function, module);
    }
    return true;
}

}  // namespace warpbook::emu::ptx
