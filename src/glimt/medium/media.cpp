#include <glimt/base/error.h>
#include <glimt/medium/media.h>

#include <fmt/core.h>

namespace glimt {
namespace {

/// For the last medium, which has the last grid.
void add_emitter(Media& media) {
    const MediumRecord<float>& record = media.records.back();
    media.emitter_of_grid.push_back(none);
    if (!(max_component(record.source) > 0)) return;
    VolumeEmitter emitter(media.grids.back(), static_cast<uint32_t>(media.records.size() - 1), record.source,
                          record.extinction);
    if (!(emitter.power > 0)) return;
    if (!media.grids.back().densities().sources.empty())
        media.brightness = max(media.brightness, emitter.power / square(emitter.size));
    media.emitter_of_grid.back() = static_cast<uint32_t>(media.emitters.size());
    media.emitters.push_back(std::move(emitter));
}

}  // namespace

Media compile_media(std::span<const Medium> media, std::optional<uint32_t> atmosphere, Point<double> world_origin,
                    const Box<float>& bounds) {
    if (media.size() > medium_limit) {
        throw Error({}, fmt::format("the scene has more media than the limit of {}", medium_limit));
    }
    // A medium without an end would hide the sun. As in pbrt, a shadow ray crosses the scene's diameter of it.
    const float diameter = is_empty(bounds) ? 0 : length(diagonal(bounds));
    const MediumRecord<float> vacuum{{}, 0, {}, none, {}, diameter, {}, 1};
    Media compiled{{vacuum}, {}, {}, {}, medium_id(atmosphere)};
    for (const Medium& medium : media) {
        MediumRecord<float>& record = compiled.records.emplace_back(vacuum);
        record.extinction = medium.absorption + medium.scattering;
        record.scattering = medium.scattering;
        record.anisotropy = clamp(medium.anisotropy, -0.9999f, 0.9999f);
        record.source = medium.absorption * medium.emission;
        compiled.brightness = max(compiled.brightness, max_component(medium.emission));
        if (medium.grid || medium.ceiling) record.sky_distance = infinity<float>;
        if (medium.grid) {
            record.grid = static_cast<uint32_t>(compiled.grids.size());
            compiled.grids.emplace_back(
                medium.grid, Frame<double>{as<Point>(medium.placement.origin - world_origin), medium.placement.axes});
            add_emitter(compiled);
        } else if (medium.ceiling) {
            record.up = as<Vector>(cast<float>(medium.ceiling->normal));
            record.top = static_cast<float>(-signed_distance(*medium.ceiling, world_origin));
        }
    }
    return compiled;
}

}  // namespace glimt
