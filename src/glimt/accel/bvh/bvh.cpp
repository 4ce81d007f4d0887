#include <glimt/accel/bvh/bvh.h>
#include <glimt/accel/bvh/plates.h>
#include <glimt/accel/bvh/tree.h>
#include <glimt/accel/candidates.h>
#include <glimt/simd/dispatch.h>

namespace glimt {

GLIMT_DECLARE_KERNEL(void find_nearest(const bvh::Tree&, const Primitives&, std::span<const Query<float>>, HitRules,
                                       Hit<float>*))
GLIMT_DECLARE_KERNEL(void find_any(const bvh::Tree&, const Primitives&, std::span<const Query<float>>, HitRules, bool*))
GLIMT_DECLARE_KERNEL(uint32_t try_plates(const bvh::Plates&, const Primitives&, std::span<const Query<float>>, HitRules,
                                         Hit<float>*, uint32_t*))

namespace {

class Bvh final : public Accelerator {
  public:
    Bvh(const Primitives& primitives, Isa isa)
        : primitives_(primitives),
          tree_(bvh::build_tree(primitives)),
          plates_(bvh::make_plates(primitives)),
          isa_(isa) {}

    void intersect(std::span<const Query<float>> queries, HitRules rules, Hit<float>* hits) const override {
        if (plates_ && !has_exceptions(primitives_, rules)) {
            search_plates(*plates_, queries, rules, [&](const Hit<float>& hit) { *hits++ = hit; });
        } else {
            GLIMT_KERNEL(isa_, find_nearest)(tree_, primitives_, queries, rules, hits);
        }
    }

    void occlude(std::span<const Query<float>> queries, HitRules rules, bool* blocked) const override {
        if (plates_ && !has_exceptions(primitives_, rules)) {
            search_plates(*plates_, queries, rules, [&](const Hit<float>& hit) { *blocked++ = hit.instance != none; });
        } else {
            GLIMT_KERNEL(isa_, find_any)(tree_, primitives_, queries, rules, blocked);
        }
    }

    [[nodiscard]] size_t bytes() const override { return tree_.bytes; }

  private:
    /// Traces rays against the flat list, and the undecided ones through the BVH. Calls `report(hit)` for each.
    void search_plates(const bvh::Plates& plates, std::span<const Query<float>> queries, HitRules rules,
                       auto report) const {
        constexpr size_t batch_size = 1024;
        std::array<Hit<float>, batch_size + 1> hits;
        std::array<uint32_t, batch_size> doubtful;
        for (size_t first = 0; first < queries.size(); first += batch_size) {
            const std::span batch = queries.subspan(first, min(queries.size() - first, batch_size));
            const uint32_t doubts =
                GLIMT_KERNEL(isa_, try_plates)(plates, primitives_, batch, rules, hits.data(), doubtful.data());
            if (doubts > 0) {
                std::vector<Query<float>> again(doubts);
                std::vector<Hit<float>> answers(doubts);
                for (uint32_t i = 0; i < doubts; ++i) again[i] = batch[doubtful[i]];
                GLIMT_KERNEL(isa_, find_nearest)(tree_, primitives_, again, rules, answers.data());
                for (uint32_t i = 0; i < doubts; ++i) hits[doubtful[i]] = answers[i];
            }
            for (size_t i = 0; i < batch.size(); ++i) report(hits[i]);
        }
    }

    const Primitives& primitives_;
    bvh::Tree tree_;
    std::optional<bvh::Plates> plates_;
    Isa isa_;
};

}  // namespace

std::unique_ptr<Accelerator> make_bvh(const Primitives& primitives, Isa isa) {
    return std::make_unique<Bvh>(primitives, isa);
}

}  // namespace glimt
