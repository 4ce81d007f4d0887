#include <glimt/store/checkpoint.h>
#include <glimt/store/pass_names.h>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstddef>

namespace glimt {
namespace {

// The data are stored as they lie in memory, so a change to any of this needs a new format.
static_assert(sizeof(Film::Cell) == 48 && Film::units_per_sample == 0x1p32 && Film::never == UINT32_MAX);
static_assert(std::ranges::is_sorted(std::array{Layer::Light, Layer::Coverage, Layer::Behind, Layer::Open, Layer::Lit,
                                                Layer::Albedo}));
static_assert(sizeof(Spread::Moments) == 72 && offsetof(Spread::Moments, squares) == 24 &&
              offsetof(Spread::Moments, weighted) == 48);

/// The others are made afresh from the scene when the picture is developed.
std::set<Pass> gathered(std::set<Pass> passes) {
    std::erase_if(passes, [](Pass pass) { return is_data(pass) || is_guide(pass); });
    return passes;
}

/// How many records each part of the data has.
std::array<size_t, 3> layout_of(const Accumulation& accumulation) {
    return {accumulation.film.sums.size(), accumulation.film.stops.size(), accumulation.spread.pixels.size()};
}

/// Whether more samples can be added without overflow.
bool has_headroom(const Film::Cell& cell) {
    constexpr Film::Fixed limit = Film::Fixed{1} << 125;
    return std::ranges::all_of(cell, [](Film::Fixed sum) { return sum > -limit && sum < limit; });
}

}  // namespace

void save_checkpoint(const std::filesystem::path& path, const Accumulation& accumulation, const Fingerprint& job,
                     AcceleratorKind accelerator) {
    const auto& [request, region, film, spread, samples, counts, pilot] = accumulation;
    write_container(path, "checkpoint",
                    {{"job", job},
                     {"accel", name_of(accelerator)},
                     {"samples", samples},
                     {"passes", names_of(gathered(request.passes))},
                     {"unit_exponent", std::ilogb(film.units_per_radiance)},
                     {"records", layout_of(accumulation)},
                     {"margin", region != film.format.region},
                     {"discarded", counts.discarded},
                     {"culprit", counts.culprit}},
                    std::array{bytes_of(film.sums), bytes_of(film.stops), bytes_of(spread.pixels)});
}

RecordedSettings recorded_settings(const std::filesystem::path& path) {
    const Container file(path, "checkpoint");
    auto job = file.field<Fingerprint>("job");
    const auto number_in = [&](const std::string& text, int least, int most) {
        int number = -1;
        std::from_chars(text.data(), text.data() + text.size(), number);
        if (number < least || number > most) throw file.improper("job");
        return number;
    };
    const std::string& size = job["--size"];
    RecordedSettings recorded{{number_in(size, 1, ImageSettings::side_limit),
                               number_in(size.substr(size.find('x') + 1), 1, ImageSettings::side_limit)}};
    if (job.contains("--max-depth")) recorded.max_depth = number_in(job["--max-depth"], 0, ImageSettings::depth_limit);
    recorded.format = static_cast<int>(file.integer("format", 1, file_format));
    return recorded;
}

Accumulation load_checkpoint(const std::filesystem::path& path, const Renderer& renderer, Request request,
                             const Fingerprint& job, const Warn& warn) {
    constexpr auto start_anew = "name another checkpoint file, or remove this one to start again";
    Container file(path, "checkpoint");
    const std::string unlike = differences(job, file.field<Fingerprint>("job"), "now", "in the checkpoint");
    if (!unlike.empty()) throw Error(file.location(), "the checkpoint is of another job: " + unlike, start_anew);

    const std::vector<Pass> stored = passes_in(file);
    std::set<Pass> added = gathered(request.passes);
    for (const Pass pass : stored) added.erase(pass);
    request.passes.insert(stored.begin(), stored.end());
    const Margin margin = file.has("margin") && file.field<bool>("margin") ? Margin::With : Margin::Without;
    Accumulation accumulation = start_accumulation(renderer, request, margin);
    if (layout_of(accumulation) != file.counts("records")) {
        if (added.empty()) throw file.damaged("its data are not those of its job");
        throw Error(file.location(),
                    fmt::format("the checkpoint was made without the {} pass, which needs every sample",
                                name_of(*added.begin())),
                    fmt::format("leave that pass out, {}", start_anew));
    }
    accumulation.samples = static_cast<int>(file.integer("samples", 0, ImageSettings::spp_limit));
    accumulation.counts = {.discarded = static_cast<uint64_t>(file.integer("discarded", 0, int64_t{1} << 62)),
                           .culprit = static_cast<uint32_t>(file.integer("culprit", 0, UINT32_MAX))};
    accumulation.film.units_per_radiance =
        std::ldexp(1.0, static_cast<int>(file.integer("unit_exponent", -1022, 1023)));
    file.read(accumulation.film.sums);
    file.read(accumulation.film.stops);
    file.read(accumulation.spread.pixels);
    file.expect_end();
    if (!std::ranges::all_of(accumulation.film.sums, has_headroom)) throw file.damaged("its sums are out of range");
    if (const auto version = file.other_version()) {
        warn({file.location(),
              fmt::format("the checkpoint is from glimt {}: the image will be unbiased, but its bits may "
                          "differ from those of an unbroken render",
                          *version)});
    }
    if (const std::string_view ours = name_of(renderer.execution().accelerator);
        file.has("accel") && file.field<std::string>("accel") != ours) {
        warn({file.location(),
              fmt::format("--accel is {} now and {} in the checkpoint: the image's bits may differ from those of an "
                          "unbroken render",
                          ours, file.field<std::string>("accel"))});
    }
    return accumulation;
}

}  // namespace glimt
