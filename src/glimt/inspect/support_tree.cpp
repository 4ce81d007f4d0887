#include <glimt/inspect/support_tree.h>

#include <algorithm>

namespace glimt {

SupportTree::SupportTree(const Shape& shape) {
    if (const auto* curves = std::get_if<Curves>(&shape)) {
        points_ = curves->points;
    } else {
        const Mesh& mesh = std::get<Mesh>(shape);
        std::vector<bool> is_used(mesh.positions.size());
        for (const auto& [a, b, c] : mesh.triangles) is_used[a] = is_used[b] = is_used[c] = true;
        for (size_t i = 0; i < is_used.size(); ++i) {
            if (is_used[i]) points_.push_back({mesh.positions[i], 0});
        }
    }
    build(1, points_);
}

Box<double> SupportTree::bounds(const Frame<double>& placement) const {
    const Basis<double> rows = transpose(placement.axes);
    const auto reach = [&](double sign) {
        return Vector<double>{support(rows.x * sign), support(rows.y * sign), support(rows.z * sign)};
    };
    return {placement.origin - reach(-1), placement.origin + reach(1)};
}

void SupportTree::build(size_t node, std::span<CurvePoint<float>> points) {
    Box<double> box;
    for (const auto& [position, radius] : points) {
        const Vector<double> margin{radius, radius, radius};
        box = merge(box, Box<double>{cast<double>(position) - margin, cast<double>(position) + margin});
    }
    boxes_.resize(max(boxes_.size(), node + 1));
    boxes_[node] = box;
    if (points.size() <= leaf_size) return;
    int axis = 0;
    while (component(diagonal(box), axis) < max_component(diagonal(box))) ++axis;
    const std::span lower = points.first(points.size() / 2), upper = points.subspan(lower.size());
    std::ranges::nth_element(points, upper.begin(), {},
                             [&](const CurvePoint<float>& point) { return component(point.position, axis); });
    build(2 * node, lower);
    build(2 * node + 1, upper);
}

double SupportTree::support(Vector<double> towards) const {
    return search(1, points_, towards, length(towards), -infinity<double>);
}

double SupportTree::search(size_t node, std::span<const CurvePoint<float>> points, Vector<double> towards, double size,
                           double best) const {
    if (points.size() <= leaf_size) {
        for (const auto& [position, radius] : points)
            best = max(best, dot(as<Vector>(cast<double>(position)), towards) + radius * size);
        return best;
    }
    const auto bound_of = [&](const Box<double>& box) {
        const auto along = [](double low, double high, double rate) { return max(low * rate, high * rate); };
        return along(box.min.x, box.max.x, towards.x) + along(box.min.y, box.max.y, towards.y) +
               along(box.min.z, box.max.z, towards.z);
    };
    const std::array halves{points.first(points.size() / 2), points.subspan(points.size() / 2)};
    const std::array most{bound_of(boxes_[2 * node]), bound_of(boxes_[2 * node + 1])};
    const size_t first = most[1] > most[0] ? 1 : 0;
    for (const size_t half : {first, 1 - first}) {
        if (most[half] > best) best = search(2 * node + half, halves[half], towards, size, best);
    }
    return best;
}

}  // namespace glimt
