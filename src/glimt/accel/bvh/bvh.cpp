#include <glimt/accel/bvh/bvh.h>
#include <glimt/accel/bvh/curve_tree.h>
#include <glimt/accel/bvh/flat_list.h>
#include <glimt/accel/bvh/tree.h>
#include <glimt/accel/candidates.h>
#include <glimt/simd/dispatch.h>

namespace glimt {

GLIMT_DECLARE_KERNEL(void find_nearest(const bvh::Tree&, const Primitives&, std::span<const Query<float>>, HitRules,
                                       Hit<float>*))
GLIMT_DECLARE_KERNEL(void find_any(const bvh::Tree&, const Primitives&, std::span<const Query<float>>, HitRules, bool*))
GLIMT_DECLARE_KERNEL(uint32_t intersect_flat_list(const bvh::FlatList&, const Primitives&,
                                                  std::span<const Query<float>>, HitRules, Hit<float>*, uint32_t*))
GLIMT_DECLARE_KERNEL(void find_ray_candidates(const bvh::Tree&, const Primitives&, std::span<const RoundedRay<float>>,
                                              CandidateTest&))
GLIMT_DECLARE_KERNEL(void find_point_candidates(const bvh::Tree&, const Primitives&, RoundedPoint, DistanceTest&))
GLIMT_DECLARE_KERNEL(void find_nearest_segments(const bvh::CurveTree&, const Primitives&, std::span<const Query<float>>,
                                                HitRules, Hit<float>*))
GLIMT_DECLARE_KERNEL(void find_any_segments(const bvh::CurveTree&, const Primitives&, std::span<const Query<float>>,
                                            HitRules, bool*))
GLIMT_DECLARE_KERNEL(void find_segment_candidates(const bvh::CurveTree&, const Primitives&,
                                                  std::span<const RoundedRay<float>>, CandidateTest&))

namespace {

class Bvh final : public Accelerator, public ConservativeSearch {
  public:
    Bvh(const Primitives& primitives, Isa isa)
        : primitives_(primitives),
          tree_(bvh::build_tree(primitives)),
          flat_list_(bvh::make_flat_list(primitives)),
          isa_(isa) {
        bvh::update_curve_tree(curves_, primitives);
    }

    void intersect(std::span<const Query<float>> queries, HitRules rules, Hit<float>* hits) const override {
        if (flat_list_ && !needs_filter(primitives_, rules)) {
            search_flat_list(*flat_list_, queries, rules,
                             [next = hits](const Hit<float>& hit) mutable { *next++ = hit; });
        } else {
            GLIMT_KERNEL(isa_, find_nearest)(tree_, primitives_, queries, rules, hits);
        }
        if (has_curves()) GLIMT_KERNEL(isa_, find_nearest_segments)(curves_, primitives_, queries, rules, hits);
    }

    void occlude(std::span<const Query<float>> queries, HitRules rules, bool* blocked) const override {
        if (flat_list_ && !needs_filter(primitives_, rules)) {
            search_flat_list(*flat_list_, queries, rules,
                             [next = blocked](const Hit<float>& hit) mutable { *next++ = hit.instance != none; });
        } else {
            GLIMT_KERNEL(isa_, find_any)(tree_, primitives_, queries, rules, blocked);
        }
        if (has_curves()) GLIMT_KERNEL(isa_, find_any_segments)(curves_, primitives_, queries, rules, blocked);
    }

    void find_candidates(std::span<const RoundedRay<float>> rays, CandidateTest& test) const override {
        GLIMT_KERNEL(isa_, find_ray_candidates)(tree_, primitives_, rays, test);
        if (has_curves()) GLIMT_KERNEL(isa_, find_segment_candidates)(curves_, primitives_, rays, test);
    }

    void find_near(RoundedPoint point, DistanceTest& test) const override {
        GLIMT_KERNEL(isa_, find_point_candidates)(tree_, primitives_, point, test);
        if (has_curves()) bvh::find_near_segments(curves_, primitives_, point, test);
    }

    [[nodiscard]] const ConservativeSearch* conservative_search() const override { return this; }

    [[nodiscard]] bool update(bool has_moved) override {
        if (has_moved) bvh::update_tree(tree_, primitives_);
        flat_list_ = bvh::make_flat_list(primitives_);
        bvh::update_curve_tree(curves_, primitives_);
        return true;
    }

    [[nodiscard]] size_t bytes() const override { return tree_.bytes + curves_.bytes; }

  private:
    [[nodiscard]] bool has_curves() const { return !curves_.shapes.empty(); }

    /// Traces rays against the flat list, and the undecided ones through the BVH. Calls `report(hit)` for each.
    void search_flat_list(const bvh::FlatList& list, std::span<const Query<float>> queries, HitRules rules,
                          auto report) const {
        constexpr size_t batch_size = 1024;
        std::array<Hit<float>, batch_size + 1> hits;
        std::array<uint32_t, batch_size> undecided;
        for (size_t first = 0; first < queries.size(); first += batch_size) {
            const std::span batch = queries.subspan(first, min(queries.size() - first, batch_size));
            const uint32_t retries =
                GLIMT_KERNEL(isa_, intersect_flat_list)(list, primitives_, batch, rules, hits.data(), undecided.data());
            if (retries > 0) {
                std::vector<Query<float>> again(retries);
                std::vector<Hit<float>> answers(retries);
                for (uint32_t i = 0; i < retries; ++i) again[i] = batch[undecided[i]];
                GLIMT_KERNEL(isa_, find_nearest)(tree_, primitives_, again, rules, answers.data());
                for (uint32_t i = 0; i < retries; ++i) hits[undecided[i]] = answers[i];
            }
            for (size_t i = 0; i < batch.size(); ++i) report(hits[i]);
        }
    }

    const Primitives& primitives_;
    bvh::Tree tree_;
    bvh::CurveTree curves_;
    std::optional<bvh::FlatList> flat_list_;
    Isa isa_;
};

}  // namespace

std::unique_ptr<Accelerator> make_bvh(const Primitives& primitives, Isa isa) {
    return std::make_unique<Bvh>(primitives, isa);
}

}  // namespace glimt
