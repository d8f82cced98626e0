#include "mandelbrot_port.hpp"

#include "counts_test.hpp"

namespace warpbook {
namespace {

const Entry<decltype(mandelbrot_port)> submitted{"mandelbrot_port"};

const Scene timed = jittered("the classic view", 1024, 1024, 256, {{0, 0}, 4.0 / 1023});

TEST(Correct, InEveryScene) {
    check_every_scene(submitted, timed);
}

TEST(Correct, OnTheClassicView) {
    // From -2 to 2 with both ends included, which puts pixel 256 half a step past 0.
    constexpr double step = 4.0 / 511;
    const Scene scene{"the classic view", 512, 512, 256,
                      [](const Uniform&) { return Aim{{step / 2, step / 2}, step}; }};
    check_case(scene.label(), draws(submitted, scene));
}

TEST(Fast, AgainstOneCpuThread) {
    check_speed({.label = timed.label(), .work = direct_work(timed), .baseline_on_cpu = true},
                draws(submitted, timed));
}

TEST(Fast, WithinTheBudget) {
    const Scene counted = nudged("the classic view", 256, 256, {{0, 0}, 4.0 / 255});
    check_scene_budget(submitted, counted, /*baseline_on_cpu=*/true);
}

}  // namespace
}  // namespace warpbook
