#include <glimt/io/pbrt/curves.h>
#include <glimt/io/pbrt/kinds.h>
#include <glimt/io/pbrt/shapes.h>

#include <fmt/core.h>

namespace glimt::pbrt {
namespace {

/// Empty if its z range or sweep angle leaves no surface.
std::optional<Shape> read_quadric(Parameters& parameters, const std::string& kind) {
    const double radius = parameters.number("radius", 1, positive);
    const double degrees = clamp(parameters.number("phimax", 360), 0, 360);
    if (kind == "disk") {
        const ExactDisk disk{radius, parameters.number("innerradius", 0, not_negative), parameters.number("height", 0),
                             degrees};
        return degrees > 0 && disk.inner_radius < radius ? std::optional<Shape>(disk) : std::nullopt;
    }
    const double reach = kind == "sphere" ? radius : 1;
    const double first = parameters.number("zmin", -reach), second = parameters.number("zmax", reach);
    const double low = min(first, second), high = max(first, second);
    if (degrees == 0 || low == high) return std::nullopt;
    if (kind == "cylinder") return ExactCylinder{radius, low, high, degrees};
    if (low >= radius || high <= -radius) return std::nullopt;
    return ExactSphere{radius, low, high, degrees};
}

}  // namespace

std::optional<FacetedShape> read_shape(Draft& draft, Statement& statement) {
    const std::string& kind = statement.strings[0];
    if (kind == "trianglemesh") return FacetedShape{read_triangle_mesh(statement)};
    if (kind == "loopsubdiv") return FacetedShape{read_subdivision(statement)};
    if (kind == "bilinearmesh") return read_bilinear_mesh(statement);
    if (kind == "plymesh") return read_ply_mesh(draft, statement);
    if (kind == "curve") return FacetedShape{read_curve(statement)};
    if (kind != "sphere" && kind != "disk" && kind != "cylinder") throw unknown_kind(statement, kind);
    if (std::optional<Shape> quadric = read_quadric(statement.parameters, kind))
        return FacetedShape{*std::move(quadric)};
    draft.tasks.warn(statement.location, fmt::format("the {} has no area; it is left out", kind));
    statement.parameters.ignore_all();
    return std::nullopt;
}

}  // namespace glimt::pbrt
