#pragma once

#include <glimt/image/picture.h>
#include <glimt/scene/scene.h>

#include <algorithm>
#include <set>

namespace glimt {

/// One of `count` interleaved parts of a picture. They are numbered from 1.
struct Shard {
    static constexpr int count_limit = 1 << 16, block_side = 8;

    int number = 1, count = 1;
};

/// Whether it renders that pixel. Small blocks share the hard parts of a picture evenly, and keep neighbouring rays
/// together. Shard files depend on this.
[[nodiscard]] inline bool holds(Shard shard, size_t pixel, size_t width) {
    constexpr size_t side = Shard::block_side;
    const size_t block = pixel / width / side * ((width + side - 1) / side) + pixel % width / side;
    return static_cast<int>(block % shard.count) + 1 == shard.number;
}

/// How many it holds of a picture.
[[nodiscard]] inline size_t pixels_of(Shard shard, size_t width, size_t height) {
    constexpr size_t side = Shard::block_side;
    const size_t columns = (width + side - 1) / side, blocks = columns * ((height + side - 1) / side);
    size_t count = 0;
    for (size_t block = shard.number - 1; block < blocks; block += shard.count) {
        count += min(side, width - block % columns * side) * min(side, height - block / columns * side);
    }
    return count;
}

/// How light is found.
struct Method {
    /// Whether it trains the radiance cache and the irradiance cache, and plans light paths for more than
    /// caustics.
    bool learns = true;
    /// Whether it leaves out merging and the irradiance cache, which blur.
    bool is_unbiased = false;

    bool operator==(const Method&) const = default;
};

/// What training has chosen besides path tracing.
struct Techniques {
    /// For each camera sample.
    double light_paths = 0;
    bool has_irradiance_cache = false;
};

/// What is wanted of a render, besides what the scene says.
struct Request {
    /// With the guides, if the picture is to be denoised.
    std::set<Pass> passes{};
    /// The relative standard error at which a pixel stops. Not with a shard.
    std::optional<double> noise{};
    Shard shard{};
    Method method{};
};

[[nodiscard]] inline bool has_role(const Scene& scene, Role role) {
    return std::ranges::find(scene.objects, role, &Object::role) != scene.objects.end();
}

/// The part of the frame that is rendered.
[[nodiscard]] inline Region region_of(const ImageSettings& image) {
    return image.crop.value_or(Region{0, 0, image.width, image.height});
}

}  // namespace glimt
