#include <glimt/base/text.h>
#include <glimt/io/pbrt/objects.h>
#include <glimt/io/pbrt/shapes.h>
#include <glimt/io/pbrt/textures.h>
#include <glimt/io/pbrt/transforms.h>

#include <fmt/core.h>

namespace glimt::pbrt {

void Objects::add_shape(Statement& statement, const GraphicsState& state) {
    const std::optional<uint32_t> shape = read_shape(draft_, statement);
    if (!shape) return;
    checked_inverse(state.transform, statement.location);
    const Paint alpha = float_paint(draft_, statement.parameters, "alpha", 1);
    const std::shared_ptr<const AreaLight> light = light_for(statement, state, alpha);
    const float opacity = clamp(alpha.value.r, 0.0f, alpha.texture ? infinity<float> : 1.0f);

    // pbrt-v4 turns a mirrored quadric inside out for the rays that hit it, but not when it samples it as a light.
    const bool is_quadric = !std::holds_alternative<Mesh>(draft_.scene.shapes[*shape]);
    const bool inside_out = is_quadric && determinant(state.transform.axes) < 0 && !light;
    // With the same medium on both sides, a ray stays in the one that it was in.
    const auto boundary = state.media.inside != state.media.outside ? std::optional(state.media) : std::nullopt;
    Object object;
    object.parts = {{*shape, material_for({state.material, light, opacity, alpha.texture, boundary})}};
    object.placement = state.transform;
    object.reversed = state.reversed != inside_out;
    if (definition_ != nullptr) {
        definition_->push_back(std::move(object));
    } else {
        draft_.add_object(std::move(object));
    }
}

void Objects::begin_definition(const Statement& statement) {
    if (definition_ != nullptr) throw Error(statement.location, "ObjectBegin is not allowed inside another");
    const auto [entry, is_new] = definitions_.try_emplace(statement.strings[0]);
    if (!is_new) throw Error(statement.location, "object " + quote(entry->first) + " is already defined");
    definition_ = &entry->second;
}

void Objects::add_instance(const Statement& statement, const Frame<double>& placement) {
    constexpr size_t object_limit = 1 << 24;  // A small file can multiply shapes by instances.
    const std::string& name = statement.strings[0];
    if (definition_ != nullptr) throw Error(statement.location, "ObjectInstance is not allowed inside ObjectBegin");
    const auto entry = definitions_.find(name);
    if (entry == definitions_.end()) {
        throw Error(statement.location, "unknown object " + quote(name), "define it with ObjectBegin");
    }
    if (draft_.scene.objects.size() + entry->second.size() > object_limit) {
        throw Error(statement.location, fmt::format("the scene is above the limit of {} objects", object_limit));
    }
    for (Object object : entry->second) {
        object.name = name;
        object.placement = placement * object.placement;
        checked_inverse(object.placement, statement.location);
        draft_.add_object(std::move(object));
    }
}

std::shared_ptr<const AreaLight> Objects::light_for(const Statement& shape, const GraphicsState& state,
                                                    const Paint& alpha) {
    if (!state.area_light) return nullptr;
    if (definition_ != nullptr) {
        draft_.backlog.warn(shape.location, "area lights inside ObjectBegin do not emit, as in pbrt-v4");
        return nullptr;
    }
    if (alpha.value.r <= 0 || state.material->opacity.value.r == 0) {
        draft_.backlog.warn(shape.location, "invisible area lights are not supported; they do not emit");
        return nullptr;
    }
    return state.area_light;
}

uint32_t Objects::material_for(const Look& look) {
    std::vector<Material>& materials = draft_.scene.materials;
    const auto [entry, is_new] = materials_.try_emplace(look, static_cast<uint32_t>(materials.size()));
    if (is_new) {
        const auto& [base, light, opacity, opacity_texture, boundary] = look;
        Material& material = materials.emplace_back(*base);
        if (material.name.empty()) material.name = fmt::format("material{}", materials.size());
        material.opacity = {base->opacity.value * opacity, opacity_texture};
        material.boundary = boundary;
        if (light) {
            material.emission = {light->radiance};
            material.emits_on_both_sides = light->two_sided;
        }
    }
    return entry->second;
}

}  // namespace glimt::pbrt
