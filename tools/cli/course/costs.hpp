/// @file
/// The costs that a budget may bound, and the words for them. docs/emulator.md defines each.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace warpbook {

struct CostName {
    std::string_view name;
    std::string_view words;  ///< As in "sectors stored".
};

std::span<const CostName> known_costs();

/// Empty for a name that is no cost.
std::string words_for_cost(std::string_view name);

}  // namespace warpbook
