#include <cli/commands/commands.h>
#include <cli/output.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/image/compare.h>
#include <glimt/image/read.h>
#include <glimt/image/write.h>

#include <fmt/core.h>

namespace glimt::cli {

ExitStatus diff(const Arguments& arguments) {
    const std::vector<std::string> names{arguments.files.at(0).string(), arguments.files.at(1).string()};
    for (const std::filesystem::path& output : arguments.outputs) {
        check_image_path(output);
        check_not_among(output, names, "the comparison");
    }
    const Image test = read_image(names[0]), reference = read_image(names[1]);
    if (test.width != reference.width || test.height != reference.height) {
        throw Error({names[0]}, fmt::format("the image is {} x {}, but {} is {} x {}", test.width, test.height,
                                            quote(names[1]), reference.width, reference.height));
    }
    const Comparison found = compare(test, reference);
    const Json figures{{"relMSE", found.rel_mse}, {"FLIP", found.flip}, {"max_difference", found.max_difference}};
    if (arguments.json) {
        fmt::print("{}", to_line(figures));
    } else {
        for (const auto& [name, figure] : figures.items()) fmt::print("{:<16}{}", name, to_line(figure));
    }
    write_outputs({found.heat_map}, arguments.outputs, "FLIP from black (0) to pale yellow (1)", arguments);
    if (found.rel_mse <= arguments.max_error.value_or(infinity<double>)) return ExitStatus::Done;
    throw Error({names[0]}, fmt::format("relMSE against {} is {}, above --max-error {}", quote(names[1]), found.rel_mse,
                                        arguments.max_error.value_or(0)));
}

}  // namespace glimt::cli
