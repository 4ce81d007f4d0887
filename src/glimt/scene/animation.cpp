#include <glimt/scene/animation.h>
#include <glimt/scene/positions.h>

namespace glimt {
namespace {

/// The rotation of the polar decomposition, for axes that do not mirror: Newton's iteration, scaled (Higham 1986).
Basis<double> polar_rotation(Basis<double> axes) {
    constexpr int steps = 24;
    for (int step = 0; step < steps; ++step) {
        const Basis<double> dual = transpose(inverse(axes).value_or(Basis<double>{}));
        const auto size = [](const Basis<double>& of) { return length(of.x) + length(of.y) + length(of.z); };
        const double gain = sqrt(size(dual) / size(axes));
        const auto middle = [&](Vector<double> a, Vector<double> b) { return (a * gain + b / gain) * 0.5; };
        axes = {middle(axes.x, dual.x), middle(axes.y, dual.y), middle(axes.z, dual.z)};
    }
    return axes;
}

Frame<double> blend_at(const Deformer& deformer, size_t vertex, std::span<const Frame<double>> joints) {
    const size_t count = deformer.influences.size() / deformer.rest.positions.size();
    if (count == 0) return {};
    // A running weighted mean, which is exact where the joints are equal.
    Frame<double> blend;
    double total = 0;
    for (const auto& [joint, weight] : std::span(deformer.influences).subspan(vertex * count, count)) {
        if (weight == 0) continue;
        blend = total == 0 ? joints[joint] : mix(blend, joints[joint], weight / (total + weight));
        total += weight;
    }
    return blend;
}

}  // namespace

void add_matrix_key(MovingNode& node, double time, const Frame<double>& matrix) {
    const Basis<double> flip = scaling<double>({mirrors(matrix.axes) ? -1.0 : 1.0, 1, 1});
    const Basis<double> turn = polar_rotation(matrix.axes * flip), stretch = transpose(turn) * matrix.axes;
    const auto add = [&](Track& track, std::initializer_list<double> values) {
        track.times.push_back(time);
        track.values.insert(track.values.end(), values);
    };
    const Quaternion<double> q = to_quaternion(turn);
    const auto& [x, y, z] = stretch;
    add(node.translation, {matrix.origin.x, matrix.origin.y, matrix.origin.z});
    add(node.rotation, {q.x, q.y, q.z, q.w});
    add(node.scale, {x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z});
}

Mesh deform(const Deformer& deformer, std::span<const double> weights, std::span<const Frame<double>> joints) {
    Mesh mesh = deformer.rest;
    std::vector<Point<double>> points(mesh.positions.size());
    for (size_t i = 0; i < points.size(); ++i) {
        const auto morphed = [&](Vector<double> value, std::vector<Vector<float>> Deformer::Target::* member) {
            for (size_t k = 0; k < deformer.targets.size(); ++k) {
                const std::vector<Vector<float>>& shifts = deformer.targets[k].*member;
                if (!shifts.empty()) value = value + cast<double>(shifts[i]) * (weights[k] - deformer.rest_weights[k]);
            }
            return value;
        };
        const Frame<double> frame = blend_at(deformer, i, joints);
        const Vector<double> position = as<Vector>(cast<double>(mesh.positions[i])) + mesh.offset;
        points[i] = to_world(frame, as<Point>(morphed(position, &Deformer::Target::positions)));
        if (!mesh.normals.empty()) {
            const Vector<double> normal =
                morphed(as<Vector>(cast<double>(mesh.normals[i])), &Deformer::Target::normals);
            mesh.normals[i] = cast<float>(direction_of(to_world(frame.axes, as<Normal>(normal))));
        }
        if (!mesh.tangents.empty()) {
            auto& [direction, sign] = mesh.tangents[i];
            direction = cast<float>(
                direction_of(to_world(frame.axes, morphed(cast<double>(direction), &Deformer::Target::tangents))));
            sign = mirrors(frame.axes) ? -sign : sign;
        }
    }
    set_positions(mesh, points);
    // If the joints mirror the mesh, reverse its winding to keep its front side, as under a mirroring node.
    if (!points.empty() && mirrors(blend_at(deformer, 0, joints).axes)) {
        for (std::array<uint32_t, 3>& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
    }
    return mesh;
}

void follow_copied_vertices(Deformer& deformer, const Mesh& before) {
    const size_t vertex_count = before.positions.size();
    const auto& triangles = before.triangles;
    std::vector<uint32_t> sources(deformer.rest.positions.size());
    for (size_t i = 0; i < 3 * triangles.size(); ++i)
        sources[deformer.rest.triangles[i / 3][i % 3]] = triangles[i / 3][i % 3];
    const auto extend = [&](auto& values) {
        const size_t width = values.size() / vertex_count;
        values.resize(width * sources.size());
        for (size_t i = width * vertex_count; i < values.size(); ++i)
            values[i] = values[sources[i / width] * width + i % width];
    };
    extend(deformer.influences);
    for (Deformer::Target& target : deformer.targets) {
        for (auto* shifts : {&target.positions, &target.normals, &target.tangents}) extend(*shifts);
    }
}

}  // namespace glimt
