#include "bank_conflicts.hpp"

#include "harness/exercise.hpp"
#include "transpose_cases.hpp"

namespace warpbook {
namespace {

const Entry<decltype(bank_conflicts)> submitted{"bank_conflicts"};

TEST(Correct, AtEveryShape) {
    check_transposes(submitted);
}

TEST(Fast, AgainstTheConflictingTile) {
    check_transpose_speed(submitted);
}

TEST(Fast, WithinTheBudget) {
    check_transpose_budget(submitted);
}

}  // namespace
}  // namespace warpbook
