/// @file
/// The counted fast gate. A test gives the size to count at, and chapter.toml gives the bounds.
#pragma once

#include <string>

#include "harness/trial.hpp"

namespace warpbook {

struct CountedSize {
    std::string label;                ///< Names the size for the student, as in "n = 2^17".
    double elements = 1;              ///< What a bound "per element" divides by.
    std::string element = "element";  ///< The word for one of them, such as "pixel".
    /// Kernels that run fewer thread instructions than this for each element cannot have done the
    /// work, so the host did. Keep it well under what the cleverest method needs.
    double least_instructions_per_element = 0.25;
    bool baseline_on_cpu = false;  ///< It then has no costs, and there is no partial credit.
};

/// On the emulator, runs `body` twice with fresh inputs, checks every cell, and counts the costs of
/// the second call: the first may make buffers and streams to keep. On a card it does nothing.
/// One per test program, beside `check_speed`.
void check_budget(const CountedSize& size, const TrialBody& body);

}  // namespace warpbook
