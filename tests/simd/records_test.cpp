#include "support/lanes.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

template <class F>
struct Numbered {
    std::array<F, 7> values;
    UintOf<F> id;
};

/// No two fields are alike, and the id has the bits of a signalling NaN, which arithmetic would change.
Numbered<float> numbered(uint32_t n) {
    Numbered<float> record{{}, 0x7f800001U + n};
    for (uint32_t k = 0; k < record.values.size(); ++k) record.values[k] = static_cast<float>(8 * n + k);
    return record;
}

Numbered<Float> numbered_from(uint32_t n) {
    return in_lanes(for_lanes([&] { return numbered(n++); }));
}

TEST(Records, GatherFetchesEachLanesEntry) {
    struct Entry {
        float before;
        Numbered<float> record;
    };
    std::vector<Numbered<float>> records;
    std::vector<Entry> entries;
    std::vector<uint32_t> squares;
    for (uint32_t n = 0; n < 16; ++n) {
        records.push_back(numbered(n));
        entries.push_back({-1, numbered(n)});
        squares.push_back(n * n);
    }
    const Uint index = (lane_numbers() * 7U + 15U) & 15U;
    for (int i = 0; i < lane_count; ++i) {
        const uint32_t n = lane(index, i);
        EXPECT_EQ(words_of(in_lane(gather(records, index), i)), words_of(numbered(n)));
        EXPECT_EQ(words_of(in_lane(gather_member(entries, &Entry::record, index), i)), words_of(numbered(n)));
        EXPECT_EQ(lane(gather(squares, index), i), n * n);
    }
}

TEST(Records, AppendPacksTheKeptLanesAndWritesAtMostOneMore) {
    for (uint32_t kept = 0; kept < 1U << lane_count; ++kept) {
        Uint flags{};
        for (int i = 0; i < lane_count; ++i) set_lane(flags, i, (kept >> i) & 1);
        std::vector list(lane_count + 2, numbered(99));
        append(list.data(), numbered_from(0), flags == 1U);
        size_t count = 0;
        for_each_lane(flags == 1U, [&](int i) { EXPECT_EQ(words_of(list[count++]), words_of(numbered(i))); });
        EXPECT_EQ(words_of(list[count + 1]), words_of(numbered(99)));
    }
}

TEST(Records, BroadcastAndSelectKeepEveryBit) {
    const Numbered<Float> mixed = select_record(lane_numbers() == 2U, numbered_from(0), broadcast<Float>(numbered(99)));
    for (int i = 0; i < lane_count; ++i) EXPECT_EQ(words_of(in_lane(mixed, i)), words_of(numbered(i == 2 ? 2 : 99)));
}

}  // namespace
}  // namespace glimt::test
