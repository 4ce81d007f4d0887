#include <glimt/io/catmull_clark/rules.h>

#include <tbb/parallel_sort.h>

#include <algorithm>

namespace glimt::catmull_clark {
namespace {

/// The sharp edges at a vertex, and the sum of their other ends.
struct Crease {
    Vector<double> ends{};
    int count = 0;
};

/// Sums over a vertex's one-ring.
struct Ring {
    Vector<double> neighbours{}, face_points{};
    int valence = 0;
    /// At this level, and at the next.
    Crease crease{}, next_crease{};
    /// Of the edges that are sharp only at this level.
    float fading_sharpness = 0;
};

Values face_points_of(const Topology& topology, const Values& values) {
    Values points(topology.starts.size() - 1);
    for_each_corner(topology.starts, [&](uint32_t face, uint32_t, uint32_t corner, uint32_t) {
        const double count = topology.starts[face + 1] - topology.starts[face];
        points[face] = points[face] + values[topology.indices[corner]] / count;
    });
    return points;
}

std::vector<Ring> rings_of(const Topology& topology, const Values& values, const Values& face_points) {
    std::vector<Ring> rings(values.size());
    for_each_corner(topology.starts, [&](uint32_t face, uint32_t, uint32_t corner, uint32_t) {
        Ring& ring = rings[topology.indices[corner]];
        ring.face_points = ring.face_points + face_points[face];
    });
    const auto add = [](Ring& ring, Vector<double> end, float sharpness) {
        ring.neighbours = ring.neighbours + end;
        ++ring.valence;
        if (sharpness > 0) ring.crease = {ring.crease.ends + end, ring.crease.count + 1};
        if (sharpness > 1) {
            ring.next_crease = {ring.next_crease.ends + end, ring.next_crease.count + 1};
        } else {
            ring.fading_sharpness += sharpness;
        }
    };
    for (const auto& [first, second, sharpness] : topology.edges) {
        add(rings[first], values[second], sharpness);
        add(rings[second], values[first], sharpness);
    }
    return rings;
}

Vector<double> vertex_point(Vector<double> value, const Ring& ring, float sharpness) {
    const auto by_rule = [&](const Crease& crease, bool is_corner) {
        const double n = ring.valence;
        if (is_corner || crease.count > 2 || n == 0) return value;
        if (crease.count == 2) return (value * 6.0 + crease.ends) / 8.0;
        return (value * (n - 2) + (ring.neighbours + ring.face_points) / n) / n;
    };
    const bool fades = sharpness > 0 && sharpness <= 1;
    const int fading = ring.crease.count - ring.next_crease.count + (fades ? 1 : 0);
    const Vector<double> now = by_rule(ring.crease, sharpness > 0);
    if (fading == 0) return now;
    const double weight = (ring.fading_sharpness + (fades ? sharpness : 0)) / static_cast<float>(fading);
    return now * weight + by_rule(ring.next_crease, sharpness > 1) * (1 - weight);
}

}  // namespace

void find_edges(Topology& topology) {
    std::vector<std::pair<uint64_t, uint32_t>> sides(topology.indices.size());
    for_each_corner(topology.starts, [&](uint32_t, uint32_t, uint32_t corner, uint32_t next) {
        const auto [low, high] = std::minmax(topology.indices[corner], topology.indices[next]);
        sides[corner] = {uint64_t{low} << 32 | high, corner};
    });
    tbb::parallel_sort(sides);
    topology.corner_edges.resize(sides.size());
    for (size_t first = 0, end = 0; first < sides.size(); first = end) {
        const uint64_t ends = sides[first].first;
        for (; end < sides.size() && sides[end].first == ends; ++end)
            topology.corner_edges[sides[end].second] = static_cast<uint32_t>(topology.edges.size());
        topology.edges.push_back(
            {static_cast<uint32_t>(ends >> 32), static_cast<uint32_t>(ends), end - first == 2 ? 0 : infinity<float>});
    }
}

Topology refine(const Topology& topology) {
    const auto edge_count = static_cast<uint32_t>(topology.edges.size());
    const auto first_of_edges = static_cast<uint32_t>(topology.vertex_sharpness.size());
    const uint32_t first_of_faces = first_of_edges + edge_count;
    const auto softened = [](float sharpness) { return max(sharpness - 1, 0.0f); };
    Topology child{.starts = {0}, .vertex_sharpness = std::vector<float>(first_of_faces + topology.starts.size() - 1)};
    std::ranges::transform(topology.vertex_sharpness, child.vertex_sharpness.begin(), softened);
    for (uint32_t i = 0; i < edge_count; ++i) {
        const Edge& edge = topology.edges[i];
        for (const uint32_t end : {edge.first, edge.second})
            child.edges.push_back({end, first_of_edges + i, softened(edge.sharpness)});
    }
    for_each_corner(topology.starts, [&](uint32_t face, uint32_t previous, uint32_t corner, uint32_t) {
        const uint32_t vertex = topology.indices[corner];
        const uint32_t ahead = topology.corner_edges[corner], behind = topology.corner_edges[previous];
        const auto half_of = [&](uint32_t edge) { return 2 * edge + (topology.edges[edge].first == vertex ? 0 : 1); };
        child.edges.push_back({first_of_edges + ahead, first_of_faces + face, 0});
        child.indices.insert(child.indices.end(),
                             {vertex, first_of_edges + ahead, first_of_faces + face, first_of_edges + behind});
        child.corner_edges.insert(child.corner_edges.end(), {half_of(ahead), 2 * edge_count + corner,
                                                             2 * edge_count + previous, half_of(behind)});
        child.starts.push_back(static_cast<uint32_t>(child.indices.size()));
    });
    return child;
}

Values refine(const Topology& topology, const Values& values) {
    const Values face_points = face_points_of(topology, values);
    const std::vector<Ring> rings = rings_of(topology, values, face_points);
    Values child(values.size() + topology.edges.size());
    for (size_t i = 0; i < values.size(); ++i)
        child[i] = vertex_point(values[i], rings[i], topology.vertex_sharpness[i]);
    const std::span edge_points = std::span(child).subspan(values.size());
    for_each_corner(topology.starts, [&](uint32_t face, uint32_t, uint32_t corner, uint32_t) {
        Vector<double>& sum = edge_points[topology.corner_edges[corner]];
        sum = sum + face_points[face];
    });
    for (size_t i = 0; i < edge_points.size(); ++i) {
        const auto [first, second, sharpness] = topology.edges[i];
        const Vector<double> middle = (values[first] + values[second]) / 2.0,
                             smooth = middle / 2.0 + edge_points[i] / 4.0;
        edge_points[i] = sharpness >= 1 ? middle : smooth + (middle - smooth) * double{sharpness};
    }
    child.insert(child.end(), face_points.begin(), face_points.end());
    return child;
}

Values limit_of(const Topology& topology, const Values& values) {
    const std::vector<Ring> rings = rings_of(topology, values, face_points_of(topology, values));
    Values limits = values;
    for (size_t i = 0; i < values.size(); ++i) {
        const Ring& ring = rings[i];
        const double n = ring.valence;
        if (topology.vertex_sharpness[i] > 0 || ring.crease.count > 2 || n == 0) continue;
        limits[i] = ring.crease.count == 2
                        ? (values[i] * 4.0 + ring.crease.ends) / 6.0
                        : (values[i] * (n * (n - 1)) + ring.neighbours * 2.0 + ring.face_points * 4.0) / (n * (n + 5));
    }
    return limits;
}

}  // namespace glimt::catmull_clark
