#include <glimt/io/json/sections.h>
#include <glimt/io/splines.h>

#include <fmt/format.h>

namespace glimt::json {
namespace {

/// One for each point of all the strands.
std::vector<double> read_radii(const Value& radius, std::span<const Value> strands) {
    std::vector<double> radii;
    const std::vector<Value> items = radius.items();
    if (items.empty() || items.front().is_number()) {
        for (const Value& item : items) radii.push_back(item.number(non_negative));
        return radii;
    }
    for (size_t i = 0; const Value& own : radius.items(strands.size(), "lists")) {
        for (const Value& item : own.items(strands[i++].items().size())) radii.push_back(item.number(non_negative));
    }
    return radii;
}

}  // namespace

Curves read_curves(const Value& object) {
    const std::optional<Value> points = object.find("points"), radius = object.find("radius");
    if (!points) object.fail(R"(has curves, which need "points")", "give a list of strands, each a list of points");
    if (!radius) object.fail(R"(has curves, which need a "radius")");
    const std::vector<Value> strands = points->items();
    if (strands.empty()) points->fail("is empty", "give a list of strands, each a list of points");
    const bool is_uniform = radius->is_number();
    const std::vector<double> radii = is_uniform ? std::vector{radius->number(positive)} : read_radii(*radius, strands);
    const SplineBasis basis = object.boolean_or("smooth", true) ? SplineBasis::Interpolating : SplineBasis::Linear;

    Curves curves;
    size_t count = 0;
    std::vector<ControlPoint> controls;
    const Location at = points->location();
    for (const Value& strand : strands) {
        controls.clear();
        for (const Value& point : strand.items()) {
            if (point.is_number())
                strand.fail("holds a point where a strand should be", "put each strand's points in a list");
            controls.push_back({point.triple(), radii.empty() ? 0 : radii[min(count++, radii.size() - 1)]});
        }
        if (controls.size() < 2) strand.fail("holds a strand of fewer than 2 points");
        add_strand(curves, bezier_spans(controls, basis), false, at);
    }
    if (!is_uniform && (radii.empty() || radii.size() != count))
        radius->fail(fmt::format("must be one number, or one for each point, but has {}", radii.size()));
    return curves;
}

}  // namespace glimt::json
