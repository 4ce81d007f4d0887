#pragma once

// Pearson's test of whether samples follow a density.

#include <glimt/math/frame.h>

#include "support/uniforms.h"

#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace glimt::test {

/// The p-value below which a test fails: 1%, shared among a thousand cases.
inline constexpr double significance = 1e-5;

/// The chance of counts at least this far from those expected (by Wilson and Hilferty's cube root).
/// Bins that expect too few for the test are pooled.
inline double p_value(std::span<const double> observed, std::span<const double> expected) {
    constexpr double fewest = 10;
    double sum = 0, bins = 1, pool_observed = 0, pool_expected = 0;
    for (size_t i = 0; i < observed.size(); ++i) {
        if (expected[i] < fewest) {
            pool_observed += observed[i];
            pool_expected += expected[i];
        } else {
            sum += square(observed[i] - expected[i]) / expected[i];
            ++bins;
        }
    }
    sum += square(pool_observed - pool_expected) / max(pool_expected, fewest);
    const double variance = 2 / (9 * bins);
    return 0.5 * std::erfc((std::cbrt(sum / bins) - 1 + variance) / std::sqrt(2 * variance));
}

/// The integral of `f` over a square, which is split `splits` times, and further where `f` has a peak or an edge.
inline double integrate(const std::function<double(double, double)>& f, double x, double y, double side, int splits) {
    if (splits <= 0) {
        const double middle = f(x + side / 2, y + side / 2);
        const double corners = (f(x, y) + f(x + side, y) + f(x, y + side) + f(x + side, y + side)) / 4;
        if (splits < -5 || !(abs(middle - corners) * side * side > 0.1))
            return (2 * middle + corners) / 3 * side * side;
    }
    const auto quarter = [&](double i, double j) {
        return integrate(f, x + i * side / 2, y + j * side / 2, side / 2, splits - 1);
    };
    return quarter(0, 0) + quarter(1, 0) + quarter(0, 1) + quarter(1, 1);
}

/// The directions that a test resolves: those within `angle` of `axis`. No sample may fall outside.
struct Cap {
    Vector<float> axis{0, 0, 1};
    double angle = pi<double>;
    /// How often a bin with samples is halved before its density is looked at. Slivers need more than lobes do.
    int splits = 2;
};

/// Gives a direction, or none if the sample failed.
using DirectionSampler = std::function<std::optional<Vector<float>>(Uniforms&)>;

/// The p-value for directions having the solid-angle density `pdf`, whose integral is the chance of getting one.
inline double chi_square_on_sphere(const DirectionSampler& draw, const std::function<float(Vector<float>)>& pdf,
                                   Cap cap = {}) {
    constexpr size_t rings = 16, sectors = 24;
    constexpr int count = 30'000;
    const Basis<double> axes = basis_around(normalize(cast<double>(cap.axis)));
    const double ring_angle = cap.angle / rings, sector_angle = 2 * pi<double> / sectors;

    std::vector<double> observed(rings * sectors + 1), expected(observed.size());
    Uniforms uniforms;
    for (int i = 0; i < count; ++i) {
        const std::optional<Vector<float>> direction = draw(uniforms);
        if (!direction) continue;
        if (!(abs(length(*direction) - 1) < 1e-4f)) return 0;
        const Vector<double> w = to_local(axes, cast<double>(*direction));
        const auto ring = static_cast<size_t>(std::atan2(std::hypot(w.x, w.y), w.z) / ring_angle);
        const auto sector = static_cast<size_t>(std::atan2(w.y, w.x) / sector_angle + sectors) % sectors;
        ++observed[min(ring * sectors + sector, rings * sectors)];
    }

    const auto expected_density = [&](double ring, double sector) {
        const double theta = ring * ring_angle, phi = sector * sector_angle, sine = std::sin(theta);
        const Vector<double> w =
            to_world(axes, Vector<double>{sine * std::cos(phi), sine * std::sin(phi), std::cos(theta)});
        return count * double{pdf(cast<float>(w))} * sine * ring_angle * sector_angle;
    };
    constexpr double inset = 1e-4;  // A density may jump at a bin's border, such as the horizon.
    for (size_t ring = 0; ring < rings; ++ring) {
        for (size_t sector = 0; sector < sectors; ++sector) {
            const size_t bin = ring * sectors + sector;
            expected[bin] =
                integrate(expected_density, static_cast<double>(ring) + inset, static_cast<double>(sector) + inset,
                          1 - 2 * inset, observed[bin] > 0 ? cap.splits : 2);
        }
    }
    return p_value(observed, expected);
}

}  // namespace glimt::test
