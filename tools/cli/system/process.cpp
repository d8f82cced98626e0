#include "cli/system/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

#include "cli/system/interrupt.hpp"
#include "cli/system/waiting_clock.hpp"
#include "protocol/messages.hpp"

namespace warpbook {
namespace {

constexpr std::size_t kept_output = std::size_t{1} << 20U;

[[noreturn]] void fail(const char* what) {
    throw std::system_error(errno, std::generic_category(), what);
}

struct Pipe {
    Pipe() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            fail("cannot make a pipe");
        }
        reader.reset(ends[0]);
        writer.reset(ends[1]);
    }

    Descriptor reader;
    Descriptor writer;
};

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    std::ranges::transform(strings, pointers.begin(), [](std::string& s) { return s.data(); });
    return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
    std::vector<std::string> environment = settings;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view inherited = *entry;
        const auto overrides =
            [name = inherited.substr(0, inherited.find('=') + 1)](const std::string& setting) {
                return setting.starts_with(name);
            };
        if (std::ranges::none_of(settings, overrides)) {
            environment.emplace_back(inherited);
        }
    }
    return environment;
}

/// A process, and the group of all that it starts.
class Child {
public:
    Child(const Command& command, int input, int output, int reports) {
        // Between fork and exec nothing may allocate, so everything is made ready here.
        auto arguments = command.arguments;
        auto environment = environment_with(command.environment);
        const auto argument_list = pointers_to(arguments);
        const auto environment_list = pointers_to(environment);
        const std::string complaint = "cannot start " + arguments.at(0) + "\n";

        pid_ = fork();
        if (pid_ < 0) {
            fail("cannot start a process");
        }
        if (pid_ == 0) {
            confine(command);
            if (!command.attached) {
                setpgid(0, 0);
                dup2(input, STDIN_FILENO);
                dup2(output, STDOUT_FILENO);
                dup2(output, STDERR_FILENO);
                dup2(reports, protocol::report_descriptor);
            }
            if (command.folder.empty() || chdir(command.folder.c_str()) == 0) {
                execvpe(argument_list[0], argument_list.data(), environment_list.data());
            }
            [[maybe_unused]] const auto sent =
                write(STDERR_FILENO, complaint.data(), complaint.size());
            _exit(exit_not_started);
        }
        if (!command.attached) {
            setpgid(pid_, pid_);  // Here too, as the child may not have run yet.
        }
    }

    ~Child() { stop(); }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    [[nodiscard]] pid_t id() const { return pid_; }

    /// Does not reap it, so that its group's number cannot pass to another process yet.
    [[nodiscard]] bool has_ended() const {
        siginfo_t info{};
        return waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
               info.si_pid != 0;
    }

    [[nodiscard]] std::size_t resident_bytes() const {
        std::size_t total_pages = 0;
        std::size_t resident_pages = 0;
        std::ifstream("/proc/" + std::to_string(pid_) + "/statm") >> total_pages >> resident_pages;
        return resident_pages * static_cast<std::size_t>(getpagesize());
    }

    /// Kills what is left of the group, and returns the wait status.
    int stop() {
        int status = 0;
        if (pid_ > 0) {
            kill(-pid_, SIGKILL);
            kill(pid_, SIGKILL);
            while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
            }
            pid_ = 0;
        }
        return status;
    }

private:
    static void confine(const Command& command) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        const rlimit no_core{0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        if (command.address_space_limit > 0) {
            const rlimit memory{command.address_space_limit, command.address_space_limit};
            setrlimit(RLIMIT_AS, &memory);
        }
    }

    pid_t pid_;
};

/// Reads a child's output and reports as they come.
class Listener {
public:
    Listener(const Command& command, int output, int reports)
        : command_(command),
          pipes_{{{output, POLLIN, 0}, {reports, POLLIN, 0}}},
          deadline_(std::chrono::steady_clock::now() + command.time_limit) {}

    /// Waits a moment for something to read. False if there was nothing.
    bool listen(int wait_ms) {
        const bool all_closed = pipes_[0].fd < 0 && pipes_[1].fd < 0;
        if (poll(pipes_.data(), pipes_.size(), all_closed ? std::min(wait_ms, 5) : wait_ms) <= 0) {
            return false;
        }
        take_output(read_some(pipes_[0]));
        take_reports(read_some(pipes_[1]));
        return true;
    }

    void extend_deadline(std::chrono::nanoseconds time) { deadline_ += time; }

    [[nodiscard]] bool flooded() const { return bytes_read_ > command_.output_limit; }
    [[nodiscard]] bool overdue() const { return std::chrono::steady_clock::now() > deadline_; }
    [[nodiscard]] const std::string& output() const { return output_; }

private:
    std::string_view read_some(pollfd& pipe) {
        if (pipe.revents == 0) {
            return {};
        }
        const ssize_t count = read(pipe.fd, chunk_.data(), chunk_.size());
        if (count <= 0) {
            pipe.fd = -1;
            return {};
        }
        bytes_read_ += static_cast<std::size_t>(count);
        return {chunk_.data(), static_cast<std::size_t>(count)};
    }

    void take_output(std::string_view text) {
        output_ += text.substr(0, kept_output - output_.size());
        if (command_.on_output && !text.empty()) {
            command_.on_output(text);
        }
    }

    void take_reports(std::string_view text) {
        for (const char byte : text) {
            if (byte != '\n') {
                line_ += byte;
                continue;
            }
            if (command_.on_report) {
                deadline_ = command_.on_report(line_, deadline_).value_or(deadline_);
            }
            line_.clear();
        }
    }

    const Command& command_;
    std::array<pollfd, 2> pipes_;
    Deadline deadline_;
    std::array<char, 65536> chunk_{};
    std::size_t bytes_read_ = 0;
    std::string output_;
    std::string line_;
};

std::optional<Ending> broken_limit(const Command& command, const Child& child,
                                   const Listener& listener) {
    if (command.is_cancelled && command.is_cancelled()) {
        return Ending::cancelled;
    }
    if (listener.flooded()) {
        return Ending::flooded;
    }
    if (listener.overdue()) {
        return Ending::timed_out;
    }
    if (command.resident_limit > 0 && child.resident_bytes() > command.resident_limit) {
        return Ending::out_of_memory;
    }
    return std::nullopt;
}

}  // namespace

Outcome run(const Command& command) {
    throw_if_interrupted();
    Pipe input;
    Pipe output;
    Pipe reports;
    if (write(input.writer.get(), command.input.data(), command.input.size()) < 0) {
        fail("cannot write to a pipe");
    }
    input.writer.reset();
    if (!command.input_file.empty()) {
        input.reader.reset(open(command.input_file.c_str(), O_RDONLY | O_CLOEXEC));
    }
    Child child(command, input.reader.get(), output.writer.get(), reports.writer.get());
    output.writer.reset();
    reports.writer.reset();

    Listener listener(command, output.reader.get(), reports.reader.get());
    WaitingClock clock(child.id());
    while (!child.has_ended()) {
        listener.listen(50);
        throw_if_interrupted();
        if (command.excuses_busy_machine) {
            listener.extend_deadline(clock.take_time());
        }
        if (const auto ending = broken_limit(command, child, listener)) {
            return {.ending = *ending, .output = listener.output()};
        }
    }
    const int status = child.stop();
    throw_if_interrupted();  // Ctrl-C reaches an attached program too.
    while (listener.listen(0) && !listener.flooded()) {
    }
    return WIFSIGNALED(status) ? Outcome{Ending::signalled, WTERMSIG(status), listener.output()}
                               : Outcome{Ending::exited, WEXITSTATUS(status), listener.output()};
}

}  // namespace warpbook
