#include "emulator/ptx/lexer.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>

namespace warpbook::emu::ptx {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           is_digit(letter) || letter == '_' || letter == '$';
}

/// As at the `-` of `2.5e-3`, but not at that of `0x1e-3`.
bool is_at_sign_of_exponent(std::string_view text, std::size_t place) {
    const std::size_t letter = text.find_first_not_of("0123456789.");
    return letter > 0 && letter == place - 1 && place < text.size() &&
           (text[letter] == 'e' || text[letter] == 'E') &&
           (text[place] == '-' || text[place] == '+');
}

template <typename T, typename... Base>
bool read_whole(std::string_view text, T& value, Base... base) {
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc() && end == text.data() + text.size();
}

bool read_number(std::string_view text, Operand& number) {
    constexpr char lower_case_bit = 0x20;
    const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | lower_case_bit : 0;
    if (prefix == 'f' || prefix == 'd') {
        number.kind = prefix == 'f' ? Operand::Kind::real32 : Operand::Kind::real64;
        return read_whole(text.substr(2), number.value, 16);
    }
    if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
        double real = 0;
        const bool is_valid = read_whole(text, real);
        number.kind = Operand::Kind::real64;
        number.value = std::bit_cast<std::uint64_t>(real);
        return is_valid;
    }
    number.kind = Operand::Kind::integer;
    if (text.ends_with('U')) {
        text.remove_suffix(1);
    }
    if (prefix == 'x' || prefix == 'b') {
        return read_whole(text.substr(2), number.value, prefix == 'x' ? 16 : 2);
    }
    return read_whole(text, number.value, text.starts_with('0') ? 8 : 10);
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
    scan();
}

bool Lexer::at(char sign) const {
    return at(Token::Kind::sign) && token_.text[0] == sign;
}

Token Lexer::take() {
    if (at(Token::Kind::end)) {
        fail("more");
    }
    const Token taken = token_;
    scan();
    return taken;
}

bool Lexer::accept(char sign) {
    const bool is_there = at(sign);
    if (is_there) {
        scan();
    }
    return is_there;
}

bool Lexer::accept_directive(std::string_view name) {
    const bool is_there = at(Token::Kind::directive) && token_.text == name;
    if (is_there) {
        scan();
    }
    return is_there;
}

void Lexer::expect(char sign) {
    if (!accept(sign)) {
        fail(std::string{'`', sign, '`'});
    }
}

std::string_view Lexer::expect(Token::Kind kind) {
    if (!at(kind)) {
        fail(kind == Token::Kind::word ? "a name" : "something else");
    }
    return take().text;
}

Operand Lexer::expect_number() {
    Operand number;
    if (!at(Token::Kind::number) || !read_number(token_.text, number)) {
        fail("a number");
    }
    scan();
    return number;
}

std::uint32_t Lexer::expect_count() {
    const Operand number = expect_number();
    if (number.kind != Operand::Kind::integer ||
        number.value > std::numeric_limits<std::uint32_t>::max()) {
        fail("a whole number below 2^32");
    }
    return static_cast<std::uint32_t>(number.value);
}

void Lexer::skip_past(char sign) {
    while (!accept(sign)) {
        take();
    }
}

void Lexer::fail(const std::string& expected) const {
    constexpr std::size_t longest_quote = 40;
    const auto line = 1 + std::ranges::count(text_.substr(0, position_), '\n');
    const std::string found = at(Token::Kind::end)
                                  ? "the end"
                                  : '`' + std::string(token_.text.substr(0, longest_quote)) + '`';
    throw Error("line " + std::to_string(line) + " of the PTX has " + found + " where " + expected +
                " was expected");
}

void Lexer::skip_blanks() {
    while (position_ < text_.size()) {
        const std::string_view rest = text_.substr(position_);
        if (static_cast<unsigned char>(rest[0]) <= ' ') {
            ++position_;
        } else if (rest.starts_with("//")) {
            position_ += std::min(rest.find('\n'), rest.size());
        } else if (rest.starts_with("/*")) {
            position_ += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
        } else {
            return;
        }
    }
}

std::size_t Lexer::end_of_word(std::size_t from, bool with_dots) const {
    while (from < text_.size()) {
        if (is_in_word(text_[from]) || (with_dots && text_[from] == '.')) {
            ++from;
        } else if (text_.substr(from).starts_with("::")) {
            from += 2;
        } else {
            break;
        }
    }
    return from;
}

std::size_t Lexer::end_of_string(std::size_t from) const {
    for (; from < text_.size(); from += text_[from] == '\\' ? 2U : 1U) {
        if (text_[from] == '"') {
            return from;
        }
    }
    fail("a closing quote");
}

void Lexer::scan() {
    skip_blanks();
    if (position_ == text_.size()) {
        token_ = {};
        return;
    }
    const char first = text_[position_];
    std::size_t start = position_;
    std::size_t end = start + 1;
    Token::Kind kind = Token::Kind::sign;
    if (first == '"') {
        kind = Token::Kind::string;
        end = end_of_string(++start);
    } else if (first == '.') {
        kind = Token::Kind::directive;
        end = end_of_word(++start, false);
    } else if (is_in_word(first) || first == '%') {
        kind = is_digit(first) ? Token::Kind::number : Token::Kind::word;
        end = end_of_word(end, true);
        if (is_at_sign_of_exponent(text_.substr(start), end - start)) {
            end = end_of_word(end + 1, false);
        }
    }
    token_ = {kind, text_.substr(start, end - start)};
    position_ = kind == Token::Kind::string ? end + 1 : end;
}

std::string unescape(std::string_view text) {
    constexpr std::size_t octal_digits = 3;
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char code = 0;
        if (text[i] != '\\' || i + 1 == text.size()) {
            plain += text[i];
        } else if (read_whole(text.substr(i + 1, octal_digits), code, 8)) {
            plain += static_cast<char>(code);
            i += octal_digits;
        } else {
            plain += text[++i];
        }
    }
    return plain;
}

}  // namespace warpbook::emu::ptx
