#pragma once

#include <glimt/render/query/exact_hit.h>

namespace glimt {

/// A ray that looks for surfaces at t in (t_min, t_max]. Its direction may have any length.
struct RayRange {
    Ray<double> ray{};
    double t_min = 0, t_max = infinity<double>;
    /// Whether it hits only what the camera sees. All rays of a batch must agree.
    bool is_from_camera = false;
};

[[nodiscard]] inline bool is_empty(const RayRange& range) { return !(range.t_min < range.t_max); }

/// A bound on what the roundings in `double` move a vertex or a query by, on their way to the world origin. `reach` is
/// the query's largest coordinate.
[[nodiscard]] float recentring_error(const CompiledScene& compiled, double reach);

/// Finds the hits of a batch of valid rays. The accelerator proposes candidates, and exact arithmetic decides. Embree's
/// own hits stand, and so do any accelerator's for a camera's rays, since they must see what the picture shows.
class ExactSearch final : CandidateTest {
  public:
    enum class Wanted : uint8_t { Closest, Any, All };

    /// The arguments must outlive it.
    ExactSearch(const Scene& scene, const CompiledScene& compiled, const Execution& execution,
                std::span<const RayRange> rays, HitRules rules, Wanted wanted);

    /// In order of t, and equal ones in the order of the objects, with meshes first. There is at most one unless all
    /// are wanted. Not for `Wanted::Any`.
    [[nodiscard]] std::span<const Crossing> crossings(size_t ray) const;

    [[nodiscard]] bool is_blocked(size_t ray) const { return !is_empty(rays_[ray]) && rounded_[ray].t_max == blocked; }

    /// Of all the rays, if all are wanted.
    [[nodiscard]] size_t crossing_count() const { return found_.size(); }

  private:
    /// The `t_max` of a rounded ray that has ended at a hit. Other ends are less negative.
    static constexpr float blocked = -2;

    /// The ray parameter of a rounded ray is (t - start) times `t_scale`.
    struct Parameter {
        double start, t_scale;
    };

    void round_rays(bool may_advance);
    [[nodiscard]] Hit<float> rounded_hit(size_t ray, const Crossing& crossing) const;
    /// A `t_max` for the rounded ray that is not below t.
    [[nodiscard]] float rounded_limit(size_t ray, double t) const;

    void search_exactly(const ConservativeSearch* search);
    void test(std::span<const Candidate> candidates) override;
    void test_round(uint32_t ray, uint32_t instance, uint32_t face);
    /// Tests the pending triangles, in lanes.
    void test_pending();
    void test_triangles(std::span<Candidate> candidates);
    void search_in_float(bool closest_only);
    /// Keeps a hit if the rules accept it.
    void consider(uint32_t ray, const Crossing& crossing);
    void keep(uint32_t ray, const Crossing& crossing);
    void sort_all();

    const Scene& scene_;
    const CompiledScene& compiled_;
    std::span<const RayRange> rays_;
    Isa isa_;
    HitRules rules_;
    Wanted wanted_;
    std::vector<RoundedRay<float>> rounded_;
    std::vector<Parameter> parameters_;
    /// Their exact tests wait, so that they can run together, while their bounds on t shorten the rays.
    std::vector<Candidate> pending_;
    /// One for each ray. If all are wanted, those of ray i begin at `starts_[i]`.
    std::vector<Crossing> found_;
    std::vector<size_t> starts_;
    std::vector<std::pair<uint32_t, Crossing>> unsorted_;
};

}  // namespace glimt
