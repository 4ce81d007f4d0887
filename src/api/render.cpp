#include <glimt/base/text.h>
#include <glimt/render.h>
#include <glimt/session/library.h>

namespace glimt::render {

struct Image::Contents {
    Contents(Rendering made, Warn listener) : rendering(std::move(made)), warn(std::move(listener)) {
        const Picture& picture = rendering.picture;
        if (picture.color.channels == 4 && !picture.finish.keeps_alpha) {
            flat = over(picture.color, picture.finish.background);
        }
    }

    Rendering rendering;
    /// The colour over its background, if that is still to be put in.
    std::optional<glimt::Image> flat;
    Warn warn;
};

struct Scene::Contents {
    std::unique_ptr<Session> scene;
    Warn warn;
};

namespace {

using json::Node;

Warn or_silence(Warn warn) {
    return warn ? std::move(warn) : [](const Message&) {};
}

template <class T>
Node node_of(const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        return {value};
    } else if constexpr (std::is_arithmetic_v<T>) {
        return {static_cast<double>(value)};
    } else if constexpr (std::is_convertible_v<T, std::string>) {
        return {std::string(value)};
    } else {
        std::vector<Node> items(value.size());
        std::ranges::transform(value, items.begin(), node_of<typename T::value_type>);
        return {std::move(items)};
    }
}

/// Options go the way of Python's keywords, and so meet the same checks.
class Keywords {
  public:
    Keywords& operator()(const char* key, const auto& value) {
        members_.push_back({key, 0, node_of(value)});
        return *this;
    }
    template <class T>
    Keywords& operator()(const char* key, const std::optional<T>& value) {
        return value ? (*this)(key, *value) : *this;
    }

    [[nodiscard]] json::Document named(const std::string& name) const { return {{members_}, name}; }

  private:
    std::vector<json::Member> members_;
};

json::Document keywords_of(const LoadOptions& o) {
    Keywords add;
    add("size", o.size)("up", o.up)("smooth", o.smooth);
    return add("scene", o.scene)("variant", o.variant)("animation", o.animation).named("options");
}

json::Document keywords_of(const Options& o) {
    const Viewing& v = o.viewing;
    Keywords add;
    if (v.threads != 0) add("threads", v.threads);
    if (o.seed) add("seed", std::to_string(*o.seed));  // A number would lose its last bits.
    add("size", v.size)("camera", v.camera)("view", v.view)("isa", v.isa)("accel", v.accel)("tile", o.tile);
    add("at", v.at)("frame", v.frame)("fps", v.fps)("shutter", v.shutter)("turntable", v.turntable);
    add("spp", o.spp)("max_depth", o.max_depth)("filter", o.filter)("crop", o.crop)("allow_missing", o.allow_missing);
    add("env", o.env)("env_rotate", o.env_rotate)("env_strength", o.env_strength)("ignore_lights", o.ignore_lights);
    add("no_ground", o.no_ground)("background", o.background)("transparent", o.transparent);
    add("passes", o.passes)("denoise", o.denoise)("tonemap", o.tonemap)("exposure", o.exposure)("bits", o.bits);
    add("time", o.time)("noise", o.noise)("clamp", o.clamp)("shard", o.shard);
    add("no_learning", o.no_learning)("unbiased", o.unbiased);
    return add("checkpoint", o.checkpoint)("checkpoint_every", o.checkpoint_every).named("options");
}

json::Document parsed(std::string_view text, const std::string& name) { return {json::parse_tree(text, name), name}; }

template <class T>
Pixels<T> pixels_of(const glimt::Image& image) {
    return {image.width, image.height, image.channels, std::get<std::vector<T>>(image.values)};
}

const glimt::Image& pass_of(const Picture& picture, std::string_view name) {
    const std::optional<PassLayer> pass = layer_named(name);
    if (pass && picture.passes.contains(*pass)) return picture.passes.at(*pass);
    std::string held;
    for (const auto& [layer, image] : picture.passes) held += (held.empty() ? ", only " : ", ") + quote(layer.name);
    throw Error({}, "the image has no pass " + quote(name) + held,
                "ask for one of its layers, or name it in Options::passes");
}

glimt::Options read_options(const Options& options, Session& scene, const Warn& warn) {
    return library::read_options(scene, keywords_of(options), warn);
}

std::vector<std::optional<Hit>> hits_of(Session& scene, const glimt::Options& options, size_t count,
                                        bool cull_backfaces, const auto& ray) {
    std::vector<std::optional<Hit>> hits(count);
    const auto keep = [&](size_t i, const std::optional<ExactHit>& c) {
        if (c) hits[i] = {c->t, c->position, c->normal, c->front, c->weights, c->uv, c->object, c->primitive};
    };
    scene.query(options, [&](const RayCaster& caster) {
        caster.trace(0, count, [&](size_t i) { return ray(caster, i); }, cull_backfaces, keep);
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

Scene Scene::load(const std::filesystem::path& path, Warn warn, const LoadOptions& options) {
    warn = or_silence(std::move(warn));
    return Scene(std::make_unique<Contents>(library::load(path, keywords_of(options), warn), warn));
}

Scene Scene::parse(std::string_view json, const std::filesystem::path& file, Warn warn, const LoadOptions& options) {
    warn = or_silence(std::move(warn));
    return Scene(
        std::make_unique<Contents>(library::load(parsed(json, file.string()), keywords_of(options), warn), warn));
}

Image Scene::render(const Options& options) {
    Session& scene = *contents_->scene;
    const Warn& warn = contents_->warn;
    const auto image_of = [&](Rendering made) {
        return Image(std::make_shared<const Image::Contents>(std::move(made), warn));
    };
    std::function<void(Rendering)> preview;
    if (options.preview) preview = [&](Rendering frame) { options.preview(image_of(std::move(frame))); };
    Image image = image_of(library::render(scene, read_options(options, scene, warn), warn, options.progress, preview));
    if (const auto& failure = image.contents_->rendering.denoiser_failure) throw DenoiserError(*failure, image);
    return image;
}

std::vector<std::optional<Hit>> Scene::trace(std::span<const Ray<double>> rays, const RayLimits& limits,
                                             const Viewing& viewing) {
    auto& [scene, warn] = *contents_;
    return hits_of(*scene, read_options({viewing}, *scene, warn), rays.size(), limits.cull_backfaces,
                   [&](const RayCaster&, size_t i) { return RayRange{rays[i], limits.t_min, limits.t_max}; });
}

std::vector<std::optional<Hit>> Scene::pick(std::span<const Vector2<double>> points, const Viewing& viewing) {
    auto& [scene, warn] = *contents_;
    return hits_of(*scene, read_options({viewing}, *scene, warn), points.size(), false,
                   [&](const RayCaster& caster, size_t i) { return caster.ray_through(points[i]); });
}

std::vector<Sighting> Scene::project(std::span<const Point<double>> points, const Viewing& viewing) {
    std::vector<Sighting> sightings(points.size());
    auto& [scene, warn] = *contents_;
    scene->query(read_options({viewing}, *scene, warn), [&](const RayCaster& caster) {
        std::ranges::transform(caster.project(points), sightings.begin(), [](const glimt::Sighting& seen) {
            return Sighting{seen.pixel, seen.depth, seen.in_frame, seen.visible};
        });
    });
    return sightings;
}

std::vector<std::string> Scene::objects() const { return names_in(contents_->scene->objects(), &Object::name); }

void Scene::move_camera(Point<double> position, Point<double> target) {
    Keywords add;
    add("position", std::array{position.x, position.y, position.z})("target", std::array{target.x, target.y, target.z});
    contents_->scene->move_camera(add.named("move_camera"), contents_->warn);
}

void Scene::move_object(const std::string& name, const Frame<double>& placement) {
    const std::array<double, 16> rows = to_rows(to_matrix(placement));
    const Node matrix{
        std::make_shared<const json::Table>(std::vector<size_t>{4, 4}, std::vector(rows.begin(), rows.end()))};
    contents_->scene->move_object(name, {{std::vector<json::Member>{{"matrix", 0, matrix}}}, "move_object"});
}

void Scene::set_camera(std::string_view json) {
    contents_->scene->set_camera(parsed(json, "set_camera"), contents_->warn);
}

void Scene::set_material(const std::string& name, std::string_view json) {
    contents_->scene->set_material(name, parsed(json, "set_material"), contents_->warn);
}

}  // namespace glimt::render
