#include <cli/arguments.h>
#include <cli/interrupts.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

namespace glimt::cli {
namespace {

using SignalClock = std::chrono::steady_clock;

std::atomic<SignalClock::time_point> first_signal{};

[[noreturn]] void exit_at_once(int /*signal*/) { std::_Exit(static_cast<int>(ExitStatus::Interrupted)); }

/// `timeout` and job schedulers send one signal twice: to the process, and to its group.
void ask_to_stop(int signal) {
    const auto now = SignalClock::now();
    SignalClock::time_point first{};
    if (first_signal.compare_exchange_strong(first, now)) return;
    if (signal == SIGINT && now - first >= std::chrono::seconds(1)) exit_at_once(signal);
}

/// Those of `kill`, a closed terminal and a limit on CPU time. One that is ignored, as under `nohup`, stays so.
void on_termination(void (*handler)(int)) {
    for (const int signal : {SIGTERM, SIGHUP, SIGXCPU}) {
        struct sigaction now{};
        if (sigaction(signal, nullptr, &now) == 0 && now.sa_handler != SIG_IGN) (void)std::signal(signal, handler);
    }
}

}  // namespace

void exit_on_interrupt() {
    (void)std::signal(SIGINT, exit_at_once);
    on_termination(exit_at_once);
}

GentleInterrupts::GentleInterrupts() {
    (void)std::signal(SIGINT, ask_to_stop);
    on_termination(ask_to_stop);
}

GentleInterrupts::~GentleInterrupts() { exit_on_interrupt(); }

bool is_interrupted() { return first_signal.load() != SignalClock::time_point{}; }

}  // namespace glimt::cli
