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

/// The bytes that an input may grow to, by compression or by naming the same data again and again.
constexpr size_t expansion_limit(size_t input_bytes) { return (size_t{512} << 20) + 128 * input_bytes; }

/// A small file can multiply what it holds by instances, copies and includes.
struct Ceiling {
    std::string_view nouns;
    size_t limit;

    /// Throws `Error` at `at` if a scene may not have so many.
    void check(size_t count, const Location& at) const;
};

inline constexpr Ceiling object_ceiling{"objects", 1 << 22}, part_ceiling{"parts of models", 1 << 24},
    light_ceiling{"lights", 1 << 20};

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

inline constexpr int mix_depth_limit = 64;

/// Throws `Error` at `at` if the mix, whose parts the scene has, makes mixes nest deeper than that.
void check_mix_depth(const MixSurface& mix, const Scene& scene, const Location& at);

/// `texture` as a mask: its image's alpha channel if it has one, else its values as they are stored.
[[nodiscard]] ImageTexture as_mask(ImageTexture texture);

}  // namespace glimt
