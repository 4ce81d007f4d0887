#include <glimt/geometry/overlap.h>
#include <glimt/inspect/overlaps.h>
#include <glimt/scene/bounding_volume.h>
#include <glimt/scene/part_instance.h>

#include <algorithm>

namespace glimt {
namespace {

struct Collider {
    uint32_t object = 0;
    OrientedBox<double> box{};
    std::optional<Sphere<double>> ball{};
    /// The world-space AABB.
    Box<double> bounds{};
};

std::vector<Collider> colliders_of(const Scene& scene) {
    const std::vector<BoundingVolume> volumes = bounding_volumes(scene);
    std::vector<Collider> colliders;
    for (uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        Collider collider{.object = index, .box = {.frame = object.placement}};
        for (const Part& part : object.parts) {
            const Frame<double> in_object = own_frame(scene.shapes[part.shape]);
            if (std::holds_alternative<Sphere<double>>(volumes[part.shape])) {
                collider.ball = round_sphere(object.placement * in_object);
            }
            collider.box.box = merge(collider.box.box, world_bounds(volumes[part.shape], in_object));
        }
        const Box<double> bounds = to_world(collider.box.frame, collider.box.box);
        if (is_empty(bounds)) continue;
        const Vector<double> rounding = (abs(bounds.min) + abs(bounds.max)) * (8 * roundoff<double>);
        collider.bounds = {bounds.min - rounding, bounds.max + rounding};
        colliders.push_back(collider);
    }
    return colliders;
}

bool touch(const Collider& a, const Collider& b) {
    if (a.ball && b.ball) return overlaps(*a.ball, *b.ball);
    if (b.ball) return touch(b, a);
    const auto& [origin, axes] = b.box.frame;
    if (!a.ball || !is_orthogonal(axes)) return overlaps(a.box, b.box);
    const Frame<double> rigid{origin, {direction_of(axes.x), direction_of(axes.y), direction_of(axes.z)}};
    const Frame<double> stretch{{}, scaling(Vector<double>{length(axes.x), length(axes.y), length(axes.z)})};
    return overlaps(Sphere<double>{to_local(rigid, a.ball->center), a.ball->radius}, to_world(stretch, b.box.box));
}

/// A node of a binary BVH over the objects, stored depth first for stackless traversal.
struct Node {
    Box<double> bounds;
    /// The skip link: the index of the node after its descendants.
    size_t end = 0;
    /// Null for an inner node.
    const Collider* collider = nullptr;
};

void add_nodes(std::span<Collider> colliders, std::vector<Node>& nodes) {
    Box<double> bounds, centers;
    for (const Collider& collider : colliders) {
        bounds = merge(bounds, collider.bounds);
        centers = merge(centers, center(collider.bounds));
    }
    nodes.push_back(
        {bounds, nodes.size() + 2 * colliders.size() - 1, colliders.size() == 1 ? colliders.data() : nullptr});
    if (colliders.size() == 1) return;
    int axis = 0;
    while (component(diagonal(centers), axis) < max_component(diagonal(centers))) ++axis;
    const std::span lower = colliders.first(colliders.size() / 2), upper = colliders.subspan(lower.size());
    std::ranges::nth_element(colliders, upper.begin(), {},
                             [&](const Collider& collider) { return component(center(collider.bounds), axis); });
    add_nodes(lower, nodes);
    add_nodes(upper, nodes);
}

}  // namespace

std::vector<std::array<uint32_t, 2>> find_overlaps(const Scene& scene) {
    std::vector<Collider> colliders = colliders_of(scene);
    std::vector<Node> nodes;
    if (!colliders.empty()) add_nodes(colliders, nodes);
    std::vector<std::array<uint32_t, 2>> pairs;
    for (const Collider& collider : colliders) {
        for (size_t i = 0; i < nodes.size();) {
            const auto& [bounds, end, other] = nodes[i];
            const bool is_near = overlaps(bounds, collider.bounds);
            if (is_near && other != nullptr && collider.object < other->object && touch(collider, *other)) {
                pairs.push_back({collider.object, other->object});
            }
            i = is_near ? i + 1 : end;
        }
    }
    std::ranges::sort(pairs);
    return pairs;
}

}  // namespace glimt
