#pragma once

#include <glimt/film/limiter.h>
#include <glimt/integrator/queues.h>
#include <glimt/sampling/warp.h>

namespace glimt::inline GLIMT_ISA {

/// Starts the paths of tile after tile. A pixel's samples go together, since their rays are alike.
class CameraPaths {
  public:
    /// With a `limiter`, the paths' cells are on its slate.
    CameraPaths(const World& world, TileSource& tiles, Film& film, Limiter* limiter, MediumStacks& stacks)
        : world_(world),
          tiles_(tiles),
          film_(film),
          limiter_(limiter),
          stacks_(stacks),
          seed_(hash(hash(static_cast<uint32_t>(world.seed >> 32)), static_cast<uint32_t>(world.seed))),
          tile_(tiles.next()) {}

    /// Adds paths until the queue is full or the work has run out.
    void refill(RayQueue<Path>& paths) {
        while (tile_ != nullptr && paths.size + lane_count <= wavefront_size) {
            if (world_.trail != nullptr) {
                start_pilots(paths);
            } else {
                start_batch(paths);
            }
        }
    }

  private:
    [[nodiscard]] bool has_stopped(int x, int y) const {
        const Region& region = film_.format.region;
        return !film_.stops.empty() && film_.stops[(y - region.y) * region.width + (x - region.x)] != Film::never;
    }

    void start_batch(RayQueue<Path>& paths) {
        const Tile& tile = *tile_;
        std::array<uint32_t, lane_count> xs{}, ys{}, samples{};
        uint32_t count = 0;
        while (count < lane_count && y_ < tile.pixels.height) {
            if (sample_ > 0 || !has_stopped(tile.pixels.x + x_, tile.pixels.y + y_)) {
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
                            lane_numbers() < count);
        }
        if (y_ < tile.pixels.height) return;
        y_ = 0;
        tile_ = tiles_.next();
    }

    [[nodiscard]] Sampler<Float> sampler_for(Uint x, Uint y, Uint index) const {
        return make_sampler<Float>(hash(Uint(seed_), (y << 16) | x), index);
    }

    void start_pilots(RayQueue<Path>& paths) {
        const auto [x, y, width, height] = tile_->pixels;
        const Uint number = lane_numbers() + sample_;
        const Sampler<Float> sampler = sampler_for(x, y, number + tile_->first_sample);
        const Vector2<Float> u = uniform2(sampler, decision::pixel_point);
        const Vector2<float> center = tile_->view->center;
        const Vector2<Float> offset{to_float(x) - center.x + u.x * to_float(width),
                                    to_float(y) - center.y + u.y * to_float(height)};
        start(paths, sampler, offset, number * (2 * steps_per_trail), number < tile_->sample_count);
        sample_ += lane_count;
        if (sample_ < tile_->sample_count) return;
        sample_ = 0;
        tile_ = tiles_.next();
    }

    void start_in_pixels(RayQueue<Path>& paths, Uint x, Uint y, Uint index, Bool is_busy) const {
        const View<float>& view = *tile_->view;
        const Sampler<Float> sampler = sampler_for(x, y, index);
        const FilterSample<Float> spread = sample(world_.filter, uniform2(sampler, decision::pixel_point));
        const Vector2<Float> offset{(to_float(x) + (0.5f - view.center.x)) + spread.offset.x,
                                    (to_float(y) + (0.5f - view.center.y)) + spread.offset.y};
        const Region& region = film_.format.region;
        Uint cell = (y - region.y) * region.width + (x - region.x);
        cell = select(spread.sign < 0.0f, cell + region.width * region.height, cell);
        if (limiter_ != nullptr) {
            for_each_lane(is_busy, [&](int i) { set_lane(cell, i, limiter_->open(lane(cell, i))); });
        }
        if (film_.format.has_signs) {
            Film& counted = limiter_ != nullptr ? limiter_->slate() : film_;
            for_each_lane(is_busy, [&](int i) { count_sample(counted, lane(cell, i)); });
        }
        start(paths, sampler, offset, cell, is_busy);
    }

    /// `offset` is from the view's centre, in pixels.
    void start(RayQueue<Path>& paths, Sampler<Float> sampler, Vector2<Float> offset, Uint cell, Bool is_busy) const {
        const Tile& tile = *tile_;
        const View<float>& view = *tile.view;
        const Vector2<Float> on_lens =
            view.lens_radius > 0 ? sample_disk(uniform2(sampler, decision::lens_point)) : Vector2<Float>{};
        const Float time = world_.has_motion ? uniform(sampler, decision::moment) : 0.0f;
        Ray<Float> ray = ray_through(view, offset, on_lens);
        if (!tile.shifts->empty()) [[unlikely]] {
            ray = to_world(shift_at({tile.shifts, 1}, Uint(0U), time).forth, ray);
            ray.direction = normalize(ray.direction);
        }
        const Query<Float> query{ray, infinity<Float>, time};
        const Path<Float> path{
            .throughput = grey(Float(1)),
            .pdf = infinity<Float>,
            .sampler = branch(sampler, 0),
            .cell = cell,
            .depth = 0U,
            .medium_stack = world_.solids.of_instance.empty() ? world_.media.atmosphere : stack_at(query),
            .emphasis = 1.0f,
            .flags = path_flag::camera | path_flag::specular,
            .heading = ray.direction,
            .travelled = 0.0f,
            .detour = 0.0f};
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
    Film& film_;
    Limiter* limiter_;
    MediumStacks& stacks_;
    uint32_t seed_;
    /// The next path to start.
    const Tile* tile_;
    int x_ = 0, y_ = 0;
    uint32_t sample_ = 0;
};

}  // namespace glimt::inline GLIMT_ISA
