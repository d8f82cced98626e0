#include "harness/heartbeat.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "harness/emulation.hpp"
#include "harness/session.hpp"

namespace warpbook {

std::jthread start_heartbeat() {
    emu::Inspector* inspector = emulator();
    if (inspector == nullptr) {
        return {};
    }
    return std::jthread([inspector](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any pause;  // Unlike a sleep, it ends as soon as it is stopped.
        for (auto last_look = std::chrono::steady_clock::now(); !stop.stop_requested();) {
            pause.wait_for(lock, stop, std::chrono::milliseconds(50), [] { return false; });
            const auto now = std::chrono::steady_clock::now();
            const auto elapsed = now - std::exchange(last_look, now);
            if (inspector->is_busy()) {
                session().send_heartbeat(std::chrono::ceil<std::chrono::milliseconds>(elapsed));
            }
        }
    });
}

}  // namespace warpbook
