#include <glimt/film/develop.h>
#include <glimt/render/arena.h>
#include <glimt/render/data_passes.h>
#include <glimt/render/develop.h>
#include <glimt/render/notes.h>

#include <algorithm>
#include <utility>

namespace glimt {
namespace {

/// An image of the film, without the margin.
Image trimmed(Image image, const Accumulation& accumulation) {
    const Region &shown = accumulation.region, &held = accumulation.film.format.region;
    if (shown == held) return image;
    const size_t length = static_cast<size_t>(shown.width) * image.channels;
    std::vector<float> values(length * shown.height);
    for (size_t row = 0; std::cmp_less(row, shown.height); ++row) {
        const size_t first = (shown.y - held.y + row) * held.width + (shown.x - held.x);
        std::copy_n(&floats_of(image)[first * image.channels], length, &values[row * length]);
    }
    return {shown.width, shown.height, image.channels, std::move(values)};
}

/// They have a film of their own, so that they are clean when the picture has few samples, and cheap when it has many.
void add_guides(Picture& picture, const Accumulation& accumulation, const Renderer& renderer) {
    constexpr int mirror_depth = 8;
    const int samples = std::clamp(accumulation.samples, 16, 64);
    FilmFormat format = guide_format(accumulation.film.format);
    format.region = accumulation.region;
    Film film = renderer.make_film(format);
    if (accumulation.request.shard.count > 1) film.stops = accumulation.film.stops;
    renderer.trace(renderer.world(mirror_depth, *renderer.stage().accelerator), film, 0, samples);

    // Lamps and the sky count as their own colour, so that their edges are guides too.
    Image albedo = develop_shares(film, Layer::Albedo, samples);
    const Image light = develop(film, samples);
    for (size_t i = 0; i < floats_of(albedo).size(); ++i) {
        float& value = floats_of(albedo)[i];
        value = clamp(value + floats_of(light)[i / 3 * light.channels + i % 3], 0.0f, 1.0f);
    }
    picture.passes[Pass::GuideAlbedo] = std::move(albedo);
    picture.passes[Pass::GuideNormal] = develop_shares(film, Layer::Normal, samples);
}

}  // namespace

Finish finish_of(const ImageSettings& image) {
    return {.tone_map = image.tone_map,
            .exposure = image.exposure,
            .background = image.background.value_or(Rgb<float>{}),
            .keeps_alpha = image.transparent};
}

Picture develop(const Accumulation& accumulation, const Renderer& renderer, const Request& request) {
    return arena_for(renderer.execution()).execute([&] {
        const Film& film = accumulation.film;
        const int samples = accumulation.samples;
        Picture picture{.color = trimmed(develop(film, samples), accumulation),
                        .passes = data_passes(renderer, request),
                        .finish = finish_of(renderer.scene().image),
                        .has_caught_shadows = film.format.has_catchers};
        for (const Pass pass : request.passes) {
            const auto keep = [&](Image image) { picture.passes[pass] = trimmed(std::move(image), accumulation); };
            if (pass == Pass::Albedo) keep(develop_shares(film, Layer::Albedo, samples));
            if (pass == Pass::Alpha) keep(develop_matte(film, samples));
            if (pass == Pass::Variance) keep(develop_variance(accumulation.spread, film, samples));
            if (pass == Pass::GuideAlbedo) add_guides(picture, accumulation, renderer);
        }
        add_notes(picture, renderer.scene(), samples);
        return picture;
    });
}

}  // namespace glimt
