#pragma once

#include <glimt/io/json/editor.h>
#include <glimt/session/option_table.h>
#include <glimt/session/prepared_scene.h>
#include <glimt/session/rendering.h>
#include <glimt/session/serialize.h>

namespace glimt {

/// A scene that a program holds, edits and renders: what the C++ and the Python interface are both made of. One thread
/// may use it at a time. Messages that name no file get the input's name, as on the command line.
class LiveScene {
  public:
    /// A file's path, or the tree of a scene file.
    using Source = std::variant<std::filesystem::path, json::Document>;

    [[nodiscard]] static std::unique_ptr<LiveScene> load(const Source& source, const LoadOptions& options,
                                                         const Warn& warn);
    [[nodiscard]] static std::unique_ptr<LiveScene> unpack(ParcelView pieces);
    LiveScene(Input input, json::Outline outline);

    /// With its edits, and all that it needs: it reads no file when it is unpacked.
    [[nodiscard]] Parcel pack();

    /// It reads an environment map's file again only if that has changed.
    [[nodiscard]] Settings read_settings(const json::Document& options, const Warn& warn);

    /// Denoised if the settings ask for it, unless it is a shard. `progress` is called on this thread, about ten times
    /// a second, and may throw to abandon the picture.
    [[nodiscard]] Rendering render(const Settings& settings, const Warn& warn, const Progress& progress = {});

    /// The absolute paths of the files that the scene names, and of the settings' environment map.
    [[nodiscard]] std::vector<std::string> input_files(const Settings& settings) const;

    /// Calls `ask` with a probe of the scene as those settings show it.
    void query(const Settings& settings, const std::function<void(const Probe&)>& ask);

    /// The JSON of `glimt info`.
    [[nodiscard]] std::string describe(const Settings& settings);

    // See `json::Editor`.
    void set_camera(const json::Document& camera, const Warn& warn);
    void move_camera(const json::Document& pose, const Warn& warn);
    void move_object(const std::string& name, const json::Document& placement);
    void set_material(const std::string& name, const json::Document& material, const Warn& warn);

    /// As it was loaded and edited.
    [[nodiscard]] const Input& input() { return director_.input(); }
    /// As it was last set up.
    [[nodiscard]] const Scene& scene() const { return director_.scene(); }
    /// In the order by which queries number them.
    [[nodiscard]] std::span<const Object> objects() const {
        return {scene().objects.data(), scene().objects.size() - (scene().has_studio_ground ? 1 : 0)};
    }

  private:
    struct MapFile {
        std::filesystem::path path{};
        std::filesystem::file_time_type written{};
        std::shared_ptr<const Image> image{};
    };

    Director director_;
    json::Editor editor_;
    MapFile map_;
    std::unique_ptr<Denoiser> denoiser_;
    int denoiser_threads_ = 0;
};

}  // namespace glimt
