#pragma once

#include <glimt/light/light_sample.h>
#include <glimt/sampling/quadtree.h>
#include <glimt/sampling/sphere_map.h>
#include <glimt/scene/light.h>
#include <glimt/texture/texture.h>

#include <optional>
#include <span>

namespace glimt {

/// Light from infinitely far away. Only what is brighter than the average is sampled: the BSDFs' rays find the rest
/// with less noise (Karlík et al. 2019, "MIS Compensation"). So an even sky needs no shadow rays.
struct Environment {
    Rgb<float> scale;
    std::optional<ImageView> map;
    bool is_equal_area = false;
    Basis<float> axes;
    /// Has no densities if nothing is to be sampled.
    Quadtree importance;
    /// Over the sphere, of the brightest channel.
    float mean_radiance = 0;
    /// The image that `map` views, and the mean of its values.
    std::shared_ptr<const Image> image{};
    float image_mean = 1;
};

/// It copies the tables of any of `earlier` that has the same map.
[[nodiscard]] Environment make_environment(const EnvironmentLight& light, std::span<const Environment> earlier = {});

template <class F>
struct EnvironmentValue {
    Spectrum<F> radiance;
    /// With which `sample` picks the direction.
    F pdf;
};

inline namespace GLIMT_ISA {

inline bool is_sampled(const Environment& environment) { return !environment.importance.densities.empty(); }

/// Equal-area maps are not filtered, as in pbrt.
template <Real F>
Rgb<F> map_color(const ImageView& map, bool is_equal_area, Vector2<F> point) {
    const auto nearest = [&](int i) { return nearest_texel(map, lane(point, i)); };
    return at_least_black(is_equal_area ? colors_of_lanes<F>(all_lanes<F>(), nearest) : bilinear(map, point));
}

/// The value in the local direction `w`, which lies at `at.point` of the map.
template <Real F>
EnvironmentValue<F> value_at(const Environment& environment, Vector<F> w, const SquareSample<F>& at) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only environments with maps come here.
    const Spectrum<F> color = map_color(*environment.map, environment.is_equal_area, at.point);
    const F stretch = environment.is_equal_area ? F(4 * pi<F>) : latitude_longitude_stretch(w);
    return {color * cast<F>(environment.scale), select(stretch > 0.0f, at.density / stretch, F(0))};
}

/// What a ray that escapes in `direction` sees.
template <Real F>
EnvironmentValue<F> evaluate(const Environment& environment, Vector<F> direction) {
    if (!environment.map) return {cast<F>(environment.scale), F(0)};
    const Vector<F> w = to_local(cast<F>(environment.axes), direction);
    const Vector2<F> point = environment.is_equal_area ? equal_area_point(w) : latitude_longitude_point(w);
    return value_at(environment, w,
                    {point, is_sampled(environment) ? density_at(environment.importance, point) : F(0)});
}

/// Of an environment that `is_sampled`.
template <Real F>
LightSample<F> sample(const Environment& environment, Vector2<F> u) {
    const SquareSample<F> at = sample(environment.importance, u);
    const Vector<F> w =
        environment.is_equal_area ? equal_area_direction(at.point) : latitude_longitude_direction(at.point);
    const EnvironmentValue<F> value = value_at(environment, w, at);
    const Vector<F> direction = to_world(cast<F>(environment.axes), w);
    return light_sample(direction, value.radiance, value.pdf, direction);
}

}  // namespace GLIMT_ISA
}  // namespace glimt
