#include <glimt/learn/training_paths.h>

#include <algorithm>

namespace glimt {

TrainingPaths make_training_paths(uint32_t count, double units_per_radiance, uint32_t light_groups) {
    Film layout{{}, units_per_radiance};
    add_channel(layout, "vertices", sums_per_path * (1 + light_groups), FilmChannel::Kind::Color);
    if (light_groups > 0) layout.offsets.light_groups = layout.offsets.light_group_stride = sums_per_path;
    return {std::vector<TrainingVertex>(size_t{count} * vertices_per_path), film_like(layout, count)};
}

std::span<TrainingVertex> vertices_of(TrainingPaths& paths, uint32_t path) {
    const std::span all(&paths.vertices[size_t{path} * vertices_per_path], vertices_per_path - 1);
    return {all.begin(), std::ranges::find(all, 0.0f, &TrainingVertex::importance)};
}

Rgb<float> take_light(Film& film, size_t first_sum) {
    const double radiance_per_unit = 1 / film.units_per_radiance;
    const auto take = [&](size_t sum) {
        return static_cast<float>(to_double(film.sums.take(sum)) * radiance_per_unit);
    };
    return at_least_black(Rgb<float>{take(first_sum), take(first_sum + 1), take(first_sum + 2)});
}

}  // namespace glimt
