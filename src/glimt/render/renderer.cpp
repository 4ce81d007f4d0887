#include <glimt/base/error.h>
#include <glimt/camera/framing.h>
#include <glimt/render/renderer.h>
#include <glimt/render/stage.h>

#include <fmt/core.h>
#include <tbb/task_arena.h>

namespace glimt {

struct Renderer::Compiled {
    Compiled(Scene source, const Execution& how)
        : scene(std::move(source)), execution(how), arena(how.threads > 0 ? how.threads : tbb::task_arena::automatic) {
        arena.execute([this] {
            for (const Texture& texture : scene.textures) textures.push_back(view_of(texture));
            const View<double> exact_view = make_view(cameras_of(scene).front(), scene.image.width, scene.image.height);
            stage = set_stage(scene, textures, exact_view, execution.accelerator);
            view = for_rendering(exact_view, *stage);
            materials = compile_materials(scene.materials);
            lights = compile_lights(scene, stage->parts, stage->anchor, stage->primitives.bounds);
        });
    }

    Scene scene;
    Execution execution;
    tbb::task_arena arena;
    std::vector<TextureView> textures;
    std::unique_ptr<Stage> stage;
    View<float> view{};
    Materials materials;
    Lights lights;
};

Renderer::Renderer(Scene scene, const Execution& execution) {
    if (!is_supported(execution.isa)) {
        throw Error({}, fmt::format("this CPU cannot run {} code", name_of(execution.isa)),
                    fmt::format("the newest instruction set that it runs is {}", name_of(best_isa())));
    }
    compiled_ = std::make_unique<Compiled>(std::move(scene), execution);
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Rendering Renderer::render(const Progress& progress) const {
    Compiled& compiled = *compiled_;
    const ImageSettings& image = compiled.scene.image;
    const FilterTable filter = tabulate(image.filter);
    const World world{compiled.textures,
                      compiled.stage->primitives,
                      *compiled.stage->accelerator,
                      compiled.materials,
                      compiled.lights,
                      filter,
                      static_cast<uint32_t>(image.max_depth),
                      image.seed};
    const int side = compiled.execution.tile > 0
                         ? compiled.execution.tile
                         : usual_tile_side(image.width, image.height, compiled.arena.max_concurrency());
    Film film = make_film(image.width, image.height, compiled.lights.brightness);
    const TraceCounts counts = compiled.arena.execute([&] {
        return trace_in_passes(compiled.execution.isa, world,
                               cut_into_tiles(compiled.view, {0, 0, image.width, image.height}, side), image.spp, film,
                               progress);
    });
    return {develop(film, image.spp), counts};
}

std::vector<Camera> cameras_of(const Scene& scene) {
    if (!scene.cameras.empty()) return scene.cameras;
    const double aspect = static_cast<double>(scene.image.width) / scene.image.height;
    return {frame_automatically(quick_bounds(scene, place(scene)), aspect)};
}

}  // namespace glimt
