#include "mandelbrot_shortcuts.hpp"

#include "counts_test.hpp"

namespace warpbook {
namespace {

const Entry<decltype(mandelbrot_shortcuts)> submitted{"mandelbrot_shortcuts"};

const Scene timed = jittered("the whole set", 4096, 4096, 4096, {{-0.75, 0}, 2.5 / 4096});

TEST(Correct, InEveryScene) {
    check_every_scene(submitted, timed);
}

TEST(Fast, AgainstTheDirectPort) {
    // Arithmetic sets no limit here, as the point is to skip it. The counts must still be stored.
    check_speed({.label = timed.label(), .work = {.device_bytes = 4.0 * 4096 * 4096}},
                draws(submitted, timed));
}

TEST(Fast, WithinTheBudget) {
    check_scene_budget(submitted, nudged("the whole set", 128, 4096, {{-0.75, 0}, 2.5 / 128}));
}

}  // namespace
}  // namespace warpbook
