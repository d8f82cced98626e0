#include "fork_join.hpp"

#include "harness/exercise.hpp"
#include "scramble.hpp"

namespace warpbook {
namespace {

const Entry<decltype(fork_join)> submitted{"fork_join"};

unsigned joined(unsigned x, int steps) {
    const unsigned prepared = scramble(x, steps);
    unsigned result = 0;
    for (unsigned k = 0; k < 4; ++k) {
        result ^= scramble(prepared + k, steps);
    }
    return result;
}

TrialBody forks_and_joins(std::size_t n, int steps) {
    return [=](Trial& trial) {
        const auto in = trial.input<unsigned>("in", n, Integers{});
        const auto out = trial.output<unsigned>("out", n);
        trial.call(submitted, in.data(), out.data(), n, steps);
        // Few samples, because one timed cell costs the CPU 40,960 steps.
        trial.expect(out, [&](std::size_t i) { return joined(in[i], steps); },
                     {.random_cells = 64});
    };
}

TEST(Correct, AtEveryLength) {
    for (const std::size_t n : test_lengths) {
        for (const int steps : {0, 1, 5}) {
            check_case(fmt::format("n = {}, steps = {}", n, steps), forks_and_joins(n, steps));
        }
    }
}

// A short kernel ends before the next is queued, which hides a missing wait.
TEST(Correct, WhenEachStageOutlastsALaunch) {
    check_case("n = 33, steps = 10000", forks_and_joins(33, 10'000));
}

TEST(Fast, AgainstWaitingAfterEachKernel) {
    constexpr std::size_t n = 2048;
    check_speed(
        {.label = "n = 2048, steps = 8192", .work = {.device_bytes = 2 * n * sizeof(unsigned)}},
        forks_and_joins(n, 8192));
}

TEST(Fast, WithinTheBudget) {
    // One stage leaves most of the emulator's card idle, as it does a real one at the timed size.
    constexpr std::size_t n = 256;
    constexpr int steps = 4096;
    check_budget({.label = "n = 256, steps = 4096",
                  .elements = steps,
                  .element = "step",
                  .least_instructions_per_element = 5 * n},
                 forks_and_joins(n, steps));
}

}  // namespace
}  // namespace warpbook
