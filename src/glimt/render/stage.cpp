#include <glimt/base/error.h>
#include <glimt/camera/clearance.h>
#include <glimt/render/arena.h>
#include <glimt/render/cameras.h>
#include <glimt/render/stage.h>
#include <glimt/scene/shutter.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace glimt {
namespace {

/// The nearest point of a power-of-two grid that is a few times coarser than `size`.
Point<double> snapped(Point<double> p, double size) {
    if (!(size > 0 && size < infinity<double>)) return p;
    const double step = std::ldexp(1.0, std::ilogb(size) + 4);
    return {std::round(p.x / step) * step, std::round(p.y / step) * step, std::round(p.z / step) * step};
}

/// A better world origin, if the camera sees something hundreds of frame heights away from the present one.
std::optional<Point<double>> anchor_in_sight(const Stage& stage) {
    constexpr int grid = 7;
    const View<float>& view = stage.views.front().rendered;
    const auto& [left, top, width, height] = view.viewport;
    std::vector<Query<float>> probes;
    for (int row = 0; row < grid; ++row) {
        for (int column = 0; column < grid; ++column) {
            const Vector2<double> point{left + width * (column + 0.5) / grid, top + height * (row + 0.5) / grid};
            const Vector2<float> offset{static_cast<float>(point.x) - view.center.x,
                                        static_cast<float>(point.y) - view.center.y};
            probes.push_back({ray_through(view, offset), infinity<float>, 0});
        }
    }
    std::vector<Hit<float>> hits(probes.size());
    stage.accelerator->intersect(probes, {.fixed_opacity = true}, hits.data());

    std::optional<Point<double>> anchor;
    double worst = 256;
    for (size_t i = 0; i < hits.size(); ++i) {
        if (hits[i].instance == none) continue;
        const Vector<double> seen = as<Vector>(at(cast<double>(probes[i].ray), hits[i].t));
        const double distance = view.is_orthographic ? 1 : double{view.advance} + hits[i].t;
        const double frame_height = distance * view.pixel_size.y * height;
        if (length(seen) <= worst * frame_height) continue;
        worst = length(seen) / frame_height;
        anchor = snapped(stage.anchor + seen, frame_height);
    }
    return anchor;
}

/// Whether an open surface bounds a medium, as a pond's does. A camera outside all shapes' bounds may be in it.
bool has_open_medium(const Scene& scene, Stage& stage) {
    return std::ranges::any_of(stage.parts, [&](const Placed& part) {
        return scene.materials[part.material].filling && !is_closed(stage.enclosures.of(part));
    });
}

StagedView stage_view(const Camera& camera, const Scene& scene, Stage& stage) {
    constexpr double limit = Primitives::coordinate_limit;
    const View<double> view = make_view(camera, scene.image);
    const auto [left, right, bottom, top] = window_of(view);
    const double spread = max(max(-left, right), max(-bottom, top));
    const double reach = max_component(abs(view.start.origin - stage.anchor)) + view.lens_radius + spread;
    if (!(reach <= 16 * limit)) {
        throw Error({}, fmt::format("the camera's view reaches past the limit of {} units", limit));
    }
    Sweep shifts = Shutter(scene, stage.anchor).shifts_of(camera.mount);
    const bool has_motion = !shifts.empty() || !stage.primitives.motions.empty();
    double clear = scene.atmosphere || has_motion ? 0 : clear_depth(view, scene, stage.parts, stage.anchor);
    if (clear > 0 && has_open_medium(scene, stage)) clear = 0;
    const double slope = view.is_orthographic ? 0 : spread;
    // Limit the advance, since an unbounded plane may first be hit at any distance.
    const double advance = min(max(clear, view.near_clip), 16 * limit / (1 + slope));
    return {view, advance, for_rendering(view, stage.anchor, advance), std::move(shifts)};
}

std::vector<bool> glows_of(const Scene& scene) {
    std::vector<bool> glows(scene.materials.size());
    for (size_t i = 0; i < glows.size(); ++i) glows[i] = emits(scene.materials[i]);
    return glows;
}

}  // namespace

Stage::Stage(const Scene& scene, Point<double> origin, const Execution& execution)
    : anchor(origin),
      parts(Shutter(scene, anchor).with_motion(place(scene, anchor))),
      glows(glows_of(scene)),
      enclosures(scene),
      textures(compile_textures(scene, parts, anchor)),
      primitives(compile_primitives(scene, parts, textures)),
      accelerator(make_accelerator(execution.accelerator, primitives, execution.isa)) {
    for (const Camera& camera : cameras_drawn(scene)) views.push_back(stage_view(camera, scene, *this));
}

std::unique_ptr<Stage> set_stage(const Scene& scene, const Execution& execution) {
    if (!is_supported(execution.isa)) {
        throw Error({}, fmt::format("this CPU cannot run {} code", name_of(execution.isa)),
                    fmt::format("the newest instruction set that it runs is {}", name_of(best_isa())));
    }
    const Box<double> bounds = quick_bounds(scene, place(scene));
    const Point<double> first_guess =
        is_empty(bounds) ? cameras_drawn(scene).front().pose.origin : snapped(center(bounds), length(diagonal(bounds)));
    return arena_for(execution).execute([&] {
        auto stage = std::make_unique<Stage>(scene, first_guess, execution);
        if (const auto anchor = anchor_in_sight(*stage)) {
            stage.reset();  // Free it first, to keep peak memory down.
            stage = std::make_unique<Stage>(scene, *anchor, execution);
            stage->is_anchored_by_sight = true;
        }
        return stage;
    });
}

bool restage(Stage& stage, const Scene& scene) {
    const auto is_same = [](const Placed& a, const Placed& b) {
        return a.shape == b.shape && a.material == b.material && a.object == b.object && a.placement == b.placement &&
               !a.motion && !b.motion;
    };
    if (stage.is_anchored_by_sight || is_empty(stage.primitives.bounds) || !scene.animation.deformers.empty() ||
        !std::ranges::equal(stage.parts, Shutter(scene, stage.anchor).with_motion(place(scene, stage.anchor)),
                            is_same)) {
        return false;
    }
    stage.views.clear();
    for (const Camera& camera : cameras_drawn(scene)) stage.views.push_back(stage_view(camera, scene, stage));
    return !anchor_in_sight(stage);
}

bool repaint(Stage& stage, const Scene& scene) {
    if (stage.glows != glows_of(scene) || !stage.primitives.opacities.empty() ||
        std::ranges::any_of(scene.materials, is_masked)) {
        return false;
    }
    stage.textures = compile_textures(scene, stage.parts, stage.anchor);
    return true;
}

}  // namespace glimt
