// Files from outside the project, against the results in the tables beside them.

#include <glimt/base/files.h>
#include <glimt/geometry/box.h>

#include "loading.h"

#include <sstream>

namespace glimt {

class PublicModels : public test::Loading {
  protected:
    using Row = std::vector<std::string>;

    /// Without the heading.
    static std::vector<Row> rows_of(const std::filesystem::path& table) {
        std::vector<Row> rows;
        std::istringstream lines(read_file(table));
        std::string line;
        for (std::getline(lines, line); std::getline(lines, line);) {
            std::istringstream cells(line);
            rows.emplace_back();
            for (std::string cell; std::getline(cells, cell, '\t');) rows.back().push_back(cell);
        }
        return rows;
    }

    static Vector<double> to_triple(const std::string& cell) {
        Vector<double> v;
        std::istringstream(cell) >> v.x >> v.y >> v.z;
        return v;
    }

    struct Totals {
        size_t triangles = 0;
        double area = 0;
        Box<double> bounds{};
    };
    static Totals totals_of(const Scene& scene) {
        Totals totals;
        for (const Shape& shape : scene.shapes) {
            const auto& mesh = std::get<Mesh>(shape);
            totals.triangles += mesh.triangles.size();
            totals.area += area_of(mesh);
            for (const Point<float>& p : mesh.positions)
                totals.bounds = merge(totals.bounds, cast<double>(p) + mesh.offset);
        }
        return totals;
    }

    /// The cases' colours and textures are solid, with channels of 0 or 255, which sRGB leaves as 0 and 1.
    static Vector<double> diffuse_of(const Scene& scene) {
        const ShaderParam param = std::get<DiffuseSurface>(material_of(scene).surface).reflectance;
        const auto [r, g, b] = cast<double>(param.value);
        if (!param.texture) return {r, g, b};
        if (std::holds_alternative<VertexColorTexture>(scene.textures.at(*param.texture))) {
            const std::array<float, 4> color = mesh_of(scene).colors.at(0);
            return {r * color[0], g * color[1], b * color[2]};
        }
        const auto& bytes =
            std::get<std::vector<uint8_t>>(std::get<ImageTexture>(scene.textures.at(*param.texture)).image->values);
        return Vector<double>{r * bytes.at(0), g * bytes.at(1), b * bytes.at(2)} / 255;
    }

    void check_case(const std::filesystem::path& file, const Row& row) {
        const std::string &outcome = row.at(1), &diffuse = row.at(4), &message = row.at(5);
        if (outcome == "error") {
            EXPECT_THAT(test::error_of([&] { return load(file); }), testing::HasSubstr(message));
            return;
        }
        const Scene scene = load(file);
        EXPECT_EQ(totals_of(scene).triangles, std::stoul(row.at(2)));
        EXPECT_NEAR(totals_of(scene).area, std::stod(row.at(3)), 1e-6);
        if (outcome == "warn") {
            expect_warning(message);
        } else {
            EXPECT_EQ(warnings, "");
            EXPECT_TRUE(diffuse == "-" || is_near(diffuse_of(scene), to_triple(diffuse), 1e-6));
        }
    }
};

TEST_F(PublicModels, AwkwardObjFilesGiveTheirExpectedResults) {
    GLIMT_NEEDS_SHARED("cases/obj/expected.tsv");
    for (const Row& row : rows_of(test::shared_path("cases/obj/expected.tsv"))) {
        SCOPED_TRACE(row.at(0));
        check_case(test::shared_path("cases/obj") / row.at(0), row);
    }
}

TEST_F(PublicModels, MeshesHaveTheirExpectedTrianglesAndBounds) {
    GLIMT_NEEDS_SHARED("data/meshes/expected.tsv");
    for (const Row& row : rows_of(test::shared_path("data/meshes/expected.tsv"))) {
        SCOPED_TRACE(row.at(0));
        const Totals totals = totals_of(load(test::shared_path("data/meshes") / row.at(0)));
        const Vector<double> low = to_triple(row.at(2)), high = to_triple(row.at(3));
        EXPECT_EQ(totals.triangles, std::stoul(row.at(1)));
        EXPECT_TRUE(is_near(totals.bounds.min, low, 1e-6 * length(high - low)));
        EXPECT_TRUE(is_near(totals.bounds.max, high, 1e-6 * length(high - low)));
    }
}

}  // namespace glimt
