#include <glimt/store/film_data.h>

#include <cstddef>

namespace glimt {
namespace {

// These are stored as they lie in memory, so a change to them needs a new format.
static_assert(Film::units_per_weight == 0x1p32 && Film::never == UINT32_MAX);
static_assert(sizeof(VarianceEstimator::Moments) == 72 && offsetof(VarianceEstimator::Moments, squares) == 24 &&
              offsetof(VarianceEstimator::Moments, weighted) == 48);

Json channels_of(const Film& film) {
    Json list = Json::array();
    for (const FilmChannel& channel : film.channels) list.push_back(Json::array({channel.name, channel.size}));
    return list;
}

/// For each pixel of the shard, calls `visit_sum(index)` for its sums and `visit(value)` for the rest, in the order in
/// which they are stored.
void for_each_value(auto& accumulation, auto visit_sum, auto visit) {
    auto& film = accumulation.film;
    for (uint32_t pixel = 0; pixel < film.pixel_count; ++pixel) {
        if (!holds(accumulation.request.shard, pixel, film.format.region.width)) continue;
        for (uint32_t sign = 0; sign < signs_of(film.format); ++sign) {
            const size_t first = size_t{pixel + sign * film.pixel_count} * film.sums_per_pixel;
            for (size_t i = first; i < first + film.sums_per_pixel; ++i) visit_sum(i);
        }
        if (accumulation.request.noise) visit(film.stops[pixel]);
        if (!accumulation.variance.pixels.empty()) visit(accumulation.variance.pixels[pixel]);
        if (!film.is_ahead.empty()) visit(film.is_ahead[pixel]);
    }
}

void read_value(Container& file, auto& value) {
    file.take(sizeof(value)).copy(reinterpret_cast<char*>(&value), sizeof(value));
}

FixedSums::Sum read_sum(Container& file) {
    constexpr FixedSums::Sum limit = FixedSums::Sum{1} << 125;  // Leaves room for more samples.
    FixedSums::Sum sum = 0;
    read_value(file, sum);
    if (sum <= -limit || sum >= limit) throw file.damaged("its sums are out of range");
    return sum;
}

/// Format 1 has layers of three sums a pixel, known by their order. These are the offsets that they have today.
std::vector<std::array<uint32_t, 3>> format_1_layers(const ChannelOffsets& offsets) {
    std::vector<std::array<uint32_t, 3>> layers{{0, 1, 2}};
    if (offsets.missed != none) layers.push_back({offsets.weight, offsets.missed, offsets.missed_behind_catcher});
    for (const uint32_t at :
         {offsets.behind_catcher, offsets.catcher_unshadowed, offsets.catcher_lit, offsets.albedo}) {
        if (at != none) layers.push_back({at, at + 1, at + 2});
    }
    return layers;
}

size_t format_1_layer_size(const Film& film) { return size_t{film.pixel_count} * signs_of(film.format); }

void read_format_1(Container& file, Accumulation& accumulation) {
    Film& film = accumulation.film;
    for (const auto& offsets : format_1_layers(film.offsets)) {
        for (size_t pixel = 0; pixel < format_1_layer_size(film); ++pixel) {
            for (const uint32_t offset : offsets) {
                const FixedSums::Sum sum = read_sum(file);
                if (offset != none) film.sums.set(pixel * film.sums_per_pixel + offset, sum);
            }
        }
    }
    for (uint32_t& stop : film.stops) read_value(file, stop);
    for (VarianceEstimator::Moments& moments : accumulation.variance.pixels) read_value(file, moments);
}

}  // namespace

Json describe_film(const Accumulation& accumulation) {
    const Film& film = accumulation.film;
    Json header{{"unit_exponent", std::ilogb(film.units_per_radiance)},
                {"channels", channels_of(film)},
                {"moments", !accumulation.variance.pixels.empty()}};
    if (!film.is_ahead.empty()) header["ahead"] = film.ahead_samples;
    return header;
}

std::string encode_film(const Accumulation& accumulation) {
    size_t size = 0;
    for_each_value(
        accumulation, [&](size_t /*i*/) { size += sizeof(FixedSums::Sum); },
        [&](const auto& value) { size += sizeof(value); });
    std::string data;
    data.reserve(size);
    const auto put = [&](const auto& value) { data.append(reinterpret_cast<const char*>(&value), sizeof(value)); };
    for_each_value(accumulation, [&](size_t i) { put(accumulation.film.sums[i]); }, put);
    return data;
}

bool has_film_of(const Container& file, const Accumulation& accumulation) {
    const Film& film = accumulation.film;
    if (file.has("channels")) {
        using Channels = std::vector<std::pair<std::string, uint32_t>>;
        return file.field<Channels>("channels") == channels_of(film).get<Channels>() &&
               file.field<bool>("moments") != accumulation.variance.pixels.empty();
    }
    const std::array records{format_1_layers(film.offsets).size() * format_1_layer_size(film), film.stops.size(),
                             accumulation.variance.pixels.size()};
    return film.offsets.lobes == none && film.offsets.light_groups == none && file.counts("records") == records;
}

void read_film(Container& file, Accumulation& accumulation) {
    Film& film = accumulation.film;
    film.units_per_radiance = std::ldexp(1.0, static_cast<int>(file.integer("unit_exponent", -1022, 1023)));
    if (file.has("ahead")) {
        film.ahead_samples = file.integer("ahead", accumulation.samples + 1, ImageSettings::spp_limit);
        film.is_ahead.resize(film.pixel_count);
    }
    if (file.has("channels")) {
        for_each_value(
            accumulation, [&](size_t i) { film.sums.set(i, read_sum(file)); },
            [&](auto& value) { read_value(file, value); });
    } else {
        read_format_1(file, accumulation);
    }
    file.expect_end();
}

}  // namespace glimt
