#include <glimt/io/edit/reading.h>
#include <glimt/scene/moment.h>

#include <span>
#include <utility>

namespace glimt::json {

void read_into(Scene& scene, const Warn& warn, const std::function<void(Context&)>& read) {
    auto lists = std::tie(scene.sources, scene.unread, scene.missing, scene.shapes, scene.textures, scene.materials,
                          scene.media, scene.objects, scene.lights, scene.animation.nodes, scene.animation.deformers);
    const auto sizes = std::apply([](const auto&... list) { return std::array{list.size()...}; }, lists);
    Context context{warn, scene.convention};
    const size_t sources = scene.sources.size(), missing = scene.missing.size();
    std::swap(scene, context.builder.scene);
    try {
        read(context);
        if (const auto& lacking = context.builder.scene.missing; lacking.size() > missing)
            throw Error(lacking[missing].message);
        context.builder.report_warnings(warn);
    } catch (...) {
        std::swap(scene, context.builder.scene);
        std::apply([size = sizes.begin()](auto&... list) mutable { (list.resize(*size++), ...); }, lists);
        throw;
    }
    std::swap(scene, context.builder.scene);
    // Files that an edit reads are not sources of the job, but no output may replace them either.
    for (const std::string& path : std::span(scene.sources).subspan(sources)) {
        if (std::ranges::count(scene.unread, path) == 0) scene.unread.push_back(path);
    }
    scene.sources.resize(sources);
    if (!context.has_keyframes) return;
    scene.image.time = scene.image.time.value_or(0);
    pose(scene);
}

void name_materials(Context& context, const SharedAssets& assets) {
    const std::vector<Material>& materials = context.builder.scene.materials;
    for (uint32_t i = 0; i < materials.size(); ++i) {
        if (materials[i].name.empty() || (assets.brought_materials.contains(i) && i != assets.default_material))
            continue;
        context.material_indices.emplace(materials[i].name, i);
    }
}

}  // namespace glimt::json
