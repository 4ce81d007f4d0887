#include <glimt/accel/bvh/binary.h>
#include <glimt/accel/bvh/split.h>

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

namespace glimt::bvh {
namespace {

// SAH costs. A leaf's cost hardly depends on its triangle count, since SIMD tests them together.
constexpr float node_cost = 1, leaf_cost = 2.6f, triangle_cost = 0.05f, special_cost = 3;

// Areas relative to the root's, below which it does not pay to divide a leaf or to try a spatial split.
constexpr float least_divided_leaf = 1e-5f, least_overlap = 1e-3f;
/// A spatial split also needs the object split's children to overlap by this fraction of the node's area.
constexpr float least_own_overlap = 0.1f;

/// The references from `begin` to `end`. Spatial splits may add more, up to `room`.
struct Range {
    uint32_t begin, end, room;
};

class Builder {
  public:
    explicit Builder(const Items& items) : items_(items) {}

    BinaryTree build() && {
        const uint32_t count = items_.faces.count + static_cast<uint32_t>(items_.others.size());
        if (count == 0) return {};
        references_.resize(count + min(count, count / 16 + 32768));  // Spatial splits add references.
        tbb::parallel_for(0U, count, [&](uint32_t i) { references_[i] = reference_to(items_, i); });
        const Range all{0, count, static_cast<uint32_t>(references_.size())};

        // Normalise areas by the root's, so that costs do not depend on the scene's units.
        const Bounds bounds = measure(all)[0];
        const Quad size = bounds.high - bounds.low;
        unit_ = 1 / max(max(size[0], size[1]), max(size[2], 1e-30f));
        unit_ /= sqrt(max(half_area(bounds, unit_), 1e-6f));

        build(*tree_.nodes.grow_by(1), all, 0);
        tree_.items.resize(references_.size());
        std::ranges::transform(references_, tree_.items.begin(), &Reference::item);
        return std::move(tree_);
    }

  private:
    [[nodiscard]] std::span<Reference> references(Range range) {
        return {&references_[range.begin], range.end - range.begin};
    }

    /// The bounds of the references, and the bounds of their centroids.
    [[nodiscard]] std::array<Bounds, 2> measure(Range range) {
        Bounds whole, centers;
        for (const Reference& reference : references(range)) {
            whole = merge(whole, reference);
            centers = merge(centers, {center_of(reference), center_of(reference)});
        }
        return {whole, centers};
    }

    void build(BinaryNode& node, Range range, int depth) {
        const auto [bounds, centers] = measure(range);
        const float area = half_area(bounds, unit_);
        const uint32_t count = range.end - range.begin;
        const auto is_face = [&](const Reference& reference) { return reference.item() < items_.faces.count; };
        const bool fits_leaf = count <= fan_out && std::ranges::all_of(references(range), is_face);
        const float as_leaf = area * (fits_leaf ? leaf_cost + triangle_cost * static_cast<float>(count) : special_cost);
        node = {{{bounds.low[0], bounds.low[1], bounds.low[2]}, {bounds.high[0], bounds.high[1], bounds.high[2]}},
                0,
                range.begin,
                count,
                {}};
        node.costs.fill(as_leaf);
        if (count == 1 || (fits_leaf && area < least_divided_leaf)) return;

        if (fits_leaf) range.room = range.end;  // No spatial splits, so the leaf stays contiguous.
        const std::array<Range, 2> halves = divide(range, bounds, centers, depth);
        const auto children = tree_.nodes.grow_by(2);
        const auto first = [&] { build(children[0], halves[0], depth + 1); };
        const auto second = [&] { build(children[1], halves[1], depth + 1); };
        if (count > 4096) {
            tbb::parallel_invoke(first, second);
        } else {
            first();
            second();
        }

        node.children = static_cast<uint32_t>(children - tree_.nodes.begin());
        const float as_node = area * node_cost + distribute(children[0], children[1], fan_out).cost;
        if (!fits_leaf || as_node < as_leaf) {
            node.item_count = 0;
            node.costs[0] = as_node;
        }
        for (int places = 2; places < fan_out; ++places) {
            node.costs[places - 1] = min(distribute(children[0], children[1], places).cost, node.costs[0]);
        }
    }

    std::array<Range, 2> divide(Range range, const Bounds& bounds, const Bounds& centers, int depth) {
        constexpr int deepest = 64;  // Deeper nodes are halved, which bounds the recursion.
        const Split by_object = depth < deepest ? find_object_split(references(range), centers, unit_) : Split{};
        if (by_object.cost == infinity<float>) return share_room(range, (range.begin + range.end) / 2);

        const Bounds shared = overlap(by_object.below, by_object.above);
        if (range.room > range.end && !is_empty(shared) &&
            half_area(shared, unit_) > max(least_overlap, least_own_overlap * half_area(bounds, unit_))) {
            const Split by_space = find_spatial_split(items_, references(range), bounds, unit_);
            if (by_space.cost < by_object.cost && by_space.references <= range.room - range.begin) {
                const uint32_t middle = cut_at(range, by_space);
                return share_room(range, middle);
            }
        }
        return share_room(range, partition(range, by_object));
    }

    /// Moves the references whose centroids are below the split to the front, and returns where the rest begin.
    uint32_t partition(Range range, const Split& split) {
        const auto upper = std::ranges::partition(references(range), [&](const Reference& reference) {
            return split.binning.bins_of(center_of(reference))[split.axis] < split.bin;
        });
        return range.end - static_cast<uint32_t>(upper.size());
    }

    /// Performs a spatial split: clips each straddling reference in two, which lengthens the range, then partitions.
    uint32_t cut_at(Range& range, const Split& split) {
        for (Reference& reference : references(range)) {
            const auto [first, last] = bins_reached(split.binning, reference);
            if (first[split.axis] >= split.bin || last[split.axis] < split.bin) continue;
            const auto [below, above] =
                cut(items_, reference, split.axis, split.binning.position(split.axis, split.bin));
            if (is_empty(below) || is_empty(above)) continue;
            reference = below;
            references_[range.end++] = above;
        }
        return partition(range, split);
    }

    /// Divides a range into two non-empty ones, and shares its spare room in proportion to their lengths.
    std::array<Range, 2> share_room(Range range, uint32_t middle) {
        if (middle == range.begin || middle == range.end) middle = (range.begin + range.end) / 2;
        const auto gap = static_cast<uint32_t>(uint64_t{range.room - range.end} * (middle - range.begin) /
                                               (range.end - range.begin));
        const uint32_t moved = min(gap, range.end - middle);
        std::copy_n(references_.begin() + middle, moved, references_.begin() + (range.end + gap - moved));
        return {{{range.begin, middle, middle + gap}, {middle + gap, range.end + gap, range.room}}};
    }

    const Items& items_;
    std::vector<Reference> references_;
    float unit_ = 1;
    BinaryTree tree_;
};

}  // namespace

BinaryTree build_binary(const Items& items) { return Builder(items).build(); }

}  // namespace glimt::bvh
