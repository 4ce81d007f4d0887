#include <glimt/base/error.h>
#include <glimt/camera/clearance.h>
#include <glimt/render/arena.h>
#include <glimt/render/cameras.h>
#include <glimt/render/compiled_scene.h>
#include <glimt/render/query/ray_caster.h>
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

/// The world origin: `center`, unless the camera sees something hundreds of frame heights away from that. The probes
/// are exact, so the answer does not depend on the origin that the scene has now.
Point<double> origin_for_view(const Scene& scene, const CompiledScene& compiled, const Execution& execution,
                              Point<double> center) {
    constexpr int grid = 7;
    const View<double>& view = compiled.views.front().exact;
    const auto& [left, top, width, height] = view.viewport;
    const RayCaster caster(scene, compiled, execution);
    std::vector<RayRange> probes;
    for (int row = 0; row < grid; ++row) {
        for (int column = 0; column < grid; ++column) {
            RayRange probe =
                caster.ray_through({left + width * (column + 0.5) / grid, top + height * (row + 0.5) / grid});
            probe.is_from_camera = false;
            if (!caster.why_invalid(probe)) probes.push_back(probe);
        }
    }
    Point<double> world_origin = center;
    double worst = 256;
    for (const std::optional<ExactHit>& hit : caster.trace(probes)) {
        if (!hit) continue;
        const double frame_height = (view.is_orthographic ? 1 : hit->t) * view.pixel_size.y * height;
        const double offset = length(hit->position - center);
        if (offset <= worst * frame_height) continue;
        worst = offset / frame_height;
        world_origin = snapped(hit->position, frame_height);
    }
    return world_origin;
}

/// Whether an open surface bounds a medium, as a pond's does. A camera outside all shapes' bounds may be in it.
bool has_open_medium(const Scene& scene, CompiledScene& compiled) {
    return std::ranges::any_of(compiled.parts, [&](const PartInstance& part) {
        return scene.materials[part.material].filling && !is_closed(enclosure_of(scene, part, compiled.enclosures));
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

bool is_same_part(const PartInstance& a, const PartInstance& b) {
    return a.shape == b.shape && a.material == b.material && a.object == b.object && a.placement == b.placement &&
           a.scene_origin == b.scene_origin && a.reversed == b.reversed && !a.motion && !b.motion;
}

/// All that our BVH is built over, but for the vertices.
auto bounded_items(const Primitives& primitives) {
    std::vector<std::pair<Point<float>, Point<float>>> boxes;
    boxes.reserve(primitives.mesh_instances.size() + primitives.bounded_count);
    for (const MeshInstance& inst : primitives.mesh_instances) boxes.emplace_back(inst.bounds.min, inst.bounds.max);
    for (uint32_t i = 0; i < primitives.bounded_count; ++i)
        boxes.emplace_back(primitives.analytics[i].bounds.min, primitives.analytics[i].bounds.max);
    return std::tuple(primitives.meshes.size(), primitives.mesh_instances.size(), std::move(boxes));
}

/// Compiles the geometry for that world origin, unless it is the same as it was. Says whether it did.
bool compile_geometry(CompiledScene& compiled, const Scene& scene, Point<double> world_origin,
                      const Execution& execution, bool has_new_materials) {
    std::vector<PartInstance> parts = Shutter(scene, world_origin).with_motion(place(scene, world_origin));
    if (!has_new_materials && world_origin == compiled.world_origin && scene.animation.deformers.empty() &&
        std::ranges::equal(compiled.parts, parts, is_same_part)) {
        return false;
    }
    compiled.world_origin = world_origin;
    compiled.parts = std::move(parts);
    compiled.textures = compile_textures(scene, compiled.parts, world_origin,
                                         has_new_materials ? Tangents{} : std::move(compiled.textures.tangents));
    const auto items_before = bounded_items(compiled.primitives);
    compiled.primitives = compile_primitives(scene, compiled.parts, compiled.textures, std::move(compiled.primitives));
    const bool has_moved = std::ranges::any_of(compiled.primitives.meshes, &StoredMesh::is_dirty) ||
                           bounded_items(compiled.primitives) != items_before;
    if (compiled.accelerator && (execution.refits || !has_moved) && compiled.accelerator->update(has_moved)) {
        compiled.is_refitted |= has_moved;
    } else {
        rebuild_accelerator(compiled, execution);
    }
    return true;
}

void compile_views(CompiledScene& compiled, const Scene& scene) {
    compiled.views.clear();
    for (const Camera& camera : cameras_drawn(scene)) compiled.views.push_back(compile_view(camera, scene, compiled));
}

}  // namespace

std::unique_ptr<CompiledScene> compile_scene(const Scene& scene, Execution execution) {
    if (!is_supported(execution.isa)) {
        throw Error({}, fmt::format("this CPU cannot run {} code", name_of(execution.isa)),
                    fmt::format("the newest instruction set that it runs is {}", name_of(best_isa())));
    }
    auto compiled = std::make_unique<CompiledScene>();
    execution.refits = false;
    update_scene(*compiled, scene, execution, true);
    return compiled;
}

bool update_scene(CompiledScene& compiled, const Scene& scene, const Execution& execution, bool has_new_materials) {
    compiled.enclosures.refresh(scene);
    compiled.boundaries.refresh(scene);
    compiled.primitives.shape_bounds.refresh(scene);
    const Box<double> bounds = quick_bounds(scene, place(scene), compiled.primitives.shape_bounds);
    const Point<double> middle =
        is_empty(bounds) ? cameras_drawn(scene).front().pose.origin : snapped(center(bounds), length(diagonal(bounds)));
    const bool keeps_origin =
        std::exchange(compiled.center, middle) == middle && execution.accelerator == AcceleratorKind::Bvh;
    const Point<double> first_guess = keeps_origin ? compiled.world_origin : middle;
    return arena_for(execution).execute([&] {
        bool has_changed = compile_geometry(compiled, scene, first_guess, execution, has_new_materials);
        compile_views(compiled, scene);
        if (const Point<double> origin = origin_for_view(scene, compiled, execution, middle); origin != first_guess) {
            has_changed |= compile_geometry(compiled, scene, origin, execution, false);
            compile_views(compiled, scene);
        }
        return has_changed;
    });
}

void rebuild_accelerator(CompiledScene& compiled, const Execution& execution) {
    compiled.accelerator.reset();  // Free it first, to keep peak memory down.
    compiled.accelerator = arena_for(execution).execute(
        [&] { return make_accelerator(execution.accelerator, compiled.primitives, execution.isa); });
    compiled.is_refitted = false;
}

}  // namespace glimt
