#include <glimt/io/mesh_builder.h>
#include <glimt/io/pbrt/power.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/scene/part_instance.h>
#include <glimt/scene/quadric.h>

#include <algorithm>

namespace glimt::pbrt {
namespace {

/// For each triangle, one over the area of its facet; 0 if that has none.
std::vector<double> per_facet_area(const Mesh& mesh, const Facets& facets, const Basis<double>& axes) {
    std::vector<double> shares;
    while (shares.size() < mesh.triangles.size()) {
        const size_t count = shares.size() < facets.lone_triangles ? 1 : facets.per_patch;
        double sum = 0;
        for (size_t k = 0; k < count; ++k) sum += area(world_triangle(mesh, shares.size() + k, {{}, axes}));
        shares.insert(shares.end(), count, sum > 0 ? 1 / sum : 0);
    }
    return shares;
}

/// Gives each triangle corners of its own.
void separate_triangles(Mesh& mesh) {
    Mesh apart{.offset = mesh.offset};
    for (const auto& [a, b, c] : mesh.triangles)
        apart.triangles.push_back(
            {copy_vertex(mesh, a, apart), copy_vertex(mesh, b, apart), copy_vertex(mesh, c, apart)});
    mesh = std::move(apart);
}

}  // namespace

ShaderParam per_area(Draft& draft, FacetedShape& shape, const Basis<double>& axes, const Location& at) {
    if (const auto quadric = quadric_of(shape.shape)) {
        return {scaled(grey(1.0f), 1 / area_of(*quadric, axes * own_frame(shape.shape).axes), at)};
    }
    Mesh& mesh = std::get<Mesh>(shape.shape);
    const std::vector<double> shares = per_facet_area(mesh, shape.facets, axes);
    if (shares.empty()) return {};
    const auto [least, most] = std::ranges::minmax(shares);
    constexpr double tolerance = 1e-4;
    if (most - least <= tolerance * most) return {scaled(grey(1.0f), most, at)};

    // The factor holds the mean radiance, since the film chooses its range from it.
    double count = 0, whole_area = 0;
    for (const double share : shares) {
        count += share > 0 ? 1 : 0;
        whole_area += share > 0 ? 1 / share : 0;
    }
    separate_triangles(mesh);
    for (const double share : shares) {
        const float level = scaled(grey(1.0f), share * whole_area / count, at).r;
        mesh.colors.insert(mesh.colors.end(), 3, {level, level, level, 1});
    }
    return {scaled(grey(1.0f), count / whole_area, at), draft.add_texture(VertexColorTexture{})};
}

}  // namespace glimt::pbrt
