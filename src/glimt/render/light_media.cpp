#include <glimt/accel/surface.h>
#include <glimt/render/light_media.h>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

namespace glimt {
namespace {

bool has_boundary(const MaterialRecord<float>& material) { return (material.flags & material_flag::has_boundary) != 0; }

/// Where materials name the media on their sides: the one on the near side of the first such surface that a few random
/// walks meet.
uint32_t named_medium_at(const World& world, const LightPlace& place) {
    constexpr uint32_t walks = 16, steps = 16;
    const auto& materials = world.materials.records;
    if (place.material != none && has_boundary(materials[place.material])) return materials[place.material].outside;
    const auto way = [](uint32_t n) {
        return sample_cone<float>({to_fraction(hash(n, 0)), to_fraction(hash(n, 1))}, 2);
    };
    std::vector<Query<float>> rays;
    for (uint32_t i = 0; i < walks; ++i) rays.push_back({{place.position, way(i)}, infinity<float>, 0});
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
                 0});
        }
        rays = std::move(next);
    }
    return world.media.atmosphere;
}

}  // namespace

void find_light_media(LightSources& sources, const World& world, std::span<const LightPlace> places) {
    sources.media = {{world.media.atmosphere}};
    const bool has_boundaries = std::ranges::any_of(world.materials.records, has_boundary);
    if (!has_boundaries && world.solids.of_instance.empty()) return;
    std::vector<LightMedium> around(places.size(), sources.media.front());
    tbb::parallel_for(tbb::blocked_range<size_t>(0, places.size(), 64), [&](const auto& range) {
        const FlushDenormals flush;
        MediumStacks stacks(world.solids, world.media.records.size());
        for (size_t i = range.begin(); i != range.end(); ++i) {
            if (has_boundaries) around[i].medium = named_medium_at(world, places[i]);
            if (world.solids.of_instance.empty()) continue;
            const Query<float> at_light{{places[i].position, {}}, 0, 0};
            uint32_t stack = 0;
            find_stacks(world, stacks, {&at_light, 1}, &stack);
            around[i].solids = stacks.instances_in(stack);
        }
    });
    std::map<LightMedium, uint32_t> numbers{{sources.media.front(), 0}};
    for (size_t i = 0; i < places.size(); ++i) {
        const auto [entry, is_new] = numbers.try_emplace(around[i], static_cast<uint32_t>(sources.media.size()));
        if (is_new) sources.media.push_back(around[i]);
        sources.lights[i].medium = entry->second;
    }
}

}  // namespace glimt
