#include <glimt/accel/bvh/split.h>
#include <glimt/accel/bvh/tree.h>

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

namespace glimt::bvh {
namespace {

template <int Count>
struct Bins {
    template <class T>
    using Each = std::array<std::array<T, Count>, 3>;

    Each<Bounds> bounds;
    /// The entry and exit counters: how many references begin and end in each bin.
    Each<uint32_t> begun{}, ended{};
};

/// Bins the references by calling `add(bins, reference, weight)`. The result does not depend on their order.
template <int Count>
Bins<Count> fill(std::span<const Reference> references, const Binning& binning, auto add) {
    constexpr size_t grain = 8192, group_size = 8;
    const auto add_each = [&](Bins<Count>& bins, std::span<const Reference> some) {
        for (const Reference& reference : some) add(bins, reference, 1);
    };
    if (references.size() < 4 * grain) {
        Bins<Count> bins;
        add_each(bins, references);
        return bins;
    }
    // In a large node, consecutive references mostly fall in the same bins, so they are binned as a group.
    const auto add_all = [&](const tbb::blocked_range<size_t>& range, Bins<Count> bins) {
        size_t i = range.begin();
        for (; i + group_size <= range.end(); i += group_size) {
            Reference group = references[i];
            for (size_t k = 1; k < group_size; ++k) static_cast<Bounds&>(group) = merge(group, references[i + k]);
            const auto differ = binning.bins_of(group.low) ^ binning.bins_of(group.high);
            if ((differ[0] | differ[1] | differ[2]) == 0) {
                add(bins, group, group_size);
            } else {
                add_each(bins, references.subspan(i, group_size));
            }
        }
        add_each(bins, references.subspan(i, range.end() - i));
        return bins;
    };
    const auto join = [](Bins<Count> a, const Bins<Count>& b) {
        for (int axis = 0; axis < 3; ++axis) {
            for (int bin = 0; bin < Count; ++bin) {
                a.bounds[axis][bin] = merge(a.bounds[axis][bin], b.bounds[axis][bin]);
                a.begun[axis][bin] += b.begun[axis][bin];
                a.ended[axis][bin] += b.ended[axis][bin];
            }
        }
        return a;
    };
    return tbb::parallel_reduce(tbb::blocked_range<size_t>(0, references.size(), grain), Bins<Count>{}, add_all, join);
}

template <int Count>
Split cheapest(const Bins<Count>& bins, const typename Bins<Count>::template Each<uint32_t>& ended,
               const Binning& binning, float unit) {
    const auto cost_of = [unit](const Bounds& bounds, uint32_t count) {
        const uint32_t leaves = (count + fan_out - 1) / fan_out;
        return count == 0 ? infinity<float> : half_area(bounds, unit) * static_cast<float>(leaves);
    };
    Split best;
    best.binning = binning;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<float, Count> cost_above;
        Bounds side;
        uint32_t count = 0;
        for (int bin = Count - 1; bin > 0; --bin) {
            side = merge(side, bins.bounds[axis][bin]);
            cost_above[bin] = cost_of(side, count += ended[axis][bin]);
        }
        side = {};
        count = 0;
        for (int bin = 1; bin < Count; ++bin) {
            side = merge(side, bins.bounds[axis][bin - 1]);
            const float cost = cost_of(side, count += bins.begun[axis][bin - 1]) + cost_above[bin];
            best.axis = cost < best.cost ? axis : best.axis;
            best.bin = cost < best.cost ? bin : best.bin;
            best.cost = min(cost, best.cost);
        }
    }
    for (int bin = 0; bin < Count; ++bin) {
        Bounds& side = bin < best.bin ? best.below : best.above;
        side = merge(side, bins.bounds[best.axis][bin]);
        best.references += (bin < best.bin ? bins.begun : ended)[best.axis][bin];
    }
    return best;
}

template <int Count>
Split object_split(std::span<const Reference> references, const Bounds& centers, float unit) {
    const Binning binning(centers, Count);
    const Bins<Count> bins =
        fill<Count>(references, binning, [&](Bins<Count>& into, const Reference& reference, uint32_t weight) {
            const auto bin = binning.bins_of(center_of(reference));
            for (int axis = 0; axis < 3; ++axis) {
                into.bounds[axis][bin[axis]] = merge(into.bounds[axis][bin[axis]], reference);
                into.begun[axis][bin[axis]] += weight;
            }
        });
    return cheapest(bins, bins.begun, binning, unit);
}

}  // namespace

Binning::Binning(const Bounds& bounds, int bins) : start(bounds.low), count(bins) {
    const Quad size = bounds.high - bounds.low;
    scale = size > 1e-30f ? static_cast<float>(bins) / size : Quad{};
}

Split find_object_split(std::span<const Reference> references, const Bounds& centers, float unit) {
    return references.size() <= 64 ? object_split<8>(references, centers, unit)
                                   : object_split<32>(references, centers, unit);
}

Split find_spatial_split(const Items& items, std::span<const Reference> references, const Bounds& bounds, float unit) {
    constexpr int count = 16;
    const Binning binning(bounds, count);
    const Bins<count> bins =
        fill<count>(references, binning, [&](Bins<count>& into, const Reference& reference, uint32_t weight) {
            const auto [first, last] = bins_reached(binning, reference);
            for (int axis = 0; axis < 3; ++axis) {
                auto& of_bins = into.bounds[axis];
                Reference rest = reference;
                for (int bin = first[axis]; bin < last[axis]; ++bin) {
                    const auto [below, above] = cut(items, rest, axis, binning.position(axis, bin + 1));
                    if (!is_empty(below)) of_bins[bin] = merge(of_bins[bin], below);
                    if (!is_empty(above)) rest = above;
                }
                of_bins[last[axis]] = merge(of_bins[last[axis]], rest);
                into.begun[axis][first[axis]] += weight;
                into.ended[axis][last[axis]] += weight;
            }
        });
    return cheapest(bins, bins.ended, binning, unit);
}

}  // namespace glimt::bvh
