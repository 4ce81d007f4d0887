#include <glimt/io/json/textures.h>

namespace glimt::json {
namespace {

uint32_t read_texture(const Value& map, Use use, SceneBuilder& builder) {
    const std::optional<Value> file = map.find("texture");
    if (!file) map.fail("needs a \"texture\", the name of an image file");
    ImageTexture texture{.image = file->read_file_with([&](const auto& path) { return builder.image(path); }),
                         .srgb = use == Use::Color};
    if (const auto scale = map.find("scale")) {
        const Vector2<double> uv = scale->is_number() ? Vector2<double>{1, 1} * scale->number() : scale->pair();
        texture.mapping.scale = {static_cast<float>(uv.x), static_cast<float>(uv.y)};
    }
    return builder.add_texture(use == Use::Mask ? as_mask(std::move(texture)) : std::move(texture));
}

Paint read_bump(const Value& bump, SceneBuilder& builder) {
    bump.allow_keys("a bump map", {"texture", "scale", "height"});
    return {grey(static_cast<float>(bump.number_or("height", 0.01))), read_texture(bump, Use::Data, builder)};
}

}  // namespace

Rgb<float> read_rgb(const Value& color, Range range) {
    const Vector<float> v = cast<float>(color.number_or_triple(range));
    return {v.x, v.y, v.z};
}

Paint read_paint(const Value& paint, Range range, Use use, SceneBuilder& builder) {
    if (!paint.is_object()) return {read_rgb(paint, range)};
    paint.allow_keys("a texture", {"texture", "scale", "factor"});
    const std::optional<Value> factor = paint.find("factor");
    return {factor ? read_rgb(*factor, range) : grey(1.0f), read_texture(paint, use, builder)};
}

void read_relief(const Value& value, Material& material, SceneBuilder& builder) {
    if (const auto bump = value.find("bump")) material.height = read_bump(*bump, builder);
}

}  // namespace glimt::json
