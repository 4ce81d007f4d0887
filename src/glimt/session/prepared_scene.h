#pragma once

#include <glimt/render/pilot.h>
#include <glimt/session/input.h>

namespace glimt {

/// Sets one loaded scene up for picture after picture: each is just as a run of its own would have it, but what stays
/// the same is not built again. It is still of use after it has thrown.
class Director {
  public:
    explicit Director(Input input) : input_(std::move(input)) {}
    Director(const Director&) = delete;
    Director& operator=(const Director&) = delete;
    ~Director() = default;

    /// Warns of what the settings ask for in vain, unless the last picture asked for it too.
    void check(const Settings& settings, const Warn& warn);

    /// The renderer holds until the next call. Throws `Error` if the scene cannot be rendered so.
    [[nodiscard]] const Renderer& set_up(const Settings& settings);

    /// The same for queries, which need no exposure.
    [[nodiscard]] Probe probe(const Settings& settings);

    /// Sets up and renders. The picture has its guides, and is not denoised. `progress` may throw to abandon it.
    /// See `check_missing` for files that the scene lacks.
    [[nodiscard]] Picture shoot(const Settings& settings, const Warn& warn, const Progress& progress = {});

    /// With the camera and the moment of those settings, but no studio. It holds until the next call.
    [[nodiscard]] const Scene& undressed(const Settings& settings);

    /// The input as it was loaded and edited.
    [[nodiscard]] const Input& input();

    /// The same scene, for the caller to change before the next call.
    [[nodiscard]] Scene& edit(Renderer::Change change);

    /// As it stands. Its sources hold for every picture.
    [[nodiscard]] const Scene& scene() const { return input_.scene; }
    [[nodiscard]] const std::string& name() const { return input_.name; }

  private:
    /// What setting up changes in the scene.
    struct Original {
        Convention convention;
        ImageSettings image;
        std::vector<Camera> cameras;
        std::vector<Light> lights;
        size_t nodes = 0;
        /// Those that an animation carries, by their indices.
        std::vector<std::pair<size_t, Object>> carried{};
    };

    /// It takes the scene's cameras.
    static Original original_of(Scene& scene);
    /// The one that is asked for, if it is there, so that a picture does not pay for the others. Otherwise all.
    std::vector<Camera> cameras_for(const Staging& staging, const std::vector<Camera>& all);
    void restore();
    /// But for the frame's number.
    [[nodiscard]] bool is_dressed_for(const Settings& settings) const;
    /// Restores the scene, and gives it the settings' image and camera.
    void begin_anew(const Settings& settings);
    /// Says whether it changed anything.
    bool arrange(const Settings& settings);
    /// Arranges the scene, and brings the renderer up to date.
    void build(const Settings& settings);

    Input input_;
    /// Empty while the scene is as it was loaded.
    std::optional<Original> original_;
    /// Of the loaded cameras, by name. Empty until one is asked for.
    std::map<std::string, size_t> camera_numbers_;
    /// What it has been arranged for, if that went well.
    std::optional<Staging> staging_;
    std::optional<int> frame_;
    bool needs_metering_ = false;

    std::unique_ptr<Renderer> renderer_;
    Renderer::Change change_ = Renderer::Change::Arrangement;
    /// That of the renderer. The studio's ground takes its colour from it.
    std::shared_ptr<const Image> environment_;
    /// What was learned of the scene as it stands, which its next shard need not learn again.
    Pilot pilot_;
};

}  // namespace glimt
