#pragma once

#include <glimt/film/sample_clamp.h>
#include <glimt/integrator/camera_rays.h>
#include <glimt/integrator/training.h>

namespace glimt::inline GLIMT_ISA {

/// Starts the paths of tile after tile. A pixel's samples go together, since their rays are coherent.
class CameraPaths {
  public:
    /// With a `clamp`, the paths' pixels are those of its buffer.
    CameraPaths(const World& world, TileSource& tiles, const Film& film, SampleClamp* clamp, Sink sink,
                MediumStacks& stacks)
        : world_(world), tiles_(tiles), film_(film), clamp_(clamp), sink_(sink), stacks_(stacks), tile_(tiles.next()) {}

    /// Adds paths until the queue is full or the work has run out.
    void refill(RayQueue<Path>& paths) {
        while (tile_ != nullptr && paths.size + lane_count <= wavefront_size) {
            if (is_training(world_)) {
                start_training_paths(paths);
            } else {
                start_batch(paths);
            }
        }
    }

  private:
    /// Whether it has stopped, or already has the tile's samples.
    [[nodiscard]] bool is_done(int x, int y) const {
        const Region& region = film_.format.region;
        const uint32_t pixel = (y - region.y) * region.width + (x - region.x);
        return (!film_.stops.empty() && film_.stops[pixel] != Film::never) ||
               (!film_.is_ahead.empty() && film_.is_ahead[pixel] != 0);
    }

    void start_batch(RayQueue<Path>& paths) {
        const Tile& tile = *tile_;
        std::array<uint32_t, lane_count> xs{}, ys{}, samples{}, flags{};
        uint32_t count = 0;
        while (count < lane_count && y_ < tile.pixels.height) {
            if (sample_ > 0 || !is_done(tile.pixels.x + x_, tile.pixels.y + y_)) {
                if (sample_ == 0) is_faded_ = has_faded_shadow(film_.format, tile.pixels.x + x_, tile.pixels.y + y_);
                flags[count] = is_faded_ ? path_flag::shadow_faded : 0;
                xs[count] = tile.pixels.x + x_;
                ys[count] = tile.pixels.y + y_;
                samples[count++] = tile.first_sample + sample_;
                if (++sample_ < tile.sample_count) continue;
            }
            sample_ = 0;
            if (++x_ < tile.pixels.width) continue;
            x_ = 0;
            ++y_;
        }
        if (count > 0) {
            start_in_pixels(paths, std::bit_cast<Uint>(xs), std::bit_cast<Uint>(ys), std::bit_cast<Uint>(samples),
                            std::bit_cast<Uint>(flags), lane_numbers() < count);
        }
        if (y_ < tile.pixels.height) return;
        y_ = 0;
        tile_ = tiles_.next();
    }

    void start_training_paths(RayQueue<Path>& paths) {
        const auto [x, y, width, height] = tile_->pixels;
        const Uint number = lane_numbers() + sample_;
        const Sampler<Float> sampler = pixel_sampler(world_, x, y, number + tile_->first_sample);
        const Vector2<Float> u = uniform2(sampler, dimension::pixel_point);
        const Vector2<float> center = tile_->view->center;
        const Vector2<Float> offset{to_float(x) - center.x + u.x * to_float(width),
                                    to_float(y) - center.y + u.y * to_float(height)};
        start(paths, sampler, offset, number, 0U, number < tile_->sample_count);
        sample_ += lane_count;
        if (sample_ < tile_->sample_count) return;
        sample_ = 0;
        tile_ = tiles_.next();
    }

    void start_in_pixels(RayQueue<Path>& paths, Uint x, Uint y, Uint index, Uint flags, Bool is_busy) const {
        const Sampler<Float> sampler = pixel_sampler(world_, x, y, index);
        const FilterSample<Float> point = sample_pixel(world_, *tile_, sampler, x, y);
        const Region& region = film_.format.region;
        Uint pixel = (y - region.y) * region.width + (x - region.x);
        pixel = select(point.sign < 0.0f, pixel + film_.pixel_count, pixel);
        if (clamp_ != nullptr) {
            for_each_lane(is_busy, [&](int i) { set_lane(pixel, i, clamp_->begin_sample(lane(pixel, i))); });
        }
        sink_.add_weight(pixel, film_.offsets.weight, 1.0f, is_busy);
        start(paths, sampler, point.offset, pixel, flags, is_busy);
    }

    void start(RayQueue<Path>& paths, Sampler<Float> sampler, Vector2<Float> offset, Uint pixel, Uint flags,
               Bool is_busy) const {
        const Query<Float> query = camera_ray(world_, *tile_, sampler, offset);
        const Path<Float> path{
            .throughput = grey(Float(1)),
            .pdf = infinity<Float>,
            .sampler = branch(sampler, branch_of::next_vertex),
            .pixel = pixel,
            .channel = 0U,
            .depth = 0U,
            .medium_stack = world_.solids.of_instance.empty() ? world_.media.atmosphere : stack_at(query),
            .roulette_scale = 1.0f,
            .flags = flags | path_flag::camera | path_flag::specular | path_flag::delta | path_flag::direct_view,
            .heading = query.ray.direction,
            .travelled = 0.0f,
            .detour = 0.0f,
            .diffuse_share = {}};
        paths.push(query, path, is_busy);
    }

    [[nodiscard, gnu::noinline]] Uint stack_at(const Query<Float>& query) const {
        const auto* entry = world_.camera_media.data();
        while (entry->first != tile_->view) ++entry;
        if (!entry->second.varies) {
            uint32_t stack = world_.media.atmosphere;
            for (const uint32_t solid : entry->second.solids) stack = stacks_.with(stack, solid);
            return stack;
        }
        std::array<Query<float>, lane_count + 1> each;
        append(each.data(), query, all_lanes<Float>());
        std::array<uint32_t, lane_count> found{};
        find_stacks(world_, stacks_, {each.data(), lane_count}, found.data());
        return std::bit_cast<Uint>(found);
    }

    const World& world_;
    TileSource& tiles_;
    const Film& film_;
    SampleClamp* clamp_;
    Sink sink_;
    MediumStacks& stacks_;
    /// The next path to start.
    const Tile* tile_;
    int x_ = 0, y_ = 0;
    uint32_t sample_ = 0;
    bool is_faded_ = false;
};

}  // namespace glimt::inline GLIMT_ISA
