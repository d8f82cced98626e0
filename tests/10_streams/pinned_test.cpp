#include "pinned.hpp"

#include "harness/exercise.hpp"

namespace warpbook {
namespace {

const Entry<decltype(pinned)> submitted{"pinned"};

TrialBody downloads(std::size_t n) {
    return [=](Trial& trial) {
        const auto in = trial.input<float>("in", n, Reals{-1, 1});
        const float* result = trial.call(submitted, in.data(), n);
        trial.expect(trial.returned("copy", result, n), [&](std::size_t i) { return in[i]; });
    };
}

TEST(Correct, AtEveryLength) {
    for (const std::size_t n : test_lengths) {
        check_case(fmt::format("n = {}", n), downloads(n));
    }
}

TEST(Correct, WhenTheLengthFallsAndRisesAgain) {
    check_case("n = 7, after longer arrays", downloads(7));
    check_case("n = 300007, after a short array", downloads(300'007));
}

TEST(Fast, AgainstPageableMemory) {
    constexpr std::size_t n = 1U << 24U;
    check_speed({.label = "n = 2^24", .work = {.downloaded_bytes = n * sizeof(float)}},
                downloads(n));
}

TEST(Fast, WithinTheBudget) {
    constexpr std::size_t n = 1U << 20U;
    check_budget({.label = "n = 2^20", .elements = n, .least_instructions_per_element = 0},
                 downloads(n));
}

}  // namespace
}  // namespace warpbook
