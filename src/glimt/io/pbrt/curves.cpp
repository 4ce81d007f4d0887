#include <glimt/io/pbrt/curves.h>
#include <glimt/io/splines.h>
#include <glimt/math/frame.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace glimt::pbrt {
namespace {

std::vector<Vector<double>> read_triples(Statement& statement, const char* name, Type type) {
    const std::span<const double> numbers = statement.parameters.numbers(name, type);
    std::vector<Vector<double>> triples;
    for (size_t i = 0; i < numbers.size(); i += 3) triples.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
    return triples;
}

/// A quadratic span as a cubic one.
BezierSpan elevated(std::span<const ControlPoint> p, bool is_bezier) {
    const ControlPoint first = is_bezier ? p[0] : mix(p[0], p[1], 0.5), last = is_bezier ? p[2] : mix(p[1], p[2], 0.5);
    return {first, mix(p[1], first, 1.0 / 3), mix(p[1], last, 1.0 / 3), last};
}

std::vector<BezierSpan> read_spans(Statement& statement) {
    Parameters& parameters = statement.parameters;
    const bool is_bezier = parameters.choice("basis", "basis", {"bezier", "bspline"}) == "bezier";
    const auto degree = static_cast<size_t>(parameters.integer("degree", 3, {2, 3}));
    const size_t step = is_bezier ? degree : 1;
    std::vector<ControlPoint> points;
    for (const Vector<double> position : read_triples(statement, "P", Type::Point3)) points.push_back({position});
    if (points.size() <= degree || (points.size() - 1) % step != 0) {
        throw Error(locate(statement, "P"),
                    fmt::format("the curve takes {} points, and {} for each further segment, but has {}", degree + 1,
                                step, points.size()));
    }
    std::vector<BezierSpan> spans;
    if (degree == 3) spans = bezier_spans(points, is_bezier ? SplineBasis::Bezier : SplineBasis::BSpline);
    for (size_t i = 0; degree == 2 && i + 2 < points.size(); i += step)
        spans.push_back(elevated(std::span(points).subspan(i), is_bezier));

    const double width = parameters.number("width", 1, not_negative);
    const double first = parameters.number("width0", width, not_negative),
                 last = parameters.number("width1", width, not_negative);
    for (size_t i = 0; i < spans.size(); ++i) {
        for (size_t k = 0; k < 4; ++k)
            spans[i][k].radius =
                mix(first, last, static_cast<double>(3 * i + k) / static_cast<double>(3 * spans.size())) / 2;
    }
    return spans;
}

/// A strip of triangles, whose normal turns from each of `normals` to the next along a span.
Mesh ribbon_along(std::span<const BezierSpan> spans, std::span<const Vector<double>> normals) {
    Mesh mesh;
    Basis<double> axes;
    for (size_t i = 0; i < spans.size(); ++i) {
        const int pieces = max(pieces_for(spans[i]), 4);  // A straight ribbon may twist.
        for (int piece = i == 0 ? 0 : 1; piece <= pieces; ++piece) {
            const double t = 1.0 * piece / pieces;
            const ControlPoint point = point_on(spans[i], t);
            axes.x =
                direction_of(point_on(spans[i], t + 1e-3).position - point_on(spans[i], t - 1e-3).position, axes.x);
            axes.y = direction_of(cross(mix(direction_of(normals[i]), direction_of(normals[i + 1]), t), axes.x),
                                  basis_around(axes.x).x);
            const auto here = static_cast<uint32_t>(mesh.positions.size());
            for (const float v : {0.0f, 1.0f}) {
                mesh.positions.push_back(
                    as<Point>(cast<float>(point.position + axes.y * ((2 * v - 1) * point.radius))));
                mesh.normals.push_back(as<Normal>(cast<float>(cross(axes.x, axes.y))));
                mesh.uvs.push_back(
                    {static_cast<float>((static_cast<double>(i) + t) / static_cast<double>(spans.size())), v});
            }
            if (here > 0)
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{here - 2, here, here + 1}, {here - 2, here + 1, here - 1}});
        }
    }
    return mesh;
}

}  // namespace

Shape read_curve(Statement& statement) {
    statement.parameters.ignore({"splitdepth"});
    const std::string type = statement.parameters.choice("type", "curve type", {"flat", "cylinder", "ribbon"});
    const std::vector<BezierSpan> spans = read_spans(statement);
    if (type != "ribbon") {
        Curves curves;
        add_strand(curves, spans, false, statement.location);
        return curves;
    }
    const std::vector<Vector<double>> normals = read_triples(statement, "N", Type::Normal);
    if (normals.size() != spans.size() + 1) {
        throw Error(locate(statement, "N"), fmt::format(R"(the ribbon needs {} values in "normal N", but has {})",
                                                        spans.size() + 1, normals.size()));
    }
    return ribbon_along(spans, normals);
}

void append_curve(Shape& curves, const Shape& curve, const Location& at) {
    if (auto* tubes = std::get_if<Curves>(&curves)) {
        append_curves(*tubes, std::get<Curves>(curve), at);
        return;
    }
    Mesh& ribbons = std::get<Mesh>(curves);
    const Mesh& ribbon = std::get<Mesh>(curve);
    const auto first = static_cast<uint32_t>(ribbons.positions.size());
    ribbons.positions.insert(ribbons.positions.end(), ribbon.positions.begin(), ribbon.positions.end());
    ribbons.normals.insert(ribbons.normals.end(), ribbon.normals.begin(), ribbon.normals.end());
    ribbons.uvs.insert(ribbons.uvs.end(), ribbon.uvs.begin(), ribbon.uvs.end());
    for (const auto& [a, b, c] : ribbon.triangles) ribbons.triangles.push_back({first + a, first + b, first + c});
}

}  // namespace glimt::pbrt
