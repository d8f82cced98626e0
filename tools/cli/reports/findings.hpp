/// @file
/// Findings and compiler messages, for a person to read.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/emulation/finding.hpp"
#include "cli/reports/style.hpp"

namespace warpbook {

/// The first few errors, or the first few warnings.
std::string format_diagnostics(const std::vector<Diagnostic>& all, bool errors);

/// Its lines with their source text, who ran them, what happened, and what usually fixes it.
std::string format_finding(const Finding& finding, Style style);

/// A sentence for each of the first `most`, and how many more there are.
std::string format_briefly(const char* label, const std::vector<Finding>& findings,
                           std::size_t most);

}  // namespace warpbook
