#include <glimt/base/json.h>
#include <glimt/integrator/camera_rays.h>
#include <glimt/render/cryptomatte.h>

#include <fmt/core.h>
#include <murmurhash.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>

namespace glimt {
namespace {

constexpr uint32_t most_cryptomatte_samples = 256;

/// The specification's hash of a name, as the bits of a float that is neither denormal nor infinite.
uint32_t cryptomatte_id(std::string_view name) {
    uint32_t id = 0;
    lmmh_x86_32(name.data(), name.size(), 0, &id);
    const uint32_t exponent = (id >> 23) & 255;
    return exponent == 0 || exponent == 255 ? id ^ (1U << 23) : id;
}

/// The mattes of objects, or of materials.
struct Mattes {
    /// For each instance.
    std::vector<uint32_t> ids;
    std::array<Image*, cryptomatte_layers> layers;
};

/// `type` is an index into `cryptomatte_types`.
Mattes add_blank_mattes(Picture& picture, const Renderer& renderer, size_t type) {
    const Scene& scene = renderer.scene();
    Mattes mattes{};
    std::map<std::string, std::string> manifest;
    for (const PartInstance& part : renderer.compiled().parts) {
        std::string name = type == 0 ? scene.objects[part.object].name : scene.materials[part.material].name;
        if (name.empty()) name = fmt::format("material{}", part.material + 1);  // Every object has one.
        mattes.ids.push_back(cryptomatte_id(name));
        const uint32_t flags = renderer.compiled().primitives.instances[mattes.ids.size() - 1].flags;
        if ((flags & camera_rules.ignored_flags) == 0) manifest[name] = fmt::format("{:08x}", mattes.ids.back());
    }
    const std::string key = fmt::format("{:08x}", cryptomatte_id(cryptomatte_types[type])).substr(0, 7);
    const auto note = [&](const char* field, std::string text) {
        picture.notes[fmt::format("cryptomatte/{}/{}", key, field)] = std::move(text);
    };
    note("name", std::string(cryptomatte_types[type]));
    note("hash", "MurmurHash3_32");
    note("conversion", "uint32_to_float32");
    note("manifest", to_text(manifest));
    const std::vector<PassLayer> layers = layers_of(Pass::Cryptomatte, {});
    for (size_t i = 0; i < cryptomatte_layers; ++i) {
        mattes.layers[i] = &(picture.passes[layers[type * cryptomatte_layers + i]] =
                                 blank_pass(Pass::Cryptomatte, picture.color.width, picture.color.height));
    }
    return mattes;
}

/// What a pixel's samples see, but for those of negative weight.
std::vector<Hit<float>> first_hits(const World& world, const Tile& tile, uint32_t x, uint32_t y, uint32_t samples) {
    std::vector<Query<float>> rays(samples + lane_count + 1);
    size_t count = 0;
    for (uint32_t first = 0; first < samples; first += lane_count) {
        const Uint index = lane_numbers() + first;
        const Sampler<Float> sampler = pixel_sampler(world, x, y, index);
        const FilterSample<Float> point = sample_pixel(world, tile, sampler, x, y);
        const Bool counts = index < samples && point.sign > 0.0f;
        append(&rays[count], camera_ray(world, tile, sampler, point.offset), counts);
        count += std::popcount(bits(counts));
    }
    std::vector<Hit<float>> hits(count);
    world.accelerator.intersect({rays.data(), count}, camera_rules, hits.data());
    return hits;
}

/// Writes pairs of an id and its coverage, the greatest first.
void rank_ids(const Mattes& mattes, std::span<const Hit<float>> hits, size_t pixel) {
    std::map<uint32_t, int> counts;
    for (const Hit<float>& hit : hits) {
        if (hit.instance != none) ++counts[mattes.ids[hit.instance]];
    }
    std::vector<std::pair<uint32_t, int>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater{}, &std::pair<uint32_t, int>::second);
    for (size_t rank = 0; rank < min(ranked.size(), 2 * cryptomatte_layers); ++rank) {
        float* pair = &floats_of(*mattes.layers[rank / 2])[4 * pixel + 2 * (rank % 2)];
        pair[0] = std::bit_cast<float>(ranked[rank].first);
        pair[1] = static_cast<float>(ranked[rank].second) / static_cast<float>(hits.size());
    }
}

}  // namespace

void add_cryptomatte(Picture& picture, const Accumulation& accumulation, const Renderer& renderer) {
    const std::array all{add_blank_mattes(picture, renderer, 0), add_blank_mattes(picture, renderer, 1)};
    const Region &shown = accumulation.region, &held = accumulation.film.format.region;
    const World world = renderer.world();
    const std::vector<Tile> tiles = cut_into_tiles(renderer.compiled().views, shown, 16);
    tbb::parallel_for(size_t{0}, tiles.size(), [&](size_t i) {
        const FlushDenormals flush;
        const Region& pixels = tiles[i].pixels;
        for (int y = pixels.y; y < pixels.y + pixels.height; ++y) {
            for (int x = pixels.x; x < pixels.x + pixels.width; ++x) {
                const uint32_t samples =
                    samples_of(accumulation.film, (y - held.y) * held.width + (x - held.x), accumulation.samples);
                const std::vector hits = first_hits(world, tiles[i], x, y, min(samples, most_cryptomatte_samples));
                for (const Mattes& mattes : all) rank_ids(mattes, hits, (y - shown.y) * shown.width + (x - shown.x));
            }
        }
    });
}

}  // namespace glimt
