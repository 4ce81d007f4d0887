#include <glimt/render/query/ray_caster.h>
#include <glimt/render/query/winding_numbers.h>

namespace glimt {
namespace {

class ClosestPointTest final : public DistanceTest {
  public:
    ClosestPointTest(const Scene& scene, const CompiledScene& compiled, Point<double> point)
        : scene_(scene), compiled_(compiled), point_(point) {}

    float test(uint32_t instance, uint32_t face) override {
        const uint32_t triangle = face == none ? 0 : index_in_shape(compiled_.primitives, instance, face);
        try_closest_point(scene_, compiled_.parts[instance], triangle, point_, nearest_);
        return radius();
    }

    [[nodiscard]] float radius() const { return static_cast<float>(nearest_.distance * (1 + 4 * roundoff<float>)); }
    [[nodiscard]] const NearestPoint& nearest() const { return nearest_; }

  private:
    const Scene& scene_;
    const CompiledScene& compiled_;
    Point<double> point_;
    NearestPoint nearest_;
};

}  // namespace

void RayCaster::for_each_point_batch(const Points& points,
                                     const std::function<void(size_t, std::span<const Point<double>>)>& work) const {
    const auto check = [&](Point<double> p) -> std::optional<std::string> {
        if (!is_finite(p)) return "it is not finite";
        if (max_component(abs(p - compiled_.world_origin)) <= compiled_.primitives.start_limit) return std::nullopt;
        return fmt::format("it is further from the scene than the limit of {:.3g}", compiled_.primitives.start_limit);
    };
    for_each_batch(points, execution_, 256, "point", check, work);
}

NearestPoint RayCaster::nearest_to(Point<double> p) const {
    const Primitives& primitives = compiled_.primitives;
    ClosestPointTest test(scene_, compiled_, p);
    for (const Analytic& plane : std::span(primitives.analytics).subspan(primitives.bounded_count)) {
        if (plane.instance != geometry_rules().ignored_plane) test.test(plane.instance, none);
    }
    const ConservativeSearch* search = compiled_.accelerator->conservative_search();
    if (search != nullptr && execution_.accelerator != AcceleratorKind::Exact) {
        search->find_near({cast<float>(as<Point>(p - compiled_.world_origin)), test.radius(),
                           recentring_error(compiled_, max_component(abs(p)))},
                          test);
    } else {
        for_each_bounded(primitives, [&](uint32_t instance, uint32_t face) { test.test(instance, face); });
    }
    return test.nearest();
}

void RayCaster::find_nearest(const Points& points, const Sink<NearestPoint>& take) const {
    for_each_point_batch(points, [&](size_t first, std::span<const Point<double>> batch) {
        for (size_t i = 0; i < batch.size(); ++i) take(first + i, nearest_to(batch[i]));
    });
}

void RayCaster::contains(const Points& points, const Sink<bool>& take) const {
    const WindingNumbers winding(scene_, compiled_, execution_, geometry_rules());
    for_each_point_batch(points, [&](size_t first, std::span<const Point<double>> batch) {
        for (const bool is_inside : winding.contains(batch)) take(first++, is_inside);
    });
}

void RayCaster::find_signed_distances(const Points& points, const Sink<double>& take) const {
    const WindingNumbers winding(scene_, compiled_, execution_, geometry_rules());
    for_each_point_batch(points, [&](size_t first, std::span<const Point<double>> batch) {
        const std::vector<bool> are_inside = winding.contains(batch);
        for (size_t i = 0; i < batch.size(); ++i) {
            const double distance = nearest_to(batch[i]).distance;
            take(first + i, are_inside[i] ? 0 - distance : distance);
        }
    });
}

}  // namespace glimt
