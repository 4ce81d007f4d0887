#pragma once

// The studio: the default camera, light and ground for a model (docs/studio.md). Queries do not see it.

#include <glimt/scene/scene.h>

namespace glimt {

inline constexpr std::array<std::pair<std::string_view, Vector<double>>, 6> named_axes{
    {{"x", {1, 0, 0}}, {"y", {0, 1, 0}}, {"z", {0, 0, 1}}, {"-x", {-1, 0, 0}}, {"-y", {0, -1, 0}}, {"-z", {0, 0, -1}}}};

/// Rotates the scene's convention so that `up`, one of the six axis directions, is up. No coordinates change.
void set_up_axis(Scene& scene, Vector<double> up);

struct StudioOptions {
    /// A latitude-longitude map, in place of the soft boxes and the backdrop.
    std::shared_ptr<const Image> environment{};
    /// If given, it lights even a model that has lights of its own, in place of any environment.
    std::optional<StudioLook> look{};
    bool has_ground = true;
    /// The camera pose that the soft boxes are set up for, if not the first camera's.
    std::optional<Frame<double>> lit_for{};
};

/// Whether a model's own lights can show it. Delta lights cannot if it is all polished metal and clear glass, which
/// mirror only the black between them.
[[nodiscard]] bool has_own_light(const Scene& scene);

/// Gives a model the camera that it lacks. Without its own light it gets soft boxes, a
/// backdrop, and a ground that catches its shadow, which comes after its own objects. Says whether it did.
bool set_up_studio(Scene& scene, const StudioOptions& options = {});

/// Removes the studio's ground, if the scene has it.
void remove_ground(Scene& scene);

[[nodiscard]] inline bool is_environment(const Light& light) {
    return std::holds_alternative<EnvironmentLight>(light.source);
}

/// Puts a latitude-longitude map in place of the scene's environment lights.
void light_with_map(Scene& scene, std::shared_ptr<const Image> map);

/// Turns the scene's environment lights about the up axis, and scales them.
void adjust_environment(Scene& scene, double degrees, float strength);

}  // namespace glimt
