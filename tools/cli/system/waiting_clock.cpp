#include "cli/system/waiting_clock.hpp"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <string>
#include <utility>

namespace warpbook {
namespace {

/// Running, or ready to run. The state follows the program's name, which is in parentheses.
bool wants_a_core(pid_t process) {
    std::string status;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), status);
    const std::size_t name_end = status.rfind(')');
    return name_end != std::string::npos && status.compare(name_end, 3, ") R") == 0;
}

std::chrono::nanoseconds processor_time(pid_t process) {
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(process, &clock) == 0) {
        clock_gettime(clock, &used);
    }
    return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

}  // namespace

std::chrono::nanoseconds WaitingClock::take_time() {
    const auto now = std::chrono::steady_clock::now();
    const auto elapsed = now - std::exchange(last_look_, now);
    const auto total = processor_time(process_);
    const auto used = total - std::exchange(last_processor_time_, total);

    // A system that keeps no account of processor time says 0, and then the wall's clock must do.
    const bool computes = total.count() > 0 && wants_a_core(process_);
    return computes ? elapsed - std::min<std::chrono::nanoseconds>(used, elapsed)
                    : std::chrono::nanoseconds{};
}

}  // namespace warpbook
