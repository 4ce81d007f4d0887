#include <glimt/inspect/summary.h>
#include <glimt/scene/part_instance.h>

#include <tbb/parallel_for.h>

namespace glimt {
namespace {

Measures measure(const Shape& shape, const Frame<double>& placement) {
    Measures measures{.bounds = tight_bounds(shape, placement)};
    if (const auto* mesh = std::get_if<Mesh>(&shape)) {
        measures.triangles = mesh->triangles.size();
        for (size_t i = 0; i < mesh->triangles.size(); ++i)
            measures.area += area(world_triangle(*mesh, i, {{}, placement.axes}));
    }
    return measures;
}

void add(Measures& sum, const Measures& more) {
    sum = {sum.triangles + more.triangles, sum.area + more.area, merge(sum.bounds, more.bounds)};
}

}  // namespace

Summary summarize(const Scene& scene) {
    const std::vector<PartInstance> parts = place(scene);
    std::vector<Measures> of_parts(parts.size());
    tbb::parallel_for(size_t{0}, parts.size(),
                      [&](size_t i) { of_parts[i] = measure(scene.shapes[parts[i].shape], parts[i].placement); });
    Summary summary{{}, std::vector<Measures>(scene.objects.size())};
    for (size_t i = 0; i < parts.size(); ++i) {
        add(summary.objects[parts[i].object], of_parts[i]);
        add(summary.total, of_parts[i]);
    }
    return summary;
}

}  // namespace glimt
