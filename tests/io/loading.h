#pragma once

#include <glimt/io/json/json.h>
#include <glimt/io/load.h>
#include <glimt/scene/missing.h>

#include <gmock/gmock.h>
#include <support/files.h>

#include <span>
#include <string>

namespace glimt::test {

/// Loads scenes from a folder of its own, and keeps the text of their warnings.
class Loading : public testing::Test {
  protected:
    /// A text and a part of the error that it must give.
    using Refusal = std::array<const char*, 2>;

    Scene load(const std::filesystem::path& path) {
        warnings.clear();
        return load_scene(path, [&](const Message& message) { warnings += to_string(message, "warning") + '\n'; });
    }
    Scene load(const char* name, const std::string& text) { return load(folder.write(name, text)); }

    void expect_refused(const char* name, std::initializer_list<Refusal> refusals) {
        for (const Refusal& refusal : refusals) {
            EXPECT_THAT(error_of([&] { return load(name, refusal[0]); }), testing::HasSubstr(refusal[1])) << refusal[0];
        }
    }
    void expect_warning(const std::string& part) const { EXPECT_THAT(warnings, testing::HasSubstr(part)); }

    static std::string missing_of(const Scene& scene) {
        std::string text;
        for (const Message& message : missing_files(scene)) text += to_string(message, "error") + '\n';
        return text;
    }

    /// A float image of one pixel, whose channels are all 1.
    void write_white_image(const char* name) const { folder.write(name, {"Pf\n1 1\n-1\n\0\0\x80\x3f", 14}); }

    static const Mesh& mesh_of(const Scene& scene, size_t object = 0, size_t part = 0) {
        return std::get<Mesh>(scene.shapes.at(scene.objects.at(object).parts.at(part).shape));
    }
    static const Material& material_of(const Scene& scene, size_t object = 0, size_t part = 0) {
        return scene.materials.at(scene.objects.at(object).parts.at(part).material);
    }
    template <class Surface>
    static const Surface& surface_of(const Scene& scene, size_t material = 0) {
        return std::get<Surface>(scene.materials.at(material).surface);
    }
    static std::string names_of(const auto& things) {
        std::string names;
        for (const auto& thing : things) names += (names.empty() ? "" : "|") + thing.name;
        return names;
    }

    /// Twice its area, on its front side.
    static Vector<float> facing(const Mesh& mesh, const std::array<uint32_t, 3>& triangle) {
        const Point<float> first = mesh.positions.at(triangle[0]);
        return cross(mesh.positions.at(triangle[1]) - first, mesh.positions.at(triangle[2]) - first);
    }
    static double area_of(const Mesh& mesh) {
        double area = 0;
        for (const auto& triangle : mesh.triangles) area += length(facing(mesh, triangle)) / 2;
        return area;
    }

    template <template <class> class V, class F>
    static testing::AssertionResult is_near(V<F> v, Vector<double> expected, double tolerance = 1e-12) {
        if (length(as<Vector>(cast<double>(v)) - expected) <= tolerance) return testing::AssertionSuccess();
        return testing::AssertionFailure() << "it is " << v.x << ' ' << v.y << ' ' << v.z;
    }

    Folder folder;
    std::string warnings;
};

}  // namespace glimt::test
