#include <glimt/geometry/overlap.h>
#include <glimt/inspect/overlaps.h>
#include <glimt/scene/hull.h>
#include <glimt/scene/placed.h>

#include <algorithm>

namespace glimt {
namespace {

struct Figure {
    uint32_t object = 0;
    OrientedBox<double> box{};
    std::optional<Sphere<double>> ball{};
    /// The world-space AABB.
    Box<double> bounds{};
};

std::vector<Figure> figures_of(const Scene& scene) {
    const std::vector<Hull> hulls = hulls_of(scene);
    std::vector<Figure> figures;
    for (uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        Figure figure{.object = index, .box = {.frame = object.placement}};
        for (const Part& part : object.parts) {
            const Frame<double> in_object = own_frame(scene.shapes[part.shape]);
            if (std::holds_alternative<Sphere<double>>(hulls[part.shape])) {
                figure.ball = round_sphere(object.placement * in_object);
            }
            figure.box.box = merge(figure.box.box, world_bounds(hulls[part.shape], in_object));
        }
        const Box<double> bounds = to_world(figure.box.frame, figure.box.box);
        if (is_empty(bounds)) continue;
        const Vector<double> rounding = (abs(bounds.min) + abs(bounds.max)) * (8 * roundoff<double>);
        figure.bounds = {bounds.min - rounding, bounds.max + rounding};
        figures.push_back(figure);
    }
    return figures;
}

bool touch(const Figure& a, const Figure& b) {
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
    const Figure* figure = nullptr;
};

void add_nodes(std::span<Figure> figures, std::vector<Node>& nodes) {
    Box<double> bounds, centers;
    for (const Figure& figure : figures) {
        bounds = merge(bounds, figure.bounds);
        centers = merge(centers, center(figure.bounds));
    }
    nodes.push_back({bounds, nodes.size() + 2 * figures.size() - 1, figures.size() == 1 ? figures.data() : nullptr});
    if (figures.size() == 1) return;
    int axis = 0;
    while (component(diagonal(centers), axis) < max_component(diagonal(centers))) ++axis;
    const std::span lower = figures.first(figures.size() / 2), upper = figures.subspan(lower.size());
    std::ranges::nth_element(figures, upper.begin(), {},
                             [&](const Figure& figure) { return component(center(figure.bounds), axis); });
    add_nodes(lower, nodes);
    add_nodes(upper, nodes);
}

}  // namespace

std::vector<std::array<uint32_t, 2>> find_overlaps(const Scene& scene) {
    std::vector<Figure> figures = figures_of(scene);
    std::vector<Node> nodes;
    if (!figures.empty()) add_nodes(figures, nodes);
    std::vector<std::array<uint32_t, 2>> pairs;
    for (const Figure& figure : figures) {
        for (size_t i = 0; i < nodes.size();) {
            const auto& [bounds, end, other] = nodes[i];
            const bool is_near = overlaps(bounds, figure.bounds);
            if (is_near && other != nullptr && figure.object < other->object && touch(figure, *other)) {
                pairs.push_back({figure.object, other->object});
            }
            i = is_near ? i + 1 : end;
        }
    }
    std::ranges::sort(pairs);
    return pairs;
}

}  // namespace glimt
