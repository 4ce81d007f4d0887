#include <glimt/base/text.h>
#include <glimt/render/cameras.h>
#include <glimt/render/summary.h>

#include "commands.h"
#include "input.h"
#include "json.h"

#include <fmt/core.h>

namespace glimt::cli {
namespace {

Json json_of(const Measures& measures) {
    return {{"triangles", measures.triangles}, {"area", measures.area}, {"bounds", cli::json_of(measures.bounds)}};
}

Json describe(const Scene& scene) {
    constexpr std::array surfaces{"diffuse", "metal", "glass", "plastic"};
    constexpr std::array sources{"point", "spot", "sun", "environment"};
    constexpr std::array projections{"perspective", "orthographic", "perspective"};

    const Summary summary = summarize(scene);
    Json json = json_of(summary.total);
    for (const char* list : {"objects", "materials", "lights", "cameras"}) json[list] = Json::array();
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        json["objects"].emplace_back(Json{{"name", scene.objects[i].name}}).update(json_of(summary.objects[i]));
    }
    for (const Material& material : scene.materials) {
        json["materials"].push_back(
            {{"name", material.name}, {"type", surfaces.at(material.surface.index())}, {"emits", emits(material)}});
    }
    for (const Light& light : scene.lights) {
        json["lights"].push_back({{"name", light.name}, {"type", sources.at(light.source.index())}});
    }
    for (const Camera& camera : cameras_of(scene)) {
        json["cameras"].push_back({{"name", camera.name},
                                   {"type", projections.at(camera.projection.index())},
                                   {"position", cli::json_of(camera.pose.origin)},
                                   {"forward", cli::json_of(camera.pose.axes.z)},
                                   {"up", cli::json_of(-camera.pose.axes.y)}});
    }
    const ImageSettings& image = scene.image;
    json["image"] = {
        {"width", image.width}, {"height", image.height}, {"spp", image.spp}, {"max_depth", image.max_depth}};
    return json;
}

/// A line for each key; a list shows its length and its first names.
void print_table(const Json& json) {
    constexpr size_t names_shown = 8;
    for (const auto& [key, value] : json.items()) {
        if (!value.is_array()) {
            fmt::print("{:<11}{}", key, to_line(value));
            continue;
        }
        std::string names;
        for (size_t i = 0; i < min(value.size(), names_shown); ++i) {
            names += (i == 0 ? ": " : ", ") + printable(value[i]["name"].get<std::string>());
        }
        fmt::print("{:<11}{}{}{}\n", key, value.size(), names, value.size() > names_shown ? ", ..." : "");
    }
}

}  // namespace

ExitStatus info(const Arguments& arguments) {
    const Json json = describe(load_input(arguments));
    if (arguments.json) {
        fmt::print("{}", to_line(json));
    } else {
        print_table(json);
    }
    return ExitStatus::Done;
}

}  // namespace glimt::cli
