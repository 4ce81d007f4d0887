#include <cli/input.h>
#include <cli/log.h>
#include <glimt/scene/missing.h>
#include <glimt/session/overrides.h>

namespace glimt::cli {

Warn warning_handler(const Arguments& arguments) {
    return [&arguments](const Message& said) {
        const Message message = about(arguments.input.string(), said);
        if (arguments.strict) throw Error(message);
        log_line("{}", to_string(message, "warning"));
        if (arguments.on_warning) arguments.on_warning(message);
    };
}

Scene overridden(Scene scene, const Arguments& arguments) {
    apply_image(scene, arguments.overrides);
    apply_sampling(scene.image, arguments);
    return scene;
}

Scene load_input(const Arguments& arguments) {
    Input input = read_input(arguments.input, arguments, warning_handler(arguments));
    check_missing(missing_files(input.scene), true, warning_handler(arguments));
    if (input.is_playing) input.scene.image.time = input.scene.image.time.value_or(0);
    Scene scene = overridden(std::move(input.scene), arguments);
    apply_camera(scene, arguments.overrides);
    apply_time(scene, arguments.overrides, input.is_model);
    return scene;
}

}  // namespace glimt::cli
