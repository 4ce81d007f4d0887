#include <glimt/base/text.h>
#include <glimt/io/pbrt/curves.h>
#include <glimt/io/pbrt/meshes.h>
#include <glimt/io/pbrt/objects.h>
#include <glimt/io/pbrt/power.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/textures.h>
#include <glimt/io/pbrt/transforms.h>
#include <glimt/scene/part_instance.h>
#include <glimt/scene/quadric.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

void warn_of_flattening(Draft& draft, const Location& at) {
    draft.tasks.warn(at, "a scale of 0 leaves nothing of this for rays to hit, as in pbrt-v4; it is left out");
}

/// Reads a shape under a singular transform. pbrt allows that for meshes, whose vertices it transforms.
std::optional<FacetedShape> read_flat_shape(Draft& draft, Statement& statement, const Frame<double>& transform) {
    std::optional<FacetedShape> shape = read_shape(draft, statement);
    if (!shape) return shape;
    if (auto* mesh = std::get_if<Mesh>(&shape->shape);
        mesh != nullptr && flatten(*mesh, transform, statement.location)) {
        return shape;
    }
    warn_of_flattening(draft, statement.location);
    statement.parameters.ignore_all();
    return std::nullopt;
}

}  // namespace

void Objects::add_shape(Statement& statement, const GraphicsState& state) {
    const std::string& kind = statement.strings[0];
    object_limit.check(1 + (definition_ != nullptr ? *definition_ : draft_.scene.objects).size(), statement.location);
    const bool is_flat = flattens(state.transform.start, statement.location);
    const Frame<double> placement = is_flat ? Frame<double>{} : state.transform.start;
    const Basis<double>& axes = placement.axes;
    const std::shared_ptr<const AreaLight> light = light_for(statement, state);
    const bool needs_area = light && light->has_power, can_wait = kind == "plymesh" && !needs_area && !is_flat;
    std::optional<FacetedShape> shape = FacetedShape{};
    if (!can_wait)
        shape = is_flat ? read_flat_shape(draft_, statement, state.transform.start) : read_shape(draft_, statement);
    if (!shape) return;
    if (needs_area && std::holds_alternative<Curves>(shape->shape))
        throw Error(statement.location, R"(a curve's light cannot be given by its "power")", R"(give its "L")");
    checked_inverse(placement * own_frame(shape->shape), statement.location);

    const ShaderParam strength =
        needs_area ? per_area(draft_, *shape, axes, statement.location) : ShaderParam{grey(1.0f)};
    if (light) (void)scaled(light->radiance.value, strength.value.r, statement.location);
    const ShaderParam alpha = float_param(draft_, statement.parameters, "alpha", 1);
    const float opacity = clamp(alpha.value.r, 0.0f, alpha.texture ? infinity<float> : 1.0f);
    // With the same medium on both sides, a ray stays in the one that it was in.
    const auto boundary = state.media.inside != state.media.outside ? std::optional(state.media) : std::nullopt;
    const uint32_t material =
        material_for({state.material, light, {strength.value.r, strength.texture}, {opacity, alpha.texture}, boundary});

    // pbrt-v4 turns a mirrored quadric inside out for the rays that hit it, but not when it samples it as a light.
    const bool inside_out = quadric_of(shape->shape) && mirrors(axes) && !light;
    Object object{.parts = {{0, material}}, .placement = placement, .reversed = state.reversed != inside_out};
    object.chain = chain_between(draft_, state.transform, statement.location);
    const bool can_join = kind == "curve" && !light;
    if (can_join && curves_ && draft_.scene.shapes[*curves_].index() == shape->shape.index() &&
        continues_curves(object)) {
        append_curve(draft_.scene.shapes[*curves_], shape->shape, statement.location);
        return;
    }
    object.parts[0].shape =
        can_wait ? request_ply_mesh(draft_, statement, axes) : draft_.add_shape(std::move(shape->shape));
    curves_ = can_join ? std::optional(object.parts[0].shape) : std::nullopt;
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

void Objects::end_definition() {
    definition_ = nullptr;
    curves_.reset();
}

void Objects::add_instance(const Statement& statement, const Transforms& transforms) {
    const Frame<double>& placement = transforms.start;
    const std::string& name = statement.strings[0];
    if (definition_ != nullptr) throw Error(statement.location, "ObjectInstance is not allowed inside ObjectBegin");
    const auto entry = definitions_.find(name);
    if (entry == definitions_.end()) {
        throw Error(statement.location, "unknown object " + quote(name),
                    words::suggest_key(name, definitions_, "define it with ObjectBegin"));
    }
    object_limit.check(draft_.scene.objects.size() + entry->second.size(), statement.location);
    if (flattens(placement, statement.location)) {
        warn_of_flattening(draft_, statement.location);
        return;
    }
    const TransformChain chain = chain_between(draft_, transforms, statement.location);
    for (Object object : entry->second) {
        object.name = name;
        if (!chain.empty() || !object.chain.empty()) {
            object.chain = chain_or(chain, placement) * chain_or(object.chain, object.placement);
        }
        object.placement = placement * object.placement;
        checked_inverse(object.placement, statement.location);
        draft_.add_object(std::move(object));
    }
}

std::shared_ptr<const AreaLight> Objects::light_for(const Statement& shape, const GraphicsState& state) {
    if (!state.area_light) return nullptr;
    if (definition_ != nullptr) {
        draft_.tasks.warn(shape.location, "area lights inside ObjectBegin do not emit, as in pbrt-v4");
        return nullptr;
    }
    if (std::holds_alternative<InterfaceSurface>(state.material->surface)) {
        draft_.tasks.warn(shape.location, R"(area lights of the material "interface" do not emit, as in pbrt-v4)");
        return nullptr;
    }
    return state.area_light;
}

uint32_t Objects::material_for(const MaterialKey& key) {
    std::vector<Material>& materials = draft_.scene.materials;
    const auto [entry, is_new] = materials_.try_emplace(key, static_cast<uint32_t>(materials.size()));
    if (!is_new) return entry->second;
    Material& material = materials.emplace_back(*key.base);
    if (material.name.empty()) material.name = fmt::format("material{}", materials.size());
    material.opacity = {grey(key.alpha.first), key.alpha.second};
    material.boundary = key.boundary;
    if (!key.light) return entry->second;

    const auto& [level, levels] = key.strength;
    const ShaderParam& radiance = key.light->radiance;
    material.emission = {radiance.value * level, levels ? levels : radiance.texture};
    if (levels && radiance.texture) {
        material.emission.texture =
            draft_.add_texture(ProductTexture{{grey(1.0f), levels}, {grey(1.0f), radiance.texture}});
    }
    material.emits_on_both_sides = key.light->two_sided;
    material.emits_unseen = key.alpha.first == 0 && !key.alpha.second;
    return entry->second;
}

bool Objects::continues_curves(const Object& object) const {
    const std::vector<Object>& objects = definition_ != nullptr ? *definition_ : draft_.scene.objects;
    if (objects.empty() || objects.back().parts[0].shape != curves_) return false;
    const Object& last = objects.back();
    return last.parts[0].material == object.parts[0].material && last.reversed == object.reversed &&
           last.placement == object.placement && last.chain == object.chain;
}

}  // namespace glimt::pbrt
