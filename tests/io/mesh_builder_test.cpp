#include <glimt/io/mesh_builder.h>

#include <gtest/gtest.h>

namespace glimt {

TEST(MeshBuilder, AMeshNearTheOriginKeepsItsNumbers) {
    const std::vector<Point<double>> points{{10, 0, 0}, {11, 2, 0.5}};
    Mesh mesh;
    set_positions(mesh, points);
    EXPECT_EQ(mesh.offset, Vector<double>{});
    EXPECT_EQ(mesh.positions[1], (Point<float>{11, 2, 0.5f}));
}

TEST(MeshBuilder, AFarMeshKeepsDetailThatFloatsWouldLose) {
    const std::vector<Point<double>> points{{1e9, 0, 0}, {1e9 + 0.25, 0.5, 0}};  // Floats are 64 apart at 1e9.
    Mesh mesh;
    set_positions(mesh, points);
    EXPECT_EQ(cast<double>(mesh.positions[0]) + mesh.offset, points[0]);
    EXPECT_EQ(cast<double>(mesh.positions[1]) + mesh.offset, points[1]);
}

}  // namespace glimt
