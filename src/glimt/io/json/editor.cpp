#include <glimt/base/text.h>
#include <glimt/io/json/editor.h>
#include <glimt/io/json/models.h>
#include <glimt/scene/moment.h>

#include <fmt/core.h>

#include <span>
#include <utility>

namespace glimt::json {
namespace {

Error unknown_name(const Location& at, std::string_view noun, const std::string& name, const auto& things) {
    Words known;
    for (const auto& thing : things) {
        if (!thing.name.empty()) known.push_back(thing.name);
    }
    return {at, fmt::format("unknown {} {}", noun, quote(name)), suggest(name, known)};
}

bool has_keyed(const Outline& outline, const Handle& handle) {
    return handle.is_keyed ||
           std::ranges::any_of(handle.children, [&](uint32_t child) { return has_keyed(outline, outline[child]); });
}

/// Updates the world transforms of the handle and its descendants.
void follow(Outline& outline, const Handle& handle, Scene& scene) {
    const Frame<double> frame = handle.outer * handle.local;
    if (handle.has_shape) scene.objects[handle.first_object].placement = frame;
    if (handle.medium) scene.media[*handle.medium].placement = frame * handle.medium_placement;
    if (handle.copy) {
        Model placed = place_model(*handle.copy, {frame});
        for (size_t i = 0; i < placed.objects.size(); ++i) {
            Object& object = scene.objects[handle.first_object + i];
            object.placement = placed.objects[i].placement;
            object.chain = std::move(placed.objects[i].chain);
        }
        std::ranges::move(placed.lights, scene.lights.begin() + handle.first_light);
    }
    for (const uint32_t child : handle.children) {
        outline[child].outer = frame;
        follow(outline, outline[child], scene);
    }
}

/// Moves the scene into a builder, runs a reader of scene files on it, and moves it back.
void read_into(Scene& scene, SceneBuilder& builder, const Warn& warn, const std::function<void(Context&)>& read) {
    Context context{warn, scene.convention, std::exchange(builder, {})};
    const size_t sources = scene.sources.size(), unread = scene.unread.size(), missing = scene.missing.size();
    const size_t textures = scene.textures.size(), media = scene.media.size();
    std::swap(scene, context.builder.scene);
    const auto give_back = [&] {
        std::swap(scene, context.builder.scene);
        builder = std::move(context.builder);
    };
    try {
        read(context);
    } catch (...) {
        give_back();
        scene.sources.resize(sources);
        scene.unread.resize(unread);
        scene.missing.resize(missing);
        scene.textures.resize(textures);
        scene.media.resize(media);
        throw;
    }
    give_back();
    // Files that an edit reads are not sources of the job, but no output may replace them either.
    for (const std::string& path : std::span(scene.sources).subspan(sources)) {
        if (std::ranges::count(scene.unread, path) == 0) scene.unread.push_back(path);
    }
    scene.sources.resize(sources);
    if (!context.has_keyframes) return;
    scene.image.time = scene.image.time.value_or(0);
    pose(scene);
}

void replace_material(const Document& entry, Context& context) {
    const Value value = Value(entry).members().front();
    std::vector<Material>& materials = context.builder.scene.materials;
    for (uint32_t i = 0; i < materials.size(); ++i) context.material_indices.emplace(materials[i].name, i);
    std::vector<MissingFile>& missing = context.builder.scene.missing;
    const size_t missing_before = missing.size();
    const Material material = read_material(value, context);
    if (missing.size() > missing_before) throw Error(missing[missing_before].message);
    context.builder.report_warnings(context.warn);
    const uint32_t first = context.material_indices.at(material.name);
    if (const auto* mix = std::get_if<MixSurface>(&material.surface);
        mix != nullptr && max(mix->first, mix->second) >= first) {
        value.fail("can only be a mix of materials that come before it in the scene");
    }
    std::erase_if(missing, [&](const MissingFile& file) {
        return file.material && materials[*file.material].name == material.name;
    });
    for (Material& old : materials) {
        if (old.name != material.name) continue;
        const std::optional<MediumBoundary> boundary = material.filling ? std::nullopt : old.boundary;
        old = material;
        old.boundary = boundary;
    }
}

}  // namespace

Editor::Editor(const Scene& scene, Outline outline)
    : outline_(std::move(outline)), loaded_textures_(scene.textures.size()), loaded_media_(scene.media.size()) {
    for (uint32_t i = 0; i < outline_.size(); ++i) {
        if (!outline_[i].name.empty()) handles_.emplace(outline_[i].name, i);
    }
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): all edits are made alike, through the editor.
void Editor::set_camera(Scene& scene, const Document& camera, const Warn& warn) {
    SceneBuilder builder;
    read_into(scene, builder, warn, [&](Context& context) {
        const Value value(camera);
        std::vector<Camera>& cameras = context.builder.scene.cameras;
        Camera made = read_camera(value, context);
        made.name = value.text_or("name", cameras.empty() ? "camera1" : cameras.front().name);
        const auto old = std::ranges::find(cameras, made.name, &Camera::name);
        (old != cameras.end() ? *old : cameras.emplace_back()) = std::move(made);
    });
}

void Editor::move_camera(Scene& scene, const Document& pose, const Warn& warn) {
    const Words aims{"target", "up", "rotate", "yaw", "pitch", "roll", "R"};
    const Value given(pose);
    given.allow_keys("a camera's pose", aims, {"name", "position", "t"});
    const std::string name = given.text_or("name", scene.cameras.front().name);
    const auto found = std::ranges::find(scene.cameras, name, &Camera::name);
    if (found == scene.cameras.end()) throw unknown_name(given.location(), "camera", name, scene.cameras);

    Camera& camera = *found;
    Document whole = pose;
    if (!given.has_any({"position", "t"})) {
        const auto [x, y, z] = camera.pose.origin;
        std::get<std::vector<Member>>(whole.root.data).push_back({"position", 0, {std::vector<Node>{{x}, {y}, {z}}}});
    }
    Camera moved;
    SceneBuilder builder;
    read_into(scene, builder, warn, [&](Context& context) { moved = read_camera(Value(whole), context); });
    if (!given.has_any(aims)) {
        moved.pose.axes = camera.pose.axes;
    } else if (!given.find("R") && mirrors(moved.pose.axes) != mirrors(camera.pose.axes)) {
        moved.pose.axes.x = -moved.pose.axes.x;  // A pbrt camera may be of either handedness.
    }
    camera.pose = moved.pose;
    camera.target = moved.target;
    camera.chain.clear();
    if (camera.lens_radius == 0) camera.focus_distance = moved.focus_distance;
}
// NOLINTEND(readability-convert-member-functions-to-static)

uint32_t Editor::find_handle(const Scene& scene, const std::string& name, const Location& at) {
    const size_t count =
        handles_.contains(name) ? handles_.count(name) : std::ranges::count(scene.objects, name, &Object::name);
    if (count > 1)
        throw Error(at, fmt::format("{} objects are named {}", count, quote(name)), "give each its own name");
    if (count == 0) {
        std::vector<Object> named = scene.objects;
        for (const Handle& handle : outline_) named.push_back({handle.name});
        throw unknown_name(at, "object", name, named);
    }
    if (const auto found = handles_.find(name); found != handles_.end()) return found->second;
    const auto object = std::ranges::find(scene.objects, name, &Object::name);
    Handle& handle = outline_.emplace_back(Handle{.name = name,
                                                  .is_keyed = !object->chain.empty(),
                                                  .first_object = static_cast<uint32_t>(object - scene.objects.begin()),
                                                  .has_shape = true});
    set_local(handle, object->placement);
    return handles_.emplace(name, outline_.size() - 1)->second;
}

void Editor::move_object(Scene& scene, const std::string& name, const Document& placement) {
    const Value given(placement);
    given.allow_keys("a placement", {"scale", "rotate", "translate", "matrix"});
    Handle& handle = outline_[find_handle(scene, name, given.location())];
    if (has_keyed(outline_, handle)) {
        throw Error(given.location(),
                    fmt::format("keyframes place {} or what it carries, so it cannot be moved", quote(name)));
    }
    Handle revised = handle;
    revise_placement(revised, given, scene.convention);
    check_placement(given, revised.outer * revised.local);
    handle = std::move(revised);
    follow(outline_, handle, scene);
    if (scene.image.time) pose(scene);
}

void Editor::set_material(Scene& scene, const std::string& name, const Document& material, const Warn& warn) {
    if (std::ranges::count(scene.materials, name, &Material::name) == 0) {
        throw unknown_name(Value(material).location(), "material", name, scene.materials);
    }
    const auto apply = [&](Recipe& recipe, const Warn& listener) {
        read_into(scene, recipe.builder, listener, [&](Context& context) { replace_material(recipe.entry, context); });
    };
    Recipe recipe{{{std::vector<Member>{{name, material.root.line, material.root}}}, material.file, material.places}};
    apply(recipe, warn);  // Any error is thrown here, before a material is replaced.
    materials_[name] = std::move(recipe);
    scene.textures.resize(loaded_textures_);
    scene.media.resize(loaded_media_);
    for (auto& entry : materials_) apply(entry.second, [](const Message&) {});
}

}  // namespace glimt::json
