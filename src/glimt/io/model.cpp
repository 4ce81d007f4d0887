#include <glimt/base/files.h>
#include <glimt/io/gltf/gltf.h>
#include <glimt/io/model.h>
#include <glimt/io/obj/obj.h>
#include <glimt/io/ply/ply.h>

#include <algorithm>
#include <array>

namespace glimt {

bool is_gltf_file(const std::filesystem::path& path) {
    return extension_of(path) == ".gltf" || extension_of(path) == ".glb";
}

bool is_model_file(const std::filesystem::path& path) {
    constexpr std::array<std::string_view, 5> extensions{".obj", ".ply", ".gltf", ".glb", ".stl"};
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

Model read_model(const std::filesystem::path& path, const ModelOptions& options, SceneBuilder& builder,
                 const Warn& warn) {
    const std::string extension = extension_of(path);
    builder.scene.sources.push_back(path.string());
    if (extension == ".gltf" || extension == ".glb") return read_gltf(path, options, builder, warn);
    if (extension == ".obj") return {read_obj(path, options.grouping, builder, warn)};
    if (extension == ".ply") {
        return {{Object{.parts = {{builder.add_shape(read_ply(path, warn)), builder.default_material()}}}}};
    }
    throw Error({path.string()},
                is_model_file(path) ? extension + " files are not supported yet" : "this is not a model file",
                "export the model as .obj or .ply");
}

}  // namespace glimt
