#include <cli/input.h>
#include <cli/log.h>
#include <glimt/scene/missing.h>
#include <glimt/session/overrides.h>

#include <fmt/core.h>

namespace glimt::cli {

Warn warning_handler(const Arguments& arguments) {
    return [&arguments](const Message& said) {
        const Message message = about(arguments.input.string(), said);
        if (arguments.strict) throw Error(message);
        log_line("{}", to_string(message, "warning"));
        if (arguments.overhear) arguments.overhear(message);
    };
}

Scene overridden(Scene scene, const Arguments& arguments) {
    override_image(scene, arguments);
    override_sampling(scene.image, arguments);
    return scene;
}

Scene load_input(const Arguments& arguments) {
    Input input = read_input(arguments.input, arguments.model, warning_handler(arguments));
    check_missing(missing_files(input.scene), true, warning_handler(arguments));
    if (input.is_playing) input.scene.image.time = input.scene.image.time.value_or(0);
    Scene scene = overridden(std::move(input.scene), arguments);
    settle_camera(scene, arguments);
    settle_moment(scene, arguments, input.is_model);
    return scene;
}

}  // namespace glimt::cli
