#pragma once

// Moves records in and out of lanes one field at a time, as an oracle for the code that does it fast.

#include <glimt/simd/records.h>

#include <vector>

namespace glimt::test {

/// A record's bits, field by field.
template <template <class> class Record>
auto words_of(const Record<float>& record) {
    return std::bit_cast<std::array<uint32_t, field_count<Record>>>(record);
}

template <template <class> class Record>
Record<float> in_lane(const Record<Float>& records, int i) {
    const auto fields = std::bit_cast<std::array<Uint, field_count<Record>>>(records);
    std::array<uint32_t, field_count<Record>> words{};
    for (size_t k = 0; k < words.size(); ++k) words[k] = lane(fields[k], i);
    return std::bit_cast<Record<float>>(words);
}

/// From one record for each lane.
template <template <class> class Record>
Record<Float> in_lanes(const std::array<Record<float>, lane_count>& records) {
    std::array<Uint, field_count<Record>> fields{};
    for (int i = 0; i < lane_count; ++i) {
        const auto words = words_of(records[i]);
        for (size_t k = 0; k < words.size(); ++k) set_lane(fields[k], i, words[k]);
    }
    return std::bit_cast<Record<Float>>(fields);
}

/// `make()`, anew for each lane.
auto for_lanes(auto make) {
    std::array<decltype(make()), lane_count> values{};
    for (auto& value : values) value = make();
    return values;
}

}  // namespace glimt::test
