#include <glimt/render/cameras.h>
#include <glimt/render/flow.h>
#include <glimt/scene/moment.h>

namespace glimt {

Flow::Flow(const Scene& scene, const Stage& stage) : scene_(scene), stage_(stage) {
    const ImageSettings& image = scene.image;
    if (!image.time) return;
    const Moment next(scene.animation, *image.time + 1 / image.frames_per_second);
    for (const Camera& camera : cameras_drawn(scene)) views_.push_back(make_view(next.posed(camera), image));
    for (const Object& object : scene.objects) placements_.push_back(next.placement_of(object));
    for (const Deformer& deformer : scene.animation.deformers) meshes_[deformer.shape] = next.deformed(deformer);
}

Point<double> Flow::next_position(const Contact& contact) const {
    const Frame<double>&now = scene_.objects[contact.object].placement, &next = placements_[contact.object];
    const Placed& part = stage_.parts[contact.hit.instance];
    if (const auto deformed = meshes_.find(part.shape); deformed != meshes_.end()) {
        const auto point_on = [&](const Mesh& mesh, const Frame<double>& placement) {
            const auto [a, b, c] = world_triangle(mesh, contact.primitive - part.first_primitive,
                                                  placement * Frame<double>{as<Point>(mesh.offset)});
            return interpolate(contact.weights, a, b, c);
        };
        return contact.position +
               (point_on(deformed->second, next) - point_on(std::get<Mesh>(scene_.shapes[part.shape]), now));
    }
    if (next == now) return contact.position;
    return to_world(next, to_world(inverse(now).value_or(Frame<double>{}), contact.position));
}

Vector2<double> Flow::of(const Contact& contact, const StagedView& view) const {
    if (views_.empty()) return {};
    const std::optional<Vector2<double>> from = to_image(view.exact, contact.position);
    const std::optional<Vector2<double>> to = to_image(views_[&view - stage_.views.data()], next_position(contact));
    return from && to ? *to - *from : Vector2<double>{};
}

}  // namespace glimt
