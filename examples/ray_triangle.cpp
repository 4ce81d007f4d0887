// A regression test of your own ray-triangle routine, on closed meshes of three sizes, with rays aimed at their
// vertices and edges. It exits with 1, and prints the first case, if there is an error that rounding cannot excuse.
// `--plant-fault crack`, `epsilon` or `fma` shows that it can.

#include <glimt/geometry/geometry.h>

#include <cmath>
#include <cstdio>
#include <optional>
#include <string_view>
#include <vector>

namespace {

using namespace glimt;

/// Put yours here. This one projects the corners along the ray, as Woop, Benthin and Wald do.
std::optional<float> your_routine(const Ray<float>& ray, const Triangle<float>& triangle, std::string_view fault) {
    const RaySpace<float> space = ray_space(ray.direction);
    const auto project = [&](Point<float> corner) {
        const Vector<float> p = corner - ray.origin;
        const float z = component(p, space.axis_z);
        return Vector<float>{component(p, space.axis_x) - space.shear.x * z,
                             component(p, space.axis_y) - space.shear.y * z, z};
    };
    const auto side = [&](Vector<float> p, Vector<float> q) {
        return fault == "fma" ? std::fma(p.x, q.y, -(p.y * q.x)) : p.x * q.y - p.y * q.x;
    };
    const Vector<float> a = project(triangle.a), b = project(triangle.b), c = project(triangle.c);
    const float u = side(b, c), v = side(c, a), w = side(a, b), sum = u + v + w;
    if (std::abs(sum) <= (fault == "epsilon" ? 1e-6f : 0)) return std::nullopt;
    if (min(u / sum, min(v / sum, w / sum)) < (fault == "crack" ? 3e-4f : 0)) return std::nullopt;
    const float t = (u * a.z + v * b.z + w * c.z) / sum / component(ray.direction, space.axis_z);
    return t > 0 ? std::optional(t) : std::nullopt;
}

Point<float> random_point(Pcg32& random, float size) {
    const auto coordinate = [&] { return size * (2 * next_uniform<float>(random) - 1); };
    return {coordinate(), coordinate(), coordinate()};
}

/// A torus whose vertices are moved at random.
std::vector<Triangle<float>> closed_mesh(Pcg32& random, float size) {
    constexpr int steps = 8;
    std::vector<Point<float>> grid;
    for (int i = 0; i < steps * steps; ++i) {
        const int ring = i / steps;
        const auto around = sin_cos_turns(1.0 * ring / steps), across = sin_cos_turns(1.0 * i / steps);
        const double radius = 0.6 + 0.3 * across.cos;
        const Vector<double> place{radius * around.cos, radius * around.sin, 0.3 * across.sin};
        grid.push_back(random_point(random, size / 20) + cast<float>(place) * size);
    }
    const auto vertex = [&](int i, int k) { return grid[i % steps * steps + k % steps]; };
    std::vector<Triangle<float>> mesh;
    for (int i = 0; i < steps; ++i) {
        for (int k = 0; k < steps; ++k) {
            mesh.push_back({vertex(i, k), vertex(i + 1, k), vertex(i + 1, k + 1)});
            mesh.push_back({vertex(i, k), vertex(i + 1, k + 1), vertex(i, k + 1)});
        }
    }
    return mesh;
}

std::optional<double> your_answer(const Ray<float>& ray, const std::vector<Triangle<float>>& mesh,
                                  std::string_view fault) {
    std::optional<double> nearest;
    for (const Triangle<float>& triangle : mesh) {
        const std::optional<float> t = your_routine(ray, triangle, fault);
        if (t && !(nearest && *nearest <= *t)) nearest = *t;
    }
    return nearest;
}

void print(const char* label, std::initializer_list<Point<double>> points) {
    std::printf("%s", label);
    for (const Point<double> p : points) std::printf("  %.9g %.9g %.9g", p.x, p.y, p.z);
    std::printf("\n");
}

void report(const RayOracle& oracle, std::optional<double> yours, const Verdict& verdict) {
    std::printf("%s: your t is %.9g, and the exact one is %.9g\n",
                verdict.grade == Grade::Leak ? "a leak" : "a false hit", yours.value_or(INFINITY),
                oracle.nearest().value_or(INFINITY));
    print("ray", {oracle.ray().origin, as<Point>(oracle.ray().direction)});
    for (const auto& [a, b, c] : verdict.triangles) print("triangle", {a, b, c});
}

}  // namespace

int main(int count, char** words) {
    const bool has_fault = count > 1 && std::string_view(words[1]) == "--plant-fault";
    const std::string_view named = count > 2 ? words[2] : "crack", fault = has_fault ? named : "";
    Pcg32 random = seeded_pcg32(1);
    int right = 0, excused = 0;
    for (const float size : {1.0f, 1e-3f, 1e3f}) {
        const std::vector<Triangle<float>> mesh = closed_mesh(random, size);
        for (int trial = 0; trial < 5000; ++trial) {
            const Triangle<float>& aim = mesh[trial % mesh.size()];
            const Point<float> target = trial % 3 == 0 ? aim.b : mix(aim.a, aim.b, next_uniform<float>(random));
            const Point<float> origin = random_point(random, size);
            const Ray<float> ray{origin, target - origin};

            RayOracle oracle(cast<double>(ray));
            for (const Triangle<float>& triangle : mesh) oracle.add(cast<double>(triangle));
            const std::optional<double> yours = your_answer(ray, mesh, fault);
            const Verdict verdict = oracle.grade(yours);
            ++(verdict.grade == Grade::Right ? right : excused);
            if (verdict.grade <= Grade::Excused) continue;
            report(oracle, yours, verdict);
            return 1;
        }
    }
    std::printf("%d answers are right, and rounding excuses %d\n", right, excused);
    return 0;
}
