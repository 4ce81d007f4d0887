#pragma once

#include <glimt/io/pbrt/backlog.h>
#include <glimt/io/pbrt/statement.h>
#include <glimt/io/scene_builder.h>

#include <filesystem>
#include <map>

namespace glimt::pbrt {

/// The scene so far, and what the readers of its directives share.
struct Draft : SceneBuilder {
    /// The main file's. Paths are relative to it, also in included files.
    std::filesystem::path folder{};
    /// pbrt keeps the names of the two kinds of texture apart.
    std::map<std::string, Paint> float_textures{}, spectrum_textures{};
    /// By the names that the scene has for them: canonical if they exist.
    std::map<std::string, std::filesystem::path> paths{};
    /// The files that have been asked for. They have their contents once the backlog is finished.
    std::map<std::filesystem::path, std::shared_ptr<const Image>> images{};
    std::map<std::filesystem::path, uint32_t> meshes{};
    /// Most of pbrt's integrators take no notice of media.
    bool renders_media = true;
    /// In metres. Only a lens system minds it.
    double film_diagonal = 0.035;
    std::array<double, 2> transform_times{0, 1};
    Backlog backlog{};
};

/// The path of a file that the scene names, which is canonical if it exists. It joins `Scene::unread`.
const std::filesystem::path& path_of(Draft& draft, const std::string& name);

/// Gives `path_of` the files that a statement names, whether or not they are read.
void mention_files(Draft& draft, const Statement& statement);

/// `path_of` for geometry and includes, which have no stand-in. Throws `Error` at `at` if there is no such file.
[[nodiscard]] const std::filesystem::path& existing_file(Draft& draft, const std::string& name, const Location& at);

/// A statement's "string filename", which it must have.
[[nodiscard]] std::string file_name(Statement& statement);

/// Why the file of this name cannot be read; nothing if it can, or if the name is empty.
[[nodiscard]] std::optional<Message> check_file(Draft& draft, const std::string& name, const Location& at);

/// The stand-in for something that is not modelled, and whose "filename" must still be there.
[[nodiscard]] Paint stand_in_paint(Draft& draft, Statement& statement, Rgb<float> color);

/// A text file of numbers and comments. Nothing if it joins `Scene::missing`.
[[nodiscard]] std::optional<std::vector<double>> read_number_file(Draft& draft, const std::filesystem::path& path,
                                                                  const Location& at);

/// Starts to load an image, unless that has been done. Only deferred steps may look into it. If it cannot be read, it
/// becomes a stand-in of that colour.
[[nodiscard]] std::shared_ptr<const Image> request_image(Draft& draft, const std::filesystem::path& path,
                                                         const Location& at, Rgb<float> color);

/// The same at once, and as a copy of the caller's own.
[[nodiscard]] std::shared_ptr<Image> load_image(Draft& draft, const std::filesystem::path& path, const Location& at,
                                                Rgb<float> color);

}  // namespace glimt::pbrt
