#pragma once

#include <glimt/io/json/outline.h>
#include <glimt/io/json/tree.h>

#include <map>

namespace glimt::json {

/// Changes a loaded scene of any format, by keys as a scene file has them. An edit that throws `Error` changes nothing.
/// Each must be given the same scene, as it was loaded but for the earlier edits.
class Editor {
  public:
    Editor(const Scene& scene, Outline outline);

    /// Replaces the camera of its "name", or adds it. Without a name it replaces the first.
    void set_camera(Scene& scene, const Document& camera, const Warn& warn);

    /// Gives the camera of that "name", or the first, a new position or aim, or both. Its lens stays. The scene must
    /// have a camera.
    void move_camera(Scene& scene, const Document& pose, const Warn& warn);

    /// Replaces the keys of its placement that are given. Its children come along.
    void move_object(Scene& scene, const std::string& name, const Document& placement);

    /// Replaces every material of that name.
    void set_material(Scene& scene, const std::string& name, const Document& material, const Warn& warn);

    [[nodiscard]] const Outline& outline() const { return outline_; }

  private:
    struct Recipe {
        /// It has one member: the material under its name.
        Document entry{};
        /// It keeps the images of the material's files.
        SceneBuilder builder{};
    };

    /// The index of the object's handle, which is created if it has none.
    uint32_t find_handle(const Scene& scene, const std::string& name, const Location& at);

    Outline outline_;
    std::multimap<std::string, uint32_t> handles_;
    /// The textures and media beyond these counts are those of `materials_`. They are all read again at each change,
    /// so that the old ones do not pile up.
    size_t loaded_textures_, loaded_media_;
    std::map<std::string, Recipe> materials_;
};

}  // namespace glimt::json
