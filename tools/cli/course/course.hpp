/// @file
/// The chapters and exercises, as their chapter.toml files give them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/system/files.hpp"

namespace warpbook {

enum class StarterKind : std::uint8_t {
    incomplete,  ///< Unfinished or broken, so correctness earns points.
    slow,        ///< Already correct, so all points are for speed.
};

/// A library routine or other yardstick that `bench` times beside the reference.
struct Peer {
    std::string label;
    std::vector<std::string> libraries;
    bool checked = true;
};

/// One line of a budget.
struct Bound {
    std::vector<std::string> costs;  ///< It bounds their sum.
    double limit = 0;
    bool is_upper = true;
    bool per_element = false;
    std::string advice;  ///< For a student who breaks it; may be empty.
};

struct Exercise {
    fs::path root;
    std::string chapter;
    std::string name;
    std::string idea;
    StarterKind starter_kind = StarterKind::incomplete;
    double points = 0;
    std::string against;
    double threshold = 0;
    std::vector<std::string> hints;
    std::vector<std::string> allowed;   ///< Exceptions to the rules in toolchain/rules.cpp.
    std::vector<std::string> variants;  ///< Attempts that `bench` times.
    std::optional<Peer> peer;
    std::vector<Bound> budget;  ///< Empty if only a card can judge its speed.

    [[nodiscard]] fs::path chapter_folder() const { return root / "chapters" / chapter; }
    [[nodiscard]] fs::path starter() const { return chapter_folder() / (name + ".cu"); }
    [[nodiscard]] fs::path solution(const std::string& suffix = "") const {
        return root / "solutions" / chapter / (name + suffix + ".cu");
    }
    [[nodiscard]] fs::path test_file(const std::string& suffix) const {
        return root / "tests" / chapter / (name + suffix);
    }
    [[nodiscard]] fs::path attempts() const { return root / "tests" / chapter / "attempts" / name; }
};

struct Chapter {
    std::string name;  ///< Its folder, as in "06_shared_memory".
    std::string title;
    std::vector<std::string> ideas;
    std::vector<Exercise> exercises;
    /// For each kind of finding that its lesson explains, the anchor of that section.
    std::map<std::string, std::string> findings;
};

struct Course {
    fs::path root;
    std::vector<Chapter> chapters;

    /// In course order.
    [[nodiscard]] std::vector<Exercise> exercises() const;

    /// A link to where a kind of finding is explained: by the last lesson up to `chapter` that does
    /// so, or else by the first. Empty if none does.
    [[nodiscard]] std::string lesson_on(const std::string& kind,
                                        const std::string& chapter = "") const;
};

Course load_course(const fs::path& root);

}  // namespace warpbook
