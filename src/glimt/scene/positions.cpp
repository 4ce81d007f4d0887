#include <glimt/scene/positions.h>

namespace glimt {
namespace {

Vector<double> offset_for(std::span<const Point<double>> points) {
    constexpr double far = 64;  // In bounding-box sizes. Nearer, floats lose at most 6 of their 24 bits.
    const Box<double> bounds = bounds_of(points);
    const Vector<double> middle = as<Vector>(center(bounds));
    return max_component(abs(middle)) > far * max_component(diagonal(bounds)) ? middle : Vector<double>{};
}

}  // namespace

Box<double> bounds_of(std::span<const Point<double>> points) {
    Box<double> bounds;
    for (const Point<double>& point : points) bounds = merge(bounds, point);
    return bounds;
}

void set_positions(Mesh& mesh, std::span<const Point<double>> points) {
    mesh.offset = offset_for(points);
    mesh.positions.resize(points.size());
    for (size_t i = 0; i < points.size(); ++i) mesh.positions[i] = cast<float>(points[i] - mesh.offset);
}

}  // namespace glimt
