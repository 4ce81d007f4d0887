#include <glimt/image/srgb.h>
#include <glimt/io/vertex_colors.h>

#include <algorithm>

namespace glimt {

void decode_colors(std::span<VertexColor> colors, ColorCoding coding) {
    if (colors.empty()) return;
    float highest = 0;
    for (const auto& [red, green, blue, alpha] : colors) highest = max(highest, max(red, max(green, blue)));
    std::vector<float> of_code;
    if (coding == ColorCoding::SrgbCodes || highest > 2) of_code.resize(highest > 256 ? 65536 : 256);
    const auto full = static_cast<float>(max(of_code.size(), size_t{2}) - 1);
    for (size_t code = 0; code < of_code.size(); ++code)
        of_code[code] = static_cast<float>(srgb_decode(static_cast<double>(code) / full));

    const auto decode = [&](float value) {
        const float bounded = value > 0 ? min(value, full) : 0;
        if (!of_code.empty()) return of_code[static_cast<size_t>(bounded)];
        return coding == ColorCoding::SrgbFractions ? static_cast<float>(srgb_decode(double{bounded})) : bounded;
    };
    for (VertexColor& color : colors) {
        color = color[3] == 0 ? VertexColor{1, 1, 1, 1}
                              : VertexColor{decode(color[0]), decode(color[1]), decode(color[2]), 1};
    }
}

uint32_t add_plain_material(bool has_colors, SceneBuilder& builder) {
    if (!has_colors) return builder.default_material();
    const std::string name = "vertex_colors";
    const std::vector<Material>& materials = builder.scene.materials;
    const auto earlier = std::ranges::find_if(materials, [&](const Material& material) {
        const auto* diffuse = std::get_if<DiffuseSurface>(&material.surface);
        if (material.name != name || diffuse == nullptr || !diffuse->reflectance.texture) return false;
        return std::holds_alternative<VertexColorTexture>(builder.scene.textures[*diffuse->reflectance.texture]);
    });
    if (earlier != materials.end()) return static_cast<uint32_t>(earlier - materials.begin());
    const ShaderParam colors{grey(1.0f), builder.add_texture(VertexColorTexture{})};
    return builder.add_material({.name = name, .surface = DiffuseSurface{.reflectance = colors}});
}

}  // namespace glimt
