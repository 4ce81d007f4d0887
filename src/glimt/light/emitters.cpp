#include <glimt/light/emitters.h>

#include <algorithm>
#include <optional>

namespace glimt {
namespace {

/// How far from square and flat a rectangle, or from round a sphere, may be. Files keep about six digits.
constexpr double tolerance = 1e-4;

/// The corner of `first` that is opposite the shared side, if the two triangles form a rectangle with one front.
std::optional<Triangle<double>> as_rectangle(Triangle<double> first, const Triangle<double>& second) {
    if (dot(area_normal(first), area_normal(second)) <= 0) return std::nullopt;
    for (int turn = 0; turn < 3; ++turn, first = {first.b, first.c, first.a}) {
        const Vector<double> s = first.b - first.a, t = first.c - first.a;
        const auto is_corner = [&](Point<double> p) {
            return min(length(second.a - p), min(length(second.b - p), length(second.c - p))) <=
                   tolerance * min(length(s), length(t));
        };
        const bool is_square = abs(dot(s, t)) <= tolerance * min(length_squared(s), length_squared(t));
        if (is_square && is_corner(first.b) && is_corner(first.c) && is_corner(first.b + t)) return first;
    }
    return std::nullopt;
}

FlatEmitter<float> flat_emitter(const Triangle<double>& triangle, const Placed& part, const Material& material) {
    const Vector<double> reach = max(abs(triangle.a), max(abs(triangle.b), abs(triangle.c)));
    FlatEmitter<float> emitter{};
    emitter.corner = cast<float>(triangle.a);
    emitter.area = static_cast<float>(area(triangle));
    emitter.side_s = cast<float>(triangle.b - triangle.a);
    emitter.side_t = cast<float>(triangle.c - triangle.a);
    emitter.slack = static_cast<float>(shadow_slack * max_component(reach));
    emitter.front = cast<float>(normalize(area_normal(triangle)) * (faces_against_winding(part) ? -1.0 : 1.0));
    emitter.flags = material.emits_on_both_sides ? flat_flag::two_sided : 0;
    emitter.radiance = compile(material.emission);
    return emitter;
}

void set_uvs(FlatEmitter<float>& emitter, const Mesh& mesh, size_t face) {
    const auto [a, b, c] = mesh.triangles[face];
    emitter.uv = mesh.uvs.empty() ? Vector2<float>{0, 0} : mesh.uvs[a];
    emitter.uv_s = mesh.uvs.empty() ? Vector2<float>{1, 0} : mesh.uvs[b] - emitter.uv;
    emitter.uv_t = mesh.uvs.empty() ? Vector2<float>{1, 1} : mesh.uvs[c] - emitter.uv;
}

/// The emitter for a face and the next, if they form an evenly glowing rectangle.
std::optional<FlatEmitter<float>> rectangle_emitter(const Mesh& mesh, size_t face, const Placed& part,
                                                    const Material& material) {
    if (face + 1 == mesh.triangles.size() || material.emission.texture) return std::nullopt;
    const Triangle<double> next = world_triangle(mesh, face + 1, part.placement);
    const auto half = as_rectangle(world_triangle(mesh, face, part.placement), next);
    if (!half) return std::nullopt;
    FlatEmitter<float> emitter = flat_emitter(*half, part, material);
    const Vector<double> front = normalize(area_normal(*half));
    const Vector<double> warp{dot(next.a - half->a, front), dot(next.b - half->a, front), dot(next.c - half->a, front)};
    emitter.slack = 2 * emitter.slack + static_cast<float>(max_component(abs(warp)));
    emitter.area *= 2;
    emitter.flags |= flat_flag::rectangle;
    return emitter;
}

void add_mesh(Emitters& emitters, const Mesh& mesh, const Placed& part, const Material& material) {
    for (size_t face = 0; face < mesh.triangles.size();) {
        const auto rectangle = rectangle_emitter(mesh, face, part, material);
        FlatEmitter<float> emitter =
            rectangle ? *rectangle : flat_emitter(world_triangle(mesh, face, part.placement), part, material);
        set_uvs(emitter, mesh, face);
        const size_t faces = rectangle ? 2 : 1;
        const bool has_area = emitter.area >= std::numeric_limits<float>::min();
        emitters.flat_of_face.insert(emitters.flat_of_face.end(), faces,
                                     has_area ? static_cast<uint32_t>(emitters.flats.size()) : none);
        if (has_area) emitters.flats.push_back(emitter);
        face += faces;
    }
}

bool is_round(const Basis<double>& axes) {
    const auto& [x, y, z] = axes;
    const double size = length_squared(x);
    return std::ranges::max({abs(length_squared(y) - size), abs(length_squared(z) - size), abs(dot(x, y)),
                             abs(dot(y, z)), abs(dot(z, x))}) <= tolerance * size;
}

/// Rounded up, so that a shadow ray ends outside a sphere that is not quite round.
double outer_radius(const Basis<double>& axes) {
    const auto& [x, y, z] = axes;
    const double longest = max(length_squared(x), max(length_squared(y), length_squared(z)));
    return sqrt(longest + abs(dot(x, y)) + abs(dot(y, z)) + abs(dot(z, x)));
}

}  // namespace

Emitters find_emitters(const Scene& scene, std::span<const Placed> parts) {
    Emitters emitters;
    for (const Placed& part : parts) {
        uint32_t& entry = emitters.of_instance.emplace_back(none);
        const Material& material = scene.materials[part.material];
        const Shape& shape = scene.shapes[part.shape];
        if (!emits(material) || is_masked(material)) continue;
        if (const auto* mesh = std::get_if<Mesh>(&shape)) {
            entry = static_cast<uint32_t>(emitters.flat_of_face.size());
            add_mesh(emitters, *mesh, part, material);
        } else if (std::holds_alternative<ExactSphere>(shape) && is_round(part.placement.axes) &&
                   !material.emission.texture && (!part.reversed || material.emits_on_both_sides)) {
            entry = static_cast<uint32_t>(emitters.spheres.size());
            emitters.spheres.push_back({cast<float>(part.placement.origin),
                                        static_cast<float>(outer_radius(part.placement.axes)), material.emission.value,
                                        1});
        }
    }
    return emitters;
}

}  // namespace glimt
