#include "emulator/ptx/types.hpp"

#include <algorithm>
#include <array>

namespace warpbook::emu::ptx {
namespace {

struct TypeFacts {
    std::string_view word;
    std::uint32_t bytes;
};

// In the order of the enumeration.
constexpr auto types = std::to_array<TypeFacts>(
    {{"pred", 1},   {"b8", 1},    {"b16", 2},   {"b32", 4},    {"b64", 8},
     {"b128", 16},  {"u8", 1},    {"u16", 2},   {"u32", 4},    {"u64", 8},
     {"s8", 1},     {"s16", 2},   {"s32", 4},   {"s64", 8},    {"f16", 2},
     {"bf16", 2},   {"tf32", 4},  {"f32", 4},   {"f64", 8},    {"f16x2", 4},
     {"bf16x2", 4}, {"u16x2", 4}, {"s16x2", 4}, {"e4m3x2", 2}, {"e5m2x2", 2}});

}  // namespace

std::optional<Type> parse_type(std::string_view word) {
    const auto* found = std::ranges::find(types, word, &TypeFacts::word);
    return found == types.end() ? std::nullopt
                                : std::optional(static_cast<Type>(found - types.begin()));
}

std::optional<Space> parse_space(std::string_view word) {
    if (word == "global") {
        return Space::global;
    }
    // Without clusters, the cluster's shared memory is the block's own.
    if (word == "shared" || word == "shared::cta" || word == "shared::cluster") {
        return Space::shared;
    }
    if (word == "local") {
        return Space::local;
    }
    if (word == "const") {
        return Space::constant;
    }
    if (word == "param" || word == "param::entry" || word == "param::func") {
        return Space::param;
    }
    return word == "reg" ? std::optional(Space::reg) : std::nullopt;
}

std::uint32_t size_of(Type type) {
    return types.at(static_cast<std::size_t>(type)).bytes;
}

}  // namespace warpbook::emu::ptx
