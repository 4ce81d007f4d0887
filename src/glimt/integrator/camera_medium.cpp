#include <glimt/integrator/camera_medium.h>
#include <glimt/integrator/kernel.h>

#include <algorithm>

namespace glimt {
namespace {

/// Those with solids, ray by ray and from the farthest in. A front comes before a back in the same place.
std::vector<ListedHit> crossings_inward(const World& world, std::span<const Query<float>> rays) {
    std::vector<ListedHit> crossings = world.accelerator.intersect_all(rays, {.fixed_opacity = true});
    std::erase_if(crossings, [&](const ListedHit& crossing) {
        return (world.primitives.instances[crossing.hit.instance].flags & instance_flag::solid) == 0;
    });
    const auto order = [](const ListedHit& c) {
        return std::tuple(c.ray, -c.hit.t, !c.from_behind, c.hit.instance, c.hit.face);
    };
    std::ranges::sort(crossings, {}, order);
    crossings.erase(std::ranges::unique(crossings, {}, order).begin(), crossings.end());
    return crossings;
}

}  // namespace

void find_stacks(const World& world, MediumStacks& stacks, std::span<const Query<float>> rays, uint32_t* found) {
    // Three rays vote, since one may pass through a hole or an edge. They lean by 45 degrees, so that an open surface
    // holds only what lies less deep than it is wide.
    constexpr std::array<Vector<float>, 3> ways{{{0.973f, 0.231f, 1}, {-0.689f, 0.727f, 1}, {-0.283f, -0.959f, 1}}};
    const Basis<float> axes = basis_around(world.solids.up);
    std::vector<Query<float>> upward;
    for (const Query<float>& query : rays) {
        for (const Vector<float> way : ways)
            upward.push_back({{query.ray.origin, to_world(axes, way)}, infinity<float>, query.time});
    }
    std::vector votes(upward.size(), world.media.atmosphere);
    for (const auto& [ray, hit, from_behind] : crossings_inward(world, upward)) {
        votes[ray] = stacks.crossed(votes[ray], hit.instance, !from_behind);
    }
    for (size_t i = 0; i < votes.size(); i += ways.size()) *found++ = votes[votes[i + 1] == votes[i + 2] ? i + 1 : i];
}

uint32_t with_hidden_solids(const World& world, MediumStacks& stacks, uint32_t stack, const Query<float>& query,
                            float t) {
    // A little before `t`, since the solid may stand on the surface that is there.
    const float before = max(t - 0x1p-16f * (t + max_component(abs(query.ray.origin))), 0.5f * t);
    const Query<float> there{{at(query.ray, before), {}}, 0, query.time};
    uint32_t whole = 0;
    find_stacks(world, stacks, {&there, 1}, &whole);
    for (const uint32_t solid : stacks.instances_in(whole)) {
        if (world.solids.of_instance[solid].is_hidden_from_camera) stack = stacks.with(stack, solid);
    }
    return stack;
}

CameraMedium camera_medium(const World& world, const View<float>& view, const MotionKeys& motion_keys) {
    if (world.solids.of_instance.empty()) return {};
    const FlushDenormals flush;
    const auto start_at = [&](double x, double y, float time) {
        const auto& [left, top, width, height] = view.viewport;
        const Vector2<float> point{static_cast<float>(left + x * width), static_cast<float>(top + y * height)};
        const Point<float> start = ray_through(view, point - view.center).origin;
        return motion_keys.empty() ? start : cast<float>(to_world(frame_at(motion_keys, time), cast<double>(start)));
    };

    // At each of a few moments: the middle of the view, and a grid of lines across it.
    constexpr int steps = 64;
    const int moments = world.has_motion ? steps : 0;
    std::vector<Query<float>> middles, lines;
    for (int moment = 0; moment <= moments; ++moment) {
        const float time = static_cast<float>(moment) / steps;
        const auto add_line = [&](Point<float> from, Point<float> to) {
            if (from != to) lines.push_back({{from, to - from}, 1, time});
        };
        middles.push_back({{start_at(0.5, 0.5, time), {}}, 0, time});
        for (int step = 0; step <= steps; ++step) {
            const double share = double{1} * step / steps;
            add_line(start_at(0, share, time), start_at(1, share, time));
            add_line(start_at(share, 0, time), start_at(share, 1, time));
        }
    }
    MediumStacks stacks(world.solids, world.media.records.size());
    std::vector<uint32_t> found(middles.size());
    find_stacks(world, stacks, middles, found.data());
    return {std::ranges::count(found, found.front()) <= moments || !crossings_inward(world, lines).empty(),
            stacks.instances_in(found.front())};
}

}  // namespace glimt
