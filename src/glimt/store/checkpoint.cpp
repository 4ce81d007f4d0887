#include <glimt/base/text.h>
#include <glimt/store/checkpoint.h>
#include <glimt/store/film_data.h>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace glimt {
namespace {

/// The others are made afresh from the scene when the picture is resolved.
std::set<Pass> gathered(std::set<Pass> passes) {
    std::erase_if(passes, [](Pass pass) { return !is_on_film(pass); });
    return passes;
}

std::vector<Pass> passes_in(const Container& file) {
    std::vector<Pass> passes;
    for (const std::string& name : file.field<std::vector<std::string>>("passes")) {
        const std::optional<Pass> pass = pass_named(name);
        if (!pass || !is_on_film(*pass))
            throw Error(file.location(), "the file has a pass that this glimt lacks: " + quote(name));
        passes.push_back(*pass);
    }
    return passes;
}

}  // namespace

void save_checkpoint(const std::filesystem::path& path, const Accumulation& accumulation, const Fingerprint& job,
                     AcceleratorKind accelerator) {
    Json header{{"job", job},
                {"accel", name_of(accelerator)},
                {"samples", accumulation.samples},
                {"passes", Json::array()},
                {"margin", accumulation.region != accumulation.film.format.region},
                {"discarded", accumulation.counts.discarded},
                {"culprit", accumulation.counts.culprit}};
    for (const Pass pass : gathered(accumulation.request.passes)) header["passes"].push_back(name_of(pass));
    if (accumulation.begun_by) header["begun_by"] = *accumulation.begun_by;
    header.update(describe_film(accumulation));
    const std::string data = encode_film(accumulation);
    write_container(path, "checkpoint", header, std::array<std::string_view, 1>{data});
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
    if (!has_film_of(file, accumulation)) {
        if (added.empty()) throw file.damaged("its data are not those of its job");
        throw Error(file.location(),
                    fmt::format("the checkpoint was made without the {} pass, which needs every sample",
                                name_of(*added.begin())),
                    fmt::format("leave that pass out, {}", start_anew));
    }
    accumulation.samples = static_cast<int>(file.integer("samples", 0, ImageSettings::spp_limit));
    accumulation.counts = {.discarded = static_cast<uint64_t>(file.integer("discarded", 0, int64_t{1} << 62)),
                           .culprit = static_cast<uint32_t>(file.integer("culprit", 0, UINT32_MAX))};
    read_film(file, accumulation);
    accumulation.begun_by = file.has("begun_by") ? file.field<std::string>("begun_by") : file.other_version();
    if (accumulation.begun_by) {
        warn({file.location(),
              fmt::format("the checkpoint is from glimt {}: where that renders the scene otherwise, the picture is a "
                          "blend of the two",
                          *accumulation.begun_by),
              "see CHANGELOG.md; remove the checkpoint to start again"});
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
