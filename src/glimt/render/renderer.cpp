#include <glimt/base/error.h>
#include <glimt/image/size.h>
#include <glimt/render/arena.h>
#include <glimt/render/renderer.h>

namespace glimt {

Renderer::Renderer(Scene scene, const Execution& execution) : scene_(std::move(scene)), execution_(execution) {
    arena_for(execution).execute([this] {
        stage_ = set_stage(scene_, execution_);
        materials_ = compile_materials(scene_.materials);
        lights_ = compile_lights(scene_, stage_->parts, stage_->textures, stage_->anchor, stage_->primitives.bounds);
    });
}

Rendering Renderer::render(const Progress& progress) const {
    return render(*stage_->accelerator, scene_.image.spp, scene_.image.max_depth, progress);
}

Rendering Renderer::render(const Accelerator& accelerator, int spp, int max_depth, const Progress& progress) const {
    const ImageSettings& image = scene_.image;
    (void)checked_pixel_count(image.width, image.height, {});
    const FilterTable filter = tabulate(image.filter);
    const World world{stage_->textures,
                      stage_->primitives,
                      accelerator,
                      materials_,
                      lights_,
                      filter,
                      static_cast<uint32_t>(max_depth),
                      image.seed};
    tbb::task_arena arena = arena_for(execution_);
    const int side =
        execution_.tile > 0 ? execution_.tile : usual_tile_side(image.width, image.height, arena.max_concurrency());
    Film film = make_film(image.width, image.height, lights_.brightness);
    const TraceCounts counts = arena.execute([&] {
        return trace_in_passes(execution_.isa, world,
                               cut_into_tiles(stage_->views, {0, 0, image.width, image.height}, side), spp, film,
                               progress);
    });
    return {develop(film, spp), counts};
}

}  // namespace glimt
