#include <glimt/scene/moment.h>

#include <tbb/parallel_for_each.h>

namespace glimt {
namespace {

Frame<double> local_frame(const MovingNode& node, std::optional<double> time) {
    if (!time) return compose(node.rest);
    const auto vector_of = [&](const Track& track, Vector<double> otherwise) {
        if (track.empty()) return otherwise;
        const std::vector<double> v = values_at(track, *time);
        return Vector<double>{v[0], v[1], v[2]};
    };
    const Point<double> origin = as<Point>(vector_of(node.translation, node.rest.translation));
    if (!node.target.empty())
        return look_at(origin, as<Point>(vector_of(node.target, {})), vector_of(node.up, {})).pose;

    Basis<double> stretch = scaling(node.rest.scale);
    if (!node.scale.empty()) {
        const std::vector<double> v = values_at(node.scale, *time);
        stretch = v.size() == 3 ? scaling<double>({v[0], v[1], v[2]})
                                : Basis<double>{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}};
    }
    return {origin, to_basis(node.rotation.empty() ? node.rest.rotation : rotation_at(node.rotation, *time)) * stretch};
}

constexpr double brightest = 1e18;

void animate(Material& material, std::optional<double> time) {
    auto* surface = std::get_if<PrincipledSurface>(&material.surface);
    for (const auto& [parameter, track] : material.tracks) {
        using enum MaterialTrack::Parameter;
        const Rgb<float> value = color_at(track, time, parameter == Emission ? brightest : 1);
        if (parameter == Emission) material.emission.value = value;
        if (parameter == Opacity) material.opacity.value = value;
        if (surface == nullptr) continue;
        if (parameter == BaseColor) surface->base_color.value = value;
        if (parameter == Metallic) surface->metallic.value = value;
        if (parameter == Roughness) surface->roughness.value = value;
        if (parameter == Transmission) surface->transmission.value = value;
    }
}

void animate(Light& light, std::optional<double> time) {
    if (light.amount.empty()) return;
    const auto set_amount = [amount = color_at(light.amount, time, brightest)](auto& source) {
        if constexpr (requires { source.intensity; }) source.intensity = amount;
        if constexpr (requires { source.irradiance; }) source.irradiance = amount;
    };
    std::visit(set_amount, light.source);
}

}  // namespace

Moment::Moment(const Animation& animation, std::optional<double> time) : time_(time) {
    nodes_.reserve(animation.nodes.size());
    for (const MovingNode& node : animation.nodes) nodes_.push_back(frame_of(node.parent) * local_frame(node, time));
}

Frame<double> Moment::frame_of(const TransformChain& chain) const {
    Frame<double> product;
    for (const auto& link : chain) {
        const auto* node = std::get_if<uint32_t>(&link);
        product = product * (node != nullptr ? nodes_[*node] : std::get<Frame<double>>(link));
    }
    return product;
}

Frame<double> Moment::rigid_frame_of(const TransformChain& chain) const {
    const auto [origin, axes] = frame_of(chain);
    return {origin, look_at({}, as<Point>(direction_of(axes.z, orthonormalize(axes).z)), -axes.y).pose.axes};
}

Frame<double> Moment::placement_of(const Object& object) const {
    return object.chain.empty() ? object.placement : frame_of(object.chain);
}

Camera Moment::posed(Camera camera) const {
    if (!camera.chain.empty()) {
        const bool is_left_handed = mirrors(camera.pose.axes);
        camera.pose = rigid_frame_of(camera.chain);
        if (is_left_handed) camera.pose.axes.x = -camera.pose.axes.x;
    }
    if (!time_) return camera;
    auto* perspective = std::get_if<Perspective>(&camera.projection);
    if (perspective != nullptr && !camera.fov_track.empty())
        perspective->fov_degrees = clamp(values_at(camera.fov_track, *time_)[0], 1e-9, 180 - 1e-9);
    if (!camera.focus_track.empty()) {
        // The track holds either the vector from the camera to its focus point, or the distance itself.
        const std::vector<double> v = values_at(camera.focus_track, *time_);
        camera.focus_distance = max(v.size() == 3 ? length(Vector<double>{v[0], v[1], v[2]}) : v[0], 1e-18);
    }
    return camera;
}

Mesh Moment::deformed(const Deformer& deformer) const {
    std::vector<Frame<double>> joints;
    joints.reserve(deformer.joints.size());
    for (const TransformChain& joint : deformer.joints) joints.push_back(frame_of(joint));
    return deform(deformer,
                  time_ && !deformer.weights.empty() ? values_at(deformer.weights, *time_) : deformer.rest_weights,
                  joints);
}

bool is_invertible(const Frame<double>& placement) {
    const std::optional<Basis<double>> back = inverse(placement.axes);
    return back && max_component(abs(back->x) + abs(back->y) + abs(back->z)) < 1e18;
}

void pose(Scene& scene) {
    const Moment now(scene.animation, scene.image.time), rest(scene.animation, std::nullopt);
    for (Object& object : scene.objects) {
        if (object.chain.empty()) continue;
        const Frame<double> placement = now.frame_of(object.chain);
        object.is_absent = !is_invertible(placement);
        object.placement = object.is_absent ? Frame<double>{} : placement;
    }
    for (Camera& camera : scene.cameras) camera = now.posed(std::move(camera));
    for (Light& light : scene.lights) {
        if (light.chain.empty()) continue;
        if (!light.source_at_rest) light.source_at_rest = light.source;
        const Frame<double> back = inverse(rest.rigid_frame_of(light.chain)).value_or(Frame<double>{});
        light.source = place_light({.source = *light.source_at_rest}, now.rigid_frame_of(light.chain) * back).source;
    }
    for (Light& light : scene.lights) animate(light, scene.image.time);
    for (Material& material : scene.materials) animate(material, scene.image.time);
    tbb::parallel_for_each(scene.animation.deformers,
                           [&](const Deformer& deformer) { scene.shapes[deformer.shape] = now.deformed(deformer); });
}

std::optional<std::array<double, 2>> time_span_of(const Scene& scene) {
    std::array span{infinity<double>, -infinity<double>};
    const auto include = [&](std::initializer_list<const Track*> tracks) {
        for (const Track* track : tracks) {
            if (!track->empty()) span = {min(span[0], track->times.front()), max(span[1], track->times.back())};
        }
    };
    for (const MovingNode& node : scene.animation.nodes)
        include({&node.translation, &node.rotation, &node.scale, &node.target, &node.up});
    for (const Deformer& deformer : scene.animation.deformers) include({&deformer.weights});
    for (const Camera& camera : scene.cameras) include({&camera.fov_track, &camera.focus_track});
    for (const Light& light : scene.lights) include({&light.amount.color, &light.amount.factor});
    for (const Material& material : scene.materials) {
        for (const MaterialTrack& own : material.tracks) include({&own.track.color, &own.track.factor});
    }
    return span[0] <= span[1] ? std::optional(span) : std::nullopt;
}

}  // namespace glimt
