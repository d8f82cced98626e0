// The course's shape: every exercise is whole, and no file is left out of its manifest.

#include <cctype>
#include <regex>
#include <set>

#include "cli/system/text.hpp"
#include "support.hpp"

namespace warpbook {
namespace {

using testing::HasSubstr;

TEST(Course, EveryChapterListsNewIdeas) {
    ASSERT_EQ(real_course().chapters.size(), 16);
    std::set<std::string> seen;
    for (const Chapter& chapter : real_course().chapters) {
        EXPECT_FALSE(chapter.ideas.empty()) << chapter.name;
        for (const std::string& idea : chapter.ideas) {
            EXPECT_TRUE(seen.insert(idea).second) << idea << " is introduced twice";
        }
    }
}

TEST(Course, EveryExerciseIsWhole) {
    for (const Exercise& exercise : real_course().exercises()) {
        SCOPED_TRACE(exercise.name);
        const std::string contract =
            read_file(exercise.chapter_folder() / (exercise.name + ".hpp"));
        EXPECT_THAT(contract, HasSubstr(" " + exercise.name + "("));
        EXPECT_THAT(read_file(exercise.starter()), HasSubstr("TODO"));
        EXPECT_THAT(read_file(exercise.chapter_folder() / "lesson.md"),
                    HasSubstr("check " + exercise.name));
        EXPECT_THAT(read_file(exercise.solution().parent_path() / "walkthrough.md"),
                    HasSubstr("## " + exercise.name + "\n"));
        EXPECT_FALSE(exercise.budget.empty());
        EXPECT_EQ(exercise.hints.size(), 3);
        EXPECT_TRUE(fs::exists(exercise.solution()));
        EXPECT_EQ(fs::exists(exercise.test_file("_peer.cu")), exercise.peer.has_value());
        for (const std::string& variant : exercise.variants) {
            EXPECT_TRUE(fs::exists(exercise.attempts() / (variant + ".cu"))) << variant;
        }
    }
}

/// The anchor that Markdown gives a heading.
std::string anchor_of(const std::string& heading) {
    std::string anchor;
    for (const char byte : heading) {
        const auto letter = static_cast<unsigned char>(byte);
        if (std::isalnum(letter) != 0 || letter == ' ') {
            anchor += letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
        }
    }
    return anchor;
}

TEST(Course, EveryFindingLinksToASection) {
    for (const Chapter& chapter : real_course().chapters) {
        for (const auto& [kind, anchor] : chapter.findings) {
            std::set<std::string> anchors;
            const fs::path lesson = real_course().root / "chapters" / chapter.name / "lesson.md";
            for (const std::string& line : split_lines(read_file(lesson))) {
                anchors.insert(line.starts_with("## ") ? anchor_of(line.substr(3)) : "");
            }
            EXPECT_TRUE(anchors.contains(anchor)) << lesson << " has no " << anchor;
        }
    }
    EXPECT_THAT(real_course().lesson_on("race"), HasSubstr("06_shared_memory"));
    EXPECT_THAT(real_course().lesson_on("race", "10_streams"), HasSubstr("08_warps"));
}

TEST(Course, NoSourceIsUnlisted) {
    std::set<fs::path> listed;
    for (const Exercise& exercise : real_course().exercises()) {
        listed.insert({exercise.starter(), exercise.solution(), exercise.solution("_expert"),
                       exercise.attempts(), exercise.test_file("_baseline.cu"),
                       exercise.test_file("_peer.cu"), exercise.chapter_folder() / "examples"});
    }
    for (const char* folder : {"chapters", "solutions", "tests"}) {
        for (const auto& entry : fs::recursive_directory_iterator(real_course().root / folder)) {
            const fs::path& path = entry.path();
            if (path.extension() == ".cu" &&
                !is_inside(path, real_course().root / "tests/emulator")) {
                EXPECT_TRUE(listed.contains(path) || listed.contains(path.parent_path())) << path;
            }
        }
    }
}

TEST(Course, EveryLinkLeadsSomewhere) {
    const std::regex link(R"(\]\(([\w./-]+\.\w+)(#[\w-]+)?\))");
    std::vector<fs::path> files{real_course().root / "README.md"};
    for (const char* folder : {"chapters", "solutions", "docs"}) {
        files.insert(files.end(), fs::recursive_directory_iterator(real_course().root / folder),
                     {});
    }
    for (const fs::path& file : files) {
        const std::string page = file.extension() == ".md" ? read_file(file) : "";
        for (std::sregex_iterator found(page.begin(), page.end(), link), end; found != end;
             ++found) {
            EXPECT_TRUE(fs::exists(file.parent_path() / found->str(1))) << file << found->str();
        }
    }
}

}  // namespace
}  // namespace warpbook
