#pragma once

// A record is a struct template of 32-bit fields, in a multiple of four. `Record<float>` is its AoS form in memory, and
// `Record<Float>` its SoA form in SIMD lanes. Loading groups of four fields and transposing them is several times
// cheaper than gather instructions, and keeps a record on one cache line for scalar code.

#include <glimt/simd/lanes.h>

#include <vector>

namespace glimt::inline GLIMT_ISA {

template <template <class> class Record>
inline constexpr size_t field_count = sizeof(Record<float>) / sizeof(float);

template <template <class> class Record>
using Fields = std::array<Float, field_count<Record>>;

/// `table[index]` for each lane, with records `stride` bytes apart. Every lane's index must be in range.
template <template <class> class Record>
[[gnu::always_inline]] inline Record<Float> gather(const Record<float>* table, Uint index,
                                                   size_t stride = sizeof(Record<float>)) {
    static_assert(field_count<Record> % 4 == 0);
    Fields<Record> fields;
#pragma GCC unroll 16
    for (size_t field = 0; field < fields.size(); field += 4) {
        std::array<native::Floats, 4> rows;
#pragma GCC unroll 4
        for (int row = 0; row < 4; ++row) {
            native::Quads quads;
#pragma GCC unroll 4
            for (size_t group = 0; group < quads.size(); ++group) {
                const auto* record = reinterpret_cast<const char*>(table) + stride * index.v[4 * group + row];
                std::memcpy(&quads[group], record + 4 * field, sizeof(native::Quad));
            }
            rows[row] = native::join(quads);
        }
        const auto columns = native::transpose(rows);
        for (size_t i = 0; i < 4; ++i) fields[field + i] = columns[i];
    }
    return std::bit_cast<Record<Float>>(fields);
}

template <template <class> class Record, class U>
[[gnu::always_inline]] inline auto gather(const std::vector<Record<float>>& table, U index) {
    if constexpr (std::is_arithmetic_v<U>) {
        return table[index];
    } else {
        return gather(table.data(), index);
    }
}

template <template <class> class Record>
Record<float> gather(const Record<float>* table, uint32_t index) {
    return table[index];
}

/// `table[index].*member` for each lane.
template <class Entry, template <class> class Record, class U>
auto gather_member(const std::vector<Entry>& table, Record<float> Entry::* member, U index) {
    if constexpr (std::is_arithmetic_v<U>) {
        return table[index].*member;
    } else {
        return gather(&(table.front().*member), index, sizeof(Entry));
    }
}

/// `table[index]` for each lane, from a table of single numbers.
template <class T, class U>
    requires std::is_arithmetic_v<T>
auto gather(const std::vector<T>& table, U index) {
    if constexpr (std::is_arithmetic_v<U>) {
        return table[index];
    } else {
        std::conditional_t<std::floating_point<T>, Float, Uint> values{};
        for (int i = 0; i < lane_count; ++i) set_lane(values, i, table[lane(index, i)]);
        return values;
    }
}

/// A compressing store: writes the records of the lanes in `keep` contiguously. `end` needs room for one more.
template <template <class> class Record>
[[gnu::always_inline]] inline void append(Record<float>* end, const Record<Float>& records, Bool keep) {
    static_assert(field_count<Record> % 4 == 0);
    const auto fields = std::bit_cast<Fields<Record>>(records);
    std::array<std::array<native::Floats, 4>, field_count<Record> / 4> rows;
#pragma GCC unroll 16
    for (size_t k = 0; k < rows.size(); ++k) {
        rows[k] = native::transpose({fields[4 * k].v, fields[4 * k + 1].v, fields[4 * k + 2].v, fields[4 * k + 3].v});
    }
    const uint32_t kept = bits(keep);
#pragma GCC unroll 16
    for (int i = 0; i < lane_count; ++i) {  // Without a branch: the next lane overwrites one that is not kept.
#pragma GCC unroll 16
        for (size_t k = 0; k < rows.size(); ++k) {
            const native::Quad quad = native::split(rows[k][i % 4])[i / 4];
            std::memcpy(reinterpret_cast<char*>(end) + sizeof(quad) * k, &quad, sizeof(quad));
        }
        end += (kept >> i) & 1;
    }
}

/// The same record in every lane of `F`.
template <class F, template <class> class Record>
[[gnu::always_inline]] inline Record<F> broadcast(const Record<float>& record) {
    if constexpr (std::is_arithmetic_v<F>) {
        return record;
    } else {
        std::array<Uint, field_count<Record>> fields;
#pragma GCC unroll 64
        for (size_t i = 0; i < fields.size(); ++i) {
            uint32_t word;  // Read one by one, each is a single instruction.
            std::memcpy(&word, reinterpret_cast<const char*>(&record) + sizeof(word) * i, sizeof(word));
            fields[i] = word;
        }
        return std::bit_cast<Record<F>>(fields);
    }
}

/// `select` for each field.
template <template <class> class Record>
Record<Float> select_record(Bool mask, const Record<Float>& yes, const Record<Float>& no) {
    auto fields = std::bit_cast<Fields<Record>>(yes);
    const auto others = std::bit_cast<Fields<Record>>(no);
    for (size_t i = 0; i < fields.size(); ++i) fields[i] = select(mask, fields[i], others[i]);
    return std::bit_cast<Record<Float>>(fields);
}

}  // namespace glimt::inline GLIMT_ISA
