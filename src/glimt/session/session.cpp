#include <glimt/base/stopwatch.h>
#include <glimt/image/color_space.h>
#include <glimt/image/read.h>
#include <glimt/inspect/description.h>
#include <glimt/io/json/json.h>
#include <glimt/render/cameras.h>
#include <glimt/scene/missing.h>
#include <glimt/session/session.h>
#include <glimt/store/output_files.h>
#include <glimt/studio/studio.h>

#include <cfenv>
#include <thread>

namespace glimt {
namespace {

/// Calls `work` with a `Warn`. What it says or throws is about `name`, unless it names a file.
auto on_behalf_of(const std::string& name, const Warn& warn, const auto& work) {
    try {
        return work([&](const Message& message) { warn(about(name, message)); });
    } catch (const Error& error) {
        throw Error(about(name, error.message()));
    }
}

/// Passes on what the calling thread hears now and then, with that thread's own treatment of denormals.
Progress for_the_host(const Progress& progress) {
    if (!progress) return {};
    std::fenv_t hosts{};
    std::fegetenv(&hosts);
    return [&progress, hosts, caller = std::this_thread::get_id(), since = Stopwatch()](double done) mutable {
        if (std::this_thread::get_id() != caller || (since.seconds() < 0.1 && done < 1)) return;
        std::fenv_t ours{};
        std::fegetenv(&ours);
        std::fesetenv(&hosts);
        progress(done);
        std::fesetenv(&ours);
        since = {};
    };
}

/// The host program may change its working folder before it saves a picture.
void make_paths_absolute(Scene& scene) {
    std::error_code unknown;
    for (auto* paths : {&scene.sources, &scene.unread}) {
        for (std::string& path : *paths) path = std::filesystem::absolute(path, unknown).string();
    }
}

}  // namespace

std::unique_ptr<LiveScene> LiveScene::load(const Source& source, const LoadOptions& options, const Warn& warn) {
    json::Outline outline;
    Input input;
    if (const auto* path = std::get_if<std::filesystem::path>(&source)) {
        input = on_behalf_of(path->string(), warn,
                             [&](const Warn& named) { return read_input(*path, options.model, named, &outline); });
    } else {
        check_model_options({}, options.model, warn);
        const auto& document = std::get<json::Document>(source);
        input = {read_scene(document, warn, &outline), document.file};
    }
    make_paths_absolute(input.scene);
    for (const Message& message : missing_files(input.scene)) warn(about(input.name, message));
    if (const auto& size = options.staging.size) {
        resize_image(input.scene, size->front(), size->back());
        for (Camera& camera : input.scene.cameras) camera.aspect.reset();
    }
    if (const auto& up = options.staging.up) set_up_axis(input.scene, *up);
    return std::make_unique<LiveScene>(std::move(input), std::move(outline));
}

std::unique_ptr<LiveScene> LiveScene::unpack(ParcelView pieces) {
    json::Outline outline;
    Input input;
    glimt::unpack(pieces, input, outline);
    return std::make_unique<LiveScene>(std::move(input), std::move(outline));
}

LiveScene::LiveScene(Input input, json::Outline outline)
    : director_(std::move(input)), editor_(director_.scene(), std::move(outline)) {}

Parcel LiveScene::pack() { return glimt::pack(director_.input(), editor_.outline()); }

Settings LiveScene::read_settings(const json::Document& options, const Warn& warn) {
    Settings settings = glimt::read_settings(options, [&](const std::filesystem::path& path, bool allow_missing) {
        std::error_code unknown;  // Reading it reports that.
        const auto written = last_write_time(path, unknown);
        if (unknown || identity_of(path) != map_.path || written != map_.written) {
            try {
                map_ = {identity_of(path), written, std::make_shared<const Image>(in_rec709(read_image(path, warn)))};
            } catch (const Error& error) {
                check_missing({&error.message(), 1}, allow_missing, warn);
                map_ = {};
            }
        }
        return map_.image;
    });
    on_behalf_of(director_.name(), warn, [&](const Warn& named) { director_.check(settings, named); });
    return settings;
}

Rendering LiveScene::render(const Settings& settings, const Warn& warn, const Progress& progress) {
    const bool denoises = settings.sampling.denoise && !settings.sampling.shard;
    if (denoises && (!denoiser_ || denoiser_threads_ != settings.execution.threads)) {
        denoiser_ = std::make_unique<Denoiser>(settings.execution.threads);
        denoiser_threads_ = settings.execution.threads;
    }
    Picture picture = on_behalf_of(director_.name(), warn, [&](const Warn& named) {
        return director_.shoot(settings, named, for_the_host(progress));
    });
    std::optional<Message> failure = denoises ? try_to_denoise(picture, denoiser_.get()) : std::nullopt;
    return {std::move(picture), input_files(settings), std::move(failure)};
}

std::vector<std::string> LiveScene::input_files(const Settings& settings) const {
    std::vector<std::string> files = files_named_by(scene());
    if (map_.image && map_.image == settings.staging.environment) files.push_back(map_.path.string());
    return files;
}

void LiveScene::query(const Settings& settings, const std::function<void(const Probe&)>& ask) {
    on_behalf_of(director_.name(), {}, [&](const Warn&) { ask(director_.probe(settings)); });
}

std::string LiveScene::describe(const Settings& settings) {
    return on_behalf_of(director_.name(), {},
                        [&](const Warn&) { return to_text(glimt::describe(director_.undressed(settings))); });
}

void LiveScene::set_camera(const json::Document& camera, const Warn& warn) {
    editor_.set_camera(director_.edit(Renderer::Change::Arrangement), camera, warn);
}

void LiveScene::move_camera(const json::Document& pose, const Warn& warn) {
    Scene& scene = director_.edit(Renderer::Change::Arrangement);
    const bool is_automatic = scene.cameras.empty();
    if (is_automatic) {
        scene.cameras = cameras_of(scene);
        scene.cameras.front().name = "camera1";
    }
    try {
        editor_.move_camera(scene, pose, warn);
    } catch (...) {
        if (is_automatic) scene.cameras.clear();
        throw;
    }
}

void LiveScene::move_object(const std::string& name, const json::Document& placement) {
    editor_.move_object(director_.edit(Renderer::Change::Arrangement), name, placement);
}

void LiveScene::set_material(const std::string& name, const json::Document& material, const Warn& warn) {
    Scene& scene = director_.edit(Renderer::Change::Materials);
    editor_.set_material(scene, name, material, warn);
    make_paths_absolute(scene);
}

}  // namespace glimt
