#include <glimt/base/error.h>
#include <glimt/camera/clearance.h>
#include <glimt/render/arena.h>
#include <glimt/render/cameras.h>
#include <glimt/render/compiled_scene.h>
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
std::optional<Point<double>> origin_in_view(const CompiledScene& compiled) {
    constexpr int grid = 7;
    const View<float>& view = compiled.views.front().rendered;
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
    compiled.accelerator->intersect(probes, {.fixed_opacity = true}, hits.data());

    std::optional<Point<double>> world_origin;
    double worst = 256;
    for (size_t i = 0; i < hits.size(); ++i) {
        if (hits[i].instance == none) continue;
        const Vector<double> seen = as<Vector>(at(cast<double>(probes[i].ray), hits[i].t));
        const double distance = view.is_orthographic ? 1 : double{view.advance} + hits[i].t;
        const double frame_height = distance * view.pixel_size.y * height;
        if (length(seen) <= worst * frame_height) continue;
        worst = length(seen) / frame_height;
        world_origin = snapped(compiled.world_origin + seen, frame_height);
    }
    return world_origin;
}

/// Whether an open surface bounds a medium, as a pond's does. A camera outside all shapes' bounds may be in it.
bool has_open_medium(const Scene& scene, CompiledScene& compiled) {
    return std::ranges::any_of(compiled.parts, [&](const PartInstance& part) {
        return scene.materials[part.material].filling && !is_closed(compiled.enclosures.of(part));
    });
}

CompiledView compile_view(const Camera& camera, const Scene& scene, CompiledScene& compiled) {
    constexpr double limit = Primitives::coordinate_limit;
    const View<double> view = make_view(camera, scene.image);
    const auto [left, right, bottom, top] = window_of(view);
    const double spread = max(max(-left, right), max(-bottom, top));
    const double reach = max_component(abs(view.start.origin - compiled.world_origin)) + view.lens_radius + spread;
    if (!(reach <= 16 * limit)) {
        throw Error({}, fmt::format("the camera's view reaches past the limit of {} units", limit));
    }
    MotionKeys motion_keys = Shutter(scene, compiled.world_origin).relative_keys(camera.chain);
    const bool has_motion = !motion_keys.empty() || !compiled.primitives.motions.empty();
    double clear = scene.atmosphere || has_motion ? 0 : clear_depth(view, scene, compiled.parts, compiled.world_origin);
    if (clear > 0 && has_open_medium(scene, compiled)) clear = 0;
    const double slope = view.is_orthographic ? 0 : spread;
    // Limit the advance, since an unbounded plane may first be hit at any distance.
    const double advance = min(max(clear, view.near_clip), 16 * limit / (1 + slope));
    return {view, advance, for_rendering(view, compiled.world_origin, advance), std::move(motion_keys)};
}

std::vector<bool> emissive_materials(const Scene& scene) {
    std::vector<bool> is_emissive(scene.materials.size());
    for (size_t i = 0; i < is_emissive.size(); ++i) is_emissive[i] = emits(scene.materials[i]);
    return is_emissive;
}

}  // namespace

CompiledScene::CompiledScene(const Scene& scene, Point<double> origin, const Execution& execution)
    : world_origin(origin),
      parts(Shutter(scene, world_origin).with_motion(place(scene, world_origin))),
      is_emissive(emissive_materials(scene)),
      enclosures(scene),
      textures(compile_textures(scene, parts, world_origin)),
      primitives(compile_primitives(scene, parts, textures)),
      accelerator(make_accelerator(execution.accelerator, primitives, execution.isa)) {
    for (const Camera& camera : cameras_drawn(scene)) views.push_back(compile_view(camera, scene, *this));
}

std::unique_ptr<CompiledScene> compile_scene(const Scene& scene, const Execution& execution) {
    if (!is_supported(execution.isa)) {
        throw Error({}, fmt::format("this CPU cannot run {} code", name_of(execution.isa)),
                    fmt::format("the newest instruction set that it runs is {}", name_of(best_isa())));
    }
    const Box<double> bounds = quick_bounds(scene, place(scene));
    const Point<double> first_guess =
        is_empty(bounds) ? cameras_drawn(scene).front().pose.origin : snapped(center(bounds), length(diagonal(bounds)));
    return arena_for(execution).execute([&] {
        auto compiled = std::make_unique<CompiledScene>(scene, first_guess, execution);
        if (const auto world_origin = origin_in_view(*compiled)) {
            compiled.reset();  // Free it first, to keep peak memory down.
            compiled = std::make_unique<CompiledScene>(scene, *world_origin, execution);
            compiled->origin_follows_view = true;
        }
        return compiled;
    });
}

bool update_views(CompiledScene& compiled, const Scene& scene) {
    const auto is_same = [](const PartInstance& a, const PartInstance& b) {
        return a.shape == b.shape && a.material == b.material && a.object == b.object && a.placement == b.placement &&
               !a.motion && !b.motion;
    };
    if (compiled.origin_follows_view || is_empty(compiled.primitives.bounds) || !scene.animation.deformers.empty() ||
        !std::ranges::equal(compiled.parts,
                            Shutter(scene, compiled.world_origin).with_motion(place(scene, compiled.world_origin)),
                            is_same)) {
        return false;
    }
    compiled.views.clear();
    for (const Camera& camera : cameras_drawn(scene)) compiled.views.push_back(compile_view(camera, scene, compiled));
    return !origin_in_view(compiled);
}

bool update_textures(CompiledScene& compiled, const Scene& scene) {
    if (compiled.is_emissive != emissive_materials(scene) || !compiled.primitives.opacities.empty() ||
        std::ranges::any_of(scene.materials, is_masked)) {
        return false;
    }
    compiled.textures = compile_textures(scene, compiled.parts, compiled.world_origin);
    return true;
}

}  // namespace glimt
