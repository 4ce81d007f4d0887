#include <glimt/io/unit_meshes.h>

namespace glimt {
namespace {

/// Its front is the side of `u` x `v`.
void add_square(Mesh& mesh, Vector<float> centre, Vector<float> u, Vector<float> v) {
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (const Vector2<float> uv : {Vector2<float>{0, 0}, {1, 0}, {1, 1}, {0, 1}}) {
        mesh.positions.push_back(as<Point>(centre + u * (2 * uv.x - 1) + v * (2 * uv.y - 1)));
        mesh.uvs.push_back(uv);
    }
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
}

constexpr Vector<float> x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};

}  // namespace

Mesh unit_quad() {
    Mesh mesh;
    add_square(mesh, {}, x, y);
    return mesh;
}

Mesh unit_box() {
    Mesh mesh;
    for (const Vector<float> side : {z, x, -z, -x}) add_square(mesh, side, cross(y, side), y);
    for (const Vector<float> cap : {y, -y}) add_square(mesh, cap, x, cross(cap, x));
    return mesh;
}

}  // namespace glimt
