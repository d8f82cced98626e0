#include "emulator/ptx/declarations.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace warpbook::emu::ptx {
namespace {

constexpr int deepest_nesting = 16;

Operand parse_signed_number(Lexer& lexer) {
    const bool is_negative = lexer.accept('-');
    Operand number = lexer.expect_number();
    if (is_negative && number.kind == Operand::Kind::integer) {
        number.value = 0 - number.value;
    } else if (is_negative) {
        number.value ^= std::uint64_t{1} << (number.kind == Operand::Kind::real32 ? 31U : 63U);
    }
    return number;
}

void add_offsets(Lexer& lexer, Operand& operand) {
    while (lexer.accept('+') || lexer.at('-')) {
        const Operand offset = parse_signed_number(lexer);
        if (offset.kind != Operand::Kind::integer) {
            lexer.fail("a whole offset");
        }
        operand.value += offset.value;
    }
}

Operand parse_simple(Lexer& lexer) {
    Operand operand;
    if (lexer.at(Token::Kind::number) || lexer.at('-')) {
        operand = parse_signed_number(lexer);
    } else {
        operand.negated = lexer.accept('!');
        operand.name = lexer.expect(Token::Kind::word);
    }
    if (operand.name == "WARP_SZ") {
        operand = {.kind = Operand::Kind::integer, .value = 32};
    }
    add_offsets(lexer, operand);
    return operand;
}

Operand parse_nested(Lexer& lexer, int depth) {
    if (depth > deepest_nesting) {
        lexer.fail("fewer brackets");
    }
    Operand operand{.kind = lexer.at('[') ? Operand::Kind::address : Operand::Kind::list};
    const char closing = lexer.accept('[')   ? ']'
                         : lexer.accept('{') ? '}'
                         : lexer.accept('(') ? ')'
                                             : '\0';
    if (closing == '\0') {
        operand = parse_simple(lexer);
    } else if (!lexer.accept(closing)) {
        do {
            operand.items.push_back(parse_nested(lexer, depth + 1));
        } while (lexer.accept(','));
        lexer.expect(closing);
    }
    if (lexer.accept('|')) {
        return {.kind = Operand::Kind::list, .items = {std::move(operand), parse_simple(lexer)}};
    }
    return operand;
}

/// A number, `name+4`, `generic(name)+4`, or one byte of such an address, as in `0xFF00(name)`.
Initialiser parse_initialiser(Lexer& lexer, bool may_be_masked) {
    Operand value = parse_simple(lexer);
    if (!lexer.accept('(')) {
        return {std::move(value)};
    }
    Initialiser inner;
    if (value.name == "generic") {
        inner.value = parse_simple(lexer);
    } else if (may_be_masked && value.kind == Operand::Kind::integer && value.value != 0) {
        inner = parse_initialiser(lexer, false);
        inner.shift = std::countr_zero(value.value);
    } else {
        lexer.fail("a value");
    }
    lexer.expect(')');
    add_offsets(lexer, inner.value);
    return inner;
}

void parse_initialisers(Lexer& lexer, Variable& variable, int depth) {
    if (depth > deepest_nesting) {
        lexer.fail("fewer braces");
    }
    if (!lexer.accept('{')) {
        variable.initialisers.push_back(parse_initialiser(lexer, true));
        return;
    }
    while (!lexer.accept('}')) {
        parse_initialisers(lexer, variable, depth + 1);
        if (!lexer.at('}')) {
            lexer.expect(',');
        }
    }
}

/// Everything before the name.
Variable parse_specifiers(Lexer& lexer) {
    if (!at_variable(lexer)) {
        lexer.fail("a state space");
    }
    Variable variable{.space = *parse_space(lexer.take().text), .alignment = 0};
    std::uint32_t vector_length = 1;
    bool is_pointer = false;  // What follows `.ptr` describes the memory that it points to.
    while (lexer.at(Token::Kind::directive)) {
        const std::string_view word = lexer.peek().text;
        if (lexer.accept_directive("align")) {
            const std::uint32_t alignment = lexer.expect_count();
            variable.alignment = is_pointer ? variable.alignment : alignment;
        } else if (lexer.accept_directive("attribute")) {
            lexer.expect('(');
            variable.is_managed = lexer.accept_directive("managed");
            lexer.expect(')');
        } else if (const auto type = parse_type(word)) {
            variable.type = *type;
            lexer.take();
        } else if (lexer.accept_directive("v2") || lexer.accept_directive("v4")) {
            vector_length = word == "v2" ? 2 : 4;
        } else if (lexer.accept_directive("ptr")) {
            is_pointer = true;
        } else if (is_pointer && at_variable(lexer)) {
            lexer.take();
        } else {
            lexer.fail("a type");
        }
    }
    variable.bytes = size_of(variable.type) * vector_length;
    variable.alignment = variable.alignment == 0 ? variable.bytes : variable.alignment;
    if (!std::has_single_bit(variable.alignment)) {
        lexer.fail("an alignment that is a power of two");
    }
    return variable;
}

void set_size(const Lexer& lexer, Variable& variable, std::uint64_t bytes) {
    if (bytes > std::numeric_limits<std::uint32_t>::max()) {
        lexer.fail("a variable smaller than 4 GB");
    }
    variable.bytes = static_cast<std::uint32_t>(bytes);
}

Variable parse_declarator(Lexer& lexer, Variable variable) {
    variable.name = lexer.expect(Token::Kind::word);
    if (lexer.accept('<')) {
        variable.registers = lexer.expect_count();
        lexer.expect('>');
    }
    while (lexer.accept('[')) {
        const std::uint64_t length = lexer.at(']') ? 0 : lexer.expect_count();
        set_size(lexer, variable, variable.bytes * length);
        lexer.expect(']');
    }
    if (lexer.accept('=')) {
        parse_initialisers(lexer, variable, 0);
        const std::uint64_t needed = variable.initialisers.size() * size_of(variable.type);
        set_size(lexer, variable, std::max<std::uint64_t>(variable.bytes, needed));
    }
    return variable;
}

}  // namespace

Operand parse_operand(Lexer& lexer) {
    return parse_nested(lexer, 0);
}

bool at_variable(const Lexer& lexer) {
    return lexer.at(Token::Kind::directive) && parse_space(lexer.peek().text);
}

Variable parse_parameter(Lexer& lexer) {
    return parse_declarator(lexer, parse_specifiers(lexer));
}

std::vector<Variable> parse_variables(Lexer& lexer) {
    const Variable common = parse_specifiers(lexer);
    std::vector<Variable> variables;
    do {
        variables.push_back(parse_declarator(lexer, common));
    } while (lexer.accept(','));
    lexer.expect(';');
    return variables;
}

}  // namespace warpbook::emu::ptx
