#include <glimt/io/mesh_builder.h>

namespace glimt {
namespace {

Vector<double> offset_for(std::span<const Point<double>> points) {
    constexpr double far = 64;  // In extents. Nearer than this, floats lose at most six of their 24 bits.
    if (points.empty()) return {};
    Point<double> low = points.front(), high = low;
    for (const Point<double>& point : points) {
        low = min(low, point);
        high = max(high, point);
    }
    const Vector<double> centre = as<Vector>(mix(low, high, 0.5));
    return max_component(abs(centre)) > far * max_component(high - low) ? centre : Vector<double>{};
}

}  // namespace

void set_positions(Mesh& mesh, std::span<const Point<double>> points) {
    mesh.offset = offset_for(points);
    mesh.positions.resize(points.size());
    for (size_t i = 0; i < points.size(); ++i) mesh.positions[i] = cast<float>(points[i] - mesh.offset);
}

}  // namespace glimt
