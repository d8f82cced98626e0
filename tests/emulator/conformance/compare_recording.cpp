/// @file
/// Compares a program's output with a card's, and looks for findings in the emulator's log.
/// usage: compare_recording RECORDING OUTPUT LOG [ALLOWED_FINDING...]
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace {

using Strings = std::vector<std::string>;

Strings read_lines(const std::string& path) {
    std::ifstream file(path);
    if (!file) {
        throw std::runtime_error("Cannot read " + path);
    }
    Strings lines;
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line);
    }
    return lines;
}

Strings words_of(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

std::optional<double> number_in(const std::string& word) {
    char* end = nullptr;
    const double number = std::strtod(word.c_str(), &end);
    return *end == '\0' ? std::optional(number) : std::nullopt;
}

/// Any NaN matches any other, and an infinity only itself.
bool is_close(const std::string& wanted, const std::string& got, double relative, double absolute) {
    const auto a = number_in(wanted);
    const auto b = number_in(got);
    if (!a || !b) {
        return wanted == got;
    }
    if (!std::isfinite(*a) || !std::isfinite(*b)) {
        return *a == *b || (std::isnan(*a) && std::isnan(*b));
    }
    return std::abs(*a - *b) <= absolute + relative * std::abs(*a);
}

/// Lines must be equal, but for the values in `approx RELATIVE ABSOLUTE label: values`.
bool lines_match(const std::string& wanted, const std::string& got) {
    const std::size_t colon = wanted.rfind(':');
    if (!wanted.starts_with("approx ") || colon == std::string::npos) {
        return wanted == got;
    }
    const std::string head = wanted.substr(0, colon + 1);
    if (!got.starts_with(head)) {
        return false;
    }
    const double relative = number_in(words_of(head).at(1)).value();
    const double absolute = number_in(words_of(head).at(2)).value();
    return std::ranges::equal(words_of(wanted.substr(head.size())),
                              words_of(got.substr(head.size())),
                              [&](const std::string& a, const std::string& b) {
                                  return is_close(a, b, relative, absolute);
                              });
}

int count_differences(const Strings& recording, const Strings& output) {
    if (recording.size() < 2 || !recording[0].starts_with("# ")) {
        throw std::runtime_error("A recording has the name of its card, and then some output.");
    }
    constexpr int most_shown = 20;
    int differences = 0;
    for (std::size_t i = 0; i < std::min(recording.size() - 1, output.size()); ++i) {
        if (!lines_match(recording[i + 1], output[i]) && ++differences <= most_shown) {
            std::cout << "Line " << i + 2
                      << " of the recording differs.\n  card:     " << recording[i + 1]
                      << "\n  emulator: " << output[i] << '\n';
        }
    }
    if (recording.size() - 1 != output.size()) {
        std::cout << "The card printed " << recording.size() - 1 << " lines, and the emulator "
                  << output.size() << ".\n";
        ++differences;
    }
    return differences;
}

/// Notes are no faults.
int count_findings(const Strings& log, const Strings& allowed) {
    int findings = 0;
    for (const std::string& line : log) {
        const auto entry = nlohmann::json::parse(line);
        const auto finding = entry.find("finding");
        if (finding != entry.end() && !finding->value("is_note", false) &&
            std::ranges::count(allowed, finding->at("kind").get<std::string>()) == 0) {
            std::cout << "Unexpected: " << line << '\n';
            ++findings;
        }
    }
    return findings;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4) {
        std::cerr << "usage: compare_recording RECORDING OUTPUT LOG [ALLOWED_FINDING...]\n";
        return 2;
    }
    try {
        const int findings = count_findings(read_lines(argv[3]), Strings(argv + 4, argv + argc));
        const int differences = count_differences(read_lines(argv[1]), read_lines(argv[2]));
        return findings + differences == 0 ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
