#include <glimt/scene/texture_graph.h>

#include <algorithm>
#include <string>

namespace glimt {
namespace {

std::vector<Paint> operands_of(const Texture& texture) {
    if (const auto* product = std::get_if<ProductTexture>(&texture)) return {product->first, product->second};
    if (const auto* blend = std::get_if<MixTexture>(&texture)) return {blend->first, blend->second, blend->amount};
    if (const auto* step = std::get_if<StepTexture>(&texture)) return {step->input};
    if (const auto* clamped = std::get_if<ClampTexture>(&texture)) return {clamped->input};
    return {};
}

/// Whether `holds` for every texture that a look-up may visit.
bool holds_throughout(std::span<const Texture> textures, const Paint& paint, auto holds) {
    std::vector<uint32_t> waiting;
    if (paint.texture) waiting.push_back(*paint.texture);
    while (!waiting.empty()) {
        const Texture& texture = textures[waiting.back()];
        waiting.pop_back();
        if (!holds(texture)) return false;
        std::ranges::copy(inputs_of(texture), std::back_inserter(waiting));
    }
    return true;
}

}  // namespace

std::vector<uint32_t> inputs_of(const Texture& texture) {
    std::vector<uint32_t> inputs;
    for (const Paint& operand : operands_of(texture)) {
        if (operand.texture) inputs.push_back(*operand.texture);
    }
    return inputs;
}

const Mapping* mapping_of(const Texture& texture) {
    if (const auto* image = std::get_if<ImageTexture>(&texture)) return &image->mapping;
    const auto* pattern = std::get_if<PatternTexture>(&texture);
    return pattern != nullptr && pattern->kind != PatternTexture::Kind::SolidChecker ? &pattern->mapping : nullptr;
}

void check_visits(std::span<const Texture> textures, const Paint& paint, const Location& at) {
    int visits = 0;
    if (holds_throughout(textures, paint, [&](const Texture&) { return ++visits <= texture_visit_limit; })) return;
    throw Error(at, "a texture is made of more than the limit of " + std::to_string(texture_visit_limit) +
                        " others, counting each time that one is named");
}

bool depends_on_uv_alone(std::span<const Texture> textures, const Paint& paint) {
    return holds_throughout(textures, paint, [](const Texture& texture) {
        const Mapping* mapping = mapping_of(texture);
        if (mapping == nullptr) return !operands_of(texture).empty();
        return mapping->source == Mapping::Source::Uv && mapping->uv_set == 0;
    });
}

}  // namespace glimt
