#include <glimt/scene/texture_graph.h>

#include <string>

namespace glimt {
namespace {

std::vector<ShaderParam> operands_of(const Texture& texture) {
    if (const auto* product = std::get_if<ProductTexture>(&texture)) return {product->first, product->second};
    if (const auto* blend = std::get_if<MixTexture>(&texture)) return {blend->first, blend->second, blend->amount};
    if (const auto* step = std::get_if<StepTexture>(&texture)) return {step->input};
    if (const auto* clamped = std::get_if<ClampTexture>(&texture)) return {clamped->input};
    return {};
}

}  // namespace

std::vector<uint32_t> inputs_of(const Texture& texture) {
    std::vector<uint32_t> inputs;
    for (const ShaderParam& operand : operands_of(texture)) {
        if (operand.texture) inputs.push_back(*operand.texture);
    }
    return inputs;
}

const Mapping* mapping_of(const Texture& texture) {
    if (const auto* image = std::get_if<ImageTexture>(&texture)) return &image->mapping;
    const auto* pattern = std::get_if<PatternTexture>(&texture);
    return pattern != nullptr && pattern->kind != PatternTexture::Kind::SolidChecker ? &pattern->mapping : nullptr;
}

void check_visits(std::span<const Texture> textures, const ShaderParam& param, const Location& at) {
    std::vector<uint32_t> visited;
    if (param.texture) visited.push_back(*param.texture);
    for (size_t i = 0; i < visited.size(); ++i) {
        if (i == texture_visit_limit) {
            throw Error(at, "a texture is made of more than the limit of " + std::to_string(texture_visit_limit) +
                                " others, counting each time that one is named");
        }
        for (const uint32_t input : inputs_of(textures[visited[i]])) visited.push_back(input);
    }
}

}  // namespace glimt
