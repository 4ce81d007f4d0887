#include <glimt/render/placed_media.h>

#include <algorithm>
#include <map>

namespace glimt {

PlacedMedia place_media(const Scene& scene, std::span<const PartInstance> parts, const Materials& materials) {
    const auto has_medium = [&](const PartInstance& part) {
        const Material& material = scene.materials[part.material];
        return material.filling || material.boundary || std::holds_alternative<MixSurface>(material.surface);
    };
    if (!scene.atmosphere && std::ranges::none_of(parts, has_medium)) return {};
    PlacedMedia placed{scene.media, {}};
    if (std::ranges::none_of(scene.media, &Medium::follows_objects)) return placed;

    std::ranges::replace_if(placed.media, &Medium::follows_objects, Medium{});
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> copies;
    for (const PartInstance& part : parts) {
        uint32_t& id = placed.of_instance.emplace_back(materials.interiors[part.material].value_or(Interior{}).medium);
        if (id == 0 || !scene.media[id - 1].follows_objects) continue;
        const auto [copy, is_new] = copies.try_emplace({part.object, id}, medium_id(placed.media.size()));
        if (is_new) {
            Medium& medium = placed.media.emplace_back(scene.media[id - 1]);
            medium.placement = scene.objects[part.object].placement * medium.placement;
        }
        id = copy->second;
    }
    return placed;
}

}  // namespace glimt
