#include <glimt/base/error.h>
#include <glimt/camera/framing.h>
#include <glimt/image/size.h>
#include <glimt/render/renderer.h>

#include <fmt/core.h>
#include <tbb/task_arena.h>

namespace glimt {
namespace {

tbb::task_arena arena_for(const Execution& execution) {
    return {execution.threads > 0 ? execution.threads : int{tbb::task_arena::automatic}};
}

}  // namespace

Renderer::Renderer(Scene scene, const Execution& execution) : scene_(std::move(scene)), execution_(execution) {
    if (!is_supported(execution.isa)) {
        throw Error({}, fmt::format("this CPU cannot run {} code", name_of(execution.isa)),
                    fmt::format("the newest instruction set that it runs is {}", name_of(best_isa())));
    }
    arena_for(execution).execute([this] {
        for (const Texture& texture : scene_.textures) textures_.push_back(view_of(texture));
        const View<double> exact_view = make_view(cameras_of(scene_).front(), scene_.image.width, scene_.image.height);
        stage_ = set_stage(scene_, textures_, exact_view, execution_);
        view_ = for_rendering(exact_view, *stage_);
        materials_ = compile_materials(scene_.materials);
        lights_ = compile_lights(scene_, stage_->parts, stage_->anchor, stage_->primitives.bounds);
    });
}

Rendering Renderer::render(const Progress& progress) const {
    return render(*stage_->accelerator, scene_.image.spp, scene_.image.max_depth, progress);
}

Rendering Renderer::render(const Accelerator& accelerator, int spp, int max_depth, const Progress& progress) const {
    const ImageSettings& image = scene_.image;
    (void)checked_pixel_count(image.width, image.height, {});
    const FilterTable filter = tabulate(image.filter);
    const World world{
        textures_, stage_->primitives, accelerator, materials_, lights_, filter, static_cast<uint32_t>(max_depth),
        image.seed};
    tbb::task_arena arena = arena_for(execution_);
    const int side =
        execution_.tile > 0 ? execution_.tile : usual_tile_side(image.width, image.height, arena.max_concurrency());
    Film film = make_film(image.width, image.height, lights_.brightness);
    const TraceCounts counts = arena.execute([&] {
        return trace_in_passes(execution_.isa, world, cut_into_tiles(view_, {0, 0, image.width, image.height}, side),
                               spp, film, progress);
    });
    return {develop(film, spp), counts};
}

std::vector<Camera> cameras_of(const Scene& scene) {
    if (!scene.cameras.empty()) return scene.cameras;
    const double aspect = static_cast<double>(scene.image.width) / scene.image.height;
    return {frame_automatically(quick_bounds(scene, place(scene)), aspect)};
}

}  // namespace glimt
