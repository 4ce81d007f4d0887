#include <glimt/io/json/models.h>

#include <utility>

namespace glimt::json {
namespace {

ModelOptions read_model_options(const Value& object, bool is_gltf) {
    const auto read_name = [&](std::string_view key) -> std::optional<std::string> {
        const std::optional<Value> name = object.find(key);
        if (!name) return std::nullopt;
        if (!is_gltf) name->fail("is only for a glTF file");
        return name->is_number() ? std::to_string(name->integer(0, INT32_MAX)) : name->text();
    };
    ModelOptions options{.grouping = Grouping::Whole,
                         .scene = read_name("scene"),
                         .variant = read_name("variant"),
                         .animation = read_name("animation")};
    if (const auto smooth = object.find("smooth")) options.smooth_degrees = smooth->number({0, 180});
    return options;
}

/// Only glTF says which axes and unit its numbers have.
Convention convention_of_model(const Value& object, const Value& file, const Convention& world) {
    if (const auto convention = object.find("convention")) return read_convention(*convention);
    return is_gltf_file(file.path()) ? conventions::gltf : world;
}

}  // namespace

Model place_model(const ModelCopy& copy, const Place& place) {
    const Frame<double> placement = place.frame * copy.conversion;
    const auto chained = [&](const TransformChain& chain, const Frame<double>& at_rest) {
        if (place.chain.empty() && chain.empty()) return TransformChain{};
        return chain_or(place.chain, place.frame) * TransformChain{copy.conversion} * chain_or(chain, at_rest);
    };
    Model placed{.objects = copy.model->objects};
    for (Object& piece : placed.objects) {
        piece.chain = chained(piece.chain, piece.placement);
        piece.placement = placement * piece.placement;
    }
    if (!copy.has_lights) return placed;
    for (const Light& light : copy.model->lights) {
        placed.lights.emplace_back(place_light(light, placement)).chain = chained(light.chain, {});
    }
    return placed;
}

ModelCopy ModelReader::read(const Value& object) {
    const Value file = object.find("file").value_or(object);
    const Convention own = convention_of_model(object, file, context_.world);
    return {loaded(object, file), conversion(own, context_.world), object.boolean_or("lights", true)};
}

Model ModelReader::fit(const ModelCopy& copy, const Value& object, const Place& place) {
    const auto scale = static_cast<float>(scale_of(place.frame * copy.conversion));
    const Scene& scene = context_.builder.scene;
    const Location at = object.location();
    for (const Object& piece : copy.model->objects) part_count_ += piece.parts.size();
    object_limit.check(scene.objects.size() + copy.model->objects.size(), at);
    part_limit.check(part_count_, at);
    if (copy.has_lights) light_limit.check(scene.lights.size() + copy.model->lights.size(), at);
    Model placed = place_model(copy, place);
    for (Object& piece : placed.objects) {
        check_placement(object, piece.placement);
        for (Part& part : piece.parts) part.material = scaled(part.material, scale);
    }
    return placed;
}

std::shared_ptr<const Model> ModelReader::loaded(const Value& object, const Value& file) {
    const ModelOptions options = read_model_options(object, is_gltf_file(file.path()));
    const auto [entry, is_new] = models_.try_emplace(
        {identity_of(file.path()), options.smooth_degrees, options.scene, options.variant, options.animation});
    if (is_new) {
        entry->second = std::make_shared<const Model>(file.read_file_with(
            [&](const auto& path) { return read_model(path, options, context_.builder, context_.warn); }));
    }
    return entry->second;
}

/// Scales a material's medium with its model, so that glass keeps its colour at any size.
uint32_t ModelReader::scaled(uint32_t index, float scale) {
    SceneBuilder& builder = context_.builder;
    const std::optional<uint32_t> filling = builder.scene.materials[index].filling;
    if (scale == 1 || !filling) return index;
    const auto [entry, is_new] = scaled_materials_.try_emplace({index, scale});
    if (is_new) {
        Medium medium = builder.scene.media[*filling];
        medium.absorption = medium.absorption * (1 / scale);
        medium.scattering = medium.scattering * (1 / scale);
        entry->second = builder.add_material(builder.scene.materials[index]);
        builder.scene.materials.back().filling = builder.add_medium(std::move(medium));
    }
    return entry->second;
}

}  // namespace glimt::json
