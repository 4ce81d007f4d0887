// Loop 1987, "Smooth Subdivision Surfaces Based on Triangles", with the weights and tangents that are given in Pharr,
// Jakob and Humphreys, "Physically Based Rendering", third edition, section 3.8.

#include <glimt/io/subdivision.h>
#include <glimt/math/elementary.h>

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace glimt {
namespace {

Vector<double> vertex_at(const Mesh& mesh, uint32_t index) { return as<Vector>(cast<double>(mesh.positions[index])); }

/// The side of a triangle that leaves one of its corners.
struct TriangleSide {
    uint32_t from, to, opposite;
    /// Three times the triangle's index, plus the corner's.
    uint32_t corner;
};

std::pair<uint32_t, uint32_t> directed_ends(const TriangleSide& side) { return {side.from, side.to}; }
std::pair<uint32_t, uint32_t> ordered_ends(const TriangleSide& side) { return std::minmax(side.from, side.to); }

std::vector<TriangleSide> sides_sorted_by(const Mesh& mesh, auto key) {
    std::vector<TriangleSide> sides;
    sides.reserve(3 * mesh.triangles.size());
    for (const auto& corners : mesh.triangles) {
        for (int k = 0; k < 3; ++k) {
            sides.push_back(
                {corners[k], corners[(k + 1) % 3], corners[(k + 2) % 3], static_cast<uint32_t>(sides.size())});
        }
    }
    std::ranges::stable_sort(sides, {}, key);
    return sides;
}

/// Calls `visit` with each run of sides that have the same key.
void for_each_run_of(std::span<const TriangleSide> sides, auto key, auto visit) {
    for (size_t first = 0, end = 0; first < sides.size(); first = end) {
        while (end < sides.size() && key(sides[end]) == key(sides[first])) ++end;
        visit(sides.subspan(first, end - first));
    }
}

/// Applies Loop's vertex rule. On a boundary, which is any edge without exactly two triangles, only the two boundary
/// neighbours count. A vertex where boundaries meet stays fixed.
std::vector<Point<float>> smoothed_vertices(const Mesh& mesh, std::span<const TriangleSide> by_edge, bool to_limit) {
    struct Pull {
        Vector<double> sum{};
        int count = 0;
    };
    std::vector<Pull> by_all(mesh.positions.size()), by_boundary(mesh.positions.size());
    for_each_run_of(by_edge, ordered_ends, [&](std::span<const TriangleSide> edge) {
        std::vector<Pull>& pulls = edge.size() == 2 ? by_all : by_boundary;
        const auto [from, to] = directed_ends(edge[0]);
        const Vector<double> along = vertex_at(mesh, to) - vertex_at(mesh, from);
        pulls[from] = {pulls[from].sum + along, pulls[from].count + 1};
        pulls[to] = {pulls[to].sum - along, pulls[to].count + 1};
    });
    std::vector<Point<float>> positions = mesh.positions;
    for (uint32_t i = 0; i < positions.size(); ++i) {
        Vector<double> shift{};
        if (by_boundary[i].count == 2) {
            shift = by_boundary[i].sum / (to_limit ? 5.0 : 8.0);
        } else if (const int valence = by_all[i].count; by_boundary[i].count == 0 && valence > 0) {
            const double weight = valence == 3 ? 3.0 / 16 : 3.0 / (8.0 * valence);
            shift = by_all[i].sum * (to_limit ? 1 / (valence + 3 / (8 * weight)) : weight);
        }
        positions[i] = as<Point>(cast<float>(vertex_at(mesh, i) + shift));
    }
    return positions;
}

Mesh subdivided_once(const Mesh& mesh) {
    const std::vector<TriangleSide> by_edge = sides_sorted_by(mesh, ordered_ends);
    Mesh finer{.offset = mesh.offset,
               .positions = smoothed_vertices(mesh, by_edge, false),
               .uvs = mesh.uvs,
               .colors = mesh.colors};
    std::vector<uint32_t> middles(by_edge.size());
    for_each_run_of(by_edge, ordered_ends, [&](std::span<const TriangleSide> edge) {
        for (const TriangleSide& side : edge) middles[side.corner] = static_cast<uint32_t>(finer.positions.size());
        const auto [from, to] = directed_ends(edge[0]);
        const Vector<double> ends = vertex_at(mesh, from) + vertex_at(mesh, to);
        const Vector<double> wings =
            edge.size() == 2 ? vertex_at(mesh, edge[0].opposite) + vertex_at(mesh, edge[1].opposite) : ends;
        finer.positions.push_back(as<Point>(cast<float>((ends * 3.0 + wings) / 8.0)));
        if (!mesh.uvs.empty()) finer.uvs.push_back((mesh.uvs[from] + mesh.uvs[to]) * 0.5f);
        if (mesh.colors.empty()) return;
        std::ranges::transform(mesh.colors[from], mesh.colors[to], finer.colors.emplace_back().begin(),
                               [](float a, float b) { return (a + b) / 2; });
    });
    finer.triangles.reserve(4 * mesh.triangles.size());
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.triangles[i];
        const uint32_t ab = middles[3 * i], bc = middles[3 * i + 1], ca = middles[3 * i + 2];
        finer.triangles.insert(finer.triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
    return finer;
}

/// `ring` holds the vectors to a vertex's neighbours, in the order of the triangles' winding.
Vector<double> interior_normal(std::span<const Vector<double>> ring) {
    Vector<double> first{}, second{};
    for (size_t k = 0; k < ring.size(); ++k) {
        const SinCos<double> angle = sin_cos_turns(static_cast<double>(k) / static_cast<double>(ring.size()));
        first = first + ring[k] * angle.cos;
        second = second + ring[k] * angle.sin;
    }
    return cross(first, second);
}

/// The same for a boundary vertex.
Vector<double> boundary_normal(std::span<const Vector<double>> ring) {
    const Vector<double> ends = ring.front() + ring.back(), along = ring.back() - ring.front();
    if (ring.size() == 2) return cross(ends, along);
    if (ring.size() == 3) return cross(ring[1], along);
    if (ring.size() == 4) return cross((ring[1] + ring[2]) * 2.0 - ends, along);
    const double turns = 0.5 / static_cast<double>(ring.size() - 1);
    const SinCos<double> step = sin_cos_turns(turns);
    Vector<double> inward = ends * -step.sin;
    for (size_t k = 1; k + 1 < ring.size(); ++k) {
        inward = inward + ring[k] * ((2 - 2 * step.cos) * sin_cos_turns(static_cast<double>(k) * turns).sin);
    }
    return cross(inward, along);
}

/// Zero where a vertex's triangles are not one fan with one winding.
std::vector<Normal<float>> limit_normals(const Mesh& mesh) {
    const std::vector<TriangleSide> sides = sides_sorted_by(mesh, directed_ends);
    const auto side_in = [](std::span<const TriangleSide> some, uint32_t from, uint32_t to) {
        const auto found = std::ranges::equal_range(some, std::pair(from, to), {}, directed_ends);
        return found.empty() ? nullptr : &found.front();
    };
    std::vector<Normal<float>> normals(mesh.positions.size());
    std::vector<Vector<double>> ring;
    const auto start_of = [](const TriangleSide& side) { return side.from; };
    for_each_run_of(sides, start_of, [&](std::span<const TriangleSide> fan) {
        const uint32_t center = fan[0].from;
        const auto boundary =
            std::ranges::find_if(fan, [&](auto& side) { return side_in(sides, side.to, center) == nullptr; });
        const TriangleSide* side = boundary == fan.end() ? fan.data() : &*boundary;
        ring = {vertex_at(mesh, side->to) - vertex_at(mesh, center)};
        for (; side != nullptr && ring.size() <= fan.size(); side = side_in(fan, center, side->opposite)) {
            ring.push_back(vertex_at(mesh, side->opposite) - vertex_at(mesh, center));
        }
        if (ring.size() <= fan.size()) return;
        const Vector<double> normal =
            boundary == fan.end() ? interior_normal(std::span(ring).first(fan.size())) : boundary_normal(ring);
        normals[center] = as<Normal>(cast<float>(direction_of(normal)));
    });
    return normals;
}

}  // namespace

Mesh subdivide(Mesh mesh, int levels, const Location& at) {
    constexpr int limit_bits = 25;
    if (2 * levels > limit_bits || mesh.triangles.size() > size_t{1} << (limit_bits - 2 * levels)) {
        throw Error(at, fmt::format("{} levels take the mesh above the limit of {} triangles", levels, 1 << limit_bits),
                    "each level makes four times as many");
    }
    for (int level = 0; level < levels; ++level) mesh = subdivided_once(mesh);
    mesh.positions = smoothed_vertices(mesh, sides_sorted_by(mesh, ordered_ends), true);
    mesh.normals = limit_normals(mesh);
    return mesh;
}

}  // namespace glimt
