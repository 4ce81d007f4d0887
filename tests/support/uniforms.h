#pragma once

// Numbers for tests that owe nothing to the renderer's own sampler, and are the same in every run.

#include <glimt/math/vector.h>

#include <cmath>
#include <cstdint>
#include <random>

namespace glimt::test {

/// Independent and uniform.
class Uniforms {
  public:
    uint32_t word() { return static_cast<uint32_t>(engine_()); }
    float number() { return static_cast<float>(word() >> 8) * 0x1p-24f; }
    Vector2<float> in_square() { return {number(), number()}; }
    Vector<float> in_cube() { return {number(), number(), number()}; }
    Vector<float> direction() {
        const float z = 1 - 2 * number(), phi = 2 * pi<float> * number(), sine = std::sqrt(1 - z * z);
        return {sine * std::cos(phi), sine * std::sin(phi), z};
    }

  private:
    std::mt19937 engine_{7};
};

/// Point i of `count` that fill the unit cube evenly, for integrals.
inline Vector<float> even_point(int i, int count) {
    const auto fraction = [&](double step) {
        return min(static_cast<float>(std::fmod((i + 0.5) * step, 1)), 0.9999999f);
    };
    return {fraction(1.0 / count), fraction(std::numbers::phi), fraction(std::numbers::sqrt2)};
}

}  // namespace glimt::test
