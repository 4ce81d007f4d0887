#include <glimt/render/request.h>
#include <glimt/session/annotations.h>

namespace glimt {

Annotations annotate(const Renderer& renderer, std::span<const json::NamedObject> objects) {
    const std::vector<CompiledView>& views = renderer.compiled().views;
    if (views.size() > 1)
        throw Error({}, "several cameras share the image, so objects have no one pose", "name a camera");
    const Region region = renderer.film_format().region;
    Annotations all{region, views.front().exact.start, {}};
    std::vector<uint32_t> owners;
    for (const json::NamedObject& object : objects) {
        owners.resize(object.objects.end, static_cast<uint32_t>(all.objects.size()));
        all.objects.push_back({object});
    }

    constexpr size_t step = size_t{1} << 18;
    const RayCaster caster = renderer.caster();
    const auto ray = [&](size_t pixel) {
        const int row = static_cast<int>(pixel) / region.width, column = static_cast<int>(pixel) % region.width;
        return caster.ray_through({region.x + column + 0.5, region.y + row + 0.5});
    };
    const size_t count = static_cast<size_t>(region.width) * region.height;
    for (size_t first = 0; first < count; first += step) {
        const RayCaster::Rays rays{first, min(first + step, count), ray};
        RayCaster::Crossings crossings;
        caster.find_crossings(rays, false, crossings);
        for (const RayCaster::Crossings::Batch& batch : crossings.batches) {
            for (const auto& [pixel, crossing] : batch.of_rays) {
                std::vector<uint32_t>& pixels =
                    all.objects[owners[renderer.compiled().parts[crossing.instance].object]].pixels;
                if (pixels.empty() || pixels.back() != pixel) pixels.push_back(static_cast<uint32_t>(pixel));
            }
        }
        std::vector<uint32_t> seen(rays.end - first);
        caster.trace(rays, false, [&](size_t pixel, const std::optional<ExactHit>& hit) {
            seen[pixel - first] = hit ? owners[hit->object] : none;
        });
        for (size_t i = 0; i < seen.size(); ++i) {
            if (seen[i] != none) all.objects[seen[i]].visible_pixels.push_back(static_cast<uint32_t>(first + i));
        }
    }
    std::erase_if(all.objects, [](const Annotation& annotation) { return annotation.pixels.empty(); });
    return all;
}

}  // namespace glimt
