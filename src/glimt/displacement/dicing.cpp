#include <glimt/displacement/dicing.h>

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace glimt {
namespace {

constexpr uint32_t whole = UINT32_MAX;

/// A triangle with edges that have not been looked at: those whose bits are set.
struct Pending {
    uint32_t mesh, triangle, new_edges;
    /// The vertex in the middle of each edge, or `whole`.
    std::array<uint32_t, 3> middles{whole, whole, whole};
};

/// A pending triangle's edge. Those between the same places sort together, and within them those of the same vertices.
struct EdgeUse {
    uint64_t places;
    uint32_t mesh;
    std::array<uint32_t, 2> vertices;
    uint32_t pending;
    uint8_t corner;
    bool is_wanted;

    [[nodiscard]] auto key() const { return std::tie(places, mesh, vertices); }
};

/// The same bits from either end.
template <class T>
void add_middle(std::vector<T>& values, std::array<uint32_t, 2> ends, auto mean) {
    if (!values.empty()) values.push_back(mean(values[ends[0]], values[ends[1]]));
}

void add_middle_vertex(Mesh& mesh, std::array<uint32_t, 2> ends) {
    const auto half = [](auto a, auto b) { return (a + b) * 0.5f; };
    add_middle(mesh.positions, ends,
               [&](Point<float> a, Point<float> b) { return as<Point>(half(as<Vector>(a), as<Vector>(b))); });
    add_middle(mesh.normals, ends, half);
    add_middle(mesh.uvs, ends, half);
    for (std::vector<Vector2<float>>& uvs : mesh.more_uvs) add_middle(uvs, ends, half);
    add_middle(mesh.tangents, ends,
               [&](Tangent a, Tangent b) { return Tangent{half(a.direction, b.direction), a.sign}; });
    add_middle(mesh.colors, ends, [&](std::array<float, 4> a, const std::array<float, 4>& b) {
        std::ranges::transform(a, b, a.begin(), half);
        return a;
    });
}

std::vector<EdgeUse> new_edges_of(const WeldedMeshes& welded, std::span<const Pending> pending,
                                  const std::function<bool(HalfEdge)>& wants) {
    std::vector<EdgeUse> uses;
    uses.reserve(3 * pending.size());
    for (uint32_t i = 0; i < pending.size(); ++i) {
        const auto& [mesh, triangle, new_edges, middles] = pending[i];
        const std::array<uint32_t, 3> corners = welded.meshes[mesh]->triangles[triangle];
        for (uint8_t k = 0; k < 3; ++k) {
            if ((new_edges >> k & 1) == 0) continue;
            const uint32_t a = corners[k], b = corners[(k + 1) % 3], from = welded.places[mesh][a],
                           to = welded.places[mesh][b];
            uses.push_back({uint64_t{min(from, to)} << 32 | max(from, to), mesh, {min(a, b), max(a, b)}, i, k, false});
        }
    }
    tbb::parallel_sort(uses, [](const EdgeUse& a, const EdgeUse& b) { return a.key() < b.key(); });
    tbb::parallel_for(size_t{0}, uses.size(), [&](size_t i) {
        if (i > 0 && uses[i].key() == uses[i - 1].key()) return;
        // Of the triangles that share its vertices, one is asked: always the same, whatever order the sort left.
        const EdgeUse* first = &uses[i];
        for (size_t k = i + 1; k < uses.size() && uses[k].key() == uses[i].key(); ++k) {
            if (std::tie(uses[k].pending, uses[k].corner) < std::tie(first->pending, first->corner)) first = &uses[k];
        }
        uses[i].is_wanted = wants({first->mesh, pending[first->pending].triangle, first->corner});
    });
    return uses;
}

/// Gives the pending triangles their middles, and returns how many those are.
size_t halve_edges(WeldedMeshes& welded, std::span<Pending> pending, std::span<const EdgeUse> uses) {
    size_t count = 0;
    for (auto first = uses.begin(); first != uses.end();) {
        const std::span group(
            first, std::find_if(first, uses.end(), [&](const EdgeUse& use) { return use.places != first->places; }));
        first += std::ssize(group);
        if (std::ranges::none_of(group, &EdgeUse::is_wanted)) continue;
        for (const EdgeUse& use : group) {
            Mesh& mesh = *welded.meshes[use.mesh];
            if (&use == group.data() || use.key() != (&use)[-1].key()) {
                add_middle_vertex(mesh, use.vertices);
                welded.places[use.mesh].push_back(welded.place_count);
            }
            pending[use.pending].middles[use.corner] = static_cast<uint32_t>(mesh.positions.size() - 1);
        }
        ++welded.place_count;
        count += group.size();
    }
    return count;
}

/// Cuts a triangle from the middle of its longest halved edge to the opposite corner, and its two halves likewise.
/// `own` has the edges that the cuts so far have made.
void cut(Mesh& mesh, Pending own, std::vector<Pending>& next) {
    const std::array<uint32_t, 3> v = mesh.triangles[own.triangle];
    const auto span_of = [&](uint32_t k) {
        return own.middles[k] != whole ? length_squared(mesh.positions[v[(k + 1) % 3]] - mesh.positions[v[k]]) : -1;
    };
    const uint32_t a = std::ranges::max({0U, 1U, 2U}, {}, span_of), b = (a + 1) % 3, c = (a + 2) % 3,
                   middle = own.middles[a];
    if (middle == whole) {
        if (own.new_edges != 0) next.push_back(own);
        return;
    }
    const auto second = static_cast<uint32_t>(mesh.triangles.size());
    mesh.triangles[own.triangle] = {v[c], v[a], middle};
    mesh.triangles.push_back({v[b], v[c], middle});
    cut(mesh, {own.mesh, own.triangle, 6 | (own.new_edges >> c & 1), {own.middles[c], whole, whole}}, next);
    cut(mesh, {own.mesh, second, 6 | (own.new_edges >> b & 1), {own.middles[b], whole, whole}}, next);
}

}  // namespace

WeldedMeshes weld(std::vector<Mesh*> meshes) {
    WeldedMeshes welded{std::move(meshes), {}};
    std::vector<std::tuple<float, float, float, uint32_t, uint32_t>> vertices;
    for (uint32_t i = 0; i < welded.meshes.size(); ++i) {
        welded.places.emplace_back(welded.meshes[i]->positions.size());
        for (uint32_t vertex = 0; const auto [x, y, z] : welded.meshes[i]->positions)
            vertices.emplace_back(x, y, z, i, vertex++);
    }
    tbb::parallel_sort(vertices);
    std::optional<Point<float>> last;
    for (const auto& [x, y, z, mesh, vertex] : vertices) {
        if (std::exchange(last, Point<float>{x, y, z}) != Point<float>{x, y, z}) ++welded.place_count;
        welded.places[mesh][vertex] = welded.place_count - 1;
    }
    return welded;
}

bool dice(WeldedMeshes& welded, const std::function<bool(HalfEdge)>& wants, size_t most) {
    constexpr int most_rounds = 48;  // Floats can halve an edge no further.
    std::vector<Pending> pending;
    for (uint32_t mesh = 0; mesh < welded.meshes.size(); ++mesh) {
        for (uint32_t i = 0; i < welded.meshes[mesh]->triangles.size(); ++i) pending.push_back({mesh, i, 7});
    }
    size_t added = 0;
    for (int round = 0; round < most_rounds && !pending.empty(); ++round) {
        added += halve_edges(welded, pending, new_edges_of(welded, pending, wants));
        if (added > most) return false;
        for (Pending own : std::exchange(pending, {})) {
            own.new_edges = 0;
            cut(*welded.meshes[own.mesh], own, pending);
        }
    }
    return true;
}

}  // namespace glimt
