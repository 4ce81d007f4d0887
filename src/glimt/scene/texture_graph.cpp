#include <glimt/scene/texture_graph.h>

#include <algorithm>
#include <set>
#include <string>

namespace glimt {
namespace {

class TextureWalk {
  public:
    TextureWalk(const TextureVisitor& visit, bool has_effect) : visit_(visit), has_effect_(has_effect) {}

    void all(auto&... things) const { (walk(things), ...); }

  private:
    /// For what `weight` multiplies.
    [[nodiscard]] TextureWalk under(const ShaderParam& weight) const {
        return {visit_, has_effect_ && weight.value != Rgb<float>{}};
    }

    template <class T>
    void walk(std::optional<T>& thing) const {
        if (thing) walk(*thing);
    }

    template <class... T>
    void walk(std::variant<T...>& thing) const {
        std::visit([&](auto& alternative) { walk(alternative); }, thing);
    }

    void walk(uint32_t& texture) const { visit_(texture, has_effect_); }
    void walk(ShaderParam& param) const { under(param).all(param.texture); }
    void walk(NormalMap& map) const { all(map.texture); }
    void walk(Alpha& alpha) const { all(alpha.u_texture, alpha.v_texture); }
    void walk(ComplexIor& ior) const { all(ior.eta, ior.k); }
    void walk(DiffuseSurface& surface) const { all(surface.reflectance, surface.transmittance); }
    void walk(ConductorSurface& surface) const { all(surface.reflectance, surface.ior, surface.alpha); }
    void walk(DielectricSurface& surface) const { all(surface.alpha, surface.tint); }
    void walk(MixSurface& surface) const { all(surface.amount); }
    static void walk(InterfaceSurface& /*surface*/) {}

    void walk(CoatedSurface& surface) const {
        all(surface.reflectance, surface.alpha, surface.optical_depth, surface.haze, surface.haze_asymmetry,
            surface.metal);
    }

    void walk(PrincipledSurface& surface) const {
        all(surface.base_color, surface.metallic, surface.roughness, surface.specular, surface.specular_color,
            surface.transmission, surface.clearcoat, surface.sheen_color, surface.anisotropy_texture);
        under(surface.clearcoat).all(surface.clearcoat_roughness, surface.clearcoat_normal);
        under(surface.sheen_color).all(surface.sheen_roughness);
        all(surface.iridescence, surface.diffuse_transmission, surface.subsurface);
        under(surface.iridescence).all(surface.iridescence_thickness);
        under(surface.diffuse_transmission).all(surface.diffuse_transmission_color);
        under(surface.subsurface).all(surface.subsurface_radius);
        under(surface.transmission).all(surface.reflection_color);
    }

    void walk(HairSurface& surface) const { all(surface.color, surface.roughness, surface.radial_roughness); }

    const TextureVisitor& visit_;
    bool has_effect_;
};

}  // namespace

void for_each_texture(Texture& texture, const TextureVisitor& visit) {
    const TextureWalk walk(visit, true);
    if (auto* product = std::get_if<ProductTexture>(&texture)) walk.all(product->first, product->second);
    if (auto* blend = std::get_if<MixTexture>(&texture)) walk.all(blend->first, blend->second, blend->amount);
    if (auto* udim = std::get_if<UdimTexture>(&texture)) {
        for (UdimTexture::Tile& tile : udim->tiles) walk.all(tile.texture);
    }
    if (auto* step = std::get_if<StepTexture>(&texture)) walk.all(step->input);
    if (auto* clamped = std::get_if<ClampTexture>(&texture)) walk.all(clamped->input);
    if (auto* transform = std::get_if<TransformTexture>(&texture)) walk.all(transform->input);
    if (auto* math = std::get_if<MathTexture>(&texture)) walk.all(math->first, math->second);
    if (auto* lattice = std::get_if<LatticeTexture>(&texture)) walk.all(lattice->input);
    std::visit(
        [&](auto& kind) {
            if constexpr (requires { kind.mapping; }) walk.all(kind.mapping.input);
        },
        texture);
}

void for_each_texture(Material& material, const TextureVisitor& visit) {
    TextureWalk(visit, true)
        .all(material.surface, material.emission, material.opacity, material.height, material.normal_map,
             material.displacement);
}

std::vector<uint32_t> inputs_of(Texture texture) {
    std::vector<uint32_t> inputs;
    for_each_texture(texture, [&](uint32_t input, bool /*has_effect*/) { inputs.push_back(input); });
    return inputs;
}

std::vector<uint32_t> textures_below(std::span<const Texture> textures, std::optional<uint32_t> root) {
    if (!root) return {};
    std::vector found{*root};
    std::set<uint32_t> seen;
    for (size_t i = 0; i < found.size(); ++i) {
        for (const uint32_t input : inputs_of(textures[found[i]])) {
            if (seen.insert(input).second) found.push_back(input);
        }
    }
    return found;
}

std::optional<uint32_t> tile_at(const UdimTexture& udim, Vector2<float> st) {
    constexpr float edge = 1e-3f;
    for (const auto [du, dv] : {Vector2<float>{}, {-edge, -edge}, {edge, edge}, {-edge, edge}, {edge, -edge}}) {
        const float u = floor(st.x + du), v = floor(st.y + dv);
        if (!(u >= 0 && u < 10 && v >= 0 && v < 900)) continue;
        const int number = 1001 + static_cast<int>(u + 10 * v);
        const auto tile = std::ranges::lower_bound(udim.tiles, number, {}, &UdimTexture::Tile::number);
        if (tile != udim.tiles.end() && tile->number == number) return tile->texture;
    }
    return std::nullopt;
}

const Mapping* mapping_of(const Texture& texture) {
    if (const auto* image = std::get_if<ImageTexture>(&texture)) return &image->mapping;
    if (const auto* udim = std::get_if<UdimTexture>(&texture)) return &udim->mapping;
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
        if (std::holds_alternative<UdimTexture>(textures[visited[i]])) continue;  // A look-up visits one tile.
        for (const uint32_t input : inputs_of(textures[visited[i]])) visited.push_back(input);
    }
}

}  // namespace glimt
