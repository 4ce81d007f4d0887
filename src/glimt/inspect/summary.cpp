#include <glimt/inspect/summary.h>
#include <glimt/inspect/support_tree.h>
#include <glimt/scene/bounding_volume.h>
#include <glimt/scene/part_instance.h>

#include <tbb/parallel_for.h>

#include <memory>

namespace glimt {
namespace {

double triangle_area(const Shape& shape, const Basis<double>& axes) {
    const auto* mesh = std::get_if<Mesh>(&shape);
    double sum = 0;
    for (size_t i = 0; mesh != nullptr && i < mesh->triangles.size(); ++i)
        sum += area(world_triangle(*mesh, i, {{}, axes}));
    return sum;
}

/// What is worked out once for a shape that has many instances.
struct SharedShape {
    SupportTree tree;
    double area;
};

/// For each shape; null unless it pays.
std::vector<std::unique_ptr<SharedShape>> shared_shapes(const Scene& scene, std::span<const PartInstance> parts) {
    constexpr size_t fewest_instances = 32, fewest_primitives = 64;
    std::vector<size_t> instances(scene.shapes.size());
    for (const PartInstance& part : parts) ++instances[part.shape];
    std::vector<std::unique_ptr<SharedShape>> shared(scene.shapes.size());
    tbb::parallel_for(size_t{0}, shared.size(), [&](size_t i) {
        const Shape& shape = scene.shapes[i];
        if (instances[i] < fewest_instances || primitive_count(shape) < fewest_primitives) return;
        shared[i] = std::make_unique<SharedShape>(SharedShape{SupportTree(shape), triangle_area(shape, {})});
    });
    return shared;
}

Measures measure(const Shape& shape, const Frame<double>& placement, const SharedShape* shared) {
    const size_t triangles = std::holds_alternative<Mesh>(shape) ? primitive_count(shape) : 0;
    if (shared == nullptr) return {triangles, triangle_area(shape, placement.axes), tight_bounds(shape, placement)};
    // A similarity scales all areas alike.
    const bool is_similarity = round_sphere(placement).has_value();
    return {triangles,
            is_similarity ? shared->area * length_squared(placement.axes.x) : triangle_area(shape, placement.axes),
            shared->tree.bounds(placement)};
}

void add(Measures& sum, const Measures& more) {
    sum = {sum.triangles + more.triangles, sum.area + more.area, merge(sum.bounds, more.bounds)};
}

}  // namespace

Summary summarize(const Scene& scene) {
    const std::vector<PartInstance> parts = place(scene);
    const auto shared = shared_shapes(scene, parts);
    std::vector<Measures> of_parts(parts.size());
    tbb::parallel_for(size_t{0}, parts.size(), [&](size_t i) {
        of_parts[i] = measure(scene.shapes[parts[i].shape], parts[i].placement, shared[parts[i].shape].get());
    });
    Summary summary{{}, std::vector<Measures>(scene.objects.size())};
    for (size_t i = 0; i < parts.size(); ++i) {
        add(summary.objects[parts[i].object], of_parts[i]);
        add(summary.total, of_parts[i]);
    }
    return summary;
}

}  // namespace glimt
