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

}  // namespace

void exit_on_interrupt() {
    (void)std::signal(SIGINT, exit_at_once);
    (void)std::signal(SIGTERM, SIG_DFL);
}

GentleInterrupts::GentleInterrupts() {
    for (const int signal : {SIGINT, SIGTERM}) (void)std::signal(signal, ask_to_stop);
}

GentleInterrupts::~GentleInterrupts() { exit_on_interrupt(); }

bool is_interrupted() { return first_signal.load() != SignalClock::time_point{}; }

}  // namespace glimt::cli
