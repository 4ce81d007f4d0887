#include <glimt/base/text.h>
#include <glimt/render.h>
#include <glimt/session/session.h>

namespace glimt::render {

struct Image::Contents {
    Rendering rendering;
    /// The colour over its background, if that is still to be put in.
    std::optional<glimt::Image> flat;
    Warn warn;
};

struct Scene::Contents {
    std::unique_ptr<LiveScene> scene;
    Warn warn;
};

namespace {

using json::Node;

Warn or_silence(Warn warn) {
    return warn ? std::move(warn) : [](const Message&) {};
}

Node list_of(const auto&... numbers) { return {std::vector<Node>{{static_cast<double>(numbers)}...}}; }

/// Options go the way of Python's keywords, and so meet the same checks.
json::Document document_of(std::vector<json::Member> members, const std::string& name) {
    return {{std::move(members)}, name};
}

json::Document parsed(std::string_view text, const std::string& name) { return {json::parse_tree(text, name), name}; }

template <class T>
Pixels<T> pixels_of(const glimt::Image& image) {
    return {image.width, image.height, image.channels, std::get<std::vector<T>>(image.values)};
}

const glimt::Image& pass_of(const Picture& picture, std::string_view name) {
    const std::optional<Pass> pass = pass_named(name);
    if (pass && picture.passes.contains(*pass)) return picture.passes.at(*pass);
    throw Error({}, "the image has no pass " + quote(name), "name it in Options::passes");
}

Settings settings_of(const Options& options, LiveScene& scene, const Warn& warn) {
    const auto& [size, camera, at, threads] = options.viewing;
    std::vector<json::Member> keys{{"transparent", 0, {options.transparent}}, {"denoise", 0, {options.denoise}}};
    const auto add = [&](const char* key, const auto& number) {
        if (number) keys.push_back({key, 0, {static_cast<double>(*number)}});
    };
    add("at", at);
    add("spp", options.spp);
    add("max_depth", options.max_depth);
    add("threads", threads != 0 ? std::optional(threads) : std::nullopt);
    if (size) keys.push_back({"size", 0, list_of(size->front(), size->back())});
    if (camera) keys.push_back({"camera", 0, {*camera}});
    std::vector<Node> passes(options.passes.size());
    std::ranges::transform(options.passes, passes.begin(), [](const std::string& name) { return Node{name}; });
    keys.push_back({"passes", 0, {std::move(passes)}});

    Settings result = scene.read_settings(document_of(std::move(keys), "options"), warn);
    result.sampling.seed = options.seed;
    result.sampling.allow_missing = options.allow_missing;
    return result;
}

std::vector<std::optional<Hit>> hits_of(LiveScene& scene, const Settings& settings, size_t count, bool cull_backfaces,
                                        const auto& ray) {
    std::vector<std::optional<Hit>> hits(count);
    const auto keep = [&](size_t i, const std::optional<Contact>& c) {
        if (c) hits[i] = {c->t, c->position, c->normal, c->front, c->weights, c->uv, c->object, c->primitive};
    };
    scene.query(settings, [&](const Probe& probe) {
        probe.trace(0, count, [&](size_t i) { return ray(probe, i); }, cull_backfaces, keep);
    });
    return hits;
}

}  // namespace

std::string_view version() { return glimt::version(); }

Pixels<float> Image::color() const {
    const auto& flat = contents_->flat;
    return pixels_of<float>(flat ? *flat : contents_->rendering.picture.color);
}

Pixels<float> Image::pass(std::string_view name) const {
    if (pass_named(name) == Pass::Id) throw Error({}, "the pass \"id\" holds integers", "call Image::ids");
    return pixels_of<float>(pass_of(contents_->rendering.picture, name));
}

Pixels<uint32_t> Image::ids() const { return pixels_of<uint32_t>(pass_of(contents_->rendering.picture, "id")); }

void Image::save(const std::filesystem::path& path) const { glimt::save(contents_->rendering, path, contents_->warn); }

Scene::Scene(std::unique_ptr<Contents> contents) : contents_(std::move(contents)) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

Scene Scene::load(const std::filesystem::path& path, Warn warn) {
    warn = or_silence(std::move(warn));
    return Scene(std::make_unique<Contents>(LiveScene::load(path, {}, warn), warn));
}

Scene Scene::parse(std::string_view json, const std::filesystem::path& file, Warn warn) {
    warn = or_silence(std::move(warn));
    return Scene(std::make_unique<Contents>(LiveScene::load(parsed(json, file.string()), {}, warn), warn));
}

Image Scene::render(const Options& options) {
    auto& [scene, warn] = *contents_;
    Image::Contents made{scene->render(settings_of(options, *scene, warn), warn, options.progress), {}, warn};
    const Picture& picture = made.rendering.picture;
    if (picture.color.channels == 4 && !picture.finish.keeps_alpha)
        made.flat = over(picture.color, picture.finish.background);
    const auto contents = std::make_shared<const Image::Contents>(std::move(made));
    if (const auto& failure = contents->rendering.denoiser_failure) throw DenoiserError(*failure, Image(contents));
    return Image(contents);
}

std::vector<std::optional<Hit>> Scene::trace(std::span<const Ray<double>> rays, const RayLimits& limits,
                                             const Viewing& viewing) {
    auto& [scene, warn] = *contents_;
    return hits_of(*scene, settings_of({viewing}, *scene, warn), rays.size(), limits.cull_backfaces,
                   [&](const Probe&, size_t i) { return RayRange{rays[i], limits.t_min, limits.t_max}; });
}

std::vector<std::optional<Hit>> Scene::pick(std::span<const Vector2<double>> points, const Viewing& viewing) {
    auto& [scene, warn] = *contents_;
    return hits_of(*scene, settings_of({viewing}, *scene, warn), points.size(), false,
                   [&](const Probe& probe, size_t i) { return probe.ray_through(points[i]); });
}

std::vector<Sighting> Scene::project(std::span<const Point<double>> points, const Viewing& viewing) {
    std::vector<Sighting> sightings(points.size());
    auto& [scene, warn] = *contents_;
    scene->query(settings_of({viewing}, *scene, warn), [&](const Probe& probe) {
        std::ranges::transform(probe.project(points), sightings.begin(), [](const glimt::Sighting& seen) {
            return Sighting{seen.pixel, seen.depth, seen.in_frame, seen.visible};
        });
    });
    return sightings;
}

std::vector<std::string> Scene::objects() const {
    std::vector<std::string> names(contents_->scene->objects().size());
    std::ranges::transform(contents_->scene->objects(), names.begin(), &Object::name);
    return names;
}

void Scene::move_camera(Point<double> position, Point<double> target) {
    contents_->scene->move_camera(document_of({{"position", 0, list_of(position.x, position.y, position.z)},
                                               {"target", 0, list_of(target.x, target.y, target.z)}},
                                              "move_camera"),
                                  contents_->warn);
}

void Scene::move_object(const std::string& name, const Frame<double>& placement) {
    const std::array<double, 16> rows = to_rows(to_matrix(placement));
    const Node matrix{
        std::make_shared<const json::Table>(std::vector<size_t>{4, 4}, std::vector(rows.begin(), rows.end()))};
    contents_->scene->move_object(name, document_of({{"matrix", 0, matrix}}, "move_object"));
}

void Scene::set_camera(std::string_view json) {
    contents_->scene->set_camera(parsed(json, "set_camera"), contents_->warn);
}

void Scene::set_material(const std::string& name, std::string_view json) {
    contents_->scene->set_material(name, parsed(json, "set_material"), contents_->warn);
}

}  // namespace glimt::render
