#include <glimt/io/ply/ply.h>

#include "../loading.h"

#include <algorithm>
#include <bit>

namespace glimt::ply_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Corners = std::array<uint32_t, 3>;

struct Read {
    Mesh mesh;
    std::vector<std::string> warnings;
};

Read read(std::string_view bytes) {
    Read result;
    result.mesh = read_ply(test::Folder().write("m.ply", bytes),
                           [&](const Message& message) { result.warnings.push_back(to_string(message, "warning")); });
    return result;
}

std::string refusal(std::string_view bytes) {
    return test::error_of([&] { return read(bytes); });
}

/// Nine lines, and one for each extra property of a vertex.
std::string header(const std::string& format, int64_t vertices, int faces, const std::string& extra = "") {
    return "ply\nformat " + format + " 1.0\nelement vertex " + std::to_string(vertices) +
           "\nproperty float x\nproperty float y\nproperty float z\n" + extra + "element face " +
           std::to_string(faces) + "\nproperty list uchar int vertex_indices\nend_header\n";
}

template <class... T>
std::string pack(std::endian order, T... values) {
    const auto bytes_of = [&](auto value) {
        auto bytes = std::bit_cast<std::array<char, sizeof(value)>>(value);
        if (order != std::endian::native) std::ranges::reverse(bytes);
        return std::string(bytes.begin(), bytes.end());
    };
    return (bytes_of(values) + ...);
}

}  // namespace

TEST(Ply, BothByteOrdersGiveTheMeshForAnyTypesAndOrder) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        const auto [mesh, warnings] =
            read(std::string("ply\nformat binary_") + (order == std::endian::big ? "big" : "little") +
                 "_endian 1.0\n"
                 "element face 1\nproperty char flags\nproperty list ushort uint vertex_index\n"
                 "element vertex 3\nproperty short z\nproperty list uchar int tags\nproperty double x\n"
                 "property float y\nend_header\n" +
                 pack(order, '\7', uint16_t{3}, 2U, 0U, 1U) + pack(order, int16_t{-300}, '\1', 9, 0.5, 2.0f) +
                 pack(order, int16_t{0}, '\0', 1.0, 0.0f) + pack(order, int16_t{0}, '\0', 0.0, 1.0f));
        EXPECT_THAT(mesh.positions,
                    ElementsAre(Point<float>{0.5, 2, -300}, Point<float>{1, 0, 0}, Point<float>{0, 1, 0}));
        EXPECT_THAT(mesh.triangles, ElementsAre(Corners{2, 0, 1}));
        EXPECT_THAT(warnings, ElementsAre());
    }
}

TEST(Ply, TextMayHaveAnyLineEndsSpacingAndComments) {
    const Read result = read(
        "\xef\xbb\xbfply\r\nformat ascii 1.0\r\ncomment end_header\r\nelement  vertex\t3\r\nproperty float x\r\n"
        "property float y\r\nproperty float z\r\nelement face 1\r\nproperty list uchar int vertex_indices\r\n"
        "end_header\r\n +1.5E1\t.5  -2 \r\n\r\n1 0 0\r\n0 1 0\r\n3 0 1 2");
    EXPECT_EQ(result.mesh.positions[0], (Point<float>{15, 0.5, -2}));
    EXPECT_THAT(result.warnings, ElementsAre());
}

TEST(Ply, NormalsAndEachSpellingOfTextureCoordinatesAreRead) {
    for (const auto& [u, v] : {std::pair{"u", "v"}, {"s", "t"}, {"texture_u", "texture_v"}}) {
        std::string extra;
        for (const char* name : {v, u, "nx", "ny", "nz"}) extra += std::string("property float ") + name + "\n";
        const Mesh mesh = read(header("ascii", 1, 1, extra) + "0 0 0 .75 .25 1 2 3\n3 0 0 0\n").mesh;
        EXPECT_THAT(mesh.uvs, ElementsAre(Vector2<float>{0.25, 0.75}));
        EXPECT_THAT(mesh.normals, ElementsAre(Normal<float>{1, 2, 3}));
    }
}

TEST(Ply, AConcaveFaceIsCutInsideItsOutlineAndKeepsItsPlace) {
    const Mesh mesh = read(header("ascii", 4, 2) + "0 0 0\n2 1 0\n4 0 0\n2 3 0\n4 0 1 2 3\n3 3 2 1\n").mesh;
    ASSERT_EQ(mesh.triangles.size(), 3U);
    for (const auto& [a, b, c] : {mesh.triangles[0], mesh.triangles[1]}) {  // The dart's halves have an area of 2.
        EXPECT_EQ(cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]).z, 4);
    }
    EXPECT_EQ(mesh.triangles[2], (Corners{3, 2, 1}));
}

TEST(Ply, AFarMeshKeepsItsDetail) {
    const Mesh mesh = read(header("ascii", 3, 1) + "5e6 0 0\n5000000.001 0 0\n5e6 .001 0\n3 0 1 2\n").mesh;
    EXPECT_NEAR(mesh.offset.x + mesh.positions[1].x, 5000000.001, 1e-8);
}

TEST(Ply, WhatIsNotReadIsNamed) {
    EXPECT_THAT(read(header("ascii", 1, 1, "Created by an exporter\n") + "0 0 0\n3 0 0 0\n").warnings,
                ElementsAre(HasSubstr("m.ply:7: warning: unknown header keyword \"Created\"")));
    EXPECT_THAT(
        read(header("ascii", 1, 3, "element edge 1\nproperty int a\n") + "0 0 0\n5\n3 0 0 0\n2 0 0\n0\n7").warnings,
        ElementsAre(HasSubstr("element \"edge\" is not supported"), HasSubstr("fewer than three corners"),
                    HasSubstr("data after the last row")));
}

TEST(Ply, ABrokenNormalGivesWayToTheFaces) {
    const Read result = read(header("ascii", 1, 1, "property float nx\nproperty float ny\nproperty float nz\n") +
                             "0 0 0 nan 0 1\n3 0 0 0");
    EXPECT_THAT(result.mesh.normals, ElementsAre(Normal<float>{}));
    EXPECT_THAT(result.warnings,
                ElementsAre(HasSubstr("m.ply:13: warning: a normal or texture coordinate is not finite")));
}

TEST(Ply, BadRowsAreRefusedWithTheirLine) {
    const auto rows = [](const char* text) { return refusal(header("ascii", 2, 1) + "0.0 0.0 0.0\n" + text); };
    EXPECT_THAT(rows("0 nan 0\n3 0 1 1"), HasSubstr("m.ply:11: error: every face has a corner that is not a finite"));
    EXPECT_THAT(rows("0 1e30 0\n3 0 1 1"), HasSubstr("limit"));
    EXPECT_THAT(rows("0 1,5 0\n3 0 1 1"), HasSubstr("m.ply:11: error: the number \"1,5\" has a comma"));
    EXPECT_THAT(rows("0 0 0\n3 0 1 2"),
                HasSubstr("m.ply:12: error: face 0 has index 2, which is out of the range 0 to 1"));
    EXPECT_THAT(rows("0 0 0\n3 0 1 -1"), HasSubstr("index -1"));
    EXPECT_THAT(rows("0 0 0\n-3 0 1 1"), HasSubstr("a list cannot have -3 items"));
    EXPECT_THAT(rows("0 0 0\n3 0 1"), HasSubstr("m.ply:12: error: the line is cut short"));
    EXPECT_THAT(rows("0 0 0\n"), HasSubstr("the file is cut short"));
}

TEST(Ply, BadHeadersAreRefused) {
    EXPECT_THAT(refusal("solid cube"), HasSubstr("m.ply:1: error: the file is not PLY"));
    EXPECT_THAT(refusal(header("utf8", 1, 1)), HasSubstr("m.ply:2: error: unknown format \"utf8\""));
    EXPECT_THAT(refusal(header("ascii", -1, 1)), HasSubstr("m.ply:3: error: expected the count"));
    EXPECT_THAT(refusal(header("ascii", 1, 1, "property half w\n")),
                HasSubstr("m.ply:7: error: unknown property type"));
    EXPECT_THAT(refusal(header("ascii", 1, 0) + "0 0 0\n"), HasSubstr("the file has 1 points and no faces"));
    EXPECT_THAT(refusal(header("binary_little_endian", int64_t{1} << 62, 1)),
                HasSubstr("m.ply:3: error: the file is cut short"));
}

TEST(Ply, ABinaryFileCutAnywhereIsRefused) {
    const std::string whole =
        header("binary_little_endian", 1, 1) + pack(std::endian::little, 1.0f, 2.0f, 3.0f, '\3', 0, 0, 0);
    EXPECT_EQ(refusal(whole), "");
    for (size_t size = 0; size < whole.size(); ++size)
        EXPECT_THAT(refusal(whole.substr(0, size)), HasSubstr(size > 0 ? "cut short" : "empty")) << size;
}

TEST(Ply, KeywordsMayHaveAnyCaseAndLinesAnOldMacsEnd) {
    const Read result = read(
        "PLY\rFormat ASCII 1.0\rELEMENT Vertex 1\rproperty FLOAT X\rproperty float Y\rproperty float Z\r"
        "element face 1\rproperty LIST uchar int Vertex_Indices\rEND_HEADER\r1 2 3\r3 0 0 0\r");
    EXPECT_EQ(cast<double>(result.mesh.positions.at(0)) + result.mesh.offset, (Point<double>{1, 2, 3}));
}

TEST(Ply, BinaryRowsMayBeginWithALineFeed) {
    const auto first = std::bit_cast<float>(0x3f80000aU);
    const Read result =
        read(header("binary_little_endian", 1, 1) + pack(std::endian::little, first, 2.0f, 3.0f, '\3', 0, 0, 0));
    EXPECT_EQ(cast<double>(result.mesh.positions.at(0)) + result.mesh.offset, (Point<double>{first, 2, 3}));
}

TEST(Ply, WholeNumberColoursAreSrgbAndFractionsLinear) {
    const auto color = [](const std::string& type, const char* values) {
        std::string extra;
        for (const char* name : {" blue\n", " green\n", " red\n"}) extra += "property " + type + name;
        return read(header("ascii", 1, 1, extra) + "0 0 0 " + values + "\n3 0 0 0\n").mesh.colors.at(0);
    };
    const auto expected = ElementsAre(testing::FloatEq(1), testing::FloatNear(0.5029f, 1e-4f), 0, 1);
    EXPECT_THAT(color("uchar", "0 188 255"), expected);
    EXPECT_THAT(color("ushort", "0 48316 65535"), expected);
    EXPECT_THAT(color("float", "0 188 255"), expected);
    EXPECT_THAT(color("float", "0 0.5029 1"), expected);
}

TEST(Ply, StripsKeepOneWinding) {
    std::string text = header("ascii", 4, 1) + "0 0 0\n1 0 0\n0 1 0\n1 1 0\n9 0 1 2 3 -1 0 0 2 1\n";
    text.replace(text.find("face"), 4, "tristrips");
    EXPECT_THAT(read(text).mesh.triangles, ElementsAre(Corners{0, 1, 2}, Corners{2, 1, 3}, Corners{2, 0, 1}));
}

TEST(Ply, QuadsCanBeKeptWhole) {
    std::vector<std::array<uint32_t, 4>> quads;
    const std::string text = header("ascii", 4, 2) + "0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n3 3 2 1\n";
    const Mesh mesh = read_ply(test::Folder().write("m.ply", text), [](const Message&) {}, &quads);
    EXPECT_THAT(mesh.triangles, ElementsAre(Corners{3, 2, 1}));
    EXPECT_THAT(quads, ElementsAre(ElementsAre(0, 1, 2, 3)));
}

class PlyFaces : public test::Loading {
  protected:
    /// The unit square, with more properties for its two faces.
    Scene square(const std::string& properties, const char* first, const char* second) {
        std::string text = header("ascii", 4, 2);
        text.insert(text.find("end_header"), properties);
        return load("m.ply", text + "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 " + first + "\n3 0 2 3 " + second + "\n");
    }
};

TEST_F(PlyFaces, EachKeepsItsOwnColour) {
    const Scene scene = square("property uchar red\nproperty uchar green\nproperty uchar blue\n", "255 0 0", "0 0 255");
    const Mesh& mesh = mesh_of(scene);
    for (const uint32_t vertex : mesh.triangles.at(0)) EXPECT_FLOAT_EQ(mesh.colors.at(vertex)[0], 1);
    for (const uint32_t vertex : mesh.triangles.at(1)) EXPECT_FLOAT_EQ(mesh.colors.at(vertex)[0], 0);
    EXPECT_EQ(area_of(mesh), 1);
    EXPECT_EQ(names_of(scene.materials), "vertex_colors");
}

TEST_F(PlyFaces, EachKeepsItsTextureAndItsCoordinates) {
    write_white_image("b b.pfm");
    const Scene scene = square(
        "comment TextureFile a.png\ncomment TextureFile b b.pfm\nproperty list uchar float texcoord\n"
        "property int texnumber\n",
        "6 .5 .25 1 0 1 1 1", "6 0 0 1 1 0 1 0");
    EXPECT_THAT(missing_of(scene), HasSubstr("m.ply:9: error: the texture \"a.png\" is missing: looked for"));
    EXPECT_EQ(names_of(scene.materials), "a.png|b b.pfm");
    for (const size_t part : {0, 1}) {
        const Mesh& mesh = mesh_of(scene, 0, part);
        EXPECT_EQ(area_of(mesh), 0.5);
        EXPECT_EQ(mesh.uvs.at(mesh.triangles.at(0)[0]), (Vector2<float>{0.5f, 0.25f}) * static_cast<float>(part));
    }
}

}  // namespace glimt::ply_test
