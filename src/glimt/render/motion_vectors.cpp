#include <glimt/render/cameras.h>
#include <glimt/render/motion_vectors.h>
#include <glimt/scene/moment.h>

namespace glimt {

MotionVectors::MotionVectors(const Scene& scene, const CompiledScene& compiled) : scene_(scene), compiled_(compiled) {
    const ImageSettings& image = scene.image;
    if (!image.time) return;
    const Moment next(scene.animation, *image.time + 1 / image.frames_per_second);
    for (const Camera& camera : cameras_drawn(scene)) views_.push_back(make_view(next.posed(camera), image));
    for (const Object& object : scene.objects) placements_.push_back(next.placement_of(object));
    for (const Deformer& deformer : scene.animation.deformers) meshes_[deformer.shape] = next.deformed(deformer);
}

Point<double> MotionVectors::next_position(const ExactHit& exact_hit) const {
    const Frame<double>&now = scene_.objects[exact_hit.object].placement, &next = placements_[exact_hit.object];
    const PartInstance& part = compiled_.parts[exact_hit.instance];
    if (const auto deformed = meshes_.find(part.shape); deformed != meshes_.end()) {
        const auto point_on = [&](const Mesh& mesh, const Frame<double>& placement) {
            const auto [a, b, c] = world_triangle(mesh, exact_hit.primitive - part.first_primitive,
                                                  placement * Frame<double>{as<Point>(mesh.offset)});
            return interpolate(exact_hit.weights, a, b, c);
        };
        return exact_hit.position +
               (point_on(deformed->second, next) - point_on(std::get<Mesh>(scene_.shapes[part.shape]), now));
    }
    if (next == now) return exact_hit.position;
    return to_world(next, to_world(inverse(now).value_or(Frame<double>{}), exact_hit.position));
}

Vector2<double> MotionVectors::of(const ExactHit& exact_hit, const CompiledView& view) const {
    if (views_.empty()) return {};
    const std::optional<Vector2<double>> from = to_image(view.exact, exact_hit.position);
    const std::optional<Vector2<double>> to =
        to_image(views_[&view - compiled_.views.data()], next_position(exact_hit));
    return from && to ? *to - *from : Vector2<double>{};
}

}  // namespace glimt
