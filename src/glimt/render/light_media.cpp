#include <glimt/accel/surface.h>
#include <glimt/render/light_media.h>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <set>

namespace glimt {
namespace {

bool has_boundary(const MaterialRecord<float>& material) { return (material.flags & material_flag::has_boundary) != 0; }

/// A point just beside a light.
struct Probe {
    Point<float> position;
    bool is_behind = false;
    float time = 0;
};

std::vector<Probe> probes_of(const QuadricEmitter<float>& quadric) {
    std::vector<Probe> probes;
    const bool is_disk = (quadric.flags & quadric_flag::disk) != 0,
               is_reversed = (quadric.flags & quadric_flag::reversed) != 0;
    for (const bool is_inside : {false, true}) {
        if ((quadric.flags & (is_inside ? quadric_flag::inside : quadric_flag::outside)) == 0) continue;
        const float lift = is_inside ? -0.001f : 0.001f;
        for (const float side : {-1.0f, 1.0f}) {
            const Point<float> local =
                is_disk ? Point<float>{0.9f * side, 0, lift} : Point<float>{side * (1 + lift), 0, 0};
            probes.push_back({to_world(quadric.to_world, local), is_inside != is_reversed});
        }
    }
    return probes;
}

/// Near the ends of the light with that number, where it is when the shutter opens.
std::vector<Probe> probes_of(const Lights& lights, uint32_t number) {
    using Kind = LightSet::Kind;
    std::vector<Probe> probes;
    if (number < first_number(lights, Kind::Sphere)) {
        const FlatEmitter<float>& flat = lights.emitters.flats[number];
        const Vector<float> lift = flat.front * (8 * flat.error_bound);
        for (const auto [s, t] : std::array<Vector2<float>, 3>{{{0.05f, 0.05f}, {0.9f, 0.05f}, {0.05f, 0.9f}}}) {
            probes.push_back({flat.corner + flat.side_s * s + flat.side_t * t + lift});
        }
        if ((flat.flags & flat_flag::two_sided) != 0) probes.push_back({probes[0].position - lift * 2.0f, true});
    } else if (number < first_number(lights, Kind::Quadric)) {
        const SphereEmitter<float>& sphere = lights.emitters.spheres[number - first_number(lights, Kind::Sphere)];
        const Vector<float> aslant = Vector<float>{0.5f, 0.6f, 0.63f} * sphere.radius;
        probes = {{sphere.center + aslant}, {sphere.center - aslant}};
    } else if (number < first_number(lights, Kind::Punctual)) {
        probes = probes_of(lights.emitters.quadrics[number - first_number(lights, Kind::Quadric)]);
    } else {
        probes = {{lights.punctuals[number - first_number(lights, Kind::Punctual)].position}};
    }
    return probes;
}

/// The same, and at later moments if it moves.
std::vector<Probe> probes_over_time(const Lights& lights, uint32_t number) {
    std::vector<Probe> probes = probes_of(lights, number);
    for (const LightSet& set : lights.sets) {
        const uint32_t member = number - first_number(lights, set.kind) - set.first;
        if (member >= set.motion_keys.size() || set.motion_keys[member] == none) continue;
        for (const float time : {0.5f, 1.0f}) {
            const Frame<double> moved = frame_at(lights.motion_keys[set.motion_keys[member]], time);
            probes.push_back(
                {cast<float>(to_world(moved, cast<double>(probes[0].position))), probes[0].is_behind, time});
        }
    }
    return probes;
}

/// Where materials name the media on their sides: the one on the near side of the first such surface that a few random
/// walks meet.
uint32_t named_medium_at(const World& world, const Probe& probe) {
    constexpr uint32_t walks = 16, steps = 16;
    const auto& materials = world.materials.records;
    const auto way = [](uint32_t n) {
        return sample_cone<float>({to_fraction(hash(n, 0)), to_fraction(hash(n, 1))}, 2);
    };
    std::vector<Query<float>> rays(walks);
    for (uint32_t i = 0; i < walks; ++i) rays[i] = {{probe.position, way(i)}, infinity<float>, probe.time};
    for (uint32_t step = 1; step <= steps && !rays.empty(); ++step) {
        std::vector<Hit<float>> hits(rays.size());
        world.accelerator.intersect(rays, {}, hits.data());
        std::vector<Query<float>> next;
        for (uint32_t i = 0; i < rays.size(); ++i) {
            if (hits[i].instance == none) continue;
            const Surface<float> surface = surface_at(world.primitives, rays[i], hits[i]);
            const MaterialRecord<float>& material = materials[surface.material];
            const bool from_behind = dot(surface.normal, rays[i].ray.direction) > 0;
            if (has_boundary(material)) return from_behind ? material.inside : material.outside;
            const bool goes_behind = from_behind != world.materials.kinds[surface.material].transmits;
            const Vector<float> side = goes_behind ? -surface.normal : surface.normal,
                                direction = way(step * walks + i);
            next.push_back(
                {{surface.position + side * surface.error_bound, direction * copysign(1.0f, dot(direction, side))},
                 infinity<float>,
                 probe.time});
        }
        rays = std::move(next);
    }
    return world.media.atmosphere;
}

LightMedium medium_at(const World& world, MediumStacks& stacks, const Probe& probe, uint32_t instance,
                      bool has_boundaries) {
    LightMedium around{world.media.atmosphere};
    const auto* own =
        instance != none ? &world.materials.records[world.primitives.instances[instance].material] : nullptr;
    if (own != nullptr && has_boundary(*own)) {
        around.medium = probe.is_behind ? own->inside : own->outside;
    } else if (has_boundaries) {
        around.medium = named_medium_at(world, probe);
    }
    if (world.solids.of_instance.empty()) return around;
    const Query<float> at_light{{probe.position, {}}, 0, probe.time};
    uint32_t stack = 0;
    find_stacks(world, stacks, {&at_light, 1}, &stack);
    around.solids = stacks.instances_in(stack);
    return around;
}

/// Where each run of lights starts, and where the last ends. The triangles of a large mesh are probed by runs.
std::vector<uint32_t> runs_of(std::span<const uint32_t> instances) {
    constexpr size_t usual_runs = 1024;
    std::vector<uint32_t> starts;
    for (uint32_t i = 0; i < instances.size(); ++i) {
        const bool goes_on = i > 0 && instances[i] != none && instances[i] == instances[i - 1];
        if (!goes_on || i - starts.back() > instances.size() / usual_runs) starts.push_back(i);
    }
    starts.push_back(static_cast<uint32_t>(instances.size()));
    return starts;
}

}  // namespace

void find_light_media(LightSources& sources, const World& world, std::span<const uint32_t> instances) {
    sources.media = {{world.media.atmosphere}};
    const bool has_boundaries = std::ranges::any_of(world.materials.records, has_boundary);
    if (!has_boundaries && world.solids.of_instance.empty()) return;
    const std::vector<uint32_t> starts = runs_of(instances);
    std::vector<std::set<LightMedium>> found(starts.size() - 1);
    tbb::parallel_for(tbb::blocked_range<size_t>(0, found.size(), 16), [&](const auto& range) {
        const FlushDenormals flush;
        MediumStacks stacks(world.solids, world.media.records.size());
        for (size_t run = range.begin(); run != range.end(); ++run) {
            for (const uint32_t light : std::set{starts[run], starts[run + 1] - 1}) {
                for (const Probe& probe : probes_over_time(world.lights, light)) {
                    found[run].insert(medium_at(world, stacks, probe, instances[light], has_boundaries));
                }
            }
        }
    });
    std::map<LightMedium, uint32_t> numbers{{sources.media.front(), 0}};
    for (size_t run = 0; run < found.size(); ++run) {
        const auto [entry, is_new] =
            numbers.try_emplace(*found[run].begin(), static_cast<uint32_t>(sources.media.size()));
        if (is_new) sources.media.push_back(entry->first);
        for (uint32_t light = starts[run]; light < starts[run + 1]; ++light) {
            sources.lights[light].medium = entry->second;
            if (found[run].size() > 1) sources.chances[light] = 0;
        }
    }
}

}  // namespace glimt
