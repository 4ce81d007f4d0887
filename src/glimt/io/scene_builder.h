#pragma once

#include <glimt/base/error.h>
#include <glimt/image/mip_level.h>
#include <glimt/io/listings.h>
#include <glimt/io/unpacked_files.h>
#include <glimt/scene/scene.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>

namespace glimt {

/// No number in an input may be larger, so that its square is still a `float`.
inline constexpr double magnitude_limit = 1e18;

/// The bytes that an input may grow to, by compression or by naming the same data again and again.
constexpr size_t expansion_limit(size_t input_bytes) { return (size_t{512} << 20) + 128 * input_bytes; }

/// A limit on a count in a scene. Instances, copies and includes let a small file ask for any number.
struct CountLimit {
    std::string_view nouns;
    size_t limit;

    /// Throws `Error` at `at` if a scene may not have so many.
    void check(size_t count, const Location& at) const;
};

inline constexpr CountLimit object_limit{"objects", 1 << 22}, part_limit{"parts of models", 1 << 24},
    light_limit{"lights", 1 << 20};

[[nodiscard]] inline bool is_within_limit(const Frame<double>& frame) {
    const auto fits = [](Vector<double> v) { return is_finite(v) && max_component(abs(v)) <= magnitude_limit; };
    return fits(as<Vector>(frame.origin)) && fits(frame.axes.x) && fits(frame.axes.y) && fits(frame.axes.z);
}

/// An image, or why there is none.
struct LoadedImage {
    std::shared_ptr<const Image> image{};
    std::optional<Message> failure{};
};

/// An image that is to be a texture.
struct TextureFile {
    ImageSource source;
    /// Where it is named.
    Location at;
    /// Whether it is likely to be taken as sRGB. A wrong guess only costs time.
    bool is_srgb = true;
};

/// Placeholder colours for a missing colour map and a missing normal map.
inline constexpr Rgb<float> mid_grey{0.5f, 0.5f, 0.5f}, flat_normal{0.5f, 0.5f, 1};

inline constexpr int mix_depth_limit = 64;

/// A scene that several files add to, and what they share. Each `add_` gives the index of what it added.
class SceneBuilder {
  public:
    Scene scene;
    /// The archive that a model is being read from, if any.
    std::optional<UnpackedFiles> archive;
    Listings listings;
    /// The identities of the files that `image` and `load_textures` have been asked for.
    std::set<std::filesystem::path> images_used;
    /// By the address of the array that each was made from.
    std::map<const void*, std::shared_ptr<const Image>> images_of_arrays;
    TextureDecoder decoder;
    /// That of `default_material`, once there is one.
    std::optional<uint32_t> default_index;

    [[nodiscard]] uint32_t add_shape(Shape shape);
    [[nodiscard]] uint32_t add_texture(Texture texture);
    [[nodiscard]] uint32_t add_material(Material material);
    [[nodiscard]] uint32_t add_medium(Medium medium);
    /// Adds an animated node, and returns a reference to it.
    [[nodiscard]] TransformChain add_node(MovingNode node);
    /// An unnamed object becomes "object<N>", counting from 1.
    void add_object(Object object);

    /// Diffuse 0.5. It joins the scene when it is first asked for.
    [[nodiscard]] uint32_t default_material();
    /// The whole image of the file that is named at `at`, for a light. Each is read once.
    [[nodiscard]] LoadedImage image(const std::filesystem::path& path, const Location& at);

    /// Decodes them in parallel. A large one may come at a coarse MIP level, which the renderer refines.
    [[nodiscard]] std::vector<LoadedImage> decode_textures(std::vector<TextureFile> files);

    /// The same for files on disk, each of which is read once, and listed among the sources.
    std::vector<LoadedImage> load_textures(std::span<const TextureFile> files);

    /// `for_texture`, once for each image. A texture of alpha needs nothing done.
    void convert_image(ImageTexture& texture, bool is_color);

    /// Throws `Error` at `at` if the mix, whose parts the scene has, makes mixes nest deeper than the limit.
    void check_mix_depth(const MixSurface& mix, const Location& at);

    /// Passes on what reading the images so far has warned of.
    void report_warnings(const Warn& warn);

    /// Records a missing image in `Scene::missing`, and returns a placeholder of one colour.
    [[nodiscard]] std::shared_ptr<const Image> add_placeholder(Message failure, Rgb<float> color);

    /// Lists a file among the sources if it is there to be read, and else as unread. Its size raises the scene's limit
    /// on decoded images, and is returned: 0 if it is unread.
    size_t add_source(const std::filesystem::path& path);
    /// For a temporary folder, whose files come from another source.
    void forget_sources_in(const std::string& folder);

    /// Reports the warnings and returns the scene. `Scene::unread` then has no duplicates and no sources.
    [[nodiscard]] Scene finish(const Warn& warn);

  private:
    /// `level` is that of the mix below the one that is checked. It ends the search past the limit.
    [[nodiscard]] int depth_of(const MixSurface& mix, int level);

    std::map<uint32_t, int> mix_depths_;
    std::map<std::filesystem::path, LoadedImage> images_, textures_;
    std::map<std::pair<std::shared_ptr<const Image>, bool>, std::shared_ptr<const Image>> converted_;
    std::set<std::filesystem::path> counted_files_;
    std::vector<Message> warnings_;
};

/// The message of a failed read, relocated to the line that names the file. Lack of memory is rethrown, or the picture
/// would depend on the machine.
[[nodiscard]] Message failure_of(const Error& error, const Location& at);

[[nodiscard]] Image image_of_color(Rgb<float> color);

/// A canonical path, so that two spellings of one file compare equal.
[[nodiscard]] std::filesystem::path identity_of(const std::filesystem::path& path);

/// For a loader that needs every texel.
[[nodiscard]] std::shared_ptr<const Image> whole_image(const ImageTexture& texture);

/// `texture` as a mask: its image's alpha channel if it has one, else its values as they are stored.
[[nodiscard]] ImageTexture as_mask(ImageTexture texture);

}  // namespace glimt
