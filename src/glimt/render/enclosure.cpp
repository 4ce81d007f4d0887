#include <glimt/render/enclosure.h>
#include <glimt/scene/curves.h>

namespace glimt {
namespace {

Enclosure measure_shape(const Mesh& mesh) {
    if (mesh.triangles.empty()) return {};
    // Sum relative to one of the mesh's vertices, since the origin may be far away.
    const Point<double> corner = cast<double>(mesh.positions[mesh.triangles.front()[0]]);
    Enclosure sum;
    Vector<double> moment;
    for (const auto& indices : mesh.triangles) {
        const auto from_corner = [&](size_t k) { return cast<double>(mesh.positions[indices[k]]) - corner; };
        const Vector<double> a = from_corner(0), b = from_corner(1), c = from_corner(2),
                             across = cross(b - a, c - a) / 2;
        const double area = length(across);
        sum.area += area;
        sum.vector_area = sum.vector_area + across;
        sum.volume += dot(a, across) / 3;
        moment = moment + (a + b + c) * (area / 3);
    }
    if (!(sum.area > 0)) return {};
    sum.volume -= dot(moment / sum.area, sum.vector_area) / 3;
    sum.centroid = corner + mesh.offset + moment / sum.area;
    return sum;
}

Enclosure measure_shape(const ExactSphere& sphere) {
    const double area = 4 * pi<double> * square(sphere.radius);
    return {.area = area, .volume = area * sphere.radius / 3};
}

Enclosure measure_shape(const ExactCylinder& cylinder) {
    const double area = 2 * pi<double> * cylinder.radius * (cylinder.z_max - cylinder.z_min);
    return {.area = area, .volume = area * cylinder.radius / 2};
}

Enclosure measure_shape(const Curves& curves) {
    Enclosure sum;
    for (size_t i = 0; i < curves.points.size(); ++i) {
        if (!starts_segment(view_of(curves), i)) continue;
        const auto [start, axis, first, growth] = segment_of<double>(view_of(curves), i);
        const double radius = first + growth / 2, area = 2 * pi<double> * radius * length(axis);
        sum.area += area;
        sum.volume += area * radius / 2;
    }
    return sum;
}

Enclosure measure_shape(const auto& /*flat*/) { return {}; }

}  // namespace

Enclosure operator+(const Enclosure& a, const Enclosure& b) {
    if (!(a.area + b.area > 0)) return {};
    const Point<double> centroid = mix(a.centroid, b.centroid, b.area / (a.area + b.area));
    const auto volume_of = [&](const Enclosure& part) {
        return part.volume + dot(part.centroid - centroid, part.vector_area) / 3;
    };
    return {a.area + b.area, a.vector_area + b.vector_area, centroid, volume_of(a) + volume_of(b)};
}

Enclosure enclosure_of(const Scene& scene, const PartInstance& part, ShapeCache<Enclosure>& cache) {
    const Enclosure& own = cache.of(part.shape, [&] {
        return std::visit([](const auto& shape) { return measure_shape(shape); }, scene.shapes[part.shape]);
    });
    return part.reversed ? Enclosure{own.area, -own.vector_area, own.centroid, -own.volume} : own;
}

}  // namespace glimt
