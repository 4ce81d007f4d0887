#include <glimt/io/pbrt/curves.h>
#include <glimt/math/frame.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace glimt::pbrt {
namespace {

struct Spline {
    std::vector<Vector<double>> points;
    size_t degree;
    bool is_bezier;
    double first_width, last_width;
    /// Of a ribbon, at the ends of the segments.
    std::vector<Vector<double>> normals{};

    [[nodiscard]] size_t segment_count() const {
        return is_bezier ? (points.size() - 1) / degree : points.size() - degree;
    }
    [[nodiscard]] std::span<const Vector<double>> segment(size_t i) const {
        return std::span(points).subspan(is_bezier ? i * degree : i, degree + 1);
    }
};

/// A point along the curve at which a cross-section is placed.
struct CurvePoint {
    Vector<double> center, normal;
    double width, u;
};

std::vector<Vector<double>> read_triples(Statement& statement, const char* name, Type type) {
    const std::span<const double> numbers = statement.parameters.numbers(name, type);
    std::vector<Vector<double>> triples;
    for (size_t i = 0; i < numbers.size(); i += 3) triples.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
    return triples;
}

Spline read_spline(Statement& statement) {
    Parameters& parameters = statement.parameters;
    const std::string basis = parameters.choice("basis", "basis", {"bezier", "bspline"});
    const std::string type = parameters.choice("type", "curve type", {"flat", "cylinder", "ribbon"});
    parameters.ignore({"splitdepth"});
    const double width = parameters.number("width", 1, not_negative);
    Spline spline{read_triples(statement, "P", Type::Point3),
                  static_cast<size_t>(parameters.integer("degree", 3, {2, 3})), basis == "bezier",
                  parameters.number("width0", width, not_negative), parameters.number("width1", width, not_negative)};
    const size_t count = spline.points.size();
    if (count <= spline.degree || (spline.is_bezier && (count - 1) % spline.degree != 0)) {
        throw Error(locate(statement, "P"),
                    fmt::format("the curve takes {} points, and {} for each further segment, but has {}",
                                spline.degree + 1, spline.is_bezier ? spline.degree : 1, count));
    }
    if (type != "ribbon") return spline;
    spline.normals = read_triples(statement, "N", Type::Normal);
    if (spline.normals.size() != spline.segment_count() + 1) {
        throw Error(locate(statement, "N"), fmt::format(R"(the ribbon needs {} values in "normal N", but has {})",
                                                        spline.segment_count() + 1, spline.normals.size()));
    }
    return spline;
}

/// By de Casteljau's algorithm, or by de Boor's with even knots.
Vector<double> point_on(const Spline& spline, size_t segment, double t) {
    std::array<Vector<double>, 4> p{};
    std::ranges::copy(spline.segment(segment), p.begin());
    for (size_t left = spline.degree; left > 0; --left) {
        for (size_t k = 0; k < left; ++k) {
            const double share = (t + static_cast<double>(left - 1 - k)) / static_cast<double>(left);
            p[k] = mix(p[k], p[k + 1], spline.is_bezier ? t : share);
        }
    }
    return p[0];
}

/// How many straight pieces keep the error within a hundredth of the segment's length.
int pieces_for(const Spline& spline, size_t segment) {
    const std::span<const Vector<double>> p = spline.segment(segment);
    double reach = length(p[1] - p[0]), bend = 0;
    for (size_t k = 2; k < p.size(); ++k) {
        reach += length(p[k] - p[k - 1]);
        bend = max(bend, length(p[k] - p[k - 1] * 2.0 + p[k - 2]));
    }
    const double fewest = spline.normals.empty() ? 1 : 4;  // A straight ribbon may twist.
    return static_cast<int>(reach > 0 ? max(std::ceil(sqrt(75 * bend / reach)), fewest) : fewest);
}

std::vector<CurvePoint> stations_on(const Spline& spline) {
    std::vector<CurvePoint> stations;
    for (size_t segment = 0; segment < spline.segment_count(); ++segment) {
        const int pieces = pieces_for(spline, segment);
        for (int piece = segment == 0 ? 0 : 1; piece <= pieces; ++piece) {
            const double t = 1.0 * piece / pieces;
            const double u = (static_cast<double>(segment) + t) / static_cast<double>(spline.segment_count());
            const auto normal = [&](size_t i) {
                return spline.normals.empty() ? Vector<double>{} : direction_of(spline.normals[i]);
            };
            stations.push_back({point_on(spline, segment, t), mix(normal(segment), normal(segment + 1), t),
                                mix(spline.first_width, spline.last_width, u), u});
        }
    }
    return stations;
}

/// One side makes a strip. `axes` are along the curve, across it, and along a strip's normal.
void add_cross_section(Mesh& mesh, const CurvePoint& station, const Basis<double>& axes, uint32_t sides) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (uint32_t k = 0; k <= sides; ++k) {
        const double v = 1.0 * k / sides;
        Vector<double> normal = axes.z, offset = axes.y * (v - 0.5);
        if (sides > 1) {
            // A convex figure's mean width is its perimeter over pi.
            const SinCos<double> angle = sin_cos_turns(v);
            normal = axes.z * angle.cos + axes.y * angle.sin;
            offset = normal * (pi<double> / (2 * sides * sin_cos_turns(0.5 / sides).sin));
        }
        mesh.positions.push_back(as<Point>(cast<float>(station.center + offset * station.width)));
        mesh.normals.push_back(as<Normal>(cast<float>(normal)));
        mesh.uvs.push_back({static_cast<float>(station.u), static_cast<float>(v)});
        if (first == 0 || k == 0) continue;
        const uint32_t here = first + k, behind = here - sides - 1;
        mesh.triangles.insert(mesh.triangles.end(), {{behind - 1, here - 1, here}, {behind - 1, here, behind}});
    }
}

}  // namespace

Mesh read_curve(Statement& statement) {
    const Spline spline = read_spline(statement);
    const std::vector<CurvePoint> stations = stations_on(spline);
    double reach = 0;
    for (size_t i = 1; i < stations.size(); ++i) reach += length(stations[i].center - stations[i - 1].center);
    const uint32_t tube_sides = reach > 50 * max(spline.first_width, spline.last_width) ? 3 : 8;

    Mesh mesh;
    Basis<double> axes;
    for (size_t i = 0; i < stations.size(); ++i) {
        const Vector<double> along = stations[min(i + 1, stations.size() - 1)].center - stations[max(i, 1) - 1].center;
        // A rotation-minimising frame, so that the tube does not twist.
        axes.x = direction_of(along, axes.x);
        axes.y =
            direction_of(cross(spline.normals.empty() ? axes.z : stations[i].normal, axes.x), basis_around(axes.x).x);
        axes.z = cross(axes.x, axes.y);
        add_cross_section(mesh, stations[i], axes, spline.normals.empty() ? tube_sides : 1);
    }
    return mesh;
}

void append_curve(Mesh& curves, const Mesh& curve) {
    const auto first = static_cast<uint32_t>(curves.positions.size());
    curves.positions.insert(curves.positions.end(), curve.positions.begin(), curve.positions.end());
    curves.normals.insert(curves.normals.end(), curve.normals.begin(), curve.normals.end());
    curves.uvs.insert(curves.uvs.end(), curve.uvs.begin(), curve.uvs.end());
    for (const auto& [a, b, c] : curve.triangles) curves.triangles.push_back({first + a, first + b, first + c});
}

}  // namespace glimt::pbrt
