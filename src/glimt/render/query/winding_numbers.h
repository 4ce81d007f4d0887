#pragma once

#include <glimt/render/query/exact_search.h>

namespace glimt {

/// Tells inside from outside by generalised winding numbers. A point is inside if that of one object is beyond a half
/// either way, or if the sum over all objects is above a half, or if it is behind an unbounded plane.
class WindingNumbers {
  public:
    /// The scenes must outlive it. `rules` say which plane is ignored.
    WindingNumbers(const Scene& scene, const CompiledScene& compiled, const Execution& execution, HitRules rules);

    /// It is thread-safe.
    [[nodiscard]] std::vector<bool> contains(std::span<const Point<double>> points) const;

  private:
    struct OpenPart {
        const PartInstance* part;
        const BoundaryTree* boundary;
    };
    struct Verdict {
        bool is_inside, is_unsure;
    };
    /// Parts of winding numbers, with their objects.
    using Terms = std::vector<std::pair<uint32_t, double>>;

    [[nodiscard]] Verdict judge(const Ray<double>& ray, std::span<const Crossing> crossings, Terms& terms) const;

    const Scene& scene_;
    const CompiledScene& compiled_;
    Execution execution_;
    HitRules rules_;
    std::vector<OpenPart> open_parts_;
    std::vector<const PartInstance*> planes_;
};

}  // namespace glimt
