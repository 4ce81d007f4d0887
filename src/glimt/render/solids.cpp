#include <glimt/render/solids.h>

#include <map>

namespace glimt {

Solids find_solids(const Scene& scene, const Materials& materials, std::span<const uint32_t> media,
                   CompiledScene& compiled) {
    Solids solids{.of_instance = {}, .up = cast<float>(scene.convention.up)};
    std::map<std::pair<uint32_t, Interior>, Enclosure> wholes;
    for (const PartInstance& part : compiled.parts) {
        if (const auto& interior = materials.interiors[part.material]) {
            Enclosure& whole = wholes[{part.object, *interior}];
            whole = whole + enclosure_of(scene, part, compiled.enclosures);
        }
    }
    if (wholes.empty()) return solids;

    solids.of_instance.resize(compiled.parts.size());
    for (size_t i = compiled.parts.size(); i-- > 0;) {
        const PartInstance& part = compiled.parts[i];
        const auto& interior = materials.interiors[part.material];
        if (!interior) {
            if (materials.kinds[part.material].transmits)
                compiled.primitives.instances[i].flags |= instance_flag::translucent;
            continue;
        }
        const Enclosure& whole = wholes[{part.object, *interior}];
        const double volume = whole.volume * abs(determinant(scene.objects[part.object].placement.axes));
        solids.of_instance[i] = {
            *interior, part.object, is_closed(whole) ? static_cast<float>(abs(volume)) : infinity<float>,
            is_closed(whole) && volume < 0, interior->medium != 0 && scene.media[interior->medium - 1].follows_objects};
        if ((compiled.primitives.instances[i].flags & instance_flag::hidden_from_camera) != 0)
            solids.has_hidden = solids.of_instance[i].is_hidden_from_camera = true;
        if (!media.empty()) solids.of_instance[i].interior.medium = media[i];
        compiled.primitives.instances[i].flags |= instance_flag::solid;
        // A ray that finds the camera's medium stack can leave a half-space only through its plane.
        if (std::holds_alternative<UnboundedPlane>(scene.shapes[part.shape])) {
            const Vector<double> normal = direction_of(cross(part.placement.axes.x, part.placement.axes.y));
            solids.up = cast<float>(faces_against_winding(part) ? -normal : normal);
        }
    }
    return solids;
}

}  // namespace glimt
