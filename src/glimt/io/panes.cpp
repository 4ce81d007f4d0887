#include <glimt/io/mesh_builder.h>
#include <glimt/io/panes.h>
#include <glimt/io/solid_glass.h>

#include <algorithm>
#include <set>

namespace glimt {
namespace {

bool is_solid_glass(const Material& material) {
    if (const auto* glass = std::get_if<DielectricSurface>(&material.surface)) return !glass->is_thin;
    const auto* principled = std::get_if<PrincipledSurface>(&material.surface);
    return principled != nullptr && principled->is_solid;
}

Material as_pane(Material material, Rgb<float> tint) {
    material.filling.reset();
    if (auto* principled = std::get_if<PrincipledSurface>(&material.surface)) {
        principled->is_solid = false;
        principled->base_color.value =
            principled->base_color.value * mix(grey(1.0f), tint, mean(principled->transmission.value));
    } else if (auto& glass = std::get<DielectricSurface>(material.surface); glass.alpha.u == 0) {
        glass.is_thin = true;
    } else {
        material.surface = PrincipledSurface{
            .metallic = {}, .roughness = {grey(sqrt(glass.alpha.u))}, .ior = glass.ior, .transmission = {grey(1.0f)}};
    }
    return material;
}

/// For each shape of solid glass, which of its triangles bound a solid where it is first placed.
std::map<uint32_t, std::vector<bool>> find_solids_in(const Model& model, const Scene& scene) {
    constexpr int most_instances = 8;  // Instances may close a solid together, as mirrored halves do.
    std::map<uint32_t, int> instances;
    std::vector<PlacedMesh> meshes;
    std::vector<uint32_t> shapes;
    for (const Object& object : model.objects) {
        for (const auto& [shape, material] : object.parts) {
            if (!std::holds_alternative<Mesh>(scene.shapes[shape]) || ++instances[shape] > most_instances) continue;
            meshes.push_back(
                {&std::get<Mesh>(scene.shapes[shape]), object.placement, is_solid_glass(scene.materials[material])});
            shapes.push_back(shape);
        }
    }
    std::vector<std::vector<bool>> found = find_solid_glass(meshes);
    std::map<uint32_t, std::vector<bool>> solids;
    for (size_t i = 0; i < meshes.size(); ++i) {
        if (meshes[i].is_glass) solids.try_emplace(shapes[i], std::move(found[i]));
    }
    return solids;
}

/// Splits the thin parts off glass shapes. Maps each such shape to the one that holds them, which may be itself.
std::map<uint32_t, uint32_t> separate_panes(const Model& model, SceneBuilder& builder) {
    Scene& scene = builder.scene;
    std::set<uint32_t> deformed;
    for (const Deformer& deformer : scene.animation.deformers) deformed.insert(deformer.shape);
    std::map<uint32_t, uint32_t> panes;
    for (const auto& [shape, is_solid] : find_solids_in(model, scene)) {
        const auto solid = static_cast<size_t>(std::ranges::count(is_solid, true));
        if (solid == is_solid.size()) continue;
        if (solid == 0 || deformed.contains(shape)) {  // A deforming mesh is not split: the majority decides.
            if (2 * solid < is_solid.size()) panes[shape] = shape;
            continue;
        }
        std::vector<Mesh> halves =
            split_mesh(std::get<Mesh>(scene.shapes[shape]), std::vector<uint32_t>(is_solid.begin(), is_solid.end()), 2);
        scene.shapes[shape] = std::move(halves[1]);
        panes[shape] = builder.add_shape(std::move(halves[0]));
    }
    return panes;
}

}  // namespace

void make_panes(Model& model, SceneBuilder& builder, const PaneTints& tints) {
    std::vector<Material>& materials = builder.scene.materials;
    const auto has_glass = [&](const Object& object) {
        return std::ranges::any_of(object.parts, [&](Part part) { return is_solid_glass(materials[part.material]); });
    };
    if (std::ranges::none_of(model.objects, has_glass)) return;
    const std::map<uint32_t, uint32_t> panes = separate_panes(model, builder);

    std::set<uint32_t> still_used;
    for (const Object& object : model.objects) {
        for (const auto& [shape, material] : object.parts) {
            if (!panes.contains(shape) || panes.at(shape) != shape) still_used.insert(material);
        }
    }
    std::map<uint32_t, uint32_t> thin;
    const auto thin_material = [&](uint32_t solid) {
        const auto [entry, is_new] = thin.try_emplace(solid, solid);
        if (!is_new) return entry->second;
        if (still_used.contains(solid)) entry->second = builder.add_material({});
        materials[entry->second] = as_pane(materials[solid], tints.contains(solid) ? tints.at(solid) : grey(1.0f));
        return entry->second;
    };
    for (Object& object : model.objects) {
        for (const Part& part : std::exchange(object.parts, {})) {
            const auto pane = panes.find(part.shape);
            if (pane == panes.end() || pane->second != part.shape) object.parts.push_back(part);
            if (pane != panes.end()) object.parts.push_back({pane->second, thin_material(part.material)});
        }
    }
}

}  // namespace glimt
