#include "mandelbrot_arithmetic.hpp"

#include "counts_test.hpp"

namespace warpbook {
namespace {

const Entry<decltype(mandelbrot_arithmetic)> submitted{"mandelbrot_arithmetic"};

// Most points here escape in the end, so there is little to skip.
const Scene timed = jittered("Seahorse Valley", 2048, 2048, 1024, {{-0.7453, 0.1127}, 0.01 / 2048});

TEST(Correct, InEveryScene) {
    check_every_scene(submitted, timed);
}

TEST(Fast, AgainstTheDirectPort) {
    check_speed({.label = timed.label(), .work = direct_work(timed)}, draws(submitted, timed));
}

TEST(Fast, WithinTheBudget) {
    check_scene_budget(submitted,
                       nudged("Seahorse Valley", 128, 1024, {{-0.7453, 0.1127}, 0.01 / 2048}));
}

}  // namespace
}  // namespace warpbook
