// Holds pbrt's coats, in closed form and as walks, to a plain simulation of the layer.

#include "bsdf/specimens.h"
#include "support/lanes.h"

#include <gtest/gtest.h>

#include <complex>

namespace glimt::test {
namespace {

/// Follows photons in doubles, with the textbook's formulas: facets are drawn by their area, not their visibility.
class Simulation {
  public:
    struct Photon {
        Vector<double> direction;
        double power;
    };

    explicit Simulation(const CoatedSurface& coat) : coat_(coat) {}

    /// The red light that leaves.
    Photon follow(Vector<double> wo) {
        const double depth = coat_.optical_depth.value.r, haze = coat_.haze.value.r;
        Photon photon = cross_boundary(wo, coat_.ior);
        double height = depth;
        for (int step = 0; photon.power > 0; ++step) {
            if (height == depth && photon.direction.z > 0) return photon;
            if (step > coat_.steps.value_or(1000)) break;
            height = clamp(height - std::log(1 - number()) * photon.direction.z, 0.0, depth);
            Photon next{};
            if (height == depth) {
                next = cross_boundary(photon.direction, 1 / coat_.ior);
                next.direction = -next.direction;
            } else {
                next = height > 0 ? Photon{turn_in_haze(photon.direction), haze} : leave_base(-photon.direction);
            }
            photon = {next.direction, next.power * photon.power};
        }
        return {wo, 0};
    }

  private:
    double number() { return uniforms_.number(); }

    static double reflectance(double cosine, std::complex<double> eta) {
        const std::complex<double> refracted = std::sqrt(1.0 - (1 - cosine * cosine) / (eta * eta));
        return (std::norm((cosine - eta * refracted) / (cosine + eta * refracted)) +
                std::norm((eta * cosine - refracted) / (eta * cosine + refracted))) /
               2;
    }

    Vector<double> facet(const Alpha& alpha) {
        const double u = number(), slope = std::sqrt(u / (1 - u)), angle = 2 * pi<double> * number();
        return normalize(Vector<double>{alpha.u * slope * std::cos(angle), alpha.v * slope * std::sin(angle), 1});
    }

    /// Walter et al. 2007, equation 41.
    static double weight(const Alpha& alpha, Vector<double> from, Vector<double> m, Vector<double> to) {
        const auto lambda = [&](Vector<double> w) {
            return (std::sqrt(1 + (square(alpha.u * w.x) + square(alpha.v * w.y)) / square(w.z)) - 1) / 2;
        };
        return max(dot(from, m), 0) / (from.z * m.z * (1 + lambda(from) + lambda(to)));
    }

    Photon cross_boundary(Vector<double> from, double eta) {
        const Vector<double> m = facet(coat_.alpha);
        const bool reflects = number() < reflectance(abs(dot(from, m)), eta);
        const Vector<double> to = reflects ? reflect(from, m) : refract(from, m, eta);
        const bool is_on_its_side = reflects ? to.z > 0 : to.z < 0;
        return {to, is_on_its_side ? weight(coat_.alpha, from, m, to) : 0};
    }

    Photon leave_base(Vector<double> from) {
        if (!coat_.metal) {
            return {normalize(cast<double>(uniforms_.direction()) + Vector<double>{0, 0, 1.000001}),
                    coat_.reflectance.value.r};
        }
        const Vector<double> m = facet(coat_.metal->alpha), to = reflect(from, m);
        const std::complex<double> index(gold.eta.value.r, gold.k.value.r);
        const double share = reflectance(abs(dot(from, m)), index / double{coat_.ior});
        return {to, to.z > 0 ? share * weight(coat_.metal->alpha, from, m, to) : 0};
    }

    /// By rejection.
    Vector<double> turn_in_haze(Vector<double> before) {
        const double g = coat_.haze_asymmetry.value.r;
        while (true) {
            const Vector<double> after = cast<double>(uniforms_.direction());
            if (number() < std::pow(square(1 - abs(g)) / (1 + g * g - 2 * g * dot(before, after)), 1.5)) return after;
        }
    }

    CoatedSurface coat_;
    Uniforms uniforms_;
};

/// The light that leaves steeply and flatly, onwards and back.
class Tally {
  public:
    void add(Vector<double> wi, double power) { shares[(wi.z > 0.75 ? 0 : 1) + (wi.x < 0 ? 0 : 2)] += power; }

    std::array<double, 4> shares{};
};

Materials tables_of(const CoatedSurface& coat) {
    return compile_materials(std::vector<Material>{{.surface = coat, .multiple_scattering = false}});
}

/// Both by the samples of `bsdf_for(seed)`, and by its values with the samples that they leave out.
void expect_as_simulated(const CoatedSurface& coat, auto bsdf_for) {
    constexpr int photons = 150'000, count = 28'657;
    for (const float cosine : {0.9f, 0.4f}) {
        const Vector<float> wo = view_at(cosine, 0.3f);
        Tally simulated, sampled, evaluated;
        Simulation simulation(coat);
        for (int i = 0; i < photons; ++i) {
            const auto [wi, power] = simulation.follow(cast<double>(wo));
            simulated.add(wi, power / photons);
        }
        for (int i = 0; i < count; ++i) {
            const auto bsdf = bsdf_for(hash(static_cast<uint32_t>(i)));
            const Vector<float> u = even_point(i, count), wi = sample_cone<float>({u.x, u.y}, 1);
            const BsdfSample<float> s = sample(bsdf, wo, u);
            sampled.add(cast<double>(s.wi), double{s.weight.r} / count);
            if (s.pdf == infinity<float>) evaluated.add(cast<double>(s.wi), double{s.weight.r} / count);
            evaluated.add(cast<double>(wi), evaluate(bsdf, wo, wi).value.r * 2 * pi<double> / count);
        }
        for (size_t i = 0; i < simulated.shares.size(); ++i) {
            const double expected = simulated.shares[i], noise = 0.003 + 0.03 * expected;
            EXPECT_NEAR(sampled.shares[i], expected, noise) << "cosine " << cosine << ", part " << i;
            EXPECT_NEAR(evaluated.shares[i], expected, noise) << "cosine " << cosine << ", part " << i;
        }
    }
}

TEST(Coated, AgreesWithASimulationOfTheLayer) {
    for (const CoatedSurface& coat :
         {CoatedSurface{.reflectance = flat(0.9f), .optical_depth = flat(0.01f), .steps = 10},
          {.reflectance = flat(0.7f), .alpha = {0.3f, 0.3f}, .optical_depth = flat(0.01f), .steps = 10},
          {.reflectance = flat(1), .ior = 1.3f, .alpha = {0.7f, 0.7f}, .optical_depth = flat(0.3f), .steps = 4}}) {
        const Coated<float> coated = with_color(make_coated(coat, false), coat.reflectance.value);
        expect_as_simulated(coat, [&](uint32_t) { return coated; });
    }
}

std::vector<CoatedSurface> stochastic_coats() {
    const ConductorSurface mirror{.ior = gold}, rough{.ior = gold, .alpha = {0.3f, 0.3f}},
        brushed{.ior = gold, .alpha = {0.2f, 0.5f}};
    const Alpha satin{0.3f, 0.3f};
    return {
        {.alpha = brushed.alpha, .optical_depth = flat(0.01f), .steps = 10},
        {.optical_depth = flat(0.01f), .steps = 10, .metal = mirror},
        {.optical_depth = flat(0.01f), .steps = 10, .metal = rough},
        {.ior = 1.8f, .alpha = satin, .optical_depth = flat(0.1f), .steps = 10, .metal = mirror},
        {.alpha = satin, .optical_depth = flat(0.01f), .steps = 3, .metal = brushed},
        {.optical_depth = flat(0.5f), .haze = flat(0.9f), .haze_asymmetry = flat(0.3f), .steps = 20, .metal = mirror},
        {.alpha = satin, .optical_depth = flat(1), .haze = flat(0.8f), .haze_asymmetry = flat(-0.3f), .steps = 10}};
}

TEST(StochasticCoat, AgreesWithASimulationOfTheLayer) {
    int index = 0;
    for (const CoatedSurface& coat : stochastic_coats()) {
        SCOPED_TRACE(index++);
        const Materials tables = tables_of(coat);
        expect_as_simulated(
            coat, [&](uint32_t seed) { return stochastic_coat_at(tables, tables.records[0], seed, untextured); });
    }
}

TEST(Coated, IsOverlitAsAWalkWithPbrtsWeightsIs) {
    for (const float alpha : {0.2f, 1.0f}) {
        CoatedSurface coat{.alpha = {alpha, alpha}, .optical_depth = flat(0.01f), .steps = 10, .overlit = true};
        const Coated<float> coated = with_color(make_coated(coat, false), coat.reflectance.value);
        coat.optical_depth.texture = 0;
        const Materials tables = tables_of(coat);
        for (const float cosine : {0.95f, 0.55f, 0.25f}) {
            constexpr uint32_t count = 10'000;
            double walked = 0;
            for (uint32_t i = 0; i < count; ++i) {
                const StochasticCoat<float> deep = stochastic_coat_at(tables, tables.records[0], hash(i), untextured);
                walked += evaluate(deep, view_at(0.8f), view_at(cosine, 2)).value.r / count;
            }
            EXPECT_NEAR(evaluate(coated, view_at(0.8f), view_at(cosine, 2)).value.r / walked, 1, 0.025)
                << alpha << " " << cosine;
        }
    }
}

TEST(StochasticCoat, EachLaneEqualsTheFloatResultAndIsFinite) {
    std::vector<Material> list;
    for (const CoatedSurface& coat : stochastic_coats())
        list.push_back({.surface = coat, .multiple_scattering = false});
    for (const float x : {0.0f, 1.0f, 1e18f}) {
        list.push_back(
            {.surface = CoatedSurface{
                 .ior = x, .alpha = {0, x}, .optical_depth = flat(x), .haze = flat(1), .haze_asymmetry = flat(x)}});
    }
    const Materials tables = compile_materials(list);
    Uniforms uniforms;
    for (int round = 0; round < 300; ++round) {
        const auto coat = for_lanes([&] {
            const MaterialRecord<float>& material = tables.records[uniforms.word() % list.size()];
            return stochastic_coat_at(tables, material, uniforms.word(), untextured);
        });
        const auto wo = for_lanes([&] { return view_at(1 - uniforms.number()); });
        const auto wi = for_lanes([&] { return uniforms.direction(); });
        const auto u = for_lanes([&] { return uniforms.in_cube(); });
        const BsdfValue<Float> values = evaluate(in_lanes(coat), in_lanes(wo), in_lanes(wi));
        const BsdfSample<Float> samples = sample(in_lanes(coat), in_lanes(wo), in_lanes(u));
        for (int i = 0; i < lane_count; ++i) {
            const BsdfValue<float> value = evaluate(coat[i], wo[i], wi[i]);
            const BsdfSample<float> s = sample(coat[i], wo[i], u[i]);
            ASSERT_TRUE(words_of(in_lane(values, i)) == words_of(value));
            ASSERT_TRUE(words_of(in_lane(samples, i)) == words_of(s));
            ASSERT_TRUE(std::isfinite(mean(value.value + s.weight) + value.pdf) && s.pdf >= 0);
        }
    }
}

}  // namespace
}  // namespace glimt::test
