#include <glimt/io/smooth.h>

#include "loading.h"

namespace glimt {

class Smoothing : public test::Loading {
  protected:
    /// As STL has it, with three vertices for each triangle.
    static void add_triangle(Mesh& mesh, Point<float> a, Point<float> b, Point<float> c) {
        const auto first = static_cast<uint32_t>(mesh.positions.size());
        mesh.positions.insert(mesh.positions.end(), {a, b, c});
        mesh.triangles.push_back({first, first + 1, first + 2});
    }

    /// A closed prism about the z axis. The two sides of its seam differ by rounding.
    static Mesh prism(int sides) {
        Mesh mesh;
        const auto rim = [&](int i, float z) {
            const double angle = 2 * pi<double> * i / sides;
            return Point<float>{static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle)), z};
        };
        for (int i = 0; i < sides; ++i) {
            add_triangle(mesh, rim(i, 0), rim(i + 1, 0), rim(i + 1, 1));
            add_triangle(mesh, rim(i, 0), rim(i + 1, 1), rim(i, 1));
            add_triangle(mesh, {0, 0, 1}, rim(i, 1), rim(i + 1, 1));
            add_triangle(mesh, {0, 0, 0}, rim(i + 1, 0), rim(i, 0));
        }
        return mesh;
    }

    static Mesh smoothed(Mesh mesh, double degrees) {
        smooth_normals(std::array{&mesh}, degrees);
        return mesh;
    }

    static constexpr const char* cube =
        "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\ns 1\n"
        "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\ng more\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

    Scene load_smooth(const char* text, double degrees) {
        return load_scene(folder.write("a.obj", text), [](const Message&) {}, {.smooth_degrees = degrees});
    }
    static void expect_flat(const Mesh& mesh) {
        for (const auto& triangle : mesh.triangles) {
            for (const uint32_t vertex : triangle)
                EXPECT_TRUE(is_near(mesh.normals.at(vertex), cast<double>(normalize(facing(mesh, triangle))), 1e-6));
        }
    }
};

TEST_F(Smoothing, AnUnweldedCylinderGetsRoundSidesAndFlatCaps) {
    const Mesh mesh = smoothed(prism(18), 30);
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        for (const uint32_t vertex : mesh.triangles[i]) {
            const Point<float> p = mesh.positions.at(vertex);
            const Vector<double> expected =
                i % 4 < 2 ? Vector<double>{p.x, p.y, 0} : Vector<double>{0, 0, 2.0 * p.z - 1};
            EXPECT_TRUE(is_near(mesh.normals.at(vertex), expected, 1e-6)) << i;
        }
    }
}

TEST_F(Smoothing, AnEdgeOfTheCreaseAngleStaysSharp) {
    expect_flat(smoothed(prism(18), 20));
    expect_flat(mesh_of(load_smooth(cube, 90)));
}

TEST_F(Smoothing, ACubesCornersPointOutHoweverItIsCutIntoTrianglesAndGroups) {
    const Scene scene = load_smooth(cube, 91);
    for (const size_t object : {0, 1}) {
        const Mesh& mesh = mesh_of(scene, object);
        ASSERT_EQ(mesh.normals.size(), mesh.positions.size());
        for (size_t i = 0; i < mesh.positions.size(); ++i)
            EXPECT_TRUE(is_near(mesh.normals[i], as<Vector>(cast<double>(mesh.positions[i])) / sqrt(3.0), 1e-6));
    }
}

TEST_F(Smoothing, GivenNormalsStayAndAZeroAreaFaceChangesNothing) {
    const Scene scene =
        load_smooth("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 2 0 0\nvn 0 1 0\nf 1 2 3\nf 2 1 4\nf 1//1 3//1 4//1\n", 180);
    const Mesh& mesh = mesh_of(scene);
    for (const uint32_t vertex : mesh.triangles.at(0)) EXPECT_TRUE(is_near(mesh.normals.at(vertex), {0, 0, 1}, 1e-6));
    for (const uint32_t vertex : mesh.triangles.at(2)) EXPECT_TRUE(is_near(mesh.normals.at(vertex), {0, 1, 0}));
}

TEST_F(Smoothing, ASplitVertexKeepsWhatItCarries) {
    const Mesh mesh = smoothed({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                .uvs = {{0, 0}, {1, 0}, {0, 1}, {0, 0}},
                                .triangles = {{0, 1, 2}, {1, 0, 3}}},
                               30);
    ASSERT_EQ(mesh.positions.size(), 6U);
    for (size_t i = 0; i < 6; ++i)
        EXPECT_EQ(mesh.uvs.at(i), (Vector2<float>{mesh.positions[i].x, mesh.positions[i].y}));
}

}  // namespace glimt
