#pragma once

// The state of one worker: about a thousand paths, small enough to stay in its core's cache.

#include <glimt/integrator/boundary.h>
#include <glimt/sampling/sobol.h>

namespace glimt {

template <class F>
struct Path {
    Rgb<F> throughput;
    /// With which the ray's direction was picked; infinite if light sampling could not have found it.
    F pdf;
    /// For the decisions at the next surface.
    Sampler<F> sampler;
    /// Where its light goes on the film.
    UintOf<F> cell;
    /// Scatterings so far.
    UintOf<F> depth;
    /// Its number among the worker's `MediumStacks`.
    UintOf<F> medium_stack;
    /// How much more it matters than its throughput says: in a dark pixel, or where entering glass has dimmed it.
    F emphasis;
    UintOf<F> flags;
    /// The direction in which it left its last scattering that sampled the lights, and how far away that appears.
    Vector<F> heading;
    F travelled;
    /// How far it has come since then while `bent`.
    F detour;
};

namespace path_flag {
/// Since the camera it has had only specular transmissions; only those and specular reflections.
inline constexpr uint32_t camera = 1, specular = 2;
/// Of its last scattering that sampled the lights: it was on a shadow catcher; there has been glass since; and that has
/// turned the ray from its heading, or still holds it.
inline constexpr uint32_t from_catcher = 4, behind_glass = 8, bent = 16;
/// That scattering was within a solid; and glass has turned the ray since. See immersed_light.h.
inline constexpr uint32_t immersed = 32, emerged = 64;
}  // namespace path_flag

/// What a shadow ray needs besides a path, to go through flat glass: see shadow_rays.h.
template <class F>
struct LightLink {
    /// Where it is to end, and how far that is from its start: infinite for a sun or a sky.
    Point<F> target;
    F distance;
    /// How the cosines at its two ends change with its direction, relative to their product.
    Vector<F> cosine_gradient;
    /// Its share of the first ray, by Fresnel's equations alone.
    F share;
    /// The apparent length of its way so far, across and in the plane of incidence, and what a unit of length adds.
    Vector2<F> apparent, apparent_rate;
    /// The BSDF's density over the light's.
    F pdf_ratio;
    std::array<F, 3> unused{};
};

/// Light for a cell of the film.
template <class F>
struct Contribution {
    Rgb<F> light;
    UintOf<F> cell;
};

/// Each decision has its own random numbers, whether or not a path uses them.
namespace decision {
inline constexpr uint32_t pixel_point = 0, lens_point = 1, moment = 2;
inline constexpr uint32_t light_point = 0, light_member = 1, light_group = 2, direction = 3, side = 4, roulette = 5;
inline constexpr uint32_t mix = 6, flight = 7, long_path = 8;
}  // namespace decision

inline namespace GLIMT_ISA {

inline constexpr uint32_t wavefront_size = 1024;
inline constexpr uint32_t most_children = 16, most_light_samples = 8;

template <class F>
Mask<F> has(const Path<F>& path, uint32_t flags) {
    return (path.flags & flags) != 0U;
}

/// The path after a scattering into `direction`, which was picked with the density `pdf`.
inline Path<Float> turned(Path<Float> path, Vector<Float> direction, Float pdf) {
    path.pdf = pdf;
    path.depth = path.depth + 1U;
    path.flags = 0U;
    path.heading = direction;
    path.travelled = path.detour = 0.0f;
    return path;
}

/// Rays, each with a record of what it is for.
template <template <class> class Record, uint32_t Capacity = wavefront_size>
struct RayQueue {
    alignas(64) std::array<Query<float>, Capacity + 1> queries;
    alignas(64) std::array<Record<float>, Capacity + 1> records;
    uint32_t size = 0;

    void push(const Query<Float>& query, const Record<Float>& record, Bool keep) {
        append(&queries[size], query, keep);
        append(&records[size], record, keep);
        size += __builtin_popcount(bits(keep));
    }

    [[nodiscard]] std::span<const Query<float>> rays() const { return {queries.data(), size}; }
};

using ShadowQueue = RayQueue<Contribution, most_light_samples * wavefront_size>;

template <class F>
struct PathRay {
    Query<F> query;
    Path<F> path;
};

/// In a world with veils: a path that samples no direction, and whose throughput is the light.
template <class F>
struct ShadowRay {
    Query<F> query;
    Path<F> path;
    LightLink<F> link;
};

/// Rays that wait for their turn. A path may send on several, so there can be many; taking the newest first keeps them
/// few.
template <template <class> class Record>
class Backlog {
  public:
    void push(const Record<Float>& rays, Bool keep) {
        if (size_ + lane_count >= rays_.size()) [[unlikely]] {
            grow();
        }
        append(&rays_[size_], rays, keep);
        size_ += __builtin_popcount(bits(keep));
    }

    /// Moves as many to an empty queue as it can hold. What it gives holds until the next `push`.
    std::span<const Record<float>> fill(RayQueue<Path>& queue) {
        queue.size = min(size_, wavefront_size);
        size_ -= queue.size;
        for (uint32_t i = 0; i < queue.size; ++i) {
            queue.queries[i] = rays_[size_ + i].query;
            queue.records[i] = rays_[size_ + i].path;
        }
        return {rays_.data() + size_, queue.size};
    }

    [[nodiscard]] std::span<const Record<float>> waiting() const { return {rays_.data(), size_}; }

  private:
    [[gnu::noinline]] void grow() { rays_.resize(2 * rays_.size() + wavefront_size + lane_count); }

    std::vector<Record<float>> rays_;
    uint32_t size_ = 0;
};

/// Paths for one vector of lanes. Idle lanes repeat a busy one, so they need no care until results are written.
struct Batch {
    Uint index;
    Bool is_busy;
};

/// The places in a queue of the paths that need the same work.
class Bin {
  public:
    /// Without a branch, since the answer is as good as random.
    void push_if(bool wanted, uint32_t index) {
        indices_[size_] = index;
        size_ += wanted ? 1 : 0;
    }

    /// Calls `work(batch)` for all of them, and empties the bin.
    void drain(auto work) {
        for (uint32_t first = 0; first < size_; first += lane_count) {
            Uint index;
            std::memcpy(&index, &indices_[first], sizeof(index));
            const Bool is_busy = lane_numbers() < size_ - first;
            work(Batch{select(is_busy, index, indices_[first]), is_busy});
        }
        size_ = 0;
    }

  private:
    std::array<uint32_t, wavefront_size + lane_count> indices_;
    uint32_t size_ = 0;
};

/// Calls `visit(lane, index)` for the paths of a batch that are `wanted`.
void for_each_path(Batch batch, Bool wanted, auto visit) {
    for_each_lane(batch.is_busy && wanted, [&](int i) { visit(i, lane(batch.index, i)); });
}

/// What the stages of one bounce read and write.
struct Bounce {
    const World& world;
    const RayQueue<Path>& paths;
    const Hit<float>* hits;
    /// Null in a world without solids.
    const Boundary<float>* boundaries;
    /// Null unless the rays are shadow rays.
    const LightLink<float>* links;
    const MediumStacks& stacks;
    Backlog<PathRay>& next_paths;
    ShadowQueue& shadows;
    /// In their place where the world has veils.
    Backlog<ShadowRay>& veiled_shadows;
    Film& film;
    TraceCounts& counts;

    [[nodiscard]] MediumRecord<Float> medium_of(const Path<Float>& path) const {
        Uint ids = 0U;
        for (int i = 0; i < lane_count; ++i) set_lane(ids, i, stacks.medium_of(lane(path.medium_stack, i)));
        return gather(world.media.records, ids);
    }

    void deposit(const Contribution<float>& contribution) const {
        counts.discarded += add(film, contribution.cell, contribution.light) ? 0 : 1;
    }

    void deposit(const Contribution<Float>& contributions, Bool keep) const {
        std::array<Contribution<float>, lane_count + 1> each;
        append(each.data(), contributions, keep);
        for (int i = 0; i < __builtin_popcount(bits(keep)); ++i) deposit(each[i]);
    }

    /// The lanes of `among` in which what the material gave is finite. The others are noted, to be left out.
    [[nodiscard]] Bool sound_lanes(Rgb<Float> given, Uint material, Bool among) const {
        const Bool is_sound = abs(given.r + given.g + given.b) < infinity<Float>;
        if (const Bool is_faulty = among && !is_sound; any(is_faulty)) [[unlikely]] {
            for_each_lane(is_faulty, [&](int i) {
                ++counts.discarded;
                counts.culprit = min(counts.culprit, lane(material, i));
            });
        }
        return among && is_sound;
    }
};

}  // namespace GLIMT_ISA
}  // namespace glimt
