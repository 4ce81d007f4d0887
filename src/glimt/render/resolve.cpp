#include <glimt/film/resolve.h>
#include <glimt/render/arena.h>
#include <glimt/render/cryptomatte.h>
#include <glimt/render/notes.h>
#include <glimt/render/resolve.h>

#include <tbb/parallel_for.h>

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

/// The offset of the channel of that name.
uint32_t offset_of(const Film& film, const std::string& name) {
    return std::ranges::find(film.channels, name, &FilmChannel::name)->offset;
}

/// The background that will be put behind the colour is emission, and in the first light group.
Image light_layer(const PassLayer& layer, const Picture& picture, const Accumulation& accumulation) {
    const Film& film = accumulation.film;
    const uint32_t offset = offset_of(film, layer.name);
    Image image = trimmed(resolve_light(film, offset, accumulation.samples), accumulation);
    const bool shows_background = layer.pass == Pass::Emission || offset == film.offsets.light_groups;
    if (!shows_background || picture.color.channels != 4 || picture.finish.keeps_alpha) return image;
    const auto [r, g, b] = picture.finish.background;
    for (size_t i = 0; i < floats_of(image).size(); ++i) {
        floats_of(image)[i] += std::array{r, g, b}[i % 3] * (1 - floats_of(picture.color)[i / 3 * 4 + 3]);
    }
    return image;
}

/// They have a film of their own, so that they are clean when the picture has few samples, and cheap when it has many.
void add_guides(Picture& picture, const Accumulation& accumulation, const Renderer& renderer) {
    constexpr int mirror_depth = 8;
    const auto has_lens = [](const CompiledView& view) { return view.rendered.lens_radius > 0; };
    const bool is_blurred = renderer.world().has_motion || std::ranges::any_of(renderer.compiled().views, has_lens);
    const int samples = std::clamp(accumulation.samples, is_blurred ? 32 : 8, 64);
    FilmFormat format = guide_format(accumulation.film.format);
    format.region = accumulation.region;
    Film film = renderer.make_film(format);
    if (accumulation.request.shard.count > 1) film.stops = accumulation.film.stops;
    World world = renderer.world(mirror_depth, *renderer.compiled().accelerator);
    world.seed = ~world.seed;  // The denoiser would keep noise that the guides share with the picture, as detail.
    renderer.trace(world, film, 0, samples);

    // Emitters and the sky count as their own colour, so that their edges are guides too.
    Image albedo = resolve_weighted(film, film.offsets.albedo, samples);
    const Image light = resolve_color(film, samples);
    for (size_t i = 0; i < floats_of(albedo).size(); ++i) {
        float& value = floats_of(albedo)[i];
        value = clamp(value + floats_of(light)[i / 3 * light.channels + i % 3], 0.0f, 1.0f);
    }
    picture.passes[Pass::GuideAlbedo] = std::move(albedo);
    picture.passes[Pass::GuideNormal] = resolve_weighted(film, film.offsets.normal, samples);
}

/// Their paths started at the fold, since no ray leads to those pixels.
void clear_beyond_folds(Picture& picture, const Renderer& renderer, const Region& region) {
    const auto may_fold = [](const Camera& camera) {
        const auto* lens = std::get_if<Calibrated>(&camera.projection);
        return lens != nullptr && lens->may_fold;
    };
    if (std::ranges::none_of(cameras_drawn(renderer.scene()), may_fold)) return;
    const RayCaster caster = renderer.caster();
    tbb::parallel_for(0, region.height, [&](int row) {
        for (int column = 0; column < region.width; ++column) {
            if (!is_empty(caster.ray_through({region.x + column + 0.5, region.y + row + 0.5}))) continue;
            const auto clear = [&](Image& image) {
                const size_t pixel = static_cast<size_t>(row) * region.width + column;
                std::fill_n(&floats_of(image)[pixel * image.channels], image.channels, 0.0f);
            };
            clear(picture.color);
            for (auto& [layer, image] : picture.passes) clear(image);
        }
    });
}

}  // namespace

Finish finish_of(const Scene& scene) {
    const ImageSettings& image = scene.image;
    return {.tone_map = image.tone_map,
            .exposure = image.exposure,
            .background = image.background.value_or(Rgb<float>{}),
            .keeps_alpha = image.transparent || (!image.background && has_role(scene, Role::Holdout))};
}

Picture resolve(const Accumulation& accumulation, const Renderer& renderer, const Request& request) {
    return arena_for(renderer.execution()).execute([&] {
        const Film& film = accumulation.film;
        const int samples = accumulation.samples;
        Picture picture{.color = trimmed(resolve_color(film, samples), accumulation),
                        .finish = finish_of(renderer.scene()),
                        .has_caught_shadows = film.format.has_catchers};
        for (const Pass pass : request.passes) {
            const auto keep = [&](Image image) { picture.passes[pass] = trimmed(std::move(image), accumulation); };
            if (pass == Pass::Albedo) keep(resolve_weighted(film, film.offsets.albedo, samples));
            if (pass == Pass::Alpha) keep(resolve_coverage(film, samples));
            if (pass == Pass::Variance) keep(resolve_variance(accumulation.variance, film, samples));
            if (is_light(pass)) {
                for (const PassLayer& layer : layers_of(pass, film.format.light_groups)) {
                    picture.passes[layer] = light_layer(layer, picture, accumulation);
                }
            }
            if (pass == Pass::Cryptomatte) add_cryptomatte(picture, accumulation, renderer);
            if (pass == Pass::GuideAlbedo) add_guides(picture, accumulation, renderer);
        }
        clear_beyond_folds(picture, renderer, accumulation.region);
        // A first round that was cancelled counts as one sample, since a mark of none is that of no render.
        add_notes(picture, renderer.scene(), max(samples, 1), request.passes.contains(Pass::Id));
        return picture;
    });
}

}  // namespace glimt
