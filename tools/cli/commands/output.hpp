/// @file
#pragma once

#include <cstdio>
#include <string>

#include "cli/reports/terminal.hpp"

namespace warpbook {

/// Where a command's two reports go. With the JSON on standard output, the words move to standard
/// error.
class Output {
public:
    /// Throws at once for a JSON file that could not be written later.
    explicit Output(std::string json_path, std::FILE* words = stdout);

    void say(const std::string& text) const;
    void write_json(const std::string& text) const;
    [[nodiscard]] Style style() const { return Style::of(words_); }

private:
    std::string json_path_;
    std::FILE* words_;
};

}  // namespace warpbook
