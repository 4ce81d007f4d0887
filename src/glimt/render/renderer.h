#pragma once

#include <glimt/render/query/ray_caster.h>
#include <glimt/render/tiles.h>

#include <memory>

namespace glimt {

/// A scene compiled into the tables that rays read. `accumulate` and `resolve` make pictures with it.
class Renderer {
  public:
    /// What may be new in a scene: its objects, cameras, lights, filter and studio; or its materials, textures and
    /// media as well. Its seed, depth and sample count are read afresh by each render.
    enum class Change : uint8_t { Arrangement, Materials };

    /// Renders through `cameras_drawn`. The scene must outlive it. Throws `Error` if it cannot be rendered so.
    explicit Renderer(const Scene& scene, const Execution& execution = {});
    explicit Renderer(Scene&& scene, const Execution& execution = {}) = delete;

    /// Catches up with the scene. The result is that of a new renderer, but what has not changed is not built again.
    /// If it throws, the renderer is of no more use.
    void update(Change change);

    /// Builds the accelerator again if it has been refitted.
    void undo_refits();

    /// Takes the threads, the tile size and `refits`. Says no if the rest differs, for which a new renderer is needed.
    [[nodiscard]] bool adopt(const Execution& execution);

    /// For the scene's image, with no passes. Throws `Error` for a crop that is not within the frame.
    [[nodiscard]] FilmFormat film_format() const;
    [[nodiscard]] Film make_film(const FilmFormat& format) const;

    /// With the scene's own depth and accelerator.
    [[nodiscard]] World world() const { return world(scene_.image.max_depth, *compiled_->accelerator); }
    /// The accelerator must be over `compiled().primitives`.
    [[nodiscard]] World world(std::optional<int> max_depth, const Accelerator& accelerator) const;

    /// Adds the samples numbered from `first` up to `end` to each pixel of the film that has not stopped. If it is
    /// cancelled, the pixels that got them are marked as ahead.
    TraceCounts trace(const World& world, Film& film, int first, int end, const Progress& progress = {},
                      const Cancellation& is_cancelled = {}) const;

    [[nodiscard]] RayCaster caster() const { return {scene_, *compiled_, execution_}; }
    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const CompiledScene& compiled() const { return *compiled_; }
    [[nodiscard]] const Execution& execution() const { return execution_; }

  private:
    void compile_shading(bool with_materials, bool with_emitters);
    void note_features();

    const Scene& scene_;
    Execution execution_;
    std::unique_ptr<CompiledScene> compiled_;
    Filter tabulated_;
    FilterTable filter_;
    LightGroups light_groups_;
    Materials materials_;
    Lights lights_;
    Media media_;
    Solids solids_;
    std::vector<std::pair<const View<float>*, CameraMedium>> camera_media_;
    /// See `World`.
    bool has_transparent_shadows_ = false, has_hidden_faces_ = false;
};

}  // namespace glimt
