#include <cli/input.h>
#include <cli/log.h>
#include <cli/output.h>
#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/write.h>

#include <fmt/core.h>

namespace glimt::cli {

void check_not_among(const std::filesystem::path& output, std::span<const std::string> sources,
                     const std::string& reader) {
    for (const std::string& source : sources) {
        if (std::error_code absent; std::filesystem::equivalent(output, source, absent)) {
            throw Error({output.string()}, reader + " reads this file, so it will not be overwritten",
                        "name another file to write, as with -o");
        }
    }
}

void warn_of_lost_alpha(std::span<const std::filesystem::path> outputs, const Finish& finish,
                        const Arguments& arguments) {
    for (const std::filesystem::path& output : outputs)
        glimt::warn_of_lost_alpha(output, finish, warning_handler(arguments));
}

void write_outputs(const Picture& picture, std::span<const std::filesystem::path> outputs, const std::string& remark,
                   const Arguments& arguments) {
    std::optional<Message> failure;
    for (const std::filesystem::path& output : outputs) {
        try {
            write_picture(output, picture);
        } catch (const Error& error) {
            if (failure) log_line("{}", to_string(*failure, "error"));
            failure = error.message();
            continue;
        }
        if (arguments.quiet) continue;
        log_line("wrote {}: {} x {}, {}", printable(output.string()), picture.color.width, picture.color.height,
                 remark);
    }
    if (failure) throw Error(*failure);
}

}  // namespace glimt::cli
