#pragma once

namespace glimt::cli {

/// Makes SIGINT, SIGTERM, SIGHUP and SIGXCPU end the program at once.
void exit_on_interrupt();

/// While one of these lives, those signals only ask the program to stop. A Ctrl-C that comes a
/// second or more after the first ends it at once.
class GentleInterrupts {
  public:
    GentleInterrupts();
    GentleInterrupts(const GentleInterrupts&) = delete;
    GentleInterrupts& operator=(const GentleInterrupts&) = delete;
    ~GentleInterrupts();
};

[[nodiscard]] bool is_interrupted();

}  // namespace glimt::cli
