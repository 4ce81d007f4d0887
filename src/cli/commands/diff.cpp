#include <cli/commands/commands.h>
#include <cli/files/write.h>
#include <cli/input.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/image/compare.h>
#include <glimt/image/read.h>
#include <glimt/image/write.h>
#include <glimt/store/output_files.h>

#include <fmt/core.h>

namespace glimt::cli {
namespace {

std::string size_in_words(const Layers& layers) {
    const Window data = window_of(layers.color);
    const std::string whole = fmt::format("{} x {}", layers.width, layers.height);
    return data == Window{0, 0, layers.width, layers.height}
               ? whole
               : fmt::format("{} x {} within {}", data.width, data.height, whole);
}

Comparison compare_files(const std::string& test_name, const std::string& reference_name) {
    Layers test = read_layers(test_name), reference = read_layers(reference_name);
    const std::string sizes = fmt::format("the image is {}, but {} is {}", size_in_words(test), quote(reference_name),
                                          size_in_words(reference));
    std::optional<Comparison> found = compare(std::move(test), std::move(reference));
    if (!found) throw Error({test_name}, sizes);
    return std::move(*found);
}

void warn_of_lone_layers(const std::set<std::string>& layers, const std::string& file, const Warn& warn) {
    constexpr size_t most_named = 20;
    if (layers.empty()) return;
    std::vector<std::string> names;
    names.reserve(layers.size());
    for (const std::string& layer : layers) names.push_back(quote(layer));
    warn({{file}, "layers that only this file has are not compared: " + short_list(names, ", ", most_named)});
}

/// Throws `Error` naming all that is above the bound.
void check_errors(const Comparison& found, double bound, const std::vector<std::string>& names) {
    std::vector<std::string> excesses;
    if (found.rel_mse > bound) excesses.push_back(fmt::format("{}", found.rel_mse));
    for (const auto& [layer, error] : found.layer_errors) {
        if (error > bound)
            excesses.push_back(fmt::format("{} in {}", error, layer == "A" ? "alpha" : "the layer " + quote(layer)));
    }
    if (excesses.empty()) return;
    throw Error({names[0]}, fmt::format("relMSE against {} is {}, above --max-error {}", quote(names[1]),
                                        short_list(excesses, ", ", 20), bound));
}

}  // namespace

ExitStatus diff(const Arguments& arguments) {
    const std::vector<std::string> names{arguments.files.at(0).string(), arguments.files.at(1).string()};
    for (const std::filesystem::path& output : arguments.outputs) {
        check_image_path(output);
        InputFiles(names).check(output, "the comparison");
    }
    const Comparison found = compare_files(names[0], names[1]);
    Json figures{{"relMSE", found.rel_mse}, {"FLIP", found.flip}, {"max_difference", found.max_difference}};
    for (const auto& [layer, error] : found.layer_errors) {
        if (std::isinf(error))
            throw Error({names[0]},
                        fmt::format("the layer {} has a NaN, here or in {}", quote(layer), quote(names[1])));
        figures["relMSE." + layer] = error;
    }
    if (arguments.json) {
        fmt::print("{}", to_line(figures));
    } else {
        for (const auto& [name, figure] : figures.items()) fmt::print("{:<15} {}", printable(name), to_line(figure));
    }
    write_outputs({found.heat_map}, arguments.outputs, "FLIP from black (0) to pale yellow (1)", arguments);
    warn_of_lone_layers(found.only_in_test, names[0], warning_handler(arguments));
    warn_of_lone_layers(found.only_in_reference, names[1], warning_handler(arguments));
    check_errors(found, arguments.max_error.value_or(infinity<double>), names);
    return ExitStatus::Done;
}

}  // namespace glimt::cli
