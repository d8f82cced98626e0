/// @file
/// Measures the time that a busy machine takes from a process.
#pragma once

#include <sys/types.h>

#include <chrono>

namespace warpbook {

class WaitingClock {
public:
    explicit WaitingClock(pid_t process) : process_(process) {}

    /// How long it has waited for a core since the last call. Time asleep is no waiting. This
    /// samples, so call it often.
    std::chrono::nanoseconds take_time();

private:
    pid_t process_;
    std::chrono::steady_clock::time_point last_look_ = std::chrono::steady_clock::now();
    std::chrono::nanoseconds last_processor_time_{};
};

}  // namespace warpbook
