#include <cli/input.h>
#include <cli/log.h>
#include <glimt/scene/missing.h>
#include <glimt/session/prepared_scene.h>

namespace glimt::cli {

Warn warning_handler(const Arguments& arguments) {
    return [&arguments](const Message& said) {
        const Message message = about(arguments.input.string(), said);
        if (arguments.strict) throw Error(message);
        log_line("{}", to_string(message, "warning"));
        if (arguments.on_warning) arguments.on_warning(message);
    };
}

Scene load_input(const Arguments& arguments) {
    Input input = read_input(arguments.input, arguments, warning_handler(arguments));
    check_missing(missing_files(input.scene), true, warning_handler(arguments));
    return PreparedScene(std::move(input)).release(arguments);
}

}  // namespace glimt::cli
