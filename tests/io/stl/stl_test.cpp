#include "../loading.h"

#include <bit>

namespace glimt {

class StlFile : public test::Loading {
  protected:
    static constexpr const char* facet =
        "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

    /// Copies of one triangle of area 1, each with its two spare bytes.
    static std::string binary(std::string label, uint32_t count, const std::vector<uint16_t>& spares) {
        const auto append = [&](auto value) {
            label.append(std::bit_cast<std::array<char, sizeof(value)>>(value).data(), sizeof(value));
        };
        label.resize(80, ' ');
        append(count);
        for (const uint16_t spare : spares) {
            append(std::array<float, 12>{0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0});
            append(spare);
        }
        return label;
    }
    static std::string twelve(const std::string& label) { return binary(label, 12, std::vector<uint16_t>(12)); }

    std::string refusal(const std::string& bytes) {
        return test::error_of([&] { return load("m.stl", bytes); });
    }
    Vector<float> color(const std::string& label, uint16_t spare) {
        const auto [r, g, b, alpha] = mesh_of(load("m.stl", binary(label, 1, {spare}))).colors.at(2);
        return {r, g, b};
    }
};

TEST_F(StlFile, ABinaryHeaderMaySayAnything) {
    for (const char* label :
         {"", "solid cube", "solid cube\nfacet normal\nendfacet", "ply", "\xff\xfe", "\x1f\x8b\x08"}) {
        const Scene scene = load("m.STL", twelve(label));
        EXPECT_EQ(mesh_of(scene).triangles.size(), 12U) << label;
        EXPECT_TRUE(is_near(facing(mesh_of(scene), mesh_of(scene).triangles.back()), {0, 0, 2}));
        EXPECT_EQ(warnings, "");
    }
}

TEST_F(StlFile, ACutBinaryFileNamesBothSizes) {
    for (const char* label : {"cube", "solid cube"}) {
        EXPECT_THAT(refusal(twelve(label).substr(0, 400)),
                    testing::HasSubstr("m.stl: error: the file is cut short: it has 400 bytes, and a binary STL of 12 "
                                       "triangles takes 684"));
    }
}

TEST_F(StlFile, AFileCutAnywhereSaysSo) {
    for (const std::string& whole : {binary("solid a", 2, {0, 0}), std::string("solid a\n") + facet + "endsolid"}) {
        for (size_t size = 1; size < whole.size(); ++size)
            EXPECT_THAT(refusal(whole.substr(0, size)), testing::HasSubstr("cut short")) << size;
    }
}

TEST_F(StlFile, AWrongCountIsAWarningIfTheTrianglesAreThere) {
    EXPECT_EQ(mesh_of(load("m.stl", binary("", 0, {0, 0}))).triangles.size(), 2U);
    expect_warning("the header declares no triangles; the 2 that follow are read");
    EXPECT_EQ(mesh_of(load("m.stl", binary("", 1, {0, 0}))).triangles.size(), 1U);
    expect_warning("50 bytes after the 1 declared triangles are ignored");
    EXPECT_THAT(refusal(binary("", 0, {})), testing::HasSubstr("the file has no faces"));
}

TEST_F(StlFile, BothConventionsOfColourAreRead) {
    EXPECT_TRUE(is_near(color("", 0x801f), {0, 0, 1}, 1e-6));
    const std::string magics("COLOR=\0\xff\0\xff", 10);
    EXPECT_TRUE(is_near(color(magics, 0x001f), {1, 0, 0}, 1e-6));
    EXPECT_TRUE(is_near(color(magics, 0x801f), {0, 1, 0}, 1e-6));
    EXPECT_TRUE(mesh_of(load("m.stl", binary("", 1, {0x2020}))).colors.empty());
}

TEST_F(StlFile, EachSolidWithFacetsIsAnObject) {
    const Scene scene =
        load("m.stl", std::string("solid left facet\n") + facet + "endsolid other\nsolid none\nendsolid\n" + "solid\n" +
                          facet + facet + "endsolid\n");
    ASSERT_EQ(names_of(scene.objects), "left facet|object2");
    EXPECT_EQ(area_of(mesh_of(scene, 1)), 2);
}

TEST_F(StlFile, SpellingDoesNotChangeTheMesh) {
    for (const char* text : {
             "\xef\xbb\xbf  SOLID\r\nFACET NORMAL -1.#IND nan 0\r\nOUTER\tLOOP\r\nVERTEX 0 0 0\r\n\r\nVertex +2.0E+000 "
             "0 "
             "0\r\nVERTEX 0 .1d1 -0\r\nEND LOOP\r\nEND FACET\r\nEND SOLID\r\n\x1a",
             "solid a facet normal 0 0 1 outer loop vertex 0 0 0 vertex 2 0 0 vertex 0 1 0 endloop endfacet endsolid a",
             "solid\rfacet\router loop\rvertex 0 0 0\rvertex 2 0 0\rvertex 0 1 0\rendloop\rendfacet\rendsolid\r",
         }) {
        const Scene scene = load("m.stl", text);
        EXPECT_TRUE(is_near(facing(mesh_of(scene), mesh_of(scene).triangles.at(0)), {0, 0, 2})) << text;
    }
}

TEST_F(StlFile, AnErrorInTextHasItsLine) {
    expect_refused(
        "m.stl", {{"solid\nfacet\nouter loop\nvertex 0,5 0 0\n", "m.stl:4: error: the number \"0,5\" has a comma"},
                  {"solid\nfacet\nouter loop\nvertex nab 0 0\n", "m.stl:4: error: \"nab\" is not a finite number"},
                  {"solid\nfacet\nouter loop\nvertex 0 0 0\nendloop\nendfacet", "m.stl:5: error: expected \"vertex\""},
                  {"solid\nendsolid\n", "the file has no faces"}});
}

}  // namespace glimt
