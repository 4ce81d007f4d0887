#include <glimt/light/environment.h>

#include <tbb/parallel_for.h>

#include <bit>

namespace glimt {
namespace {

/// The brightness of each cell of a square grid over the map. The cells' borders are looked at too, since filtering
/// spreads a bright texel across them.
std::vector<float> cell_brightness(const ImageView& map, bool is_equal_area, int side) {
    const int steps_x = (map.width + side - 1) / side, steps_y = (map.height + side - 1) / side;
    const auto coordinate = [&](int cell, int step, int steps) {
        const float within = mix(0.001f, 0.999f, static_cast<float>(step) / static_cast<float>(steps));
        return (static_cast<float>(cell) + within) / static_cast<float>(side);
    };
    std::vector<float> cells(static_cast<size_t>(side) * side);
    tbb::parallel_for(0, side * side, [&](int cell) {
        float sum = 0;
        for (int y = 0; y <= steps_y; ++y) {
            for (int x = 0; x <= steps_x; ++x) {
                const Vector2<float> point{coordinate(cell % side, x, steps_x), coordinate(cell / side, y, steps_y)};
                sum += mean(map_color(map, is_equal_area, point));
            }
        }
        cells[cell] = sum / static_cast<float>((steps_x + 1) * (steps_y + 1));
    });
    return cells;
}

}  // namespace

Environment make_environment(const EnvironmentLight& light, std::span<const Environment> earlier) {
    const bool is_equal_area = light.layout == EnvironmentLight::Layout::EqualArea;
    Environment environment{light.radiance,          {}, is_equal_area,
                            cast<float>(light.axes), {}, max_component(light.radiance)};
    if (!light.map) return environment;
    ImageView& map = environment.map.emplace(view_of({.image = light.map}));
    map.wrap_y = ImageTexture::Wrap::Clamp;
    environment.image = light.map;
    for (const Environment& other : earlier) {
        if (other.image != light.map || other.is_equal_area != is_equal_area) continue;
        environment.importance = other.importance;
        environment.image_mean = other.image_mean;
        environment.mean_radiance *= other.image_mean;
        return environment;
    }

    constexpr int fewest_levels = 5, most_levels = 9;
    const int texel_levels = static_cast<int>(std::bit_width(static_cast<unsigned>(max(map.width, map.height) - 1)));
    const int levels = min(max(texel_levels, fewest_levels), most_levels), side = 1 << levels;
    std::vector<float> weights = cell_brightness(map, is_equal_area, side);

    std::vector<float> row_sizes;
    for (int row = 0; row < side; ++row) {
        const double polar_turns = (row + 0.5) / (2 * side);
        row_sizes.push_back(is_equal_area ? 1.0f : static_cast<float>(sin_cos_turns(polar_turns).sin));
    }
    double light_sum = 0, size_sum = 0, excess_sum = 0;
    for (size_t cell = 0; cell < weights.size(); ++cell) {
        light_sum += weights[cell] * row_sizes[cell >> levels];
        size_sum += row_sizes[cell >> levels];
    }
    const auto average = static_cast<float>(light_sum / size_sum);
    for (size_t cell = 0; cell < weights.size(); ++cell) {
        weights[cell] = max(weights[cell] - average, 0.0f) * row_sizes[cell >> levels];
        excess_sum += weights[cell];
    }
    environment.image_mean = average;
    environment.mean_radiance *= average;
    if (excess_sum > 0.01 * light_sum) environment.importance = make_coarse_quadtree(levels, std::move(weights));
    return environment;
}

}  // namespace glimt
