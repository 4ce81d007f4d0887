#include <glimt/base/files.h>
#include <glimt/geometry/polygon.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/ply/body.h>
#include <glimt/io/ply/ply.h>
#include <glimt/io/scene_builder.h>

#include <fmt/core.h>

namespace glimt::ply {
namespace {

/// Where `N` properties lie in a row, if the element has them all.
template <size_t N>
using Columns = std::optional<std::array<size_t, N>>;

template <class... Names>
Columns<sizeof...(Names)> find_columns(const Element& element, Names... names) {
    const auto column = [&](std::string_view name) -> size_t {
        return std::ranges::find(element.properties, name, &Property::name) - element.properties.begin();
    };
    const std::array columns{column(names)...};
    if (std::ranges::max(columns) == element.properties.size()) return std::nullopt;
    return columns;
}

Columns<2> find_uv_columns(const Element& element) {
    for (const auto& [u, v] :
         {std::pair{"u", "v"}, {"s", "t"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}}) {
        if (const Columns<2> columns = find_columns(element, u, v)) return columns;
    }
    return std::nullopt;
}

/// False for a NaN too.
bool are_within_limit(auto... values) { return ((abs(values) <= magnitude_limit) && ...); }

/// Whether `value` is a whole number from 0 up to but not including `end`.
bool is_index(double value, size_t end) {
    return value >= 0 && value < static_cast<double>(end) && static_cast<uint32_t>(value) == value;
}

template <class Body>
class Reader {
  public:
    Reader(const Header& header, const std::string& file, const Warn& warn)
        : header_(header), file_(file), warn_(warn), body_(header, file) {}

    Mesh read() && {
        const Element& vertices = required("vertex", "the file has no vertices");
        const Element& faces = required("face", "the file has no faces: point clouds and strips cannot be rendered");
        for (const Element& element : header_.elements) {
            if (&element == &vertices) {
                read_vertices(element);
            } else if (&element == &faces) {
                read_faces(element, vertices.count);
            } else {
                skip(element);
            }
        }
        if (!body_.at_end()) warn_({body_.location(), "data after the last row that the header declares is ignored"});
        if (mesh_.triangles.empty()) throw Error({file_, faces.line}, "the file has no faces with three corners");
        split_polygons();
        set_positions(mesh_, points_);
        return std::move(mesh_);
    }

  private:
    /// A face of more than three corners. It waits for the vertices, which may come later in the file.
    struct Polygon {
        size_t first_triangle = 0, first_corner = 0, corner_count = 0;
    };

    const Element& required(std::string_view name, const char* complaint) const {
        const auto element = std::ranges::find(header_.elements, name, &Element::name);
        if (element == header_.elements.end() || element->count == 0) throw Error({file_, 1}, complaint);
        if (element->count > std::numeric_limits<uint32_t>::max()) {
            throw Error({file_, element->line}, "the count is above the limit of 32-bit indices");
        }
        return *element;
    }

    void warn_of_unread(const Element& element) const {
        for (const Property& property : element.properties) {
            const Location at{file_, property.line};
            if (property.name == "red" || property.name == "diffuse_red") {
                warn_({at, fmt::format("{} colours are not supported; the material's colour is used", element.name)});
            } else if (property.name == "texcoord") {
                warn_({at, "texture coordinates on faces are not supported and are ignored", "store them on vertices"});
            }
        }
    }

    size_t read_length(Type type) {
        const double length = body_.read(type);
        if (!is_index(length, std::numeric_limits<uint32_t>::max())) {
            throw Error(body_.location(), fmt::format("a list cannot have {} items", length));
        }
        return static_cast<size_t>(length);
    }

    /// The value of a scalar. A list is skipped.
    double read_value(const Property& property) {
        if (!property.length) return body_.read(property.type);
        for (size_t left = read_length(*property.length); left > 0; --left) body_.read(property.type);
        return 0;
    }

    void skip(const Element& element) {
        if (element.count == 0 || element.properties.empty()) return;
        warn_({Location{file_, element.line},
               fmt::format("element {} is not supported and is ignored", quote(element.name))});
        for (size_t i = 0; i < element.count; ++i) {
            body_.begin_row();
            for (const Property& property : element.properties) read_value(property);
            body_.end_row();
        }
    }

    void read_vertices(const Element& element) {
        const Columns<3> position = find_columns(element, "x", "y", "z");
        const Columns<3> normal = find_columns(element, "nx", "ny", "nz");
        const Columns<2> uv = find_uv_columns(element);
        if (!position) throw Error({file_, element.line}, "the vertices have no properties x, y and z");
        warn_of_unread(element);
        points_.resize(element.count);
        mesh_.normals.resize(normal ? element.count : 0);
        mesh_.uvs.resize(uv ? element.count : 0);

        std::vector<double> row(element.properties.size());
        for (size_t i = 0; i < element.count; ++i) {
            body_.begin_row();
            for (size_t column = 0; column < row.size(); ++column) row[column] = read_value(element.properties[column]);
            body_.end_row();
            const Point<double> p{row[(*position)[0]], row[(*position)[1]], row[(*position)[2]]};
            if (!are_within_limit(p.x, p.y, p.z)) {
                throw Error(body_.location(),
                            fmt::format("vertex {} has a coordinate that is not finite, or is above the limit of {}", i,
                                        magnitude_limit));
            }
            points_[i] = p;
            if (normal)
                mesh_.normals[i] = attribute<Normal<float>>(row[(*normal)[0]], row[(*normal)[1]], row[(*normal)[2]]);
            if (uv) mesh_.uvs[i] = attribute<Vector2<float>>(row[(*uv)[0]], row[(*uv)[1]]);
        }
    }

    /// Exporters write NaN for the normal of a vertex whose faces have no area, and the mesh is still good.
    template <class T>
    T attribute(auto... values) {
        if (are_within_limit(values...)) return {static_cast<float>(values)...};
        if (!std::exchange(warned_of_attribute_, true)) {
            warn_({body_.location(), "a normal or texture coordinate is not finite; the face's normal or 0 is used"});
        }
        return {};
    }

    void read_faces(const Element& element, size_t vertex_count) {
        const auto indices = std::ranges::find_if(element.properties, [](const Property& property) {
            return property.length && (property.name == "vertex_indices" || property.name == "vertex_index");
        });
        if (indices == element.properties.end()) {
            throw Error({file_, element.line}, "the faces have no list \"vertex_indices\"");
        }
        warn_of_unread(element);
        mesh_.triangles.reserve(element.count);
        for (size_t face = 0; face < element.count; ++face) {
            body_.begin_row();
            for (const Property& property : element.properties) {
                if (property.length && &property == &*indices) {
                    read_corners(face, read_length(*property.length), property.type, vertex_count);
                } else {
                    read_value(property);
                }
            }
            body_.end_row();
        }
    }

    void read_corners(size_t face, size_t count, Type type, size_t vertex_count) {
        const auto next = [&] {
            const double index = body_.read(type);
            if (!is_index(index, vertex_count)) fail_on_index(face, index, vertex_count);
            return static_cast<uint32_t>(index);
        };
        if (count == 3) {
            mesh_.triangles.push_back({next(), next(), next()});
            return;
        }
        for (size_t i = 0; i < count; ++i) corners_.push_back(next());
        if (count > 3) {
            polygons_.push_back({mesh_.triangles.size(), corners_.size() - count, count});
            mesh_.triangles.resize(mesh_.triangles.size() + count - 2);
        } else if (!std::exchange(warned_of_short_face_, true)) {
            warn_({body_.location(), "faces with fewer than three corners are ignored"});
        }
    }

    [[noreturn]] void fail_on_index(size_t face, double index, size_t vertex_count) const {
        throw Error(body_.location(), fmt::format("face {} has index {}, which is out of the range 0 to {}", face,
                                                  index, vertex_count - 1));
    }

    void split_polygons() {
        std::vector<Point<double>> outline;
        for (const Polygon& polygon : polygons_) {
            const auto corners = std::span(corners_).subspan(polygon.first_corner, polygon.corner_count);
            outline.clear();
            for (const uint32_t corner : corners) outline.push_back(points_[corner]);
            size_t slot = polygon.first_triangle;
            for (const auto& [a, b, c] : triangulate(outline))
                mesh_.triangles[slot++] = {corners[a], corners[b], corners[c]};
        }
    }

    const Header& header_;
    const std::string& file_;
    const Warn& warn_;
    Body body_;
    Mesh mesh_;
    std::vector<Point<double>> points_;
    std::vector<Polygon> polygons_;
    std::vector<uint32_t> corners_;
    bool warned_of_attribute_ = false;
    bool warned_of_short_face_ = false;
};

}  // namespace
}  // namespace glimt::ply

glimt::Mesh glimt::read_ply(const std::filesystem::path& path, const Warn& warn) {
    using namespace ply;
    const std::string file = path.string();
    const std::string bytes = read_text_file(path);  // The header is text, whatever follows it.
    const Header header = parse_header(bytes, file);
    if (header.format == Format::Text) return Reader<TextBody>(header, file, warn).read();
    return Reader<BinaryBody>(header, file, warn).read();
}
