#pragma once

#include <glimt/accel/primitives.h>
#include <glimt/simd/isa.h>

#include <memory>
#include <span>
#include <string_view>

namespace glimt {

/// A ray that looks for surfaces at t in (0, t_max]. Its numbers must be finite, except `t_max`.
template <class F>
struct Query {
    Ray<F> ray;
    F t_max;
    /// The moment at which it is traced, from 0 when the shutter opens to 1 when it closes.
    F time;
};

/// Names the primitive that a ray meets. `surface_at` works out the rest.
template <class F>
struct Hit {
    F t;
    /// `none` for a miss.
    UintOf<F> instance;
    /// An index into `Primitives::faces`; `none` for an analytic shape.
    UintOf<F> face;
    /// For the caller, to note what it shades the hit with.
    UintOf<F> material;
};

/// One of all the hits of a ray.
struct Crossing {
    /// Its place in the batch.
    uint32_t ray;
    Hit<float> hit;
    bool from_behind;
};

/// Which of the surfaces that a ray crosses count as hits.
struct HitRules {
    bool cull_backfaces = false;
    /// Culls those of `single_sided` instances alone.
    bool cull_single_sided = false;
    /// Whether a surface counts when it is at least half opaque, not at random by a hash of the ray.
    bool fixed_opacity = false;
    /// Whether it counts however transparent it is.
    bool ignores_opacity = false;
    /// An instance that has any of these flags never counts.
    uint32_t ignored_flags = 0;
    /// The instance of an unbounded plane that never counts.
    uint32_t ignored_plane = none;
    /// For `intersect_all`: where hits are listed in place of ending the search, and the number of the ray in hand.
    uint32_t ray = 0;
    std::vector<Crossing>* crossings = nullptr;
};

/// What the camera sees. The colour adds the shadows on catchers, and the media behind invisible surfaces.
inline constexpr HitRules camera_rules{
    .cull_single_sided = true,
    .ignored_flags = instance_flag::hidden_from_camera | instance_flag::shadow_catcher | instance_flag::invisible};

/// Adds to `rules.crossings`.
void list_crossing(const HitRules& rules, const Hit<float>& hit, bool from_behind);

/// Answers batches of rays, on any number of threads at once. The primitives must outlive it.
class Accelerator {
  public:
    Accelerator() = default;
    Accelerator(const Accelerator&) = delete;
    Accelerator& operator=(const Accelerator&) = delete;
    virtual ~Accelerator() = default;

    /// The nearest hit of each ray.
    virtual void intersect(std::span<const Query<float>> queries, HitRules rules, Hit<float>* hits) const = 0;
    /// Whether each ray hits anything.
    virtual void occlude(std::span<const Query<float>> queries, HitRules rules, bool* blocked) const = 0;

    /// Every hit of each ray, in no order. A face may be listed twice, and an edge with both of its faces.
    [[nodiscard]] std::vector<Crossing> intersect_all(std::span<const Query<float>> queries, HitRules rules) const;

    /// The memory that it holds, besides the primitives.
    [[nodiscard]] virtual size_t bytes() const = 0;
};

enum class AcceleratorKind : uint8_t { Bvh, Embree, FastEmbree, Brute };

inline constexpr std::array every_accelerator{AcceleratorKind::Bvh, AcceleratorKind::Embree,
                                              AcceleratorKind::FastEmbree, AcceleratorKind::Brute};

/// As `--accel` spells it.
[[nodiscard]] std::string_view name_of(AcceleratorKind kind);

/// Only our BVH heeds `isa`, which the CPU must support.
[[nodiscard]] std::unique_ptr<Accelerator> make_accelerator(AcceleratorKind kind, const Primitives& primitives,
                                                            Isa isa);

}  // namespace glimt
