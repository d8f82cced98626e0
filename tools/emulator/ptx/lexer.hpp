/// @file
/// Cuts PTX into tokens, one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "emulator/ptx/syntax.hpp"

namespace warpbook::emu::ptx {

struct Token {
    enum class Kind : std::uint8_t {
        word,       ///< A name or an opcode, dots and all.
        directive,  ///< A dot and one word. `text` lacks the dot.
        number,
        string,  ///< `text` lacks the quotes.
        sign,    ///< Any other character.
        end,
    };

    Kind kind = Kind::end;
    std::string_view text;
};

class Lexer {
public:
    explicit Lexer(std::string_view text);

    [[nodiscard]] const Token& peek() const { return token_; }
    [[nodiscard]] bool at(Token::Kind kind) const { return token_.kind == kind; }
    [[nodiscard]] bool at(char sign) const;
    Token take();

    /// These take the next token only if it is the one named.
    bool accept(char sign);
    bool accept_directive(std::string_view name);

    void expect(char sign);
    std::string_view expect(Token::Kind kind);
    /// An integer or a real, as PTX spells them.
    Operand expect_number();
    std::uint32_t expect_count();

    void skip_past(char sign);

    [[noreturn]] void fail(const std::string& expected) const;

private:
    void skip_blanks();
    void scan();
    [[nodiscard]] std::size_t end_of_word(std::size_t from, bool with_dots) const;
    [[nodiscard]] std::size_t end_of_string(std::size_t from) const;

    std::string_view text_;
    std::size_t position_ = 0;
    Token token_;
};

/// The text of a string token, with its escapes undone.
std::string unescape(std::string_view text);

}  // namespace warpbook::emu::ptx
