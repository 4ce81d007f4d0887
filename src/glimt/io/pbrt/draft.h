#pragma once

#include <glimt/io/pbrt/statement.h>
#include <glimt/io/pbrt/task_queue.h>
#include <glimt/io/scene_builder.h>

#include <filesystem>
#include <map>

namespace glimt::pbrt {

/// Limits what is read to `expansion_limit`. A file is read again for each `Include` of it, and so is a PLY file for
/// each mesh that is displaced or emits a given power.
class ReadBudget {
  public:
    /// Counts one reading of a file. Throws `Error` at `at` past the limit.
    void spend(const std::string& file, size_t size, const Location& at);

  private:
    std::set<std::string> files_;
    size_t distinct_bytes_ = 0, bytes_ = 0;
};

/// The scene so far, and what the readers of its directives share.
struct Draft : SceneBuilder {
    /// The main file's. Paths are relative to it, also in included files.
    std::filesystem::path folder{};
    /// pbrt keeps the names of the two kinds of texture apart.
    std::map<std::string, ShaderParam> float_textures{}, spectrum_textures{};
    /// By the names that the scene has for them: canonical if they exist.
    std::map<std::string, std::filesystem::path> paths{};
    /// The requested images. They have their contents once the task queue is finished.
    std::map<std::filesystem::path, std::shared_ptr<const Image>> images{}, textures{};
    std::map<std::filesystem::path, uint32_t> meshes{};
    ReadBudget budget{};
    /// Most of pbrt's integrators ignore media.
    bool renders_media = true;
    /// In metres. Only the "realistic" camera uses it.
    double film_diagonal = 0.035;
    std::array<double, 2> transform_times{0, 1};
    TaskQueue tasks{};
};

/// The path of a file that the scene names, which is canonical if it exists. It joins `Scene::unread`.
const std::filesystem::path& path_of(Draft& draft, const std::string& name);

/// Records the files that a statement names in `Scene::unread`, whether or not they are read.
void mention_files(Draft& draft, const Statement& statement);

/// `path_of` for geometry and includes, which have no placeholder. Throws `Error` at `at` if there is no such file.
[[nodiscard]] const std::filesystem::path& existing_file(Draft& draft, const std::string& name, const Location& at);

/// A statement's "string filename", which it must have.
[[nodiscard]] std::string file_name(Statement& statement);

/// Why the file of this name cannot be read; nothing if it can, or if the name is empty.
[[nodiscard]] std::optional<Message> check_file(Draft& draft, const std::string& name, const Location& at);

/// A constant in place of an unsupported feature. Its "filename" must still exist.
[[nodiscard]] ShaderParam placeholder_param(Draft& draft, Statement& statement, Rgb<float> color);

/// A text file of numbers and comments. Nothing if it joins `Scene::missing`.
[[nodiscard]] std::optional<std::vector<double>> read_number_file(Draft& draft, const std::filesystem::path& path,
                                                                  const Location& at);

/// Starts to load an image, unless that has been done. Only deferred steps may look into it. If it cannot be read, it
/// becomes a placeholder of that colour.
[[nodiscard]] std::shared_ptr<const Image> request_image(Draft& draft, const std::filesystem::path& path,
                                                         const Location& at, Rgb<float> color);

/// The same for a texture, which may come at a coarse MIP level.
[[nodiscard]] ImageTexture request_texture(Draft& draft, const std::filesystem::path& path, const Location& at,
                                           Rgb<float> color, bool is_srgb);

/// The same as `request_image`, but it loads now, into an image that is not shared.
[[nodiscard]] std::shared_ptr<Image> load_image(Draft& draft, const std::filesystem::path& path, const Location& at,
                                                Rgb<float> color);

}  // namespace glimt::pbrt
