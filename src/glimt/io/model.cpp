#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/gltf/gltf.h>
#include <glimt/io/model.h>
#include <glimt/io/obj/obj.h>
#include <glimt/io/ply/ply.h>
#include <glimt/io/signature.h>
#include <glimt/io/smooth.h>
#include <glimt/io/stl/stl.h>
#include <glimt/scene/moment.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace glimt {
namespace {

std::string format_of(const std::filesystem::path& path) { return extension_of(without_gz(path)); }

Model read_by_extension(const std::filesystem::path& path, const ModelOptions& options, SceneBuilder& builder,
                        const Warn& warn) {
    const std::string format = format_of(path);
    if (is_gltf_file(path)) return read_gltf(path, options, builder, warn);
    if (format == ".obj") return {read_obj(path, options, builder, warn)};
    if (format == ".ply") return {{read_ply_object(path, builder, warn)}};
    if (format == ".stl") return {read_stl(path, options.grouping, builder, warn)};
    throw Error({path.string()}, "this is not a model file", "give a .gltf, .glb, .obj, .ply or .stl file");
}

/// A reader's complaint about a file of another kind would only mislead.
void refuse_if_misnamed(const std::filesystem::path& path, const Error& complaint) {
    const Location& at = complaint.message().location;
    if (at.file != path.string()) return;
    std::string bytes;
    try {
        bytes = read_file(path);
    } catch (const Error&) {
        return;  // It is missing, empty or a Git LFS pointer, as the reader has said.
    }
    const std::optional<FileKind> kind = identify_file(bytes);
    if (!kind || kind->extension == format_of(path) || (kind->may_be_gltf && is_gltf_file(path))) return;
    throw Error(
        {at.file, std::min(at.line, 1)},
        fmt::format("the file is {}, not what the extension {} says", kind->name, quote(format_of(path))),
        kind->extension.empty() ? std::string(kind->fix) : fmt::format("rename it to end in {}", kind->extension));
}

/// The objects of a glTF file have coordinates of their own. Those of the others are one surface.
void smooth_model(const Model& model, bool each_object_alone, double degrees, Scene& scene) {
    std::vector<bool> is_taken(scene.shapes.size());
    std::vector<Mesh*> meshes;
    std::map<uint32_t, Deformer*> deformers;
    for (Deformer& deformer : scene.animation.deformers) deformers[deformer.shape] = &deformer;
    std::vector<std::pair<Deformer*, Mesh>> unsmoothed;
    for (const Object& object : model.objects) {
        for (const Part& part : object.parts) {
            Mesh* mesh = std::get_if<Mesh>(&scene.shapes[part.shape]);
            if (deformers.contains(part.shape) && !is_taken[part.shape]) {
                mesh = &deformers[part.shape]->rest;
                unsmoothed.emplace_back(deformers[part.shape], *mesh);
            }
            if (mesh != nullptr && !is_taken[part.shape]) meshes.push_back(mesh);
            is_taken[part.shape] = true;
        }
        if (each_object_alone) smooth_normals(std::exchange(meshes, {}), degrees);
    }
    smooth_normals(meshes, degrees);
    const Moment rest(scene.animation, std::nullopt);
    for (auto& [deformer, before] : unsmoothed) {
        follow_copied_vertices(*deformer, before);
        scene.shapes[deformer->shape] = rest.deformed(*deformer);
    }
}

}  // namespace

bool is_gltf_file(const std::filesystem::path& path) { return format_of(path) == ".gltf" || format_of(path) == ".glb"; }

bool is_model_file(const std::filesystem::path& path) {
    constexpr std::array<std::string_view, 5> extensions{".obj", ".ply", ".gltf", ".glb", ".stl"};
    return std::ranges::count(extensions, format_of(path)) > 0;
}

Model read_model(const std::filesystem::path& path, const ModelOptions& options, SceneBuilder& builder,
                 const Warn& warn) {
    builder.scene.sources.push_back(path.string());
    try {
        Model model = read_by_extension(path, options, builder, warn);
        if (options.smooth_degrees) smooth_model(model, is_gltf_file(path), *options.smooth_degrees, builder.scene);
        return model;
    } catch (const Error& error) {
        refuse_if_misnamed(path, error);
        throw;
    }
}

}  // namespace glimt
