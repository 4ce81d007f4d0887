#include <glimt/light/lights.h>
#include <glimt/scene/light_groups.h>
#include <glimt/scene/shutter.h>

#include <algorithm>
#include <map>

namespace glimt {
namespace {

/// Up to this many lights at finite distances are each sampled at every shading point.
constexpr size_t few_lights = 6;

/// The squared distance between unit vectors that far apart.
double squared_chord(double degrees) { return square(2 * sin_cos_degrees(degrees / 2).sin); }

/// One that shines in all directions.
Lamp<float> bare_lamp(Point<double> position, Rgb<float> intensity, double range, Point<double> anchor) {
    return {.position = as<Point>(cast<float>(position - anchor)),
            .axis = {},
            .dark_chord = 4,
            .intensity = intensity,
            .sharpness = 1,
            .per_range = static_cast<float>(1 / max(range, 1e-30)),
            .power = mean(intensity)};
}

void add(Lights& lights, const PointLight& light, Point<double> anchor) {
    lights.lamps.push_back(bare_lamp(light.position, light.intensity, light.range, anchor));
}

void add(Lights& lights, const SpotLight& light, Point<double> anchor) {
    Lamp<float>& lamp = lights.lamps.emplace_back(bare_lamp(light.position, light.intensity, light.range, anchor));
    const double dark = squared_chord(light.outer_degrees);
    lamp.axis = cast<float>(light.direction);
    lamp.dark_chord = static_cast<float>(dark);
    lamp.sharpness = static_cast<float>(1 / max(dark - squared_chord(light.inner_degrees), 1e-30));
    lamp.ease = light.falloff == SpotLight::Falloff::Smoothstep ? 2 : 0;
    lamp.power *= lamp.dark_chord / 4;
}

void add(Lights& lights, const MappedLight& light, Point<double> anchor) {
    Lamp<float>& lamp =
        lights.lamps.emplace_back(bare_lamp(light.pose.origin, light.intensity, infinity<double>, anchor));
    lamp.map = static_cast<uint32_t>(lights.lamp_maps.size());
    lamp.power *= static_cast<float>(max(mean(integral_of_map(light)), 0) / (4 * pi<double>));
    lights.lamp_maps.push_back(make_lamp_map(light));
}

void add(Lights& lights, const SunLight& light, Point<double> /*anchor*/) {
    constexpr double narrowest_degrees = 0.001;  // Directions in float cannot resolve a smaller disk.
    const double depth = light.degrees < narrowest_degrees ? 0 : squared_chord(light.degrees / 2) / 2;
    lights.sets.push_back({LightSet::Kind::Sun, static_cast<uint32_t>(lights.suns.size())});
    lights.suns.push_back({basis_around(cast<float>(-light.direction)), light.irradiance, static_cast<float>(depth)});
}

void add_environment(Lights& lights, const EnvironmentLight& light, const Lights& earlier) {
    const auto index = static_cast<uint32_t>(lights.environments.size());
    if (is_sampled(lights.environments.emplace_back(make_environment(light, earlier.environments)))) {
        lights.sets.push_back({LightSet::Kind::Environment, index});
    }
}

// Powers are in proportion among lights of one kind.
LightBounds bounds_of(const FlatEmitter<float>& flat) {
    const Point<float> a = flat.corner, b = a + flat.side_s, c = a + flat.side_t;
    const Point<float> last = (flat.flags & flat_flag::rectangle) != 0 ? b + flat.side_t : c;
    const bool is_two_sided = (flat.flags & flat_flag::two_sided) != 0;
    return {merge(merge(merge(Box<float>{a, a}, b), c), last), is_two_sided ? Vector<float>{} : flat.front,
            double{mean(flat.radiance)} * flat.area * (is_two_sided ? 2 : 1)};
}

LightBounds bounds_of(const SphereEmitter<float>& sphere) {
    const Vector<float> half{sphere.radius, sphere.radius, sphere.radius};
    return {{sphere.center - half, sphere.center + half}, {}, mean(sphere.radiance) * square(double{sphere.radius})};
}

LightBounds bounds_of(const QuadricEmitter<float>& quadric) {
    return {to_world(quadric.to_world, Box<float>{{-1, -1, -1}, {1, 1, 1}}), {}, quadric.power};
}

LightBounds bounds_of(const Lamp<float>& lamp) {
    return {{lamp.position, lamp.position}, lamp.axis * (1 - lamp.dark_chord / 4), lamp.power};
}

template <class Member>
void add_sets(Lights& lights, LightSet::Kind kind, const std::vector<Member>& list, bool one_each) {
    const auto count = static_cast<uint32_t>(list.size());
    if (one_each || count == 0) {
        for (uint32_t i = 0; i < count; ++i) lights.sets.push_back({kind, i});
        return;
    }
    std::vector<LightBounds> bounds(count);
    std::ranges::transform(list, bounds.begin(), [](const Member& member) { return bounds_of(member); });
    lights.sets.push_back({kind, 0, count});
    lights.trees.at(static_cast<size_t>(kind)) = make_light_tree(bounds);
}

/// What a sampled light takes from the part or the `Light` that it stands for.
struct LightOwner {
    uint32_t shift = none, light_group = 0;
};

/// For each light of each kind.
using LightOwners = std::map<LightSet::Kind, std::vector<LightOwner>>;

uint32_t add_shift(Lights& lights, Sweep shifts) {
    if (shifts.empty()) return none;
    lights.shifts.push_back(std::move(shifts));
    return static_cast<uint32_t>(lights.shifts.size() - 1);
}

LightOwners owners_of_emitters(Lights& lights, const Scene& scene, std::span<const Placed> parts,
                               const LightGroups& groups) {
    using Kind = LightSet::Kind;
    const Emitters& emitters = lights.emitters;
    LightOwners owners{{Kind::Flat, std::vector<LightOwner>(emitters.flats.size())},
                       {Kind::Sphere, std::vector<LightOwner>(emitters.spheres.size())}};
    lights.shifts_of_parts.assign(parts.size(), none);
    for (size_t i = 0; i < parts.size(); ++i) {
        const uint32_t entry = emitters.of_instance[i];
        const bool is_quadric = emitters.quadric_of_instance[i] != none;
        if (entry == none && !is_quadric) continue;
        if (parts[i].motion) lights.shifts_of_parts[i] = add_shift(lights, shifts_of(parts[i].motion->sweep));
        const LightOwner owner{lights.shifts_of_parts[i],
                               index_of(groups, scene.materials[parts[i].material].light_group)};
        if (is_quadric) {
            owners[Kind::Quadric].push_back(owner);
        } else if (const auto* mesh = std::get_if<Mesh>(&scene.shapes[parts[i].shape])) {
            for (const uint32_t flat : std::span(emitters.flat_of_face).subspan(entry, mesh->triangles.size())) {
                if (flat != none) owners[Kind::Flat][flat] = owner;
            }
        } else {
            owners[Kind::Sphere][entry] = owner;
        }
    }
    return owners;
}

std::vector<uint32_t> field_of(std::span<const LightOwner> owners, uint32_t LightOwner::* field) {
    std::vector<uint32_t> values(owners.size());
    std::ranges::transform(owners, values.begin(), field);
    return values;
}

/// Finds each light's group, and how it moves while the shutter is open.
void add_owners(Lights& lights, const Scene& scene, std::span<const Placed> parts, Point<double> anchor) {
    using Kind = LightSet::Kind;
    const LightGroups groups = light_groups_of(scene);
    LightOwners owners = owners_of_emitters(lights, scene, parts, groups);
    Shutter shutter(scene, anchor);
    for (const Light& light : scene.lights) {
        Kind kind = std::holds_alternative<SunLight>(light.source) ? Kind::Sun : Kind::Lamp;
        if (std::holds_alternative<EnvironmentLight>(light.source)) kind = Kind::Environment;
        owners[kind].push_back(
            {add_shift(lights, shutter.shifts_of(light.mount)), index_of(groups, light.light_group)});
    }
    lights.shifts_of_suns = field_of(owners[Kind::Sun], &LightOwner::shift);
    lights.shifts_of_environments = field_of(owners[Kind::Environment], &LightOwner::shift);
    lights.groups_of_suns = field_of(owners[Kind::Sun], &LightOwner::light_group);
    lights.groups_of_environments = field_of(owners[Kind::Environment], &LightOwner::light_group);
    for (LightSet& set : lights.sets) {
        const std::span own = std::span(owners[set.kind]).subspan(set.first, set.count);
        if (std::ranges::any_of(own, [](LightOwner owner) { return owner.shift != none; }))
            set.shifts = field_of(own, &LightOwner::shift);
        if (groups.size() > 1) set.light_groups = field_of(own, &LightOwner::light_group);
    }
}

double brightness_of(const Scene& scene, std::span<const Placed> parts, const Lights& lights,
                     const Box<float>& bounds) {
    double most = 0;
    for (const Placed& part : parts) most = max(most, max_component(scene.materials[part.material].emission.value));
    for (const auto& lamp : lights.lamps) {
        const double reach = length(cast<double>(diagonal(merge(merge(bounds, lamp.position), Point<float>{}))));
        most = max(most, max(max_component(lamp.intensity), lamp.power) / (reach > 0 ? square(reach) : 1));
    }
    for (const Sun& sun : lights.suns) most = max(most, max_component(sun.irradiance));
    for (const Environment& environment : lights.environments) most = max(most, environment.mean_radiance);
    return most;
}

}  // namespace

Lights compile_lights(const Scene& scene, std::span<const Placed> parts, Emitters emitters, Point<double> anchor,
                      const Box<float>& bounds, const Lights& earlier) {
    Lights lights;
    lights.emitters = std::move(emitters);
    for (const Light& light : scene.lights) {
        const auto add_source = [&]<class Source>(const Source& source) {
            if constexpr (std::is_same_v<Source, EnvironmentLight>) {
                add_environment(lights, source, earlier);
            } else {
                add(lights, source, anchor);
            }
        };
        std::visit(add_source, light.source);
    }
    const bool one_each = lights.emitters.flats.size() + lights.emitters.spheres.size() +
                              lights.emitters.quadrics.size() + lights.lamps.size() <=
                          few_lights;
    add_sets(lights, LightSet::Kind::Flat, lights.emitters.flats, one_each);
    add_sets(lights, LightSet::Kind::Sphere, lights.emitters.spheres, one_each);
    add_sets(lights, LightSet::Kind::Quadric, lights.emitters.quadrics, one_each);
    add_sets(lights, LightSet::Kind::Lamp, lights.lamps, one_each);
    lights.has_trees = !one_each;
    add_owners(lights, scene, parts, anchor);
    lights.brightness = brightness_of(scene, parts, lights, bounds);
    return lights;
}

}  // namespace glimt
