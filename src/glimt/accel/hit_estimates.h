#pragma once

#include <glimt/geometry/watertight.h>
#include <glimt/simd/isa.h>

#include <array>

namespace glimt {

/// The estimates of `intersect_watertight` for many pairs of a ray and a triangle, as SoA.
struct HitEstimates {
    static constexpr size_t capacity = 32, lanes = 8;
    using Row = std::array<double, capacity>;

    void set(size_t i, const Ray<double>& ray, const Triangle<double>& triangle) {
        size_t row = 0;
#pragma GCC unroll 5
        for (const Point<double> p : {ray.origin, as<Point>(ray.direction), triangle.a, triangle.b, triangle.c}) {
            inputs[row++][i] = p.x;
            inputs[row++][i] = p.y;
            inputs[row++][i] = p.z;
        }
    }

    /// For the first `count`. Every instruction set gives the same.
    void compute(size_t count, Isa isa);

    [[nodiscard]] detail::ClearHit hit(size_t i) const {
        return {outputs[0][i], {outputs[1][i], outputs[2][i], outputs[3][i]}, outputs[4][i]};
    }
    /// The triangle's `unit_area_normal`.
    [[nodiscard]] Vector<double> normal(size_t i) const { return {outputs[5][i], outputs[6][i], outputs[7][i]}; }

    std::array<Row, 15> inputs;
    std::array<Row, 8> outputs;
};

inline namespace GLIMT_ISA {

/// Like `unit_normal`, with no branch. It is NaN if the triangle has no area.
inline Vector<double> unit_area_normal(const Triangle<double>& triangle) {
    const Vector<double> normal = area_normal(triangle), scaled = normal / max_component(abs(normal));
    return scaled * (1 / length(scaled));
}

}  // namespace GLIMT_ISA

}  // namespace glimt
