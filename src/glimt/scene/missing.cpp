#include <glimt/scene/missing.h>
#include <glimt/scene/texture_graph.h>

#include <set>

namespace glimt {
namespace {

/// The materials and images that a scene's objects and lights use.
class Usage {
  public:
    explicit Usage(const Scene& scene)
        : scene_(scene), materials_(scene.materials.size()), textures_(scene.textures.size()) {
        for (const Object& object : scene.objects) {
            for (const Part& part : object.parts) add_material(part.material);
        }
        for (const Light& light : scene.lights) {
            if (const auto* sky = std::get_if<EnvironmentLight>(&light.source)) images_.insert(sky->map.get());
            if (const auto* punctual = std::get_if<MappedLight>(&light.source)) images_.insert(punctual->map.get());
        }
    }

    [[nodiscard]] bool includes(const MissingFile& file) const {
        if (file.stand_in) return images_.contains(file.stand_in.get());
        return !file.material || materials_[*file.material];
    }

  private:
    void add_material(uint32_t index) {
        if (materials_[index]) return;
        materials_[index] = true;
        const Material& material = scene_.materials[index];
        add_all(material.emission, material.opacity, material.height, material.normal_map);
        std::visit([&](const auto& surface) { add(surface); }, material.surface);
    }

    void add_all(const auto&... things) { (add(things), ...); }

    template <class T>
    void add(const std::optional<T>& thing) {
        if (thing) add(*thing);
    }

    void add(uint32_t texture) {
        if (textures_[texture]) return;
        textures_[texture] = true;
        if (const auto* map = std::get_if<ImageTexture>(&scene_.textures[texture])) images_.insert(map->image.get());
        for (const uint32_t input : inputs_of(scene_.textures[texture])) add(input);
    }

    void add(const ShaderParam& param) {
        if (param.value != Rgb<float>{}) add(param.texture);
    }

    void add(const NormalMap& map) { add(map.texture); }
    void add(const Alpha& alpha) { add_all(alpha.u_texture, alpha.v_texture); }
    void add(const ComplexIor& ior) { add_all(ior.eta, ior.k); }
    void add(const DiffuseSurface& surface) { add_all(surface.reflectance, surface.transmittance); }
    void add(const ConductorSurface& surface) { add_all(surface.reflectance, surface.ior, surface.alpha); }
    void add(const DielectricSurface& surface) { add_all(surface.alpha, surface.tint); }
    static void add(const InterfaceSurface& /*surface*/) {}

    void add(const CoatedSurface& surface) {
        add_all(surface.reflectance, surface.alpha, surface.optical_depth, surface.haze, surface.haze_asymmetry,
                surface.metal);
    }

    void add(const PrincipledSurface& surface) {
        add_all(surface.base_color, surface.metallic, surface.roughness, surface.specular, surface.specular_color,
                surface.transmission, surface.clearcoat, surface.sheen_color, surface.anisotropy_texture);
        if (surface.clearcoat.value != Rgb<float>{}) add_all(surface.clearcoat_roughness, surface.clearcoat_normal);
        if (surface.sheen_color.value != Rgb<float>{}) add(surface.sheen_roughness);
    }

    void add(const MixSurface& surface) {
        add_material(surface.first);
        add_material(surface.second);
        add(surface.amount);
    }

    const Scene& scene_;
    std::vector<bool> materials_, textures_;
    std::set<const Image*> images_;
};

}  // namespace

std::vector<Message> missing_files(const Scene& scene) {
    if (scene.missing.empty()) return {};
    const Usage usage(scene);
    std::vector<Message> messages;
    std::set<std::string> causes;
    for (const MissingFile& file : scene.missing) {
        if (usage.includes(file) && causes.insert(file.message.cause).second) messages.push_back(file.message);
    }
    return messages;
}

}  // namespace glimt
