#include <glimt/base/error.h>
#include <glimt/image/size.h>
#include <glimt/render/arena.h>
#include <glimt/render/renderer.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt {
namespace {

FilmFormat film_format(const Scene& scene, const FilterTable& filter) {
    const ImageSettings& image = scene.image;
    const Region region = image.crop.value_or(Region{0, 0, image.width, image.height});
    if (region.x < 0 || region.y < 0 || region.width > image.width - region.x ||
        region.height > image.height - region.y) {
        throw Error({}, fmt::format("the crop {},{},{},{} is not within the frame of {} x {}", region.x, region.y,
                                    region.width, region.height, image.width, image.height));
    }
    (void)checked_pixel_count(region.width, region.height, {});
    return {.region = region,
            .has_alpha = image.transparent || image.background,
            .has_catchers = std::ranges::count(scene.objects, Role::ShadowCatcher, &Object::role) > 0,
            .has_signs = filter.has_negative_lobes,
            .sensitivity = image.sensitivity,
            .sample_limit = image.sample_limit,
            .limited_channels = image.limited_channels,
            .shadow_margin = image.shadow_margin,
            .frame_width = image.width,
            .frame_height = image.height,
            .white_balance = image.white_balance};
}

}  // namespace

Renderer::Renderer(Scene scene, const Execution& execution) : scene_(std::move(scene)), execution_(execution) {
    arena_for(execution).execute([this] {
        stage_ = set_stage(scene_, execution_);
        materials_ = compile_materials(scene_.materials);
        lights_ = compile_lights(scene_, stage_->parts, stage_->textures, stage_->anchor, stage_->primitives.bounds);
        media_ = compile_media(scene_.media, scene_.atmosphere, stage_->anchor, stage_->primitives.bounds);
        materials_.interior_media.front() = media_.atmosphere;
    });
}

Rendering Renderer::render(const Progress& progress) const {
    return render(*stage_->accelerator, scene_.image.spp, scene_.image.max_depth, progress);
}

Rendering Renderer::render(const Accelerator& accelerator, int spp, int max_depth, const Progress& progress) const {
    const ImageSettings& image = scene_.image;
    const FilterTable filter = tabulate(image.filter);
    Film film = make_film(film_format(scene_, filter), max(lights_.brightness, media_.brightness));
    const Region& region = film.format.region;
    const World world{stage_->textures,
                      stage_->primitives,
                      accelerator,
                      materials_,
                      lights_,
                      media_,
                      filter,
                      static_cast<uint32_t>(max_depth),
                      image.seed,
                      !scene_.media.empty() || std::ranges::any_of(materials_.kinds, &MaterialKind::is_clear),
                      scene_.glow_counts_as_light};
    tbb::task_arena arena = arena_for(execution_);
    const int side =
        execution_.tile > 0 ? execution_.tile : usual_tile_side(region.width, region.height, arena.max_concurrency());
    const TraceCounts counts = arena.execute([&] {
        return trace_in_passes(execution_.isa, world, cut_into_tiles(stage_->views, region, side), spp, film, progress);
    });
    return {develop(film, spp), counts};
}

}  // namespace glimt
