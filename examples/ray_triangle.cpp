// A regression test of your own ray-triangle routine, with glimt's watertight one in `double` as the reference.
// It exits with 1, and prints the first case, if they disagree. `--plant-fault` shows that it can.

#include <glimt/geometry/geometry.h>

#include <cmath>
#include <cstdio>
#include <optional>
#include <string_view>

namespace {

using namespace glimt;

/// Put yours here. This one takes the volumes that the ray spans with each edge, which are equal in sign inside.
std::optional<float> your_routine(const Ray<float>& ray, const Triangle<float>& triangle, bool has_fault) {
    const Vector<float> a = triangle.a - ray.origin, b = triangle.b - ray.origin, c = triangle.c - ray.origin;
    const float u = dot(ray.direction, cross(b, c - b)), v = dot(ray.direction, cross(c, a - c)),
                w = dot(ray.direction, cross(a, b - a));
    if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) return std::nullopt;
    const Vector<float> normal = cross(b - a, c - a);
    const float t = dot(a, normal) / dot(ray.direction, normal);
    return t > 0 || has_fault ? std::optional(t) : std::nullopt;  // The fault: hits behind the ray count.
}

/// Rounding may decide either way for a ray that grazes the plane, passes by an edge, or starts on the triangle.
bool is_too_close_to_call(const Ray<double>& ray, const Triangle<double>& triangle) {
    constexpr double margin = 1e-3;
    const Vector<double> normal = normalize(area_normal(triangle));
    const double height = dot(triangle.a - ray.origin, normal), rate = dot(ray.direction, normal);
    if (std::abs(rate) < 20 * margin * length(ray.direction) || std::abs(height) < margin) return true;
    const Point<double> p = at(ray, height / rate);
    const auto is_by = [&](Point<double> from, Point<double> to) {
        return length(cross(normalize(to - from), p - from)) < margin;
    };
    return is_by(triangle.a, triangle.b) || is_by(triangle.b, triangle.c) || is_by(triangle.c, triangle.a);
}

}  // namespace

int main(int count, char** words) {
    const bool has_fault = count > 1 && std::string_view(words[1]) == "--plant-fault";
    Pcg32 random = seeded_pcg32(1);
    const auto point = [&] {
        return Point<float>{next_uniform<float>(random), next_uniform<float>(random), next_uniform<float>(random)};
    };
    int hits = 0, misses = 0;
    for (int trial = 0; trial < 200'000; ++trial) {
        const Triangle<float> triangle{point(), point(), point()};
        const Point<float> origin = point();
        const Ray<float> ray{origin, point() - origin};
        if (is_too_close_to_call(cast<double>(ray), cast<double>(triangle))) continue;

        const TriangleHit<double> ours = intersect_watertight(cast<double>(ray), cast<double>(triangle));
        const std::optional<float> yours = your_routine(ray, triangle, has_fault);
        if (ours.found != yours.has_value() || (yours && std::abs(*yours - ours.t) > 1e-3 * (1 + ours.t))) {
            std::printf("trial %d: your t is %g, and glimt's is %g\n", trial, yours.value_or(NAN),
                        ours.found ? ours.t : NAN);
            return 1;
        }
        ++(ours.found ? hits : misses);
    }
    std::printf("they agree on %d hits and %d misses\n", hits, misses);
    return 0;
}
