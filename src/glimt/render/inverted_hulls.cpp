#include <glimt/accel/surface.h>
#include <glimt/render/inverted_hulls.h>

#include <algorithm>

namespace glimt {
namespace {

/// The instance ids of some parts of one object.
using Shell = std::vector<uint32_t>;

/// An object's inward-facing shells: each closed part, and the open parts together if they are about half closed.
std::vector<Shell> inward_shells(const Scene& scene, CompiledScene& compiled, uint32_t first, uint32_t end) {
    const auto is_candidate = [&](uint32_t i) {
        return scene.materials[compiled.parts[i].material].hides_back &&
               std::holds_alternative<Mesh>(scene.shapes[compiled.parts[i].shape]);
    };
    Enclosure whole, of_open;
    for (uint32_t i = first; i < end; ++i)
        whole = is_candidate(i) ? whole + enclosure_of(scene, compiled.parts[i], compiled.enclosures) : whole;
    std::vector<Shell> shells;
    Shell open;
    for (uint32_t i = first; i < end; ++i) {
        if (!is_candidate(i)) continue;
        const Enclosure own = enclosure_of(scene, compiled.parts[i], compiled.enclosures);
        if (is_closed(own)) {
            if (own.volume < 0) shells.push_back({i});
        } else if (own.volume + dot(own.centroid - whole.centroid, own.vector_area) / 3 < 0) {
            open.push_back(i);
            of_open = of_open + own;
        }
    }
    if (of_open.volume < 0 && openness(of_open) < 0.6) shells.push_back(open);
    return shells;
}

/// Calls `visit(triangle, front, stride)` for about `most` triangles of each part. Each stands for `stride` of them.
void for_some_triangles(const Scene& scene, const CompiledScene& compiled, const Shell& shell, size_t most,
                        auto visit) {
    for (const uint32_t instance : shell) {
        const PartInstance& part = compiled.parts[instance];
        const Mesh& mesh = std::get<Mesh>(scene.shapes[part.shape]);
        const size_t stride = (mesh.triangles.size() / most) | 1;
        for (size_t i = 0; i < mesh.triangles.size(); i += stride) {
            const Triangle<double> triangle = world_triangle(mesh, i, part.placement);
            visit(triangle, area_normal(triangle) * (faces_against_winding(part) ? -1.0 : 1.0), stride);
        }
    }
}

/// Whether a shell is an inner wall, as of a cup: rays from its back then hit the back of the outer wall.
bool is_lining(const Scene& scene, const CompiledScene& compiled, const Shell& shell) {
    std::vector<Query<float>> rays;
    for_some_triangles(scene, compiled, shell, 32, [&](const Triangle<double>& triangle, Vector<double> front, size_t) {
        if (!(length(front) > 0)) return;
        const auto& [a, b, c] = triangle;
        const double error_bound = 4 * triangle_error * max_component(abs(a) + abs(b) + abs(c));
        const Vector<double> back = -direction_of(front);
        rays.push_back({cast<float>(Ray<double>{a + (b - a) * 0.31 + (c - a) * 0.37 + back * error_bound, back}),
                        infinity<float>, 0});
    });
    std::vector<Hit<float>> hits(rays.size());
    compiled.accelerator->intersect(rays, {.fixed_opacity = true}, hits.data());
    size_t backs = 0;
    for (size_t i = 0; i < rays.size(); ++i) {
        backs += hits[i].instance != none && is_from_behind(compiled.primitives, rays[i], hits[i]) ? 1 : 0;
    }
    return 4 * backs > 3 * rays.size();
}

/// Whether the camera sees about as much of a shell's back as of its front, by solid angle (Van Oosterom and Strackee
/// 1983).
bool is_seen_through(const Scene& scene, const CompiledScene& compiled, const Shell& shell) {
    const Point<double> eye = as<Point>(compiled.views.front().exact.start.origin - compiled.world_origin);
    double fronts = 0, backs = 0;
    for_some_triangles(
        scene, compiled, shell, 1 << 14, [&](const Triangle<double>& triangle, Vector<double> front, size_t stride) {
            const Vector<double> a = direction_of(triangle.a - eye), b = direction_of(triangle.b - eye),
                                 c = direction_of(triangle.c - eye);
            const double angle = 2 * arctan2(abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
            (dot(front, a) < 0 ? fronts : backs) += angle * static_cast<double>(stride);
        });
    return backs > 0.8 * fronts && fronts - backs < 2 * pi<double>;
}

/// The bounds of the point lights and emissive objects. Empty if there is a sun or an environment light.
std::optional<Box<double>> bounds_of_lights(const Scene& scene, const CompiledScene& compiled) {
    std::vector<PartInstance> emissive;
    std::ranges::copy_if(compiled.parts, std::back_inserter(emissive), [&](const PartInstance& part) {
        return emits(scene.materials[part.material]) && !scene.materials[part.material].is_unlit;
    });
    std::optional bounds = quick_bounds(scene, emissive);
    const auto include = [&](const auto& source) {
        if constexpr (requires { source.position; }) {
            if (bounds) bounds = merge(*bounds, as<Point>(source.position - compiled.world_origin));
        } else if constexpr (!requires { source.shape; }) {
            bounds.reset();
        }
    };
    for (const Light& light : scene.lights) std::visit(include, light.source);
    return bounds;
}

/// Whether a shell contains every light. Such a room needs its walls' reflections, and no light from outside.
bool holds_all(const Scene& scene, const CompiledScene& compiled, const Shell& shell,
               const std::optional<Box<double>>& lights) {
    if (!lights || is_empty(*lights)) return lights.has_value();
    std::vector<PartInstance> parts;
    for (const uint32_t instance : shell) parts.push_back(compiled.parts[instance]);
    const Box<double> bounds = quick_bounds(scene, parts);
    const Vector<double> margin = diagonal(bounds) * 1e-3;
    const Box<double> room{bounds.min - margin, bounds.max + margin};
    return contains(room, lights->min) && contains(room, lights->max);
}

}  // namespace

void find_inverted_hulls(const Scene& scene, CompiledScene& compiled) {
    std::vector<Shell> shells;
    for (uint32_t first = 0, end = 0; first < compiled.parts.size(); first = end) {
        while (end < compiled.parts.size() && compiled.parts[end].object == compiled.parts[first].object) ++end;
        std::ranges::move(inward_shells(scene, compiled, first, end), std::back_inserter(shells));
    }
    if (shells.empty()) return;

    const FlushDenormals flush;
    const std::optional<Box<double>> lights = bounds_of_lights(scene, compiled);
    const auto is_unlit = [&](uint32_t instance) {
        return scene.materials[compiled.parts[instance].material].is_unlit;
    };
    for (const Shell& shell : shells) {
        if (holds_all(scene, compiled, shell, lights) || is_lining(scene, compiled, shell)) continue;
        const uint32_t otherwise = std::ranges::all_of(shell, is_unlit) ? instance_flag::dome : 0;
        const uint32_t flag = is_seen_through(scene, compiled, shell) ? instance_flag::hull : otherwise;
        for (const uint32_t instance : shell) compiled.primitives.instances[instance].flags |= flag;
    }
}

}  // namespace glimt
