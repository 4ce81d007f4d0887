#pragma once

#include <glimt/displacement/displacement.h>
#include <glimt/render/trainer.h>
#include <glimt/session/chunks.h>
#include <glimt/session/input.h>
#include <glimt/session/texture_levels.h>

namespace glimt {

/// A loaded scene with one picture's options applied, and its renderer. It undoes them before it applies the next, so
/// each picture is that of a run of its own, but what stays the same is not built again. It is still of use after it
/// has thrown.
class PreparedScene {
  public:
    /// Queries of geometry need no camera and no studio.
    enum class Needs : bool { Geometry, Picture };

    explicit PreparedScene(Input input) : input_(std::move(input)) {}
    PreparedScene(const PreparedScene&) = delete;
    PreparedScene& operator=(const PreparedScene&) = delete;
    ~PreparedScene() = default;

    /// Warns of the options that can have no effect, unless the last picture had them too.
    void check(const Options& options, const Warn& warn);

    /// The renderer holds until the next call. Throws `Error` if the scene cannot be rendered so.
    const Renderer& for_render(const Options& options);

    /// The same for queries, which need no exposure.
    [[nodiscard]] RayCaster for_queries(const Options& options, Needs needs);

    /// With the camera and the moment of those options, but no studio. It holds until the next call.
    [[nodiscard]] const Scene& without_studio(const Options& options);
    /// The same, but it may have the studio too.
    [[nodiscard]] const Scene& posed(const Options& options);
    /// Without the studio, for the caller to keep.
    [[nodiscard]] Scene release(const Options& options) &&;

    /// The input as it was loaded and edited.
    [[nodiscard]] const Input& input();

    /// The same, for the caller to change before the next call.
    [[nodiscard]] Input& edit(Renderer::Change change);

    /// With whatever options were last applied.
    [[nodiscard]] const Input& current() const { return input_; }
    [[nodiscard]] const ImageSettings& loaded_image() const {
        return original_ ? original_->image : input_.scene.image;
    }
    /// That of the last `for_render`.
    [[nodiscard]] const Renderer& renderer() const { return *renderer_; }

    /// What training has learned of the scene as it stands, which its next render or shard need not learn again.
    Trainer trainer;

  private:
    /// What the options change in the scene.
    struct Original {
        ImageSettings image;
        std::vector<Camera> cameras;
        std::vector<Light> lights;
        size_t nodes = 0;
        /// The animated objects, by their indices.
        std::vector<std::pair<size_t, Object>> animated{};
        std::optional<Undisplaced> undisplaced{};
        /// Before any presets: the materials, and the numbers of textures and media.
        struct Materials {
            std::vector<Material> materials;
            size_t textures, media;
        };
        std::optional<Materials> replaced{};
    };

    /// It takes the scene's cameras.
    static Original original_of(Scene& scene);
    /// The one that is asked for, if it is there, so that a picture does not pay for the others. Otherwise all.
    std::vector<Camera> cameras_for(const Overrides& overrides, const std::vector<Camera>& all);
    void restore();
    /// Whether these are the options that it has, but for the frame's number.
    [[nodiscard]] bool has_overrides_of(const Options& options) const;
    /// Restores the scene, and applies the options' image and camera, and the displacement for those.
    void begin_anew(const Options& options);
    /// The camera pose that the studio's light is for. Empty for the camera that is drawn.
    [[nodiscard]] std::optional<Frame<double>> studio_pose(const Overrides& overrides) const;
    /// A scene that is ready for pictures answers queries too, unless they would hit its area lights.
    [[nodiscard]] bool serves(Needs needs) const;
    [[nodiscard]] bool has_applied(const Options& options, Needs needs) const;
    void apply(const Options& options, Needs needs);
    /// Whether a render is too short to repay building the BVH again after a change.
    [[nodiscard]] bool is_short(const Options& options) const;
    /// Applies them, and brings the renderer up to date.
    void build(const Options& options, Needs needs, bool refits);

    Input input_;
    /// Empty while the scene is as it was loaded.
    std::optional<Original> original_;
    /// Of the loaded cameras, by name. Empty until one is asked for.
    std::map<std::string, size_t> camera_numbers_;
    /// What has been applied, if that went well.
    std::optional<Overrides> overrides_;
    std::optional<int> frame_;
    Needs applied_for_ = Needs::Geometry;
    bool needs_metering_ = false, meters_environment_ = false;
    TextureLevels texture_levels_;
    /// Whether shapes have been replaced under their indices, by which the renderer knows them.
    bool has_new_shapes_ = false;

    std::unique_ptr<Renderer> renderer_;
    Renderer::Change change_ = Renderer::Change::Arrangement;
    /// Those that the renderer has for the studio's ground and the area lights.
    Chunks added_materials_;
};

}  // namespace glimt
