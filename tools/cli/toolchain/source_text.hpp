/// @file
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/system/files.hpp"
#include "protocol/messages.hpp"

namespace warpbook {

/// A source file as the compiler wants it, however it was saved: UTF-16 becomes UTF-8, a byte-order
/// mark goes, CRLF and CR become LF, and no-break spaces become spaces. Nothing for a file that is
/// not text.
std::optional<std::string> normalise_source(std::string_view bytes);

struct SourceText {
    std::string text;
    std::string fingerprint;                   ///< Of the bytes as they were saved.
    std::optional<protocol::Problem> problem;  ///< Why there is no text.
};

SourceText read_source(const fs::path& file);

/// One line of a source file without its indent, or "" if there is no such line.
std::string source_line(const fs::path& file, int line);

}  // namespace warpbook
