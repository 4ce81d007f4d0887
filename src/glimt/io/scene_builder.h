#pragma once

#include <glimt/base/error.h>
#include <glimt/scene/scene.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>

namespace glimt {

/// No number in an input may be larger, so that its square is still a `float`.
inline constexpr double magnitude_limit = 1e18;

/// Throws `Error` if so many more objects are too many. A small file can multiply shapes by instances.
void check_room_for(size_t objects, const Scene& scene, const Location& at);

[[nodiscard]] inline bool is_within_limit(const Frame<double>& frame) {
    const auto fits = [](Vector<double> v) { return is_finite(v) && max_component(abs(v)) <= magnitude_limit; };
    return fits(as<Vector>(frame.origin)) && fits(frame.axes.x) && fits(frame.axes.y) && fits(frame.axes.z);
}

/// A scene that several files add to, and what they share. Each `add_` gives the index of what it added.
class SceneBuilder {
  public:
    Scene scene;

    [[nodiscard]] uint32_t add_shape(Shape shape);
    [[nodiscard]] uint32_t add_texture(Texture texture);
    [[nodiscard]] uint32_t add_material(Material material);
    [[nodiscard]] uint32_t add_medium(Medium medium);
    /// Gives the mount that the node is.
    [[nodiscard]] Mount add_node(MovingNode node);
    /// An unnamed object becomes "object<N>", counting from 1.
    void add_object(Object object);

    /// Diffuse 0.5. It joins the scene when it is first asked for.
    [[nodiscard]] uint32_t default_material();
    /// Reads each file once.
    [[nodiscard]] std::shared_ptr<const Image> image(const std::filesystem::path& path);

  private:
    std::optional<uint32_t> default_material_;
    std::map<std::filesystem::path, std::shared_ptr<const Image>> images_;
};

/// The same for every spelling of one file's path.
[[nodiscard]] std::filesystem::path identity_of(const std::filesystem::path& path);

/// `texture` as a mask: its image's alpha channel if it has one, else its values as they are stored.
[[nodiscard]] ImageTexture as_mask(ImageTexture texture);

}  // namespace glimt
