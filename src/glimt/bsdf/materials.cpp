#include <glimt/base/error.h>
#include <glimt/bsdf/albedo.h>
#include <glimt/bsdf/interiors.h>
#include <glimt/bsdf/materials.h>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace glimt {
namespace {

/// Adds materials to the tables. Those that differ only in colour share a slot, and so its quadrature.
class Compiler {
  public:
    void add(const Material& material) {
        conserves_ = material.conserves_energy;
        record_ = {};
        record_.height = compile(material.height);
        record_.emission = compile(material.emission);
        record_.flags = (conserves_ ? material_flag::conserves_energy : 0) |
                        (material.emits_on_both_sides ? material_flag::emits_on_both_sides : 0);
        if (material.normal_map) record_.normal_strength = material.normal_map->strength;
        record_.normal_map = material.normal_map ? material.normal_map->texture : none;
        if (material.boundary) {
            record_.flags |= material_flag::has_boundary;
            record_.boundary = medium_id(material.boundary->inside) | medium_id(material.boundary->outside) << 16;
        }
        filling_ = medium_id(material.filling);
        is_clear_ = false;
        const Lobes lobes = std::visit([this](const auto& surface) { return add_surface(surface); }, material.surface);
        tables_.kinds.push_back({lobes, emits(material), material.hides_back, is_clear_});
        tables_.records.push_back(record_);
    }

    Materials finish() && { return std::move(tables_); }

  private:
    /// The kind of BSDF and the numbers that shape it.
    using Key = std::tuple<Lobes, bool, float, float, std::array<float, 7>>;

    Lobes add_surface(const DiffuseSurface& surface) {
        record_.color = compile(surface.reflectance);
        record_.transmittance = compile(surface.transmittance);
        return max_component(surface.reflectance.value + surface.transmittance.value) > 0 ? Lobes::Diffuse
                                                                                          : Lobes::Black;
    }

    Lobes add_surface(const ConductorSurface& surface) {
        const ComplexIor index = surface.ior.value_or(ComplexIor{});
        const Rgb<float> eta = index.eta.value, k = index.k.value;
        const Key key{Lobes::RoughConductor,
                      conserves_,
                      surface.alpha.u,
                      surface.alpha.v,
                      {eta.r, eta.g, eta.b, k.r, k.g, k.b, surface.exact_fresnel ? 1.0f : 0.0f}};
        if (claim_slot(key, surface.alpha, tables_.conductors.size())) {
            tables_.conductors.push_back(make_conductor(surface, conserves_));
        }
        const Conductor<float>& metal = tables_.conductors[record_.slot];
        record_.color = compile(surface.ior ? Paint{fresnel(metal, 1.0f)} : surface.reflectance);
        return is_smooth(metal) ? Lobes::SmoothConductor : Lobes::RoughConductor;
    }

    Lobes add_surface(const DielectricSurface& surface) {
        if (surface.is_thin) {
            record_.slot = static_cast<uint32_t>(tables_.pane_iors.size());
            record_.color = compile(surface.tint);
            tables_.pane_iors.push_back(make_dielectric({.ior = surface.ior}, false)[0].eta);
            is_clear_ = conserves_;
            return Lobes::Pane;
        }
        const Key key{Lobes::RoughDielectric, conserves_, surface.alpha.u, surface.alpha.v, {surface.ior}};
        if (claim_slot(key, surface.alpha, tables_.dielectrics.size())) {
            for (const auto& side : make_dielectric(surface, conserves_)) tables_.dielectrics.push_back(side);
        }
        const Dielectric<float>& front = tables_.dielectrics[record_.slot];
        record_.interior = surface.nests ? interior_of(front.eta, static_cast<float>(surface.priority)) : 0;
        return is_smooth(front) ? Lobes::SmoothDielectric : Lobes::RoughDielectric;
    }

    Lobes add_surface(const CoatedSurface& surface) {
        const Key key{Lobes::Coated,
                      conserves_,
                      surface.alpha.u,
                      surface.alpha.v,
                      {surface.ior, surface.optical_depth.value.r, static_cast<float>(surface.steps.value_or(-1))}};
        if (claim_slot(key, surface.alpha, tables_.coats.size())) {
            tables_.coats.push_back(make_coated(surface, conserves_));
        }
        record_.color = compile(surface.reflectance);
        return Lobes::Coated;
    }

    Lobes add_surface(const PrincipledSurface& surface) { return add_surface(DiffuseSurface{surface.base_color}); }

    Lobes add_surface(const MixSurface& surface) {
        record_.slot = static_cast<uint32_t>(tables_.mixes.size());
        tables_.mixes.push_back({compile(surface.amount), surface.first, surface.second, {}});
        is_clear_ = tables_.kinds[surface.first].is_clear || tables_.kinds[surface.second].is_clear;
        return Lobes::Mix;
    }

    Lobes add_surface(const InterfaceSurface& /*surface*/) {
        record_.interior = filling_ != 0 ? interior_of(1, 0) : 0;
        is_clear_ = true;
        return Lobes::Interface;
    }

    static uint32_t medium_id(std::optional<uint32_t> index) { return index ? *index + 1 : 0; }

    /// Gives the record the key's slot, and says whether that is the new one, `next`.
    bool claim_slot(const Key& key, Alpha alpha, size_t next) {
        const auto [entry, is_new] = slots_.try_emplace(key, static_cast<uint32_t>(next));
        record_.slot = entry->second;
        if (alpha.u != alpha.v) record_.flags |= material_flag::anisotropic;
        return is_new;
    }

    uint32_t interior_of(float ior, float priority) {
        auto& iors = tables_.interior_iors;
        uint32_t id = 1;
        const auto matches = [&] {
            return iors[id] == ior && tables_.interior_priorities[id] == priority &&
                   tables_.interior_media[id] == filling_;
        };
        while (id < iors.size() && !matches()) ++id;
        if (id > interior_limit) {
            throw Error({},
                        fmt::format("the scene's glass has more different indices of refraction than the limit of {}",
                                    interior_limit));
        }
        if (id == iors.size()) {
            iors.push_back(ior);
            tables_.interior_priorities.push_back(priority);
            tables_.interior_media.push_back(filling_);
        }
        return id;
    }

    Materials tables_;
    std::map<Key, uint32_t> slots_;
    MaterialRecord<float> record_{};
    bool conserves_ = false, is_clear_ = false;
    uint32_t filling_ = 0;
};

}  // namespace

Materials compile_materials(std::span<const Material> materials) {
    Compiler compiler;
    for (const Material& material : materials) compiler.add(material);
    return std::move(compiler).finish();
}

}  // namespace glimt
