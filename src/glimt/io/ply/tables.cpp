#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/ply/body.h>
#include <glimt/io/ply/tables.h>

#include <fmt/core.h>

#include <utility>

namespace glimt::ply {
namespace {

constexpr size_t index_limit = std::numeric_limits<uint32_t>::max();

/// Where `N` properties lie in a row, if the element has them all.
template <size_t N>
using Columns = std::optional<std::array<size_t, N>>;

/// The first of these spellings that the element has.
template <size_t N>
Columns<N> find_columns(const Element& element, std::initializer_list<std::array<std::string_view, N>> spellings) {
    for (const auto& names : spellings) {
        std::array<size_t, N> columns{};
        std::ranges::transform(names, columns.begin(), [&](std::string_view name) -> size_t {
            const auto is_it = [&](const Property& property) { return !property.length && property.name == name; };
            return std::ranges::find_if(element.properties, is_it) - element.properties.begin();
        });
        if (std::ranges::max(columns) < element.properties.size()) return columns;
    }
    return std::nullopt;
}

Columns<3> find_color_columns(const Element& element) {
    return find_columns<3>(
        element, {{"red", "green", "blue"}, {"diffuse_red", "diffuse_green", "diffuse_blue"}, {"r", "g", "b"}});
}

const Property* find_list(const Element& element, std::string_view name, std::string_view other_name) {
    const auto found = std::ranges::find_if(element.properties, [&](const Property& property) {
        return property.length && (property.name == name || property.name == other_name);
    });
    return found != element.properties.end() ? &*found : nullptr;
}

ColorCoding coding_of(const Property& channel) {
    return channel.type < Type::Float32 ? ColorCoding::SrgbCodes : ColorCoding::LinearFractions;
}

/// False for a NaN too.
bool are_within_limit(auto... values) { return ((abs(values) <= magnitude_limit) && ...); }

/// Whether `value` is a whole number from 0 up to but not including `end`.
bool is_index(double value, size_t end) {
    return value >= 0 && value < static_cast<double>(end) && static_cast<uint32_t>(value) == value;
}

/// Leaves out the faces that have a corner that is not finite.
void drop_non_finite_faces(Tables& tables) {
    std::vector<bool> keeps_face, keeps_corner;
    for (const uint32_t count : tables.corner_counts) {
        const std::span corners = std::span(tables.corners).subspan(keeps_corner.size(), count);
        keeps_face.push_back(std::ranges::all_of(corners, [&](uint32_t i) { return is_finite(tables.points[i]); }));
        keeps_corner.insert(keeps_corner.end(), count, keeps_face.back());
    }
    const auto filter = [](auto& list, const std::vector<bool>& keeps) {
        size_t kept = 0;
        for (size_t i = 0; i < list.size(); ++i) {
            if (keeps[i]) list[kept++] = list[i];
        }
        list.resize(kept);
    };
    filter(tables.corner_counts, keeps_face);
    filter(tables.face_colors, keeps_face);
    filter(tables.face_textures, keeps_face);
    filter(tables.corners, keeps_corner);
    filter(tables.corner_uvs, keeps_corner);
}

template <class Body>
class Reader {
  public:
    Reader(const Header& header, const std::string& file, const Warn& warn)
        : header_(header), file_(file), warn_(warn), body_(header, file) {}

    Tables read() && {
        const Element* vertices = find_element("vertex");
        const Element* faces = find_element("face");
        if (faces == nullptr) faces = find_element("tristrips");
        if (vertices == nullptr) throw Error({file_, 1}, "the file has no vertices");
        if (faces == nullptr) {
            throw Error({file_, vertices->line}, fmt::format("the file has {} points and no faces", vertices->count),
                        "a point cloud has no surface to render: make a mesh of it first");
        }
        vertex_count_ = vertices->count;
        tables_.textures = header_.textures;
        tables_.normal_maps = header_.normal_maps;
        for (const Element& element : header_.elements) {
            row_.resize(element.properties.size());
            if (&element == vertices) {
                read_vertices(element);
            } else if (&element == faces) {
                read_faces(element);
            } else {
                skip(element);
            }
        }
        if (!body_.at_end()) warn_({body_.location(), "data after the last row that the header declares is ignored"});
        if (tables_.corners.empty()) throw Error({file_, faces->line}, "the file has no faces with three corners");
        if (bad_vertex_) {
            drop_non_finite_faces(tables_);
            if (tables_.corners.empty()) throw no_finite_faces(*bad_vertex_);
        }
        gather_unused(tables_.points, tables_.corners);
        return std::move(tables_);
    }

  private:
    /// Null if it has no rows.
    [[nodiscard]] const Element* find_element(std::string_view name) const {
        const auto element = std::ranges::find(header_.elements, name, &Element::name);
        if (element == header_.elements.end() || element->count == 0) return nullptr;
        if (element->count > index_limit) {
            throw Error({file_, element->line}, "the count is above the limit of 32-bit indices");
        }
        return &*element;
    }

    void warn_once(bool& has_warned, const char* cause) const {
        if (!std::exchange(has_warned, true)) warn_({body_.location(), cause});
    }

    /// Puts a row's scalars into `row_`. `take_list` is given each list and its length, and says whether it read it.
    void read_row(const Element& element, auto take_list) {
        body_.begin_row();
        for (size_t column = 0; column < row_.size(); ++column) {
            const Property& property = element.properties[column];
            const double first = body_.read(property.length.value_or(property.type));
            row_[column] = first;
            if (!property.length) continue;
            if (!is_index(first, index_limit)) fail_on_length(first);
            const auto length = static_cast<size_t>(first);
            if (take_list(property, length)) continue;
            for (size_t i = 0; i < length; ++i) body_.read(property.type);
        }
        if (body_.has_spare_values())
            warn_once(warned_of_spare_values_, "the line has more values than the header declares; those are skipped");
    }

    void read_row(const Element& element) {
        read_row(element, [](const Property& /*list*/, size_t /*length*/) { return false; });
    }

    void skip(const Element& element) {
        if (element.count == 0 || element.properties.empty()) return;
        warn_({Location{file_, element.line},
               fmt::format("element {} is not supported and is ignored", quote(element.name))});
        for (size_t i = 0; i < element.count; ++i) read_row(element);
    }

    /// Exporters write NaN for the normal of a vertex whose faces have no area, and the mesh is still good.
    template <class T>
    T attribute(auto... values) {
        if (are_within_limit(values...)) return {static_cast<float>(values)...};
        warn_once(warned_of_attribute_, "a normal or texture coordinate is not finite; the face's normal or 0 is used");
        return {};
    }

    [[nodiscard]] VertexColor color_at(const std::array<size_t, 3>& columns) const {
        const auto channel = [&](size_t i) { return static_cast<float>(clamp(row_[columns[i]], 0.0, 65535.0)); };
        return {channel(0), channel(1), channel(2), 1};
    }

    void note_bad_vertex(Point<double> p, size_t index) {
        if (is_finite(p)) {
            throw Error(body_.location(),
                        fmt::format("vertex {} has a coordinate above the limit of {}", index, magnitude_limit));
        }
        if (bad_vertex_) return;
        bad_vertex_ = body_.location();
        warn_(bad_vertex(*bad_vertex_, fmt::format("vertex {}", index)));
    }

    void read_vertices(const Element& element) {
        const Columns<3> position = find_columns<3>(element, {{"x", "y", "z"}});
        const Columns<3> normal = find_columns<3>(element, {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}});
        const Columns<2> uv =
            find_columns<2>(element, {{"u", "v"}, {"s", "t"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}});
        const Columns<3> color = find_color_columns(element);
        if (!position) throw Error({file_, element.line}, "the vertices have no properties x, y and z");
        tables_.points.reserve(element.count);
        tables_.normals.reserve(normal ? element.count : 0);
        tables_.uvs.reserve(uv ? element.count : 0);
        tables_.colors.reserve(color ? element.count : 0);

        for (size_t i = 0; i < element.count; ++i) {
            read_row(element);
            const Point<double> p{row_[(*position)[0]], row_[(*position)[1]], row_[(*position)[2]]};
            if (!are_within_limit(p.x, p.y, p.z)) note_bad_vertex(p, i);
            tables_.points.push_back(p);
            if (normal) {
                const auto [x, y, z] = *normal;
                tables_.normals.push_back(attribute<Normal<float>>(row_[x], row_[y], row_[z]));
            }
            if (uv) tables_.uvs.push_back(attribute<Vector2<float>>(row_[(*uv)[0]], row_[(*uv)[1]]));
            if (color) tables_.colors.push_back(color_at(*color));
        }
        if (color) decode_colors(tables_.colors, coding_of(element.properties[(*color)[0]]));
    }

    void read_faces(const Element& element) {
        const Property* indices = find_list(element, "vertex_indices", "vertex_index");
        if (indices == nullptr) throw Error({file_, element.line}, "the faces have no list \"vertex_indices\"");
        if (element.name == "tristrips") {
            read_strips(element, *indices);
        } else {
            read_polygons(element, *indices);
        }
    }

    void read_polygons(const Element& element, const Property& indices) {
        const Property* uvs = find_list(element, "texcoord", "texcoords");
        const Columns<3> color = find_color_columns(element);
        const Columns<1> texture = find_columns<1>(element, {{"texnumber"}});
        tables_.corner_counts.reserve(element.count);
        tables_.corners.reserve(3 * element.count);
        for (size_t face = 0; face < element.count; ++face) {
            const size_t first = tables_.corners.size();
            read_row(element, [&](const Property& list, size_t length) {
                if (&list == &indices) {
                    for (size_t i = 0; i < length; ++i) tables_.corners.push_back(vertex(body_.read(list.type), face));
                } else if (&list == uvs) {
                    read_corner_uvs(list.type, length);
                }
                return &list == &indices || &list == uvs;
            });
            const size_t count = tables_.corners.size() - first;
            if (count > corner_limit) throw too_many_corners(body_.location());
            if (count < 3) {
                warn_once(warned_of_short_face_, "faces with fewer than three corners are ignored");
                tables_.corners.resize(first);
            } else {
                tables_.corner_counts.push_back(static_cast<uint32_t>(count));
                if (color) tables_.face_colors.push_back(color_at(*color));
                if (texture) tables_.face_textures.push_back(texture_number(row_[(*texture)[0]]));
            }
            if (uvs != nullptr) fit_corner_uvs(first);
        }
        if (color) decode_colors(tables_.face_colors, coding_of(element.properties[(*color)[0]]));
    }

    void read_corner_uvs(Type type, size_t length) {
        if (length % 2 != 0) throw Error(body_.location(), "a face has an odd number of texture coordinates");
        for (size_t i = 0; i < length; i += 2) {
            const double u = body_.read(type);
            tables_.corner_uvs.push_back(attribute<Vector2<float>>(u, body_.read(type)));
        }
    }

    /// Gives the latest face, whose corners begin at `first`, a pair for each. A bare face has an empty list.
    void fit_corner_uvs(size_t first) {
        const size_t given = tables_.corner_uvs.size() - first, needed = tables_.corners.size() - first;
        if (given != 0 && needed != 0 && given != needed) {
            warn_once(warned_of_corner_uvs_, "a face does not have two texture coordinates for each of its corners");
        }
        tables_.corner_uvs.resize(tables_.corners.size());
    }

    [[nodiscard]] uint32_t texture_number(double number) const {
        const auto count = static_cast<uint32_t>(tables_.textures.size());
        return is_index(number, count) ? static_cast<uint32_t>(number) : count;
    }

    void read_strips(const Element& element, const Property& indices) {
        for (size_t row = 0; row < element.count; ++row) {
            read_row(element, [&](const Property& list, size_t length) {
                if (&list == &indices) read_strip(list.type, length, row);
                return &list == &indices;
            });
        }
    }

    /// Each index makes a triangle with the two before it, every other one turned over; -1 begins a new strip.
    void read_strip(Type type, size_t length, size_t row) {
        std::array<uint32_t, 3> last{};
        for (size_t i = 0, run = 0; i < length; ++i) {
            const double index = body_.read(type);
            run = index == -1 ? 0 : run + 1;
            if (run > 0) last = {last[1], last[2], vertex(index, row)};
            auto [a, b, c] = last;
            if (run < 3 || a == b || b == c || c == a) continue;  // A repeated index only joins two strips.
            if (run % 2 == 0) std::swap(a, b);
            tables_.corners.insert(tables_.corners.end(), {a, b, c});
            tables_.corner_counts.push_back(3);
        }
    }

    [[nodiscard]] uint32_t vertex(double index, size_t face) const {
        if (!is_index(index, vertex_count_)) fail_on_index(index, face);
        return static_cast<uint32_t>(index);
    }

    [[noreturn]] void fail_on_index(double index, size_t face) const {
        throw Error(body_.location(), fmt::format("face {} has index {}, which is out of the range 0 to {}", face,
                                                  index, vertex_count_ - 1));
    }

    [[noreturn]] void fail_on_length(double length) const {
        throw Error(body_.location(), fmt::format("a list cannot have {} items", length));
    }

    const Header& header_;
    const std::string& file_;
    const Warn& warn_;
    Body body_;
    Tables tables_;
    size_t vertex_count_ = 0;
    std::vector<double> row_;
    std::optional<Location> bad_vertex_;
    bool warned_of_spare_values_ = false;
    bool warned_of_attribute_ = false;
    bool warned_of_short_face_ = false;
    bool warned_of_corner_uvs_ = false;
};

}  // namespace

Tables read_tables(const std::filesystem::path& path, std::string bytes, const Warn& warn) {
    const std::string file = path.string();
    const std::string text = as_text(std::move(bytes), path);  // The header is text, whatever follows it.
    const Header header = parse_header(text, file, warn);
    if (header.format == Format::Text) return Reader<TextBody>(header, file, warn).read();
    return Reader<BinaryBody>(header, file, warn).read();
}

}  // namespace glimt::ply
