#include <glimt/camera/outliers.h>
#include <glimt/geometry/distance.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace glimt {
namespace {

/// Pieces are outliers if they lie `distance` times as far from the model's centre as the rest reaches, and have at
/// most `share` of its area.
struct OutlierRule {
    double distance, share;
};
/// The far rule allows more area: framing such outliers too would leave only a few pixels of anything.
constexpr OutlierRule near_outliers{2.5, 0.001}, far_outliers{200, 0.02};

/// The area-weighted quantile of `measure` over the pieces.
double quantile_by_area(std::vector<Piece>& pieces, double share, auto measure) {
    std::ranges::stable_sort(pieces, {}, measure);
    double left = 0;
    for (const Piece& piece : pieces) left += share * piece.area;
    for (const Piece& piece : pieces) {
        left -= piece.area;
        if (left <= 0) return measure(piece);
    }
    return measure(pieces.back());
}

double farthest(const Box<double>& box, Point<double> from) { return length(max(box.max - from, from - box.min)); }

/// The pieces whose distance from the centre falls in one octave.
struct Shell {
    double near = infinity<double>, far = 0, area = 0;
};

}  // namespace

std::optional<Sphere<double>> sphere_without_outliers(std::vector<Piece> sample, const Box<double>& bounds,
                                                      const Pieces& pieces) {
    if (sample.empty()) return {};
    const auto median = [&](double Point<double>::* axis) {
        return quantile_by_area(sample, 0.5, [&](const Piece& piece) { return center(piece.bounds).*axis; });
    };
    const Point<double> middle{median(&Point<double>::x), median(&Point<double>::y), median(&Point<double>::z)};
    const double core = quantile_by_area(sample, 1 - far_outliers.share,
                                         [&](const Piece& piece) { return farthest(piece.bounds, middle); });
    if (core == 0 || farthest(bounds, middle) <= near_outliers.distance * core) return {};

    std::map<int, Shell> shells;  // Keyed by the octave of distance.
    double area = 0, beyond = 0;
    pieces([&](const Piece& piece) {
        const double near = distance(piece.bounds, middle);
        const double size = max(piece.area, length_squared(diagonal(piece.bounds)) / 8);  // Long wires count.
        Shell& shell = shells[near > core ? std::ilogb(near / core) : -1];
        shell = {min(shell.near, near), max(shell.far, farthest(piece.bounds, middle)), shell.area + size};
        beyond += size;
        area += piece.area;
    });
    double reach = core;
    for (const auto& [octave, shell] : shells) {
        for (const OutlierRule& rule : {near_outliers, far_outliers}) {
            if (shell.near > rule.distance * reach && beyond <= rule.share * area)
                return Sphere<double>{middle, 1.5 * reach};
        }
        reach = max(reach, shell.far);
        beyond -= shell.area;
    }
    return {};
}

}  // namespace glimt
