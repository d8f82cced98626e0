#include "transpose.hpp"

#include "harness/exercise.hpp"
#include "transpose_cases.hpp"

namespace warpbook {
namespace {

const Entry<decltype(transpose)> submitted{"transpose"};

TEST(Correct, AtEveryShape) {
    check_transposes(submitted);
}

TEST(Fast, AgainstStridedWrites) {
    check_transpose_speed(submitted);
}

TEST(Fast, WithinTheBudget) {
    check_transpose_budget(submitted);
}

}  // namespace
}  // namespace warpbook
