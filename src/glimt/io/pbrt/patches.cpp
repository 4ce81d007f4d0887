#include <glimt/geometry/box.h>
#include <glimt/io/pbrt/patches.h>

#include <cmath>

namespace glimt::pbrt {
namespace {

/// A value at each corner of a patch.
using CornerValues = std::array<Vector<double>, 4>;

template <template <class> class V>
CornerValues corner_values(const std::vector<V<float>>& values, const Patch& patch) {
    CornerValues corners;
    for (size_t k = 0; k < patch.size(); ++k) {
        const V<float>& value = values[patch[k]];
        corners[k] = {value.x, value.y, 0};
        if constexpr (Triple<V>) corners[k].z = value.z;
    }
    return corners;
}

/// How far two triangles are from the patch, at its middle.
Vector<double> twist_of(const CornerValues& c) { return (c[0] - c[1] - c[2] + c[3]) / 4.0; }

/// The grid resolution that keeps the errors of position and uv small, relative to the size of the mesh.
int cells_for(const Mesh& mesh, std::span<const Patch> patches, bool has_uvs) {
    constexpr double tolerance = 5e-4, most_a_side = 32, most_in_all = 1 << 15;
    Box<float> bounds;
    for (const Point<float>& position : mesh.positions) bounds = merge(bounds, position);
    const double size = length(cast<double>(diagonal(bounds)));
    double worst = 0;
    for (const Patch& patch : patches) {
        const CornerValues p = corner_values(mesh.positions, patch);
        const double across = abs(dot(twist_of(p), direction_of(cross(p[3] - p[0], p[2] - p[1]))));
        worst = max((has_uvs ? length(twist_of(p)) : across) / size, worst);
        if (!mesh.uvs.empty()) worst = max(length(twist_of(corner_values(mesh.uvs, patch))), worst);
    }
    const double affordable = sqrt(most_in_all / static_cast<double>(patches.size()));
    return static_cast<int>(max(min(std::ceil(sqrt(worst / tolerance)), min(most_a_side, affordable)), 1));
}

/// Bilinear interpolation at a grid vertex. Integer weights give adjacent patches identical points on their edge.
Vector<double> on_grid(const CornerValues& c, double i, double j, double cells) {
    return (c[0] * ((cells - i) * (cells - j)) + c[1] * (i * (cells - j)) + c[2] * ((cells - i) * j) + c[3] * (i * j)) /
           square(cells);
}

void add_cell(Mesh& mesh, const Patch& cell) {
    mesh.triangles.insert(mesh.triangles.end(), {{cell[0], cell[1], cell[3]}, {cell[0], cell[3], cell[2]}});
}

/// Which attributes of a grid's vertices are interpolated, and which are computed from the patch.
struct GridPlan {
    int cells;
    bool given_normals, given_uvs, makes_normals, makes_uvs;
};

void add_grid_vertex(Mesh& mesh, const Patch& patch, const GridPlan& plan, int i, int j) {
    const auto at_vertex = [&](const CornerValues& values) { return on_grid(values, i, j, plan.cells); };
    const CornerValues p = corner_values(mesh.positions, patch);
    mesh.positions.push_back(as<Point>(cast<float>(at_vertex(p))));
    if (plan.given_normals) {
        mesh.normals.push_back(as<Normal>(cast<float>(at_vertex(corner_values(mesh.normals, patch)))));
    } else if (plan.makes_normals) {
        const Vector<double> along_u = at_vertex({p[1] - p[0], p[1] - p[0], p[3] - p[2], p[3] - p[2]});
        const Vector<double> along_v = at_vertex({p[2] - p[0], p[3] - p[1], p[2] - p[0], p[3] - p[1]});
        mesh.normals.push_back(as<Normal>(cast<float>(direction_of(cross(along_u, along_v)))));
    }
    if (!plan.given_uvs && !plan.makes_uvs) return;
    constexpr CornerValues own{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}};
    const Vector<float> uv = cast<float>(at_vertex(plan.given_uvs ? corner_values(mesh.uvs, patch) : own));
    mesh.uvs.push_back({uv.x, uv.y});
}

void add_grid(Mesh& mesh, const Patch& patch, const GridPlan& plan) {
    const auto row = static_cast<uint32_t>(plan.cells + 1);
    for (int j = 0; j <= plan.cells; ++j) {
        for (int i = 0; i <= plan.cells; ++i) {
            const auto here = static_cast<uint32_t>(mesh.positions.size());
            add_grid_vertex(mesh, patch, plan, i, j);
            if (i > 0 && j > 0) add_cell(mesh, {here - row - 1, here - row, here - 1, here});
        }
    }
}

}  // namespace

Facets add_patches(Mesh& mesh, std::span<const Patch> patches, bool makes_uvs) {
    if (patches.empty()) return {};
    const int cells = cells_for(mesh, patches, makes_uvs || !mesh.uvs.empty());
    const GridPlan plan{cells, !mesh.normals.empty(), !mesh.uvs.empty(), cells > 1, makes_uvs && mesh.uvs.empty()};
    const Facets facets{mesh.triangles.size(), static_cast<size_t>(2) * cells * cells};
    if (plan.makes_normals) mesh.normals.resize(mesh.positions.size());
    if (plan.makes_uvs) mesh.uvs.resize(mesh.positions.size());
    for (const Patch& patch : patches) {
        if (cells == 1 && !plan.makes_uvs) {
            add_cell(mesh, patch);
        } else {
            add_grid(mesh, patch, plan);
        }
    }
    return facets;
}

}  // namespace glimt::pbrt
