/// @file
/// Keeps the time that emulation takes from counting against the student.
#pragma once

#include <thread>

namespace warpbook {

/// Until the thread is destroyed, it samples whether the emulator is at work, and tells the command
/// line. The emulator's instruction limit finds a kernel that never ends.
std::jthread start_heartbeat();

}  // namespace warpbook
