#include <glimt/io/edit/editor.h>
#include <glimt/io/edit/reading.h>

namespace glimt::json {
namespace {

void replace_material(const Document& entry, Context& context) {
    const Value value = Value(entry).members().front();
    std::vector<Material>& materials = context.builder.scene.materials;
    for (uint32_t i = 0; i < materials.size(); ++i) context.material_indices.emplace(materials[i].name, i);
    std::vector<MissingFile>& missing = context.builder.scene.missing;
    const size_t missing_before = missing.size();
    const Material material = read_material(value, context);
    if (missing.size() > missing_before) throw Error(missing[missing_before].message);  // Before any is replaced.
    context.builder.report_warnings(context.warn);
    const uint32_t first = context.material_indices.at(material.name);
    if (const auto* mix = std::get_if<MixSurface>(&material.surface);
        mix != nullptr && max(mix->first, mix->second) >= first) {
        value.fail("can only be a mix of materials that come before it in the scene");
    }
    std::erase_if(missing, [&](const MissingFile& file) {
        return file.material && materials[*file.material].name == material.name;
    });
    for (Material& old : materials) {
        if (old.name != material.name) continue;
        const std::optional<MediumBoundary> boundary = material.filling ? std::nullopt : old.boundary;
        old = material;
        old.boundary = boundary;
    }
}

}  // namespace

void Editor::add_material(Scene& scene, const std::string& name, const Document& material, const Warn& warn) {
    if (name.empty() || std::ranges::count(scene.materials, name, &Material::name) > 0) {
        throw Error(Value(material).location(), fmt::format("the name {} is not free for a new material", quote(name)),
                    "give another, or change that material with set_material");
    }
    scene.materials.push_back({.name = name});
    try {
        set_material(scene, name, material, warn);
    } catch (...) {
        scene.materials.pop_back();
        throw;
    }
}

void Editor::set_material(Scene& scene, const std::string& name, const Document& material, const Warn& warn) {
    if (name.empty() || std::ranges::count(scene.materials, name, &Material::name) == 0) {
        throw unknown_name(Value(material).location(), "material", name, scene.materials);
    }
    Recipe recipe{{{std::vector<Member>{{name, material.root.line, material.root}}}, material.file, material.places}};
    // Any error is thrown here, before a material is replaced.
    read_into(scene, recipe.builder, warn, [&](Context& context) { replace_material(recipe.entry, context); });
    materials_[name] = std::move(recipe);
    without_recipes(scene, [] {});
}

void Editor::without_recipes(Scene& scene, const std::function<void()>& edit) {
    for (Material& material : scene.materials) {
        if (materials_.contains(material.name)) material.filling.reset();
    }
    scene.textures.resize(loaded_textures_);
    scene.media.resize(loaded_media_);
    try {
        edit();
    } catch (...) {
        apply_recipes(scene);
        throw;
    }
    loaded_textures_ = scene.textures.size();
    loaded_media_ = scene.media.size();
    apply_recipes(scene);
}

void Editor::apply_recipes(Scene& scene) {
    std::erase_if(materials_, [&](const auto& entry) {
        return std::ranges::count(scene.materials, entry.first, &Material::name) == 0;
    });
    for (auto& entry : materials_) {
        Recipe& recipe = entry.second;
        read_into(
            scene, recipe.builder, [](const Message&) {},
            [&](Context& context) { replace_material(recipe.entry, context); });
    }
}

}  // namespace glimt::json
