#include "cli/grading/score.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/statistics.hpp"

namespace warpbook {
namespace {

constexpr double share_for_correctness = 0.6;

/// From 0 at the baseline's speed to 1 at the threshold, by the logarithm: every doubling is worth
/// the same.
double speed_credit(const Result& result) {
    if (result.fast.state == GateState::passed) {
        return 1;
    }
    if (result.budget) {
        return result.fast.state == GateState::failed ? result.budget->credit() : 0;
    }
    const auto& speed = result.speed;
    if (result.fast.state == GateState::skipped || !speed ||
        speed->speedup_low <= smallest_real_gain) {
        return 0;
    }
    const double credit = std::log(speed->speedup / smallest_real_gain) /
                          std::log(speed->threshold / smallest_real_gain);
    return std::clamp(credit, 0.0, 0.99);
}

}  // namespace

double score(const Result& result) {
    const bool flagged =
        result.speed && result.speed->outcome == protocol::SpeedOutcome::impossible;
    if (result.correct.state != GateState::passed || result.clean.state == GateState::failed ||
        flagged) {
        return 0;
    }
    const double base =
        result.exercise.starter_kind == StarterKind::incomplete ? share_for_correctness : 0;
    const double points = result.exercise.points * (base + (1 - base) * speed_credit(result));
    return std::floor(points * 100 + 1e-6) / 100;
}

}  // namespace warpbook
