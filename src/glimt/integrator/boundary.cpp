#include <glimt/accel/candidates.h>
#include <glimt/integrator/boundary.h>

#include <algorithm>

namespace glimt {
namespace {

/// `surfaces` has each side of an instance once at most, and the fronts first.
void resolve(const World& world, MediumStacks& stacks, std::span<const ListedHit> surfaces, uint32_t ignored_flags,
             Hit<float>& hit, Boundary<float>& boundary) {
    const auto flags_of = [&](uint32_t instance) { return world.primitives.instances[instance].flags; };
    const auto is_solid = [&](uint32_t instance) { return (flags_of(instance) & instance_flag::solid) != 0; };
    const auto refracts = [&](uint32_t instance) { return world.solids.of_instance[instance].interior.ior > 0; };
    const auto is_better = [&](uint32_t instance) {
        if (!is_solid(hit.instance)) return true;
        return refracts(instance) && (!refracts(hit.instance) || prevails(world.solids, instance, hit.instance));
    };
    uint32_t beyond = boundary.beyond;
    for (const auto& [ray, other, from_behind] : surfaces) {
        if ((flags_of(other.instance) & (ignored_flags | instance_flag::translucent)) != 0) continue;
        const Hit<float> there{hit.t, other.instance, other.face, 0};
        if (!is_solid(other.instance)) {
            hit = there;
            return;
        }
        beyond = stacks.crossed(beyond, other.instance, from_behind);
        if (is_better(other.instance)) hit = there;
    }
    boundary.beyond = beyond;
    boundary.eta = stacks.ior_of(beyond) / boundary.ior;
}

}  // namespace

void resolve_boundaries(const World& world, MediumStacks& stacks, std::span<const Query<float>> rays,
                        const BoundaryProbe<float>* probes, const Query<float>* paths, Hit<float>* hits,
                        Boundary<float>* boundaries) {
    const auto own_crossing = [&](uint32_t ray) {
        return ListedHit{ray, hits[probes[ray].index], probes[ray].from_behind != 0};
    };
    const auto side = [](const ListedHit& c) { return std::tuple(c.ray, c.from_behind, c.hit.instance); };
    const auto order = [&](const ListedHit& c) { return std::pair(side(c), c.hit.face); };
    std::vector<ListedHit> others =
        world.accelerator.intersect_all(rays, {.cull_single_sided = true, .ignores_opacity = true});
    // The alpha test is of the path's own ray, so it gives the answer that it gave before.
    std::erase_if(others, [&](const ListedHit& crossing) {
        const uint32_t index = probes[crossing.ray].index;
        return side(crossing) == side(own_crossing(crossing.ray)) ||
               !passes_alpha_test(world.primitives, paths[index],
                                  {hits[index].t, crossing.hit.instance, crossing.hit.face, 0}, {});
    });
    std::ranges::sort(others, {}, order);
    others.erase(std::ranges::unique(others, {}, side).begin(), others.end());

    std::vector<ListedHit> surfaces;
    auto next = others.begin();
    for (uint32_t ray = 0; ray < rays.size(); ++ray) {
        surfaces = {own_crossing(ray)};
        for (; next != others.end() && next->ray == ray; ++next) surfaces.push_back(*next);
        std::ranges::sort(surfaces, {}, order);
        const auto [index, from_behind, ignored_flags, error_bound] = probes[ray];
        boundaries[index].error_bound = error_bound;
        resolve(world, stacks, surfaces, ignored_flags, hits[index], boundaries[index]);
    }
}

}  // namespace glimt
