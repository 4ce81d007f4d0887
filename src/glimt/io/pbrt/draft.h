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

/// The canonical path of a file that the scene names. Throws `Error` at `at` if there is no such file.
[[nodiscard]] std::filesystem::path existing_file(const Draft& draft, const std::string& name, const Location& at);

/// The same for a statement's "string filename", which it must have.
[[nodiscard]] std::filesystem::path named_file(Draft& draft, Statement& statement);

/// A text file of numbers and comments.
[[nodiscard]] std::vector<double> read_number_file(Draft& draft, const std::filesystem::path& path);

/// Starts to load an image, unless that has been done. Only deferred steps may look into it.
[[nodiscard]] std::shared_ptr<const Image> request_image(Draft& draft, const std::filesystem::path& path);

}  // namespace glimt::pbrt
