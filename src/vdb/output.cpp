#include <glimt/io/vdb/records.h>

#include <vdb/output.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace glimt::vdb {
namespace {

void put(const auto& value) { (void)std::fwrite(&value, sizeof(value), 1, stdout); }

/// A damaged file's names may be of any length, and hold any bytes.
void put_text(Record::Kind kind, std::string text) {
    text.resize(std::min<size_t>(text.size(), 400));
    std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
    put(Record{.kind = kind, .size = static_cast<uint32_t>(text.size())});
    (void)std::fwrite(text.data(), 1, text.size(), stdout);
}

}  // namespace

GridWriter::GridWriter(const std::function<std::array<double, 3>(Index)>& world_of, bool is_level_set) {
    put(Record{Record::Kind::Grid});
    const std::array<double, 3> origin = world_of({});
    put(origin);
    for (const Index step : {Index{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}) {
        std::array<double, 3> axis = world_of(step);
        std::ranges::transform(axis, origin, axis.begin(), std::minus{});
        put(axis);
        if (is_level_set) voxel_size_ = std::sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    }
}

float GridWriter::density(float value) const {
    return voxel_size_ > 0 ? static_cast<float>(std::clamp(0.5 - value / voxel_size_, 0.0, 1.0)) : value;
}

void GridWriter::leaf(Index origin, const std::function<float(uint32_t)>& value) const {
    std::array<float, 512> block{};
    for (uint32_t i = 0; i < block.size(); ++i) block[i] = density(value((i & 7) << 6 | (i & 56) | i >> 6));
    put(Record{Record::Kind::Block, origin});
    put(block);
}

void GridWriter::tile(Index origin, uint32_t side, float value) const {
    if (density(value) != 0) put(Record{Record::Kind::Tile, origin, side, density(value)});
}

void write_wanted(const std::vector<std::string>& names, const std::vector<std::string>& wanted,
                  const std::function<void(size_t)>& write) {
    std::string list;
    for (const std::string& name : names) list += (list.empty() ? "\"" : ", \"") + name + '"';
    for (const std::string& name : wanted) {
        auto found = std::ranges::find(names, name.empty() ? "density" : name);
        if (found == names.end() && name.empty()) found = names.begin();
        found != names.end() ? write(found - names.begin()) : put_text(Record::Kind::Absent, list);
    }
}

void write_failure(const std::string& cause) { put_text(Record::Kind::Failure, cause); }

void write_end() { put(Record{Record::Kind::End}); }

}  // namespace glimt::vdb
