#include <glimt/light/emitters.h>
#include <glimt/scene/quadric.h>
#include <glimt/texture/corners.h>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>

namespace glimt {
namespace {

/// How far from square and flat a rectangle, or from round a sphere, may be. Files keep about six digits.
constexpr double tolerance = 1e-4;

Emission<float> emission_of(const Material& material) {
    const auto* principled = std::get_if<PrincipledSurface>(&material.surface);
    return {compile(material.emission), compile(material.emits_unseen ? ShaderParam{grey(1.0f)} : material.opacity),
            compile(principled != nullptr ? principled->clearcoat : ShaderParam{})};
}

bool varies(const Emission<float>& emission) {
    return emission.radiance.texture != none || emission.opacity.texture != none || mean(emission.clearcoat.value) > 0;
}

/// Leaving its textures out.
Rgb<float> even_radiance(const Emission<float>& emission) {
    return emission.radiance.value * clamp(mean(emission.opacity.value), 0.0f, 1.0f);
}

/// The mean of `radiance_at` over a grid on the unit square. BSDFs' rays find what that misses, unless they cannot.
Rgb<float> mean_radiance(const Material& material, int side, auto radiance_at) {
    Rgb<float> sum{};
    for (int i = 0; i < side * side; ++i) {
        const int row = i / side, column = i % side;
        const Vector2<float> in_cells{static_cast<float>(column) + 0.5f, static_cast<float>(row) + 0.5f};
        sum = sum + at_least_black(radiance_at(in_cells * (1 / static_cast<float>(side))));
    }
    return sum * (1 / static_cast<float>(side * side)) + material.emission.value * (material.emits_unseen ? 0.01f : 0);
}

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

FlatEmitter<float> flat_emitter(const Triangle<double>& triangle, const PartInstance& part, const Material& material) {
    const Vector<double> reach = max(abs(triangle.a), max(abs(triangle.b), abs(triangle.c)));
    FlatEmitter<float> emitter{};
    emitter.corner = cast<float>(triangle.a);
    emitter.area = static_cast<float>(area(triangle));
    emitter.side_s = cast<float>(triangle.b - triangle.a);
    emitter.side_t = cast<float>(triangle.c - triangle.a);
    emitter.error_bound = static_cast<float>(shadow_epsilon * max_component(reach));
    emitter.front = cast<float>(normalize(area_normal(triangle)) * (faces_against_winding(part) ? -1.0 : 1.0));
    emitter.flags =
        (material.emits_on_both_sides ? flat_flag::two_sided : 0) | (material.emits_unseen ? flat_flag::unseen : 0);
    emitter.radiance = even_radiance(emission_of(material));
    emitter.pattern = none;
    return emitter;
}

FlatPattern<float> pattern_of(const Mesh& mesh, uint32_t face, uint32_t instance, const Material& material) {
    const auto [a, b, c] = corner_uvs(mesh, face, 0);
    return {emission_of(material), a, b - a, c - a, instance, face};
}

/// The emitter for a face and the next, if they form a uniformly emissive rectangle.
std::optional<FlatEmitter<float>> rectangle_emitter(const Mesh& mesh, size_t face, const PartInstance& part,
                                                    const Material& material) {
    if (face + 1 == mesh.triangles.size() || varies(emission_of(material))) return std::nullopt;
    const Triangle<double> next = world_triangle(mesh, face + 1, part.placement);
    const auto half = as_rectangle(world_triangle(mesh, face, part.placement), next);
    if (!half) return std::nullopt;
    FlatEmitter<float> emitter = flat_emitter(*half, part, material);
    const Vector<double> front = normalize(area_normal(*half));
    const Vector<double> warp{dot(next.a - half->a, front), dot(next.b - half->a, front), dot(next.c - half->a, front)};
    emitter.error_bound = 2 * emitter.error_bound + static_cast<float>(max_component(abs(warp)));
    emitter.area *= 2;
    emitter.flags |= flat_flag::rectangle;
    return emitter;
}

void add_mesh(Emitters& emitters, const Mesh& mesh, uint32_t instance, const PartInstance& part,
              const Material& material) {
    emitters.of_instance[instance] = static_cast<uint32_t>(emitters.flat_of_face.size());
    for (uint32_t face = 0; face < mesh.triangles.size();) {
        const auto rectangle = rectangle_emitter(mesh, face, part, material);
        FlatEmitter<float> emitter =
            rectangle ? *rectangle : flat_emitter(world_triangle(mesh, face, part.placement), part, material);
        const uint32_t faces = rectangle ? 2 : 1;
        const bool has_area = emitter.area >= std::numeric_limits<float>::min();
        emitters.flat_of_face.insert(emitters.flat_of_face.end(), faces,
                                     has_area ? static_cast<uint32_t>(emitters.flats.size()) : none);
        if (has_area && varies(emission_of(material))) {
            emitter.pattern = static_cast<uint32_t>(emitters.patterns.size());
            emitters.patterns.push_back(pattern_of(mesh, face, instance, material));
        }
        if (has_area) emitters.flats.push_back(emitter);
        face += faces;
    }
}

/// Gives each triangle with a pattern its mean radiance, and leaves out the black ones: most of a model's often are.
void weigh_patterns(Emitters& emitters, const Scene& scene, std::span<const PartInstance> parts,
                    const Textures& textures) {
    constexpr double look_ups = 1 << 19;
    const auto side = static_cast<int>(clamp(sqrt(look_ups / static_cast<double>(emitters.patterns.size())), 3, 64));
    tbb::parallel_for(size_t{0}, emitters.flats.size(), [&](size_t i) {
        FlatEmitter<float>& flat = emitters.flats[i];
        if (flat.pattern == none) return;
        const Material& material = scene.materials[parts[emitters.patterns[flat.pattern].instance].material];
        flat.radiance = mean_radiance(material, side, [&](Vector2<float> u) {
            const Vector2<float> st = sample_triangle(u);
            return patterned_radiance(emitters.patterns, textures, flat.pattern,
                                      flat.corner + flat.side_s * st.x + flat.side_t * st.y, flat.front, st,
                                      flat.front);
        });
    });

    const auto is_black = [](const FlatEmitter<float>& flat) { return !(mean(flat.radiance) > 0); };
    std::vector<uint32_t> new_index;
    new_index.reserve(emitters.flats.size());
    for (uint32_t kept = 0; const auto& flat : emitters.flats) new_index.push_back(is_black(flat) ? none : kept++);
    for (uint32_t& index : emitters.flat_of_face) index = index == none ? none : new_index[index];
    std::erase_if(emitters.flats, is_black);
}

bool is_round(const Basis<double>& axes) {
    const auto& [x, y, z] = axes;
    const double size = length_squared(x);
    return std::ranges::max({abs(length_squared(y) - size), abs(length_squared(z) - size), abs(dot(x, y)),
                             abs(dot(y, z)), abs(dot(z, x))}) <= tolerance * size;
}

uint32_t flags_of(const Quadric& quadric, const PartInstance& part, const Material& material) {
    using namespace quadric_flag;
    // From within a whole sphere, the BSDFs' rays find it at least as well.
    const bool hides_inside = is_whole_sphere(quadric) && !is_masked(material);
    const bool both = material.emits_on_both_sides;
    return (quadric.kind == Quadric::Kind::Disk ? disk : 0) | (quadric.kind == Quadric::Kind::Sphere ? sphere : 0) |
           (both || !part.reversed ? outside : 0) | ((both || part.reversed) && !hides_inside ? inside : 0) |
           (part.reversed ? reversed : 0) | (material.emits_unseen ? unseen : 0);
}

/// Roughly, if it is stretched.
float power_of(const Quadric& quadric, uint32_t instance, const PartInstance& part, const Material& material,
               const Textures& textures) {
    const Emission<float> emission = emission_of(material);
    const Rgb<float> radiance = mean_radiance(material, varies(emission) ? 16 : 1, [&](Vector2<float> uv) {
        const Point<double> p = point_at(quadric, {uv.x, uv.y});
        const Normal<double> outward = direction_of(to_world(part.placement.axes, as<Normal>(normal_at(quadric, p))));
        const TexturePoint<float> point{.position = cast<float>(to_world(part.placement, p)),
                                        .normal = cast<float>(as<Vector>(part.reversed ? -outward : outward)),
                                        .uv = uv,
                                        .instance = instance};
        return evaluate(emission, textures, point, point.normal, true);
    });
    const double power =
        mean(radiance) * area_of(quadric, part.placement.axes) * (material.emits_on_both_sides ? 2 : 1);
    return static_cast<float>(min(power, std::numeric_limits<float>::max()));
}

void add_quadric(Emitters& emitters, const Quadric& quadric, uint32_t instance, const PartInstance& part,
                 const Material& material, const Textures& textures) {
    const auto& [origin, axes] = part.placement;
    const uint32_t flags = flags_of(quadric, part, material);
    if ((flags & (quadric_flag::outside | quadric_flag::inside)) == 0) return;
    if (is_whole_sphere(quadric) && is_round(axes) && !varies(emission_of(material)) && !is_masked(material)) {
        emitters.of_instance[instance] = static_cast<uint32_t>(emitters.spheres.size());
        emitters.spheres.push_back(
            {cast<float>(origin), static_cast<float>(outer_radius(axes)), material.emission.value});
        return;
    }
    const auto in_float = [](double x) { return static_cast<float>(x); };
    emitters.quadric_of_instance[instance] = static_cast<uint32_t>(emitters.quadrics.size());
    emitters.quadrics.push_back(
        {.to_world = cast<float>(part.placement),
         .to_local = cast<float>(inverse(axes).value_or(Basis<double>{})),
         .size = in_float(power(abs(determinant(axes)), 1.0 / 3)),
         .error_bound = in_float(shadow_epsilon * max_component(abs(origin) + abs(axes.x) + abs(axes.y) + abs(axes.z))),
         .low = in_float(quadric.low),
         .high = in_float(quadric.high),
         .turns = in_float(quadric.turns),
         .first_angle = in_float(quadric.first_angle),
         .angle_span = in_float(quadric.angle_span),
         .flags = flags,
         .instance = instance,
         .power = power_of(quadric, instance, part, material, textures),
         .emission = emission_of(material)});
}

}  // namespace

Emitters find_emitters(const Scene& scene, std::span<const PartInstance> parts, const Textures& textures) {
    Emitters emitters;
    emitters.of_instance = emitters.quadric_of_instance = std::vector(parts.size(), none);
    for (uint32_t instance = 0; instance < parts.size(); ++instance) {
        const PartInstance& part = parts[instance];
        const Material& material = scene.materials[part.material];
        const Shape& shape = scene.shapes[part.shape];
        const bool shines = max_component(even_radiance(emission_of(material))) > 0 && !material.is_unlit;
        if (!shines || (part.motion && part.motion->meshes)) continue;
        if (const auto* mesh = std::get_if<Mesh>(&shape)) {
            add_mesh(emitters, *mesh, instance, part, material);
        } else if (const auto quadric = quadric_of(shape)) {
            add_quadric(emitters, *quadric, instance, part, material, textures);
        }
    }
    if (!emitters.patterns.empty()) weigh_patterns(emitters, scene, parts, textures);
    return emitters;
}

}  // namespace glimt
