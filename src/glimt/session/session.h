#pragma once

#include <glimt/io/edit/editor.h>
#include <glimt/render/accumulation.h>
#include <glimt/scene/object_mesh.h>
#include <glimt/session/annotations.h>
#include <glimt/session/prepared_scene.h>
#include <glimt/session/rendering.h>

namespace glimt {

/// How a front end follows a render, and stops it. Each may be empty. If `progress` or `on_frame` throws, the render
/// saves its checkpoint and passes the exception on.
struct Callbacks {
    Warn warn{};
    Progress progress{};
    /// Polled from any thread. Once it is true, the render ends with the samples that it has.
    std::function<bool()> is_cancelled{};
    /// The scene is built, and tracing is about to begin.
    std::function<void(const Scene&)> on_start{};
    /// The checkpoint has been read, and has that many samples.
    std::function<void(int samples)> on_resume{};
    /// A checkpoint could not be saved in mid-render, or before an exception is passed on.
    Warn on_save_failure{};
    /// Gets the picture so far with `frame_passes`, about four times a second, and last with `done` at 1.
    std::function<void(Picture, double done)> on_frame{};
    std::set<Pass> frame_passes{};
    /// The picture is about to be denoised.
    std::function<void(const Rendering&)> on_denoise{};
};

/// A loaded scene to render, query and edit: what the command, both libraries and a cluster's workers are made of. One
/// thread may use it at a time. Messages that name no file get the input's name.
class Session {
  public:
    /// Edits need an outline of the scene file, which a scene of many objects is better without.
    enum class Editing : bool { Off, On };

    /// See `read_input`.
    [[nodiscard]] static std::unique_ptr<Session> load(const Source& source, const Options& options, const Warn& warn,
                                                       Editing editing = Editing::On);
    [[nodiscard]] static std::unique_ptr<Session> unpack(ChunksView chunks);
    /// `files` are those that it was read from. Without them, a checkpoint knows the scene by a hash of its data.
    Session(Input input, json::Outline outline, std::optional<std::vector<SourceFile>> files);

    /// With its edits, and all that it needs: it reads no file when it is unpacked.
    [[nodiscard]] Chunks pack();

    /// Makes options ready for the calls below. It reads their environment map, unless it has that file as it is, and
    /// warns of those that can have no effect.
    [[nodiscard]] Options prepare(Options options, const Warn& warn);

    /// Throws `Error` if the scene cannot be rendered so, or the checkpoint is in use or of another job.
    [[nodiscard]] Rendering render(Options options, const Callbacks& callbacks);

    /// For each camera sample of a render with a set count, or of its crop. That render reuses the training.
    [[nodiscard]] double light_paths_per_sample(const Options& options);

    using Needs = PreparedScene::Needs;
    /// Calls `ask` with a ray caster for the scene as those options show it.
    void query(const Options& options, Needs needs, const std::function<void(const RayCaster&)>& ask);

    /// At the options' moment.
    [[nodiscard]] json::NamedObject find_object(const std::string& name, const Options& options);
    [[nodiscard]] WorldMesh mesh_of(json::IndexRange objects, const Options& options);
    /// For each object that the camera would see if it were alone.
    [[nodiscard]] Annotations annotate(const Options& options);

    /// The JSON of `glimt info`.
    [[nodiscard]] std::string describe(const Options& options);

    /// Sets the scene's own size, for which later cameras give their K and viewport.
    void resize(int width, int height);
    void apply_presets(std::span<const json::PresetChoice> choices);
    // See `json::Editor`.
    void set_camera(const json::Document& camera, const Warn& warn);
    void move_camera(const json::Document& pose, const Warn& warn);
    std::string add_object(const json::Document& object, const Warn& warn);
    void remove_object(const std::string& name);
    void set_object(const std::string& name, const json::Document& keys, const Warn& warn);
    void move_object(const std::string& name, const json::Document& placement);
    std::string add_light(const json::Document& light, const Warn& warn);
    void remove_light(const std::string& name);
    void set_light(const std::string& name, const json::Document& keys, const Warn& warn);
    void add_material(const std::string& name, const json::Document& material, const Warn& warn);
    void set_material(const std::string& name, const json::Document& material, const Warn& warn);

    /// The absolute paths of the files that the scene names, and of the options' environment map.
    [[nodiscard]] std::vector<std::string> input_files(const Options& options) const;
    /// Those that it was read from, unless it is known by its data.
    [[nodiscard]] const std::optional<std::vector<SourceFile>>& files() const { return files_; }
    /// As it was loaded and edited.
    [[nodiscard]] const Input& input() { return prepared_.input(); }
    /// With the options of the last call.
    [[nodiscard]] const Scene& scene() const { return prepared_.current().scene; }
    /// That of the render under way, or of the last one.
    [[nodiscard]] const Renderer& renderer() const { return prepared_.renderer(); }
    /// In the order by which queries number them.
    [[nodiscard]] std::span<const Object> objects() const {
        return {scene().objects.data(), own_object_count(scene())};
    }

  private:
    /// Calls `work` with a `Warn`. What it says or throws is about the input, unless it names a file.
    // NOLINTNEXTLINE(modernize-use-nodiscard): some work gives nothing.
    [[nodiscard]] auto about_input(const Warn& warn, const auto& work) const {
        const std::string& name = prepared_.current().name;
        try {
            return work([&](const Message& message) { warn(about(name, message)); });
        } catch (const Error& error) {
            throw Error(about(name, error.message()));
        }
    }

    void edit(Renderer::Change change, const std::function<void(Scene&)>& apply);

    void edit_camera(const std::function<void(Scene&)>& apply);

    /// That of the scene alone, as a file of that format records it. The first call may undo the options.
    const Fingerprint& scene_fingerprint(int format);
    /// That of the whole job. The options must have been applied.
    [[nodiscard]] Fingerprint fingerprint(const Options& options, int format);

    // The steps of a render, in render.cpp.
    [[nodiscard]] Picture without_color(const Options& options, const Callbacks& callbacks);
    [[nodiscard]] Accumulation start(Options& options, const Callbacks& callbacks, Statistics& statistics);
    void trace(Accumulation& accumulation, const Options& options, const Callbacks& callbacks, Rendering& result);
    void resolve_picture(Accumulation accumulation, const Options& options, Rendering& result);
    void finish(const Options& options, const Callbacks& callbacks, Rendering& result);

    PreparedScene prepared_;
    json::Editor editor_;
    std::optional<std::vector<SourceFile>> files_;
    /// By format.
    std::map<int, Fingerprint> scene_fingerprints_;
    /// The last that was read, and the `version_of` its file.
    EnvironmentMap map_;
    std::string map_version_;
    std::unique_ptr<Denoiser> denoiser_;
    int denoiser_threads_ = 0;
    /// The last that was seen to work.
    std::string tone_map_;
    Leftovers leftovers_;
};

}  // namespace glimt
