#include <glimt/io/mesh_builder.h>
#include <glimt/io/stl/solids.h>
#include <glimt/io/stl/stl.h>
#include <glimt/io/vertex_colors.h>

#include <fmt/core.h>

#include <bit>

namespace glimt::stl {
namespace {

/// The header is 80 free bytes and a count. A facet is a normal, three corners and two spare bytes.
constexpr size_t label_size = 80, header_size = 84, facet_size = 50, corners_at = 12, spare_at = 48;

template <size_t Size>
uint32_t little_endian(std::string_view bytes, size_t at) {
    uint32_t value = 0;
    for (size_t i = 0; i < Size; ++i) value |= uint32_t{static_cast<uint8_t>(bytes[at + i])} << (8 * i);
    return value;
}

size_t count_facets(std::string_view bytes, const std::string& file, const Warn& warn) {
    if (bytes.size() < header_size) {
        throw Error({file}, fmt::format("the file is cut short: it has {} bytes, and a binary STL's header takes {}",
                                        bytes.size(), header_size));
    }
    const size_t count = little_endian<4>(bytes, label_size), size = header_size + count * facet_size;
    if (bytes.size() < size) {
        throw Error({file},
                    fmt::format("the file is cut short: it has {} bytes, and a binary STL of {} triangles takes {}",
                                bytes.size(), count, size));
    }
    const size_t extra = bytes.size() - size;
    if (count == 0 && extra > 0 && extra % facet_size == 0) {  // A streaming writer left the count at 0.
        warn(
            {{file}, fmt::format("the header declares no triangles; the {} that follow are read", extra / facet_size)});
        return extra / facet_size;
    }
    if (extra > 0) warn({{file}, fmt::format("{} bytes after the {} declared triangles are ignored", extra, count)});
    return count;
}

/// The spare bytes may hold a colour of 5 bits a channel. For VisCAM and SolidView the top bit says so, and blue is
/// lowest. For Materialise Magics red is lowest, and the top bit chooses the colour after "COLOR=" in the header.
std::vector<VertexColor> read_colors(std::string_view bytes, size_t count) {
    constexpr uint32_t top_bit = 0x8000;
    constexpr std::string_view key = "COLOR=";
    const size_t key_at = bytes.substr(0, label_size - 4).find(key);
    const bool is_magics = key_at != std::string_view::npos;
    const auto spare = [&](size_t facet) {
        return little_endian<2>(bytes, header_size + facet * facet_size + spare_at);
    };
    uint32_t any_bits = 0;
    for (size_t facet = 0; facet < count; ++facet) any_bits |= spare(facet);
    if (!is_magics && (any_bits & top_bit) == 0) return {};

    constexpr float default_grey = 188;  // The sRGB code of the default material's 0.5.
    VertexColor overall{default_grey, default_grey, default_grey, 1};
    for (size_t i = 0; is_magics && i < 3; ++i)
        overall[i] = static_cast<float>(little_endian<1>(bytes, key_at + key.size() + i));
    std::vector<VertexColor> colors;
    colors.reserve(3 * count);
    for (size_t facet = 0; facet < count; ++facet) {
        const uint32_t bits = spare(facet);
        const auto code = [&](uint32_t shift) {
            return floor(static_cast<float>(bits >> shift & 31U) * 255 / 31 + 0.5f);
        };
        // Writers that leave all the spare bytes at 0 do not mean black.
        const bool has_own = any_bits != 0 && ((bits & top_bit) == 0) == is_magics;
        const VertexColor own{code(is_magics ? 0 : 10), code(5), code(is_magics ? 10 : 0), 1};
        colors.insert(colors.end(), 3, has_own ? own : overall);
    }
    decode_colors(colors, ColorCoding::SrgbCodes);
    return colors;
}

}  // namespace

std::vector<Solid> parse_binary(std::string_view bytes, const std::string& file, const Warn& warn) {
    const size_t count = count_facets(bytes, file, warn);
    if (count == 0) return {};
    if (count > std::numeric_limits<uint32_t>::max() / 3) {
        throw Error({file}, "the count of triangles is above the limit of 32-bit indices");
    }
    std::vector<Solid> solids(1);
    Mesh& mesh = solids[0].mesh;
    mesh.positions.reserve(3 * count);
    mesh.triangles.reserve(count);
    for (uint32_t facet = 0; facet < count; ++facet) {
        bool is_lost = false;
        const auto coordinate = [&](size_t i) {
            const size_t at = header_size + facet * facet_size + corners_at + i * sizeof(float);
            const auto value = std::bit_cast<float>(little_endian<4>(bytes, at));
            if (abs(value) <= magnitude_limit) return value;
            if (std::isfinite(value)) {
                throw Error({file}, fmt::format("triangle {} has a coordinate above the limit of {}", facet + 1,
                                                magnitude_limit));
            }
            is_lost = true;
            return 0.0f;
        };
        for (size_t i = 0; i < 9; i += 3)
            mesh.positions.push_back({coordinate(i), coordinate(i + 1), coordinate(i + 2)});
        if (!is_lost) {
            mesh.triangles.push_back({3 * facet, 3 * facet + 1, 3 * facet + 2});
        } else if (mesh.triangles.size() == facet) {
            warn(bad_vertex({file}, fmt::format("a vertex of triangle {}", facet + 1)));
        }
    }
    if (mesh.triangles.empty()) throw no_finite_faces({file});
    mesh.colors = read_colors(bytes, count);
    return solids;
}

}  // namespace glimt::stl

bool glimt::is_binary_stl(std::string_view bytes) {
    using namespace stl;
    return bytes.size() >= header_size &&
           bytes.size() == header_size + facet_size * little_endian<4>(bytes, label_size);
}
