#include <cli/arguments.h>
#include <cli/commands/commands.h>
#include <cli/interrupts.h>
#include <cli/log.h>
#include <cli/program.h>
#include <glimt/render/accumulation.h>
#include <glimt/session/input.h>

#include <tbb/global_control.h>
#include <tbb/info.h>

#include <csignal>
#include <cstdio>

namespace glimt::cli {
namespace {

ExitStatus fail(const Arguments& arguments, Message message) {
    log_line("{}", to_string(about(arguments.input.string(), std::move(message)), "error"));
    return ExitStatus::Failed;
}

ExitStatus run(const Arguments& arguments) {
    const int threads =
        arguments.execution.threads > 0 ? arguments.execution.threads : tbb::info::default_concurrency();
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    try {
        const ExitStatus status = arguments.command(arguments);
        return std::fflush(stdout) == 0 ? status : fail(arguments, {{"standard output"}, "cannot write"});
    } catch (const Error& error) {
        return fail(arguments, error.message());
    } catch (const Interrupted&) {
        return ExitStatus::Interrupted;
    } catch (const PictureTooLarge& error) {
        return fail(arguments,
                    {.cause = error.what(), .fix = "ask for fewer passes, or render it in parts with --crop"});
    } catch (const std::bad_alloc&) {
        return fail(arguments, {.cause = "out of memory"});
    } catch (const std::exception& error) {
        return fail(arguments, {.cause = error.what()});
    }
}

}  // namespace

int run_program(std::span<const std::string> words, const ClusterBackend& cluster_backend) {
    auto parsed = parse_arguments(words);
    auto* arguments = std::get_if<Arguments>(&parsed);
    if (arguments == nullptr) return static_cast<int>(std::get<ExitStatus>(parsed));
    arguments->cluster_backend = cluster_backend;
    exit_on_interrupt();
    (void)std::signal(SIGXFSZ, SIG_IGN);  // A write beyond a quota then fails as on a full disk.
    (void)std::signal(SIGCHLD, SIG_DFL);  // A parent may have left it ignored, which hides how our children end.
    // Their results are files, which must not depend on a reader of their messages.
    if (arguments->command == render || arguments->command == merge) (void)std::signal(SIGPIPE, SIG_IGN);
    return static_cast<int>(run(*arguments));
}

}  // namespace glimt::cli
