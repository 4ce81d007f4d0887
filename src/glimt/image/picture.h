#pragma once

#include <glimt/image/finish.h>
#include <glimt/image/mark.h>
#include <glimt/math/matrix.h>

#include <map>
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
    // For the denoiser alone.
    GuideAlbedo,
    GuideNormal,
};

struct PassKind {
    std::string_view name;
    /// As an EXR file has them after the name, until the first that is empty.
    std::array<std::string_view, 3> channels;
};

/// In the order of `Pass`. Checkpoints and shards store these names.
inline constexpr std::array<PassKind, 13> pass_kinds{{{"depth", {"Z"}},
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
                                                      {"guide_albedo", {"R", "G", "B"}},
                                                      {"guide_normal", {"X", "Y", "Z"}}}};

[[nodiscard]] inline std::string_view name_of(Pass pass) { return pass_kinds[static_cast<size_t>(pass)].name; }
[[nodiscard]] inline bool is_data(Pass pass) { return pass <= Pass::Motion; }
[[nodiscard]] inline bool is_guide(Pass pass) { return pass >= Pass::GuideAlbedo; }

/// Those that users can ask for.
[[nodiscard]] inline std::vector<Pass> public_passes() {
    std::vector<Pass> passes;
    for (int i = 0; !is_guide(static_cast<Pass>(i)); ++i) passes.push_back(static_cast<Pass>(i));
    return passes;
}

/// Empty if no pass has that name.
[[nodiscard]] std::optional<Pass> pass_named(std::string_view name);

/// All zero, with the pass's channels and type.
[[nodiscard]] Image blank_pass(Pass pass, int width, int height);

/// A rendering, and all else that goes into its files.
struct Picture {
    /// Linear RGB; premultiplied RGBA if it is transparent or has a background, which is not in it yet.
    Image color{};
    std::map<Pass, Image> passes{};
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
