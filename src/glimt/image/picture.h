#pragma once

#include <glimt/image/finish.h>
#include <glimt/image/mark.h>
#include <glimt/math/matrix.h>

#include <map>
#include <span>
#include <string>
#include <vector>

namespace glimt {

/// See docs/passes.md.
enum class Pass : uint8_t {
    // From the ray through each pixel's centre.
    Depth,
    Range,
    Position,
    Normal,
    CameraNormal,
    Uv,
    Id,
    Motion,
    // From the film.
    Albedo,
    Alpha,
    Variance,
    // The colour, split by the first lobe and by light groups.
    Emission,
    Diffuse,
    Specular,
    Transmission,
    Volume,
    Lights,
    // From the colour's camera rays.
    Cryptomatte,
    // For the denoiser alone.
    GuideAlbedo,
    GuideNormal,
};

struct PassKind {
    std::string_view name;
    /// As an EXR file has them after the name, until the first that is empty.
    std::array<std::string_view, 4> channels;
};

/// In the order of `Pass`. Checkpoints and shards store these names.
inline constexpr std::array<PassKind, 20> pass_kinds{{{"depth", {"Z"}},
                                                      {"range", {"Z"}},
                                                      {"position", {"X", "Y", "Z"}},
                                                      {"normal", {"X", "Y", "Z"}},
                                                      {"camera_normal", {"X", "Y", "Z"}},
                                                      {"uv", {"U", "V"}},
                                                      {"id", {"ID"}},
                                                      {"motion", {"X", "Y"}},
                                                      {"albedo", {"R", "G", "B"}},
                                                      {"alpha", {"A"}},
                                                      {"variance", {"R", "G", "B"}},
                                                      {"emission", {"R", "G", "B"}},
                                                      {"diffuse", {"R", "G", "B"}},
                                                      {"specular", {"R", "G", "B"}},
                                                      {"transmission", {"R", "G", "B"}},
                                                      {"volume", {"R", "G", "B"}},
                                                      {"lights", {"R", "G", "B"}},
                                                      {"cryptomatte", {"R", "G", "B", "A"}},
                                                      {"guide_albedo", {"R", "G", "B"}},
                                                      {"guide_normal", {"X", "Y", "Z"}}}};

[[nodiscard]] inline std::string_view name_of(Pass pass) { return pass_kinds[static_cast<size_t>(pass)].name; }
[[nodiscard]] inline bool is_data(Pass pass) { return pass <= Pass::Motion; }
[[nodiscard]] inline bool is_lobe(Pass pass) { return pass >= Pass::Emission && pass <= Pass::Volume; }
[[nodiscard]] inline bool is_light(Pass pass) { return is_lobe(pass) || pass == Pass::Lights; }
/// Whether it is summed on the film, and so needs every sample.
[[nodiscard]] inline bool is_on_film(Pass pass) { return !is_data(pass) && pass <= Pass::Lights; }
/// Whether `--pass all` asks for it.
[[nodiscard]] inline bool is_in_all(Pass pass) { return pass <= Pass::Variance; }
[[nodiscard]] inline bool is_guide(Pass pass) { return pass >= Pass::GuideAlbedo; }

/// Those that users can ask for.
[[nodiscard]] inline std::vector<Pass> public_passes() {
    std::vector<Pass> passes;
    for (int i = 0; !is_guide(static_cast<Pass>(i)); ++i) passes.push_back(static_cast<Pass>(i));
    return passes;
}

/// Whether it can stand in a file's name and before the dot of an EXR channel's.
[[nodiscard]] bool is_layer_name(std::string_view name);

/// Empty if no pass has that name.
[[nodiscard]] std::optional<Pass> pass_named(std::string_view name);

/// One image of a pass. `lights` has one for each light group, and `cryptomatte` one for each two ranks of objects and
/// of materials. The others have one, of their own name.
struct PassLayer {
    PassLayer() = default;
    PassLayer(Pass own) : pass(own), name(name_of(own)) {}  // NOLINT(*-explicit-*)
    PassLayer(Pass own, std::string own_name) : pass(own), name(std::move(own_name)) {}

    Pass pass{};
    std::string name;

    auto operator<=>(const PassLayer&) const = default;
};

/// What Cryptomatte tells apart, by the names of its layers, and how many layers each has.
inline constexpr std::array<std::string_view, 2> cryptomatte_types{"CryptoObject", "CryptoMaterial"};
inline constexpr size_t cryptomatte_layers = 3;

/// In a scene with those light groups.
[[nodiscard]] std::vector<PassLayer> layers_of(Pass pass, std::span<const std::string> light_groups);

/// Empty if no pass can have a layer of that name.
[[nodiscard]] std::optional<PassLayer> layer_named(std::string_view name);

/// All zero, with the pass's channels and type.
[[nodiscard]] Image blank_pass(Pass pass, int width, int height);

/// A rendering, and all else that goes into its files.
struct Picture {
    /// Linear RGB; premultiplied RGBA if it is transparent or has a background, which is not in it yet. It has no
    /// channels if only data passes were asked for.
    Image color{};
    std::map<PassLayer, Image> passes{};
    Finish finish{};
    /// Whether the alpha holds caught shadows, and so their noise.
    bool has_caught_shadows = false;
    /// Attributes of an EXR file's header. The matrices are for column vectors.
    std::map<std::string, std::string> notes{};
    std::map<std::string, Matrix4<double>> matrices{};
};

/// Where a picture lies in the frame of which it is a part.
struct Crop {
    int x = 0, y = 0;
    int frame_width = 0, frame_height = 0;
};

void note_crop(Picture& picture, const Crop& crop);

/// From its notes. Empty for a whole frame.
[[nodiscard]] std::optional<Crop> crop_of(const Picture& picture);

/// From its notes.
[[nodiscard]] Mark mark_of(const Picture& picture);

/// Notes that its render was stopped before it had done what was asked.
void note_stop(Picture& picture);

}  // namespace glimt
