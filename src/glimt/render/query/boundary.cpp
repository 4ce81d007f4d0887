#include <glimt/geometry/woop.h>
#include <glimt/math/elementary.h>
#include <glimt/render/query/boundary.h>
#include <glimt/scene/quadric.h>

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace glimt {
namespace {

using Edges = std::vector<LineSegment<double>>;

/// For each vertex, one that stands for all in its place.
std::vector<uint32_t> welded(const Mesh& mesh) {
    const auto place = [&](uint32_t i) {
        return std::tie(mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z);
    };
    std::vector<uint32_t> order(mesh.positions.size()), same(order.size());
    std::iota(order.begin(), order.end(), 0);
    tbb::parallel_sort(order,
                       [&](uint32_t a, uint32_t b) { return place(a) < place(b) || (place(a) == place(b) && a < b); });
    for (size_t i = 0; i < order.size(); ++i)
        same[order[i]] = i > 0 && place(order[i]) == place(order[i - 1]) ? same[order[i - 1]] : order[i];
    return same;
}

/// Those that are left when opposite edges cancel.
Edges open_edges(const Mesh& mesh) {
    const std::vector<uint32_t> same = welded(mesh);
    std::vector<uint64_t> keys;  // The lower vertex, the higher one, and a bit for the way that the edge runs.
    keys.reserve(3 * mesh.triangles.size());
    for (const auto& corners : mesh.triangles) {
        for (size_t k = 0; k < 3; ++k) {
            const uint64_t from = same[corners[k]], to = same[corners[(k + 1) % 3]];
            if (from != to) keys.push_back(min(from, to) << 32 | max(from, to) << 1 | (from < to ? 1 : 0));
        }
    }
    tbb::parallel_sort(keys);
    Edges edges;
    int64_t excess = 0;
    for (size_t i = 0; i < keys.size(); ++i) {
        excess += (keys[i] & 1) != 0 ? 1 : -1;
        if (excess == 0 || (i + 1 < keys.size() && keys[i + 1] >> 1 == keys[i] >> 1)) continue;
        const Point<double> low = cast<double>(mesh.positions[keys[i] >> 32]);
        const Point<double> high = cast<double>(mesh.positions[static_cast<uint32_t>(keys[i]) >> 1]);
        edges.insert(edges.end(), std::abs(excess),
                     excess > 0 ? LineSegment<double>{low, high} : LineSegment<double>{high, low});
        excess = 0;
    }
    return edges;
}

constexpr int rim_steps = 256;

/// The outline of its uv square, as polygons.
Edges open_edges(const Quadric& quadric) {
    Edges edges;
    const auto add_side = [&](Vector2<double> from, Vector2<double> to) {
        const auto point = [&](int i) { return point_at(quadric, from + (to - from) * (1.0 * i / rim_steps)); };
        for (int i = 0; i < rim_steps; ++i) edges.push_back({point(i), point(i + 1)});
    };
    const bool is_sphere = quadric.kind == Quadric::Kind::Sphere;
    if (!is_sphere || quadric.low > -1) add_side({0, 0}, {1, 0});
    if (is_sphere ? quadric.high < 1 : quadric.low != 0) add_side({1, 1}, {0, 1});
    if (quadric.turns < 1) {
        add_side({1, 0}, {1, 1});
        add_side({0, 1}, {0, 0});
    }
    return edges;
}

Point<double> middle_of(const LineSegment<double>& edge) { return mix(edge.a, edge.b, 0.5); }

void add_boundary_node(BoundaryTree& tree, uint32_t first, uint32_t count) {
    constexpr uint32_t leaf_size = 4;
    const std::span edges = std::span(tree.edges).subspan(first, count);
    Box<double> box;
    for (const LineSegment<double>& edge : edges) box = merge(merge(box, edge.a), edge.b);
    BoundaryTree::Node node{{center(box), length(diagonal(box)) / 2}, {}, {{}, {}, {}}, first, count, 0};
    for (const LineSegment<double>& edge : edges) {
        const Vector<double> along = edge.b - edge.a, offset = middle_of(edge) - node.bounds.center;
        node.sum = node.sum + along;
        node.moments = {node.moments.x + along * offset.x, node.moments.y + along * offset.y,
                        node.moments.z + along * offset.z};
    }
    const size_t index = tree.nodes.size();
    tree.nodes.push_back(node);
    if (count <= leaf_size) return;
    const int axis = ray_space(diagonal(box)).axis_z;
    std::ranges::nth_element(edges, edges.begin() + count / 2, {},
                             [&](const LineSegment<double>& edge) { return component(middle_of(edge), axis); });
    add_boundary_node(tree, first, count / 2);
    tree.nodes[index].second = static_cast<uint32_t>(tree.nodes.size());
    add_boundary_node(tree, first + count / 2, count - count / 2);
}

/// Sums solid angles towards `apex`, which is opposite the ray's direction.
struct SolidAngleSum {
    const BoundaryTree& tree;
    const Frame<double>& placement;
    Vector<double> apex;
    double stretch;
    BoundaryTerm sum{};

    /// Van Oosterom and Strackee 1983.
    void add_edge(const LineSegment<double>& edge) {
        const Vector<double> a = as<Vector>(to_world(placement, edge.a)), b = as<Vector>(to_world(placement, edge.b));
        const double to_a = length(a), to_b = length(b);
        const double above = dot(apex, cross(a, b - a));
        const double below = to_a * to_b + dot(a, b) + dot(a, apex) * to_b + dot(b, apex) * to_a;
        const double margin = (tree.error_bound * stretch + 0x1p-40 * (to_a + to_b)) * length(b - a);
        sum.is_unsure |= abs(above) <= margin && below <= margin + 0x1p-40 * to_a * to_b;
        sum.value += 2 * arctan2(above, below);
    }

    /// A short edge e at r adds e . (apex x r) / (|r| (|r| + r . apex)).
    void add_expansion(const BoundaryTree::Node& node, Vector<double> r) {
        const double distance = length(r), divisor = distance * (distance + dot(r, apex));
        const Vector<double> across = cross(apex, r), gradient = r * (2 + dot(r, apex) / distance) + apex * distance;
        const auto first_order = [&](Vector<double> axis, Vector<double> moment) {
            return dot(cross(apex, axis) - across * (dot(gradient, axis) / divisor), to_world(placement.axes, moment));
        };
        const auto& [x, y, z] = placement.axes;
        sum.value += (dot(across, to_world(placement.axes, node.sum)) + first_order(x, node.moments.x) +
                      first_order(y, node.moments.y) + first_order(z, node.moments.z)) /
                     divisor;
    }

    void add_node(uint32_t index) {
        constexpr double least_radii = 4;  // From the ray, where the terms are singular.
        const BoundaryTree::Node& node = tree.nodes[index];
        const Vector<double> r = as<Vector>(to_world(placement, node.bounds.center));
        const double from_ray = length(dot(r, apex) < 0 ? cross(r, apex) : r);
        if (from_ray > least_radii * stretch * node.bounds.radius + 1e-6 * length(r)) {
            add_expansion(node, r);
        } else if (node.second != 0) {
            add_node(index + 1);
            add_node(node.second);
        } else {
            for (const LineSegment<double>& edge : std::span(tree.edges).subspan(node.first, node.count))
                add_edge(edge);
        }
    }
};

}  // namespace

BoundaryTree boundary_of(const Shape& shape) {
    BoundaryTree tree;
    if (const auto* mesh = std::get_if<Mesh>(&shape)) tree.edges = open_edges(*mesh);
    if (const auto quadric = quadric_of(shape)) {
        tree.edges = open_edges(*quadric);
        tree.error_bound = square(pi<double> / rim_steps);  // Twice the sagitta.
    }
    if (!tree.edges.empty()) add_boundary_node(tree, 0, static_cast<uint32_t>(tree.edges.size()));
    return tree;
}

BoundaryTerm boundary_term(const BoundaryTree& boundary, const Frame<double>& placement, Vector<double> direction) {
    SolidAngleSum angles{boundary, placement, -direction, outer_radius(placement.axes)};
    if (!boundary.nodes.empty()) angles.add_node(0);
    return {angles.sum.value / (4 * pi<double>), angles.sum.is_unsure};
}

}  // namespace glimt
