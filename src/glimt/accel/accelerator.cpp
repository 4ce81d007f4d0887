#include <glimt/accel/accelerator.h>
#include <glimt/accel/brute.h>
#include <glimt/accel/bvh/bvh.h>
#include <glimt/accel/embree.h>

namespace glimt {

void list_hit(const HitRules& rules, const Hit<float>& hit, bool from_behind) {
    rules.all_hits->push_back({rules.ray, hit, from_behind});
}

std::vector<ListedHit> Accelerator::intersect_all(std::span<const Query<float>> queries, HitRules rules) const {
    std::vector<ListedHit> all_hits;
    all_hits.reserve(queries.size());
    std::vector<Hit<float>> misses(queries.size());
    rules.all_hits = &all_hits;
    intersect(queries, rules, misses.data());
    return all_hits;
}

std::string_view name_of(AcceleratorKind kind) {
    constexpr std::array<std::string_view, every_accelerator.size()> names{"bvh", "embree", "embree-fast", "brute",
                                                                           "exact"};
    return names[static_cast<size_t>(kind)];
}

std::unique_ptr<Accelerator> make_accelerator(AcceleratorKind kind, const Primitives& primitives, Isa isa) {
    switch (kind) {
        case AcceleratorKind::Bvh:
        case AcceleratorKind::Exact:
            return make_bvh(primitives, isa);
        case AcceleratorKind::Embree:
            return make_embree(primitives, EmbreeMode::Robust);
        case AcceleratorKind::FastEmbree:
            return make_embree(primitives, EmbreeMode::Fast);
        case AcceleratorKind::Brute:
            break;
    }
    return make_brute(primitives);
}

}  // namespace glimt
