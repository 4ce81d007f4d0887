// Simulation of simplicity (Edelsbrunner and Mücke 1990): a ray whose origin is shifted by (e, e², e³), for a tiny e,
// meets no edge, and so hits one triangle of each surface that it crosses.

#include <glimt/geometry/exact.h>
#include <glimt/render/query/shared_edges.h>

#include <algorithm>

namespace glimt {
namespace {

/// The sign of the first component of direction x (to - from) that is not zero: the side of the edge to which the ray
/// is shifted.
int shifted_side(Vector<double> direction, Point<double> from, Point<double> to) {
    const detail::ExactVector along = detail::exact_offset(as<Point>(direction), {}),
                              edge = detail::exact_offset(to, from);
    for (size_t i = 0; i < 3; ++i) {
        const size_t j = (i + 1) % 3, k = (i + 2) % 3;
        if (const int sign = (along[j] * edge[k] - along[k] * edge[j]).sign(); sign != 0) return sign;
    }
    return 0;
}

/// Whether the ray still hits the triangle when it is shifted that way, which is 1 or -1.
bool survives_shift(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray, const Crossing& hit,
                    int way) {
    const auto [a, b, c] = scene_triangle(scene, compiled, hit.instance, hit.face);
    const int inward = hit.front == (compiled.primitives.instances[hit.instance].facing > 0) ? way : -way;
    const auto stays_inside = [&](double weight, Point<double> from, Point<double> to) {
        return weight != 0 || shifted_side(ray.direction, from, to) == inward;
    };
    return stays_inside(hit.weights.w0, b, c) && stays_inside(hit.weights.w1, c, a) &&
           stays_inside(hit.weights.w2, a, b);
}

/// Of hits on the edges and corners of one object, at one point.
std::vector<Crossing> crossed_surfaces(const Scene& scene, const CompiledScene& compiled, const Ray<double>& ray,
                                       std::span<const Crossing> hits) {
    // One way may miss at a boundary, or pass through a fold beside the point.
    std::vector<Crossing> fewest;
    for (const int way : {1, -1}) {
        std::vector<Crossing> survivors;
        std::ranges::copy_if(hits, std::back_inserter(survivors),
                             [&](const Crossing& hit) { return survives_shift(scene, compiled, ray, hit, way); });
        if (!survivors.empty() && (fewest.empty() || survivors.size() < fewest.size())) fewest = std::move(survivors);
    }
    const auto other_side = std::ranges::find(hits, !hits.front().front, &Crossing::front);
    if (fewest.empty() && other_side != hits.end()) return {hits.front(), *other_side};
    if (fewest.empty()) return {hits.front()};
    // The first hit stands for its side, so that the ray's closest hit is among them.
    if (const auto same_side = std::ranges::find(fewest, hits.front().front, &Crossing::front);
        same_side != fewest.end()) {
        *same_side = hits.front();
        std::rotate(fewest.begin(), same_side, same_side + 1);
    }
    return fewest;
}

}  // namespace

void add_each_crossing_once(std::vector<Crossing>& kept, const Scene& scene, const CompiledScene& compiled,
                            const Ray<double>& ray, std::span<const Crossing> hits) {
    std::vector<Crossing> on_edges;
    for (size_t i = 0; i < hits.size(); ++i) {
        const Crossing& hit = hits[i];
        const auto [w0, w1, w2] = hit.weights;
        (is_triangle(hit.face) && min(w0, min(w1, w2)) == 0 ? on_edges : kept).push_back(hit);
        const bool is_last_here = i + 1 == hits.size() || hits[i + 1].t != hit.t ||
                                  compiled.parts[hits[i + 1].instance].object != compiled.parts[hit.instance].object;
        if (!is_last_here || on_edges.empty()) continue;
        std::ranges::copy(crossed_surfaces(scene, compiled, ray, on_edges), std::back_inserter(kept));
        on_edges.clear();
    }
}

}  // namespace glimt
