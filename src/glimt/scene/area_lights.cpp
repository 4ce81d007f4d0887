#include <glimt/scene/area_lights.h>
#include <glimt/scene/moment.h>

#include <utility>

namespace glimt {

void add_area_light_objects(Scene& scene) {
    std::optional<Moment> rest;
    for (const Light& light : scene.lights) {
        const auto* area = std::get_if<AreaLight>(light.source_at_rest ? &*light.source_at_rest : &light.source);
        if (area == nullptr) continue;
        Object object{.name = light.name,
                      .parts = {{area->shape, area->material}},
                      .placement = area->placement,
                      .role = Role::HiddenFromCamera};
        if (!light.chain.empty()) {
            if (!rest) rest.emplace(scene.animation, std::nullopt);
            const Frame<double> back = inverse(rest->frame_of(light.chain)).value_or(Frame<double>{});
            object.chain = light.chain * TransformChain{back * area->placement};
        }
        scene.objects.push_back(std::move(object));
        ++scene.area_light_count;
    }
}

void remove_area_light_objects(Scene& scene) {
    scene.objects.resize(scene.objects.size() - std::exchange(scene.area_light_count, 0));
}

}  // namespace glimt
