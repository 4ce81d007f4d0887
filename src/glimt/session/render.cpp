// The way of a render, from options to a picture.

#include <glimt/inspect/diagnosis.h>
#include <glimt/render/data_passes.h>
#include <glimt/render/light_sources.h>
#include <glimt/render/notes.h>
#include <glimt/render/resolve.h>
#include <glimt/scene/missing.h>
#include <glimt/session/checkpointer.h>
#include <glimt/session/session.h>
#include <glimt/store/shards.h>

#include <fmt/format.h>

#include <atomic>
#include <utility>

namespace glimt {
namespace {

void call(const auto& callback, auto&&... arguments) {
    if (callback) callback(std::forward<decltype(arguments)>(arguments)...);
}

Request request_of(const Options& options) {
    Request request{
        options.passes, options.noise, options.shard.value_or(Shard{}), {!options.no_learning, options.unbiased}};
    if (options.denoise) request.passes.insert({Pass::GuideAlbedo, Pass::GuideNormal});
    return request;
}

/// The count at which a render ends, unless the time or the noise ends it sooner.
int most_samples(const Options& options, const Scene& scene) {
    constexpr int most_for_noise = 4096;
    if (options.spp) return *options.spp;
    if (options.seconds) return ImageSettings::spp_limit;
    return options.noise ? most_for_noise : scene.image.spp;
}

bool denoises(const Options& options) { return options.denoise && !options.shard; }

}  // namespace

Rendering Session::render(Options options, const Callbacks& callbacks) {
    if (denoises(options) && (!denoiser_ || denoiser_threads_ != options.execution.threads)) {
        denoiser_ = std::make_unique<Denoiser>(options.execution.threads);
        denoiser_threads_ = options.execution.threads;
    }
    std::optional<FileLock> lock;
    if (!options.checkpoint.empty()) {
        lock.emplace(options.checkpoint);
        check_writable(options.checkpoint);
        leftovers_.remove(options.checkpoint);
    }
    return about_input(callbacks.warn, [&](const Warn& warn) {
        Callbacks named = callbacks;
        if (named.warn) named.warn = warn;
        Rendering result{.inputs = input_files(options), .checkpoint = options.checkpoint};
        if (options.no_color) {
            result.picture = without_color(options, named);
            return result;
        }
        Accumulation accumulation = start(options, named, result.statistics);
        trace(accumulation, options, named, result);
        if (result.is_stopped && options.shard) return result;
        resolve_picture(std::move(accumulation), options, result);
        if (!result.lacks_passes) finish(options, named, result);
        return result;
    });
}

double Session::light_paths_per_sample(const Options& options) {
    return about_input({}, [&](const Warn&) {
        const Renderer& renderer = prepared_.for_render(options);
        const Request request = request_of(options);
        const FilmFormat film = film_format_for(renderer, request);
        const int samples = most_samples(options, scene());
        prepared_.trainer.train_for(renderer, request.method, static_cast<uint32_t>(film.light_groups.size()),
                                    samples - 1);
        // A crop traces the light paths of the whole frame.
        const double share = 1.0 * film.region.width * film.region.height / film.frame_width / film.frame_height;
        return prepared_.trainer.light_paths_per_sample(scene().image, samples) / share;
    });
}

Picture Session::without_color(const Options& options, const Callbacks& callbacks) {
    Request request;
    std::ranges::copy_if(options.passes, std::inserter(request.passes, request.passes.end()), is_data);
    if (const auto other = std::ranges::find_if_not(options.passes, is_data); other != options.passes.end()) {
        throw Error(
            {}, fmt::format("the pass {} is sampled with the colour, so --no-color cannot make it", name_of(*other)));
    }
    const Renderer& renderer = prepared_.for_render(options);
    check_missing(missing_files(scene()), options.allow_missing,
                  [&](const Message& message) { call(callbacks.warn, message); });
    const Region region = renderer.film_format().region;
    call(callbacks.on_start, scene());
    Picture picture{.color = {region.width, region.height, 0, std::vector<float>{}},
                    .passes = data_passes(renderer, request)};
    add_notes(picture, scene(), 1, request.passes.contains(Pass::Id));
    return picture;
}

/// Builds the scene, and gives an empty film or the checkpoint's. The options gain what that file records.
Accumulation Session::start(Options& options, const Callbacks& callbacks, Statistics& statistics) {
    const Stopwatch clock;
    const Warn warn = [&](const Message& message) { call(callbacks.warn, message); };
    std::optional<RecordedSettings> recorded;
    if (std::filesystem::exists(options.checkpoint)) {
        recorded = recorded_settings(options.checkpoint);
        if (!options.max_depth && !prepared_.loaded_image().max_depth) options.max_depth = recorded->max_depth;
        if (!options.overrides.size && !prepared_.current().has_size) options.overrides.size = recorded->size;
        scene_fingerprint(recorded->format);
    }
    if (!options.checkpoint.empty() || options.shard) scene_fingerprint(file_format);
    const Renderer& renderer = prepared_.for_render(options);
    statistics.build = clock.seconds();
    check_missing(missing_files(scene()), options.allow_missing, warn);
    if (options.unbiased && has_unreachable_light(renderer) &&
        (view_for_light_tracing(renderer) == nullptr || has_role(scene(), Role::ShadowCatcher))) {
        warn({.cause = "with this camera or on a shadow catcher, --unbiased loses the caustics of point lights and of "
                       "suns of no width",
              .fix = "leave out --unbiased"});
    }
    call(callbacks.on_start, scene());

    Request request = request_of(options);
    request.passes.insert(callbacks.frame_passes.begin(), callbacks.frame_passes.end());
    if (!recorded) return start_accumulation(renderer, request);
    Accumulation resumed =
        load_checkpoint(options.checkpoint, renderer, request, fingerprint(options, recorded->format), warn);
    const int most = most_samples(options, scene());
    if (const int reached =
            resumed.film.is_ahead.empty() ? resumed.samples : static_cast<int>(resumed.film.ahead_samples);
        reached > most) {
        throw Error({options.checkpoint},
                    fmt::format("the checkpoint has {} samples a pixel, more than the {} asked for", reached, most),
                    fmt::format("give --spp {} or more", reached));
    }
    call(callbacks.on_resume, resumed.samples);
    return resumed;
}

/// Adds samples until the options or the callbacks end it, and saves the checkpoint.
void Session::trace(Accumulation& accumulation, const Options& options, const Callbacks& callbacks, Rendering& result) {
    Stopwatch step;
    const bool has_checkpoint = !options.checkpoint.empty();
    Checkpointer checkpointer(options, has_checkpoint ? fingerprint(options, file_format) : Fingerprint{},
                              accumulation.samples);

    // An exception in mid-round would leave a film that cannot be saved, so it cancels the render and is thrown later.
    std::exception_ptr thrown;
    std::atomic<bool> has_thrown = false;
    const auto deferring = [&](const auto& work) {
        try {
            if (!has_thrown) work();
        } catch (...) {
            if (!has_checkpoint) throw;
            thrown = std::current_exception();
            has_thrown = true;
        }
    };
    const auto is_cancelled = [&] { return has_thrown || (callbacks.is_cancelled && callbacks.is_cancelled()); };
    const auto show_frame = [&](double done) {
        if (callbacks.on_frame) callbacks.on_frame(resolve(accumulation, renderer(), {callbacks.frame_passes}), done);
    };
    double share_done = 0;
    const auto progress = [&](double done) { deferring([&] { call(callbacks.progress, share_done = done); }); };
    // Training reports no progress, but that callback is where a library hears Ctrl-C.
    const auto poll = [&] {
        progress(share_done);
        return is_cancelled();
    };
    const auto after_round = [&] {
        deferring([&] {
            checkpointer.save_if_due(accumulation, [&](const Message& why) { call(callbacks.on_save_failure, why); });
            show_frame(share_done);
        });
        return !is_cancelled();
    };

    const int most = most_samples(options, scene());
    accumulation.trainer = std::exchange(prepared_.trainer, {});
    accumulate(accumulation, renderer(),
               {.samples = most,
                .seconds = options.seconds.value_or(infinity<double>),
                .round_seconds = min(options.checkpoint_seconds.value_or(1), callbacks.on_frame ? 0.25 : 1),
                .progress = progress,
                .after_round = after_round,
                .is_cancelled = poll});
    prepared_.trainer = std::move(accumulation.trainer);

    Statistics& statistics = result.statistics;
    statistics.render = step.lap();
    result.checkpoint_failure = checkpointer.save(accumulation);
    statistics.write = step.lap();
    deferring([&] { show_frame(1); });
    if (thrown) {
        if (result.checkpoint_failure) call(callbacks.on_save_failure, *result.checkpoint_failure);
        std::rethrow_exception(thrown);
    }
    statistics.counts = accumulation.counts;
    statistics.techniques = accumulation.techniques;
    statistics.samples = accumulation.samples;
    statistics.mean_samples = mean_samples(accumulation);
    statistics.noisy_share = share_still_noisy(accumulation);
    result.is_stopped = is_cancelled() && accumulation.samples < most && statistics.noisy_share > 0;
}

/// It takes the film, whose memory is better spent on data passes, denoising and encoding.
// NOLINTNEXTLINE(performance-unnecessary-value-param): see above.
void Session::resolve_picture(Accumulation accumulation, const Options& options, Rendering& result) {
    const Stopwatch clock;
    try {
        result.picture = resolve(accumulation, renderer(), request_of(options));
        accumulation.film.sums = FixedSums();
        accumulation.variance = {};
        result.picture.passes.merge(data_passes(renderer(), request_of(options)));
    } catch (const std::bad_alloc&) {
        if (options.shard) throw;
        result.picture.passes.clear();
        if (pixel_count(result.picture.color) == 0) result.picture = resolve(accumulation, renderer(), {});
        result.lacks_passes = true;
    }
    if (options.bits) result.picture.finish.bits = *options.bits;
    if (options.primaries) result.picture.finish.primaries = *options.primaries;
    if (result.is_stopped) note_stop(result.picture);
    // One that was stopped in its first round may be black for that reason alone.
    if (accumulation.samples > 0) result.findings = diagnose(result.picture, accumulation, renderer());
    for (Message& finding : result.findings) finding = about(prepared_.current().name, finding);
    result.statistics.resolve = clock.seconds();
}

/// Encodes a shard, or denoises a whole picture.
void Session::finish(const Options& options, const Callbacks& callbacks, Rendering& result) {
    Stopwatch step;
    if (options.shard) {
        Fingerprint job = fingerprint(options, file_format);
        job["--spp"] = std::to_string(result.statistics.samples);
        if (options.passes.contains(Pass::Motion)) job["--fps"] = fmt::to_string(scene().image.frames_per_second);
        result.shard = encode_shard(result.picture, *options.shard, job, options.execution.accelerator);
        result.statistics.write += step.lap();
    }
    if (denoises(options)) call(callbacks.on_denoise, result);
    result.denoiser_failure = try_to_denoise(result.picture, denoises(options) ? denoiser_.get() : nullptr);
    result.statistics.denoise = step.lap();
}

}  // namespace glimt
