// What holds for every BSDF.

#include "bsdf/specimens.h"
#include "support/chi_square.h"
#include "support/lanes.h"

#include <gtest/gtest.h>

namespace glimt::test {
namespace {

/// Every kind of BSDF that has a roughness.
void add_specimens(std::vector<Specimen>& list, Alpha alpha, float ior = 1.5f, ComplexIor index = gold,
                   float optical_depth = 0.01f) {
    for (const bool conserves : {false, true}) {
        const std::string detail = ", alpha " + std::to_string(alpha.u) + " by " + std::to_string(alpha.v) + ", ior " +
                                   std::to_string(ior) + (conserves ? ", conserving" : "");
        const bool is_white = conserves && alpha.u == alpha.v;
        const auto metal = [&](const ConductorSurface& surface, Rgb<float> color) {
            return with_color(make_conductor(surface, conserves), color);
        };
        const auto coat = [&](const CoatedSurface& surface, Rgb<float> color) {
            return with_color(make_coated(surface, conserves), color);
        };
        const auto [front, back] = make_dielectric({.ior = ior, .alpha = alpha}, conserves);
        list.push_back({"white metal" + detail, metal({.alpha = alpha}, white), is_white});
        list.push_back({"metal by index" + detail, metal({.ior = index, .alpha = alpha}, orange)});
        list.push_back({"metal by colour" + detail,
                        metal({.fresnel = ConductorSurface::Fresnel::Exact, .alpha = alpha}, {1, 0.5f, 0})});
        list.push_back({"glass" + detail, front, is_white, back});
        list.push_back({"glass from inside" + detail, back, is_white, front});
        list.push_back({"white coated" + detail, coat({.ior = ior, .alpha = alpha}, white), is_white});
        list.push_back(
            {"absorbing coat" + detail,
             coat({.ior = ior, .alpha = alpha, .optical_depth = {grey(optical_depth)}, .steps = 10}, orange)});
    }
}

/// Each of glTF's parameters, alone and together. The roughnesses lie between the knots of the tables.
void add_principled(std::vector<Specimen>& list, std::initializer_list<float> roughnesses) {
    std::vector<Material> materials;
    std::vector<bool> whites;
    for (const float roughness : roughnesses) {
        const auto add = [&](const std::string& name, bool is_white, PrincipledSurface surface) {
            surface.roughness = flat(roughness);
            materials.push_back({"principled " + name + ", roughness " + std::to_string(roughness), surface});
            whites.push_back(is_white);
        };
        const ShaderParam one = flat(1), half = flat(0.5f), tint{orange};
        add("metal", true, {});
        add("plastic", true, {.metallic = {}});
        add("blend", true, {.metallic = half, .ior = 2.4f, .specular = half});
        add("by specular colour", false, {.base_color = tint, .metallic = {}, .ior = 0, .specular_color = tint});
        add("thin wall", true, {.metallic = {}, .transmission = one});
        add("solid", true, {.metallic = flat(0.2f), .transmission = flat(0.8f), .is_solid = true});
        add("tinted solid", false,
            {.base_color = tint,
             .metallic = {},
             .specular = half,
             .specular_color = {{3, 1, 0}},
             .transmission = one,
             .is_solid = true,
             .reflection_color = {{0.3f, 1, 0.6f}}});
        add("lacquer", roughness == 0, {.metallic = {}, .clearcoat = one});
        add("rough lacquer", true, {.metallic = {}, .clearcoat = one, .clearcoat_roughness = one});
        add("lacquered metal", roughness == 0, {.clearcoat = one, .clearcoat_roughness = flat(0.35f)});
        add("velvet", true, {.metallic = {}, .specular = {}, .sheen_color = one, .sheen_roughness = flat(0.4f)});
        add("fine velvet", false, {.metallic = {}, .sheen_color = one, .sheen_roughness = flat(0.1f)});
        add("brushed", false, {.anisotropy = 0.7f, .anisotropy_radians = 0});
        add("leaf", true, {.metallic = {}, .diffuse_transmission = flat(0.4f)});
        add("tinted leaf", false, {.base_color = tint, .metallic = half, .diffuse_transmission = one});
        add("film on plastic", false, {.metallic = {}, .iridescence = one, .iridescence_ior = 2});
        add("film on metal", false, {.base_color = tint, .iridescence = half});
        add("soap bubble", false, {.metallic = {}, .ior = 1, .transmission = one, .iridescence = one});
        add("coated lens", false, {.metallic = {}, .transmission = one, .is_solid = true, .iridescence = one});
        add("everything", false,
            {.metallic = half,
             .transmission = half,
             .clearcoat = half,
             .clearcoat_roughness = half,
             .sheen_color = tint,
             .sheen_roughness = half,
             .anisotropy = 0.3f});
    }
    const Materials tables = compile_materials(materials);
    for (size_t i = 0; i < materials.size(); ++i) {
        const AnyBsdf front = principled_bsdf(tables, i), back = principled_bsdf(tables, i, true);
        list.push_back({materials[i].name, front, whites[i], back});
        if (eta_of(list.back()) != 1) list.push_back({materials[i].name + ", from inside", back, whites[i], front});
    }
}

std::vector<Specimen> make_specimens() {
    std::vector<Specimen> list{{"white diffuse", Diffuse<float>{white, {}}, true},
                               {"leaf", Diffuse<float>{orange, white - orange}, true},
                               {"diffuser", Diffuse<float>{{}, orange}}};
    for (const Alpha alpha : {Alpha{0, 0}, {0.1f, 0.1f}, {0.4f, 0.4f}, {1, 1}, {0.15f, 0.6f}})
        add_specimens(list, alpha);
    add_principled(list, {0.4f, 0.9f});
    return list;
}

const std::vector<Specimen>& specimens() {
    static const std::vector<Specimen> list = make_specimens();
    return list;
}

bool is_rough_success(const BsdfSample<float>& s) { return max_component(s.weight) > 0 && !has(s, lobe_flag::delta); }

TEST(Bsdf, SampledDirectionsFollowThePdf) {
    for (const Specimen& specimen : specimens()) {
        for (const float cosine : {0.9f, 0.2f}) {
            const Vector<float> wo = view_at(cosine);
            const auto draw = [&](Uniforms& uniforms) {
                const BsdfSample<float> s = sample_of(specimen, wo, uniforms.in_cube());
                return is_rough_success(s) ? std::optional(s.wi) : std::nullopt;
            };
            const auto density = [&](Vector<float> wi) { return value_of(specimen, wo, wi).pdf; };
            EXPECT_GT(chi_square_on_sphere(draw, density), significance) << specimen.name << ", cosine " << cosine;
        }
    }
}

TEST(Bsdf, SampleWeightIsValueOverPdf) {
    Uniforms uniforms;
    for (const Specimen& specimen : specimens()) {
        for (int i = 0; i < 200; ++i) {
            const Vector<float> wo = view_at(1 - uniforms.number());
            const BsdfSample<float> s = sample_of(specimen, wo, uniforms.in_cube());
            if (!is_rough_success(s)) continue;
            const BsdfValue<float> seen = value_of(specimen, wo, s.wi);
            ASSERT_EQ(s.pdf, seen.pdf) << specimen.name;
            ASSERT_NEAR(s.weight.g * s.pdf / seen.value.g, 1, 1e-6) << specimen.name;
        }
    }
}

/// f(wo, wi) / eta(wo)^2 is symmetric, where eta(wo) is the index on the side of wo.
TEST(Bsdf, IsReciprocal) {
    Uniforms uniforms;
    for (const Specimen& specimen : specimens()) {
        const Specimen turned{"", specimen.behind.value_or(specimen.bsdf)};
        for (int i = 0; i < 200; ++i) {
            const Vector<float> wo = view_at(1 - uniforms.number(), 7 * uniforms.number()), wi = uniforms.direction();
            const double forth = value_of(specimen, wo, wi).value.g / abs(wi.z);
            const double back = wi.z > 0 ? value_of(specimen, wi, wo).value.g / wo.z
                                         : value_of(turned, -wi, -wo).value.g / wo.z / square(eta_of(specimen));
            ASSERT_NEAR(forth, back, 2e-3 * forth + 1e-6) << specimen.name;
        }
    }
}

/// The adjoint BSDF is the BSDF with its directions swapped (Veach 1997, section 3.7.6).
TEST(Bsdf, TransportsImportanceByItsAdjoint) {
    Uniforms uniforms;
    for (const Specimen& specimen : specimens()) {
        const Specimen turned{"", specimen.behind.value_or(specimen.bsdf)};
        std::visit(
            [&](const auto& bsdf) {
                for (int i = 0; i < 100; ++i) {
                    const Vector<float> wo = view_at(1 - uniforms.number(), 7 * uniforms.number());
                    const BsdfSample<float> s = sample(bsdf, wo, uniforms.in_cube(), TransportMode::Importance);
                    if (!is_rough_success(s)) continue;
                    const float value = evaluate(bsdf, wo, s.wi, TransportMode::Importance).value.g;
                    const double swapped =
                        (s.wi.z > 0 ? value_of(specimen, s.wi, wo) : value_of(turned, -s.wi, -wo)).value.g;
                    ASSERT_NEAR(value / abs(s.wi.z) * wo.z, swapped, 2e-3 * swapped + 1e-6) << specimen.name;
                    ASSERT_NEAR(s.weight.g * s.pdf / value, 1, 1e-6) << specimen.name;
                }
            },
            specimen.bsdf);
    }
}

TEST(Bsdf, ASampleSaysWhatHappened) {
    using namespace lobe_flag;
    Uniforms uniforms;
    std::vector<Specimen> list = specimens();
    add_principled(list, {0});
    for (const Specimen& specimen : list) {
        for (int i = 0; i < 100; ++i) {
            const Vector<float> wo = view_at(1 - uniforms.number()), u = uniforms.in_cube();
            const BsdfSample<float> s = std::visit(
                [&](const auto& bsdf) { return sample(bsdf, wo, u, TransportMode::Radiance); }, specimen.bsdf);
            if (max_component(s.weight) == 0) continue;
            SCOPED_TRACE(specimen.name);
            ASSERT_EQ(std::popcount(s.lobe & (diffuse | glossy | delta)), 1);
            ASSERT_EQ(has(s, delta), s.pdf == infinity<float>);
            ASSERT_EQ(has(s, transmission), s.wi.z < 0);
            ASSERT_EQ(s.eta, s.wi.z < 0 ? eta_of(specimen) : 1);
            ASSERT_LE(s.diffuse.g, has(s, delta) ? 0 : s.weight.g * (1 + 1e-6f));
            ASSERT_TRUE(!has(s, diffuse) || max_component(s.diffuse) > 0);
        }
    }
}

bool is_isotropic(const Specimen& specimen) {
    const auto value = [&](float turn) {
        return value_of(specimen, view_at(0.5f, turn), view_at(0.6f, turn + 3)).value.r;
    };
    return abs(value(0) - value(1.5f)) <= 1e-3f * value(0);
}

TEST(Bsdf, MakesNoLightAndIfWhiteLosesNone) {
    std::vector<Specimen> list = specimens();
    add_specimens(list, {0, 0}, 2.4f);
    add_specimens(list, {0.02f, 0.02f}, 1.33f);
    add_specimens(list, {0.3f, 0.3f}, 1.05f);
    add_specimens(list, {0.3f, 0.3f}, 2.4f);
    add_specimens(list, {0, 0.5f});
    add_principled(list, {0, 0.15f, 1});
    for (const Specimen& specimen : list) {
        for (const float cosine : {1.0f, 0.75f, 0.4f, 0.15f, 0.03f}) {
            for (const float azimuth : {0.0f, pi<float> / 4, pi<float> / 2}) {
                if (azimuth > 0 && is_isotropic(specimen)) continue;
                const Rgb<double> albedo = albedo_of(specimen, view_at(cosine, azimuth));
                EXPECT_LT(max_component(albedo), 1.01) << specimen.name << ", cosine " << cosine;
                if (!specimen.is_white) continue;
                EXPECT_GT(mean(albedo), 0.985) << specimen.name << ", cosine " << cosine;
            }
        }
    }
}

bool is_sound(Rgb<float> color, float density) {
    return color.r >= 0 && color.g >= 0 && color.b >= 0 && max_component(color) < infinity<float> && density >= 0;
}

TEST(Bsdf, StaysFiniteAtExtremes) {
    std::vector<Specimen> list = specimens();
    for (const Alpha alpha : {Alpha{0, 0}, {0, 0.5f}, {1e-3f, 1e-3f}, {1e18f, 1e18f}, {1e18f, 0}}) {
        for (const float x : {0.0f, 0.5f, 1.001f, 1e18f}) add_specimens(list, alpha, x, {{{x, x, 0}}, {{0, x, x}}}, x);
    }
    add_principled(list, {0, 0.032f, 1e18f});
    constexpr std::array edges{0.0f, 0.3f, below_one};
    for (const Specimen& specimen : list) {
        for (const float cosine : {1.0f, 0.5f, 1e-3f, 1e-6f}) {
            const Vector<float> wo = view_at(cosine);
            for (size_t i = 0; i < 27; ++i) {
                const BsdfSample<float> s = sample_of(specimen, wo, {edges[i % 3], edges[i / 3 % 3], edges[i / 9]});
                ASSERT_TRUE(is_sound(s.weight, s.pdf) && is_finite(s.wi)) << specimen.name << ", cosine " << cosine;
            }
            for (const Vector<float> wi : {wo, -wo, {-wo.x, -wo.y, wo.z}, {1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
                const BsdfValue<float> seen = value_of(specimen, wo, wi);
                ASSERT_TRUE(is_sound(seen.value, seen.pdf)) << specimen.name << ", cosine " << cosine;
            }
        }
    }
}

/// Unlike materials share the lanes, so that work which one skips is done for its neighbour.
template <template <class> class Bsdf>
void expect_lanes_equal_floats() {
    std::vector<Bsdf<float>> table;
    for (const Specimen& specimen : specimens()) {
        if (const auto* bsdf = std::get_if<Bsdf<float>>(&specimen.bsdf)) table.push_back(*bsdf);
    }
    Uniforms uniforms;
    for (int round = 0; round < 500; ++round) {
        const auto bsdf = for_lanes([&] { return table[uniforms.word() % table.size()]; });
        const auto wo = for_lanes([&] { return view_at(1 - uniforms.number()); });
        const auto wi = for_lanes([&] { return uniforms.direction(); });
        const auto u = for_lanes([&] { return uniforms.in_cube(); });
        const BsdfValue<Float> values = evaluate(in_lanes(bsdf), in_lanes(wo), in_lanes(wi));
        const BsdfSample<Float> samples = sample(in_lanes(bsdf), in_lanes(wo), in_lanes(u));
        for (int i = 0; i < lane_count; ++i) {
            ASSERT_TRUE(words_of(in_lane(values, i)) == words_of(evaluate(bsdf[i], wo[i], wi[i])));
            ASSERT_TRUE(words_of(in_lane(samples, i)) == words_of(sample(bsdf[i], wo[i], u[i])));
        }
    }
}

TEST(Diffuse, EachLaneEqualsTheFloatResult) { expect_lanes_equal_floats<Diffuse>(); }
TEST(Conductor, EachLaneEqualsTheFloatResult) { expect_lanes_equal_floats<Conductor>(); }
TEST(Dielectric, EachLaneEqualsTheFloatResult) { expect_lanes_equal_floats<Dielectric>(); }
TEST(Coated, EachLaneEqualsTheFloatResult) { expect_lanes_equal_floats<Coated>(); }
TEST(Principled, EachLaneEqualsTheFloatResult) { expect_lanes_equal_floats<Principled>(); }
TEST(Layered, EachLaneEqualsTheFloatResult) { expect_lanes_equal_floats<Layered>(); }

}  // namespace
}  // namespace glimt::test
