#include <glimt/io/edit/editor.h>
#include <glimt/io/edit/reading.h>
#include <glimt/io/edit/unused_assets.h>

namespace glimt::json {
namespace {

void replace_material(Scene& scene, const Material& material) {
    std::erase_if(scene.missing, [&](const MissingFile& file) {
        return file.material && scene.materials[*file.material].name == material.name;
    });
    for (Material& old : scene.materials) {
        if (old.name != material.name) continue;
        const std::optional<MediumBoundary> boundary = material.filling ? std::nullopt : old.boundary;
        old = material;
        old.boundary = boundary;
    }
}

}  // namespace

Material Editor::read_new_material(Scene& scene, const std::string& name, const Document& keys,
                                   const Warn& warn) const {
    const Document entry{{std::vector<Member>{{name, keys.root.line, keys.root}}}, keys.file, keys.places};
    const Value value = Value(entry).members().front();
    const auto index = std::ranges::find(scene.materials, name, &Material::name) - scene.materials.begin();
    Material material;
    read_into(scene, warn, [&](Context& context) {
        if (value.find("materials")) name_materials(context, outline_.assets);
        material = read_material(value, context);
        if (const auto* mix = std::get_if<MixSurface>(&material.surface);
            mix != nullptr && max(mix->first, mix->second) >= index) {
            value.fail("can only be a mix of materials that come before it in the scene");
        }
    });
    return material;
}

void Editor::add_material(Scene& scene, const std::string& name, const Document& material, const Warn& warn) {
    if (name.empty() || std::ranges::count(scene.materials, name, &Material::name) > 0) {
        throw Error(Value(material).location(), fmt::format("the name {} is not free for a new material", quote(name)),
                    "give another, or change that material with set_material");
    }
    scene.materials.push_back(read_new_material(scene, name, material, warn));
}

void Editor::set_material(Scene& scene, const std::string& name, const Document& material, const Warn& warn) {
    if (name.empty() || std::ranges::count(scene.materials, name, &Material::name) == 0) {
        throw unknown_name(Value(material).location(), "material", name, scene.materials);
    }
    replace_material(scene, read_new_material(scene, name, material, warn));
    drop_unused_textures_and_media(scene, outline_);
}

}  // namespace glimt::json
