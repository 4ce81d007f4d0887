#pragma once

// The vertices of light paths, in a hashed grid (Teschner et al. 2003, "Optimized Spatial Hashing for Collision
// Detection of Deformable Objects").

#include <glimt/sampling/spectrum.h>
#include <glimt/simd/records.h>

#include <memory>
#include <span>

namespace glimt {

/// A light path as it arrives at a vertex.
template <class F>
struct Photon {
    Point<F> position;
    F time;
    /// Back along its ray, and the length of that.
    Vector<F> direction;
    F reach;
    Spectrum<F> power;
    /// Between its ray and the geometric normal.
    F cosine;
    /// Path tracing's étendue is the first plus the second times the lobe's width here: see integrator/etendue.h.
    F hit_etendue, nee_etendue;
    /// Its path's number in the pass.
    UintOf<F> path;
    /// Of `photon_flag`, with its depth and light group.
    UintOf<F> flags;
};

namespace photon_flag {
/// The lowest bits hold its scatterings so far, and those from `group_shift` on its light group.
inline constexpr uint32_t depth = 0xff, group_shift = 16;
/// A shadow ray from here finds the same light; the same, from under a parallel face of a solid.
inline constexpr uint32_t direct = 1 << 8, immersed = 1 << 9;
/// It was direct light at an earlier vertex with a wide lobe, so it is no caustic.
inline constexpr uint32_t diffuse_light = 1 << 10;
/// As in `path_flag`, where they lie higher by `wide_shift`.
inline constexpr uint32_t one_wide_lobe = 1 << 11, two_wide_lobes = 1 << 12, wide_shift = 10;
inline constexpr uint32_t in_medium = 1 << 13;
}  // namespace photon_flag

struct PhotonQuery {
    Point<float> position;
    float radius;
    /// Photons must come from its side, unless it is two-sided.
    Vector<float> normal;
    bool is_two_sided;
    float time, time_radius;
    /// Of their flags, those in `mask` must be as in `flags`.
    uint32_t mask, flags;
    uint32_t max_depth;
    /// Roughly that of the merge, so that photons are picked by what they will add.
    float etendue;
    uint32_t random_bits;
};

/// A photon that stands for `count` of those in range. That is zero if there is none.
struct PickedPhoton {
    uint32_t index = 0;
    float count = 0;
};

/// Each costs a BSDF's value and a shadow ray.
inline constexpr size_t photons_per_query = 2;
using PickedPhotons = std::array<PickedPhoton, photons_per_query>;

class PhotonMap {
  public:
    /// For queries up to that radius. It keeps its memory. What queries give depends on the photons' order.
    void build(std::span<const std::vector<Photon<float>>> lists, float max_radius);

    /// Resamples the photons in range of each query, with bounded work however many they are.
    void find(std::span<const PhotonQuery> queries, PickedPhotons* found) const;

    [[nodiscard, gnu::always_inline]] const Photon<float>* photons() const { return photons_.data(); }

  private:
    /// What a search reads of each photon.
    struct Place {
        Point<float> position;
        uint32_t flags;
    };
    /// The buckets that a query touches.
    struct Buckets {
        std::array<uint32_t, 8> numbers;
        uint32_t count;
    };

    [[nodiscard]] std::array<uint32_t, 3> cell_of(Point<float> position, float shift = 0) const;
    [[nodiscard]] uint32_t bucket_of(std::array<uint32_t, 3> cell) const;
    [[nodiscard]] Buckets buckets_of(const PhotonQuery& query) const;
    [[nodiscard]] PickedPhotons pick(const PhotonQuery& query, const Buckets& buckets) const;

    double per_cell_ = 0;
    uint32_t mask_ = 0;
    /// Where each bucket starts, and where the last ends.
    std::vector<uint32_t> starts_;
    std::vector<Place> places_;
    std::vector<Photon<float>> photons_;
};

}  // namespace glimt
