#pragma once

#include <glimt/io/load.h>

#include <gmock/gmock.h>
#include <support/files.h>

namespace glimt::pbrt_test {

using testing::ElementsAre;
using testing::HasSubstr;

/// Reads text as the file s.pbrt of a fresh folder.
class Pbrt : public testing::Test {
  protected:
    Scene read(const std::string& text) {
        warnings.clear();
        return load_scene(folder.write("s.pbrt", text),
                          [&](const Message& message) { warnings.push_back(to_string(message, "warning")); });
    }
    /// The text begins on line 1, after `WorldBegin`.
    Scene world(const std::string& text) { return read("WorldBegin " + text); }
    /// What a sphere is made of after these directives.
    Material material(const std::string& text) { return world(text + R"( Shape "sphere")").materials.at(0); }

    std::string refusal(const std::string& text) {
        return test::error_of([&] { return read(text); });
    }
    /// The text begins on line 2, after `WorldBegin`.
    std::string world_refusal(const std::string& text) { return refusal("WorldBegin\n" + text); }

    /// A triangle wound about +z, whose normals point along -z, with a remark on line 10.
    void write_ply(const char* name, const std::string& indices = "0 1 2", const char* remark = "comment") const {
        std::string text = "ply\nformat ascii 1.0\nelement vertex 3\n";
        for (const char* property : {"x", "y", "z", "nx", "ny", "nz"})
            text.append("property float ").append(property) += '\n';
        folder.write(name, text + remark +
                               "\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
                               "0 0 0 0 0 -1\n1 0 0 0 0 -1\n0 1 0 0 0 -1\n3 " +
                               indices);
    }

    test::Folder folder;
    std::vector<std::string> warnings;
};

/// Matches a point or a vector.
inline auto is_near(double x, double y, double z) {
    using testing::DoubleNear;
    return testing::FieldsAre(DoubleNear(x, 1e-9), DoubleNear(y, 1e-9), DoubleNear(z, 1e-9));
}

inline auto is_rgb(float r, float g, float b) {
    using testing::FloatEq;
    return testing::FieldsAre(FloatEq(r), FloatEq(g), FloatEq(b));
}

}  // namespace glimt::pbrt_test
