/// @file
/// Runs operations. Each runs to its end inside the call that makes it runnable, so that a program
/// behaves the same every time. Only two things cannot: a kernel that polls for somebody else's
/// write moves to a background thread, and a host function gets a thread of its own.
#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <string>
#include <vector>

#include "emulator/runtime/operation.hpp"

namespace warpbook::emu::runtime {

struct Runtime;

class Scheduler {
public:
    explicit Scheduler(Runtime& runtime) : runtime_(runtime) {}

    void submit(const OperationPtr& operation);
    /// Blocks, without the lock, until these have finished.
    void finish(const std::vector<OperationPtr>& operations);
    /// Lets all work end, unless it waits for a host function that does not return.
    void finish_before_exit();

    [[nodiscard]] bool is_idle() const { return pending_.empty(); }
    [[nodiscard]] bool has_kernel_under_way() const { return polling_kernels_ > 0; }

private:
    void start_runnable();
    void start(const OperationPtr& operation);
    void start_kernel(const OperationPtr& operation);
    void start_host_call(const OperationPtr& operation);
    void retire(const OperationPtr& operation);

    void keep_polling();
    [[nodiscard]] bool host_may_help() const;

    Runtime& runtime_;
    std::list<OperationPtr> pending_;  ///< In the order of submission.
    int polling_kernels_ = 0;
    int host_calls_ = 0;
    bool has_background_thread_ = false;

    /// What each blocked thread of the program waits for.
    std::list<const std::vector<OperationPtr>*> blocked_;
    bool is_exiting_ = false;
    std::chrono::steady_clock::time_point last_change_;
    std::condition_variable_any changed_;
};

}  // namespace warpbook::emu::runtime
