#include <glimt/accel/bvh/bvh.h>
#include <glimt/accel/bvh/tree.h>
#include <glimt/simd/dispatch.h>

namespace glimt {

GLIMT_DECLARE_KERNEL(void find_nearest(const bvh::Tree&, const Primitives&, std::span<const Query<float>>, HitRules,
                                       Hit<float>*))
GLIMT_DECLARE_KERNEL(void find_any(const bvh::Tree&, const Primitives&, std::span<const Query<float>>, HitRules, bool*))

namespace {

class Bvh final : public Accelerator {
  public:
    Bvh(const Primitives& primitives, Isa isa)
        : primitives_(primitives), tree_(bvh::build_tree(primitives)), isa_(isa) {}

    void intersect(std::span<const Query<float>> queries, HitRules rules, Hit<float>* hits) const override {
        GLIMT_KERNEL(isa_, find_nearest)(tree_, primitives_, queries, rules, hits);
    }

    void occlude(std::span<const Query<float>> queries, HitRules rules, bool* blocked) const override {
        GLIMT_KERNEL(isa_, find_any)(tree_, primitives_, queries, rules, blocked);
    }

    [[nodiscard]] size_t bytes() const override { return tree_.bytes; }

  private:
    const Primitives& primitives_;
    bvh::Tree tree_;
    Isa isa_;
};

}  // namespace

std::unique_ptr<Accelerator> make_bvh(const Primitives& primitives, Isa isa) {
    return std::make_unique<Bvh>(primitives, isa);
}

}  // namespace glimt
