#include <glimt/photon/photon_map.h>
#include <glimt/sampling/hash.h>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

namespace glimt {
namespace {

/// Without copying what it holds, and without room to spare.
void make_room(auto& list, size_t size) {
    if (list.size() >= size) return;
    list = {};
    list.shrink_to_fit();
    list.resize(size + size / 16);
}

/// What a photon in range will add, up to a factor; zero if the query does not take it.
float resampling_weight(const Photon<float>& photon, const PhotonQuery& query) {
    const bool counts = (query.is_two_sided || dot(photon.direction, query.normal) > 0) &&
                        abs(photon.time - query.time) <= query.time_radius;
    const float weight = mean(photon.power) / (photon.hit_etendue + photon.nee_etendue + query.etendue);
    return counts && weight < infinity<float> ? weight : 0;
}

}  // namespace

std::array<uint32_t, 3> PhotonMap::cell_of(Point<float> position, float shift) const {
    const auto along = [&](double x) {
        constexpr double limit = 0x1p50;
        return static_cast<uint32_t>(static_cast<int64_t>(clamp(floor((x + shift) * per_cell_), -limit, limit)));
    };
    return {along(position.x), along(position.y), along(position.z)};
}

/// Neighbours in x are neighbours in memory, and the eight cells around a corner never share a bucket.
uint32_t PhotonMap::bucket_of(std::array<uint32_t, 3> cell) const {
    return (cell[0] + cell[1] * 19349663U + cell[2] * 83492791U) & mask_;
}

void PhotonMap::build(std::span<const std::vector<Photon<float>>> lists, float max_radius) {
    std::vector<size_t> firsts{0};
    for (const auto& list : lists) firsts.push_back(firsts.back() + list.size());
    const size_t count = firsts.back();
    per_cell_ = 1 / (2.001 * max_radius);
    mask_ = std::bit_ceil(max(static_cast<uint32_t>(count), 1U << 12)) - 1;
    const auto for_each_photon = [&](auto visit) {
        tbb::parallel_for(size_t{0}, lists.size(), [&](size_t k) {
            for (size_t i = firsts[k]; const Photon<float>& photon : lists[k]) visit(photon, i++);
        });
    };

    // A counting sort, in which each photon's bucket gives way to its place.
    std::vector<uint32_t> slots(count);
    for_each_photon([&](const Photon<float>& photon, size_t i) { slots[i] = bucket_of(cell_of(photon.position)); });
    starts_.assign(mask_ + size_t{3}, 0);
    for (const uint32_t bucket : slots) ++starts_[bucket + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (uint32_t& slot : slots) slot = starts_[slot + 1]++;
    make_room(places_, count + 1);
    make_room(photons_, count + 1);
    for_each_photon([&](const Photon<float>& photon, size_t i) {
        places_[slots[i]] = {photon.position, photon.flags};
        photons_[slots[i]] = photon;
    });
}

PhotonMap::Buckets PhotonMap::buckets_of(const PhotonQuery& query) const {
    const auto low = cell_of(query.position, -query.radius), high = cell_of(query.position, query.radius);
    Buckets buckets{};
    for (uint32_t corner = 0; corner < 8; ++corner) {
        const uint32_t x = corner & 1, y = (corner >> 1) & 1, z = corner >> 2;
        buckets.numbers[buckets.count] = bucket_of({low[0] + x, low[1] + y, low[2] + z});
        buckets.count += x <= high[0] - low[0] && y <= high[1] - low[1] && z <= high[2] - low[2] ? 1 : 0;
    }
    return buckets;
}

PickedPhotons PhotonMap::pick(const PhotonQuery& query, const Buckets& buckets) const {
    // A small radius needs more tests to find as many.
    constexpr uint32_t least_tests = 32, most_tests = 512;
    const auto tests = static_cast<uint32_t>(min(least_tests / square(2 * query.radius * per_cell_), most_tests));
    const std::span numbers(buckets.numbers.data(), buckets.count);
    uint32_t total = 0;
    for (const uint32_t bucket : numbers) total += starts_[bucket + 1] - starts_[bucket];
    if (total == 0) return {};

    // Of many photons it tests every so many, from a random start.
    const uint32_t stride = (total + tests - 1) / tests;
    std::array<uint32_t, most_tests + 1> in_range;
    uint32_t count = 0, skipped = query.random_bits % stride;
    for (const uint32_t bucket : numbers) {
        uint32_t i = starts_[bucket] + skipped;
        for (const uint32_t end = starts_[bucket + 1]; i < end; i += stride) {
            const auto [position, flags] = places_[i];
            const Vector<float> offset = position - query.position;
            in_range[count] = i;
            count += static_cast<uint32_t>(length_squared(offset) < square(query.radius)) &
                     static_cast<uint32_t>((flags & query.mask) == query.flags) &
                     static_cast<uint32_t>((flags & photon_flag::depth) <= query.max_depth);
        }
        skipped = i - starts_[bucket + 1];
    }
    std::array<float, most_tests> weights;
    float sum = 0;
    for (uint32_t k = 0; k < count; ++k) sum += weights[k] = resampling_weight(photons_[in_range[k]], query);
    if (!(sum > 0 && sum < infinity<float>)) return {};

    // Systematic resampling. A photon that is picked twice is listed once.
    PickedPhotons picked{};
    const float step = sum / photons_per_query;
    float next = step * to_fraction(hash(query.random_bits)), before = 0;
    for (uint32_t k = 0, picks = 0, listed = 0; k < count; ++k) {
        before += weights[k];
        if (!(next < before && picks < photons_per_query)) continue;
        PickedPhoton& photon = picked[listed++] = {in_range[k], 0};
        for (; next < before && picks < photons_per_query; next += step, ++picks) {
            photon.count += static_cast<float>(stride) * step / weights[k];
        }
    }
    return picked;
}

void PhotonMap::find(std::span<const PhotonQuery> queries, PickedPhotons* found) const {
    // A few at a time, so that their cache misses overlap.
    constexpr size_t at_once = 16;
    for (size_t first = 0; first < queries.size(); first += at_once) {
        const size_t count = min(at_once, queries.size() - first);
        std::array<Buckets, at_once> all;
        for (size_t i = 0; i < count; ++i) {
            all[i] = buckets_of(queries[first + i]);
            for (uint32_t k = 0; k < all[i].count; ++k) __builtin_prefetch(&starts_[all[i].numbers[k]]);
        }
        for (size_t i = 0; i < count; ++i) {
            for (uint32_t k = 0; k < all[i].count; ++k) __builtin_prefetch(&places_[starts_[all[i].numbers[k]]]);
        }
        for (size_t i = 0; i < count; ++i) found[first + i] = pick(queries[first + i], all[i]);
    }
}

}  // namespace glimt
