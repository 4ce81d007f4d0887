#include <glimt/base/text.h>
#include <glimt/io/json/keyframes.h>
#include <glimt/io/json/models.h>
#include <glimt/io/json/shapes.h>

#include <set>
#include <utility>

namespace glimt::json {
namespace {

/// The object's "shape"; "file" for a model, and "group" for neither.
std::string kind_of(const Value& object) {
    object.exclude("file", {"shape"});
    if (const auto shape = object.find("shape")) return read_shape_kind(*shape);
    return object.find("file") ? "file" : "group";
}

void check_keys(const Value& object, const std::string& kind) {
    Words own = shape_keys(kind);
    if (kind == "file") own = model_keys;
    if (kind != "group") own.insert(own.end(), {"id", "medium"});
    own = joined({own, keyframe_keys});
    object.allow_keys(
        kind == "file" ? "a file object" : "a " + kind,
        {"name", "shape", "file", "material", "role", "scale", "rotate", "translate", "matrix", "children"}, own);
}

std::optional<uint32_t> read_id(const Value& object) {
    constexpr int64_t limit = int64_t{1} << 24;  // A float image holds every whole number up to here.
    const std::optional<Value> id = object.find("id");
    return id ? std::optional(static_cast<uint32_t>(id->integer(0, limit))) : std::nullopt;
}

Role read_role(const Value& role) {
    return role.choice<Role>("role", {"visible", "hidden_from_camera", "shadow_catcher", "holdout"});
}

/// The settings that children inherit from a group.
struct Traits {
    std::optional<uint32_t> material{};
    Role role = Role::Visible;
};

class ObjectReader {
  public:
    explicit ObjectReader(Context& context) : context_(context), builder_(context.builder), models_(context) {}

    /// `parent_handle` is the index of the parent's handle, if it has one.
    void read(const Value& object, const Place& parent, const Traits& inherited,
              std::optional<uint32_t> parent_handle) {
        const std::string kind = kind_of(object);
        check_keys(object, kind);
        const std::string name = object.text_or("name", "");
        const Place place = read_place(object, parent, context_);
        Handle handle{.name = name,
                      .outer = parent.frame,
                      .is_keyed = !place.chain.empty(),
                      .first_object = static_cast<uint32_t>(builder_.scene.objects.size()),
                      .first_light = static_cast<uint32_t>(builder_.scene.lights.size())};
        Traits traits = inherited;
        if (const auto material = object.find("material")) traits.material = find_material(*material);
        if (object.find("medium")) traits.material = read_volume(object, place.frame, handle);
        if (const auto role = object.find("role")) traits.role = read_role(*role);

        for (Object& piece : read_pieces(object, kind, place, traits.material, handle)) {
            if (!name.empty()) piece.name = name;
            piece.id = read_id(object);
            piece.role = traits.role;
            builder_.add_object(std::move(piece));
        }
        const std::optional<uint32_t> kept = keep(std::move(handle), object, parent_handle);
        for (const Value& child : object.items_of("children")) {
            read(child, place, kind == "group" ? traits : inherited, kept);
        }
    }

  private:
    /// Adds the handle to the outline if it can ever be moved, and gives its index.
    [[nodiscard]] std::optional<uint32_t> keep(Handle handle, const Value& object,
                                               std::optional<uint32_t> parent_handle) const {
        Outline* outline = context_.outline;
        if (outline == nullptr || (handle.name.empty() && !parent_handle)) return std::nullopt;
        const auto index = static_cast<uint32_t>(outline->size());
        revise_placement(handle, object, context_.world);
        outline->push_back(std::move(handle));
        if (parent_handle) (*outline)[*parent_handle].children.push_back(index);
        return index;
    }

    /// A group has none, and a glTF file has one for each node with a mesh.
    std::vector<Object> read_pieces(const Value& object, const std::string& kind, const Place& place,
                                    std::optional<uint32_t> material, Handle& handle) {
        if (kind == "group") return {};
        if (kind != "file") {
            const Part part{shapes_.read(object, kind, context_),
                            material ? *material : shapes_.own_material(object, builder_)};
            handle.has_shape = true;
            return {{.parts = {part}, .placement = place.frame, .chain = place.chain}};
        }
        Model model = models_.fit(handle.copy.emplace(models_.read(object)), object, place);
        if (model.objects.size() == 1) model.objects.front().name.clear();
        const Overrides overrides = read_overrides(object, model);
        for (Object& piece : model.objects) {
            for (Part& part : piece.parts) {
                const auto found = overrides.find(builder_.scene.materials[part.material].name);
                part.material = found != overrides.end() ? found->second : material.value_or(part.material);
            }
        }
        builder_.scene.lights.insert(builder_.scene.lights.end(), model.lights.begin(), model.lights.end());
        return std::move(model.objects);
    }

    /// From the name of one of a model's materials to the scene's material that takes its place.
    using Overrides = std::map<std::string, uint32_t>;

    [[nodiscard]] Overrides read_overrides(const Value& object, const Model& model) const {
        const std::optional<Value> materials = object.find("materials");
        if (!materials) return {};
        std::set<std::string> names;
        for (const Object& piece : model.objects) {
            for (const Part& part : piece.parts) names.insert(builder_.scene.materials[part.material].name);
        }
        Overrides overrides;
        for (const Value& entry : materials->members()) {
            if (!names.contains(entry.key())) {
                throw Error(entry.location(), "the model has no material " + quote(entry.key()),
                            suggest(entry.key(), {names.begin(), names.end()}));
            }
            overrides[entry.key()] = find_material(entry);
        }
        return overrides;
    }

    /// The material of an object that only bounds a medium. A grid moves with the object.
    uint32_t read_volume(const Value& object, const Frame<double>& placement, Handle& handle) {
        object.exclude("medium", {"material", "materials"});
        const std::optional<uint32_t> filling = read_interior_medium(object, context_);
        if (filling) {
            Medium& medium = builder_.scene.media[*filling];
            handle.medium = filling;
            handle.medium_placement = medium.placement;
            medium.placement = placement * medium.placement;
        }
        return builder_.add_material(
            {.name = object.text_or("name", "volume"), .surface = InterfaceSurface{}, .filling = filling});
    }

    [[nodiscard]] uint32_t find_material(const Value& name) const {
        const auto& indices = context_.material_indices;
        if (const auto found = indices.find(name.text()); found != indices.end()) return found->second;
        throw Error(name.location(), "unknown material " + quote(name.text()),
                    words::suggest_key(name.text(), indices, "define it under \"materials\""));
    }

    Context& context_;
    SceneBuilder& builder_;
    ModelReader models_;
    ShapeReader shapes_;
};

/// An object whose automatic id collides with an explicit one gets the next free id.
void avoid_given_ids(std::vector<Object>& objects) {
    std::set<uint32_t> given;
    for (const Object& object : objects) {
        if (object.id) given.insert(*object.id);
    }
    auto next = static_cast<uint32_t>(objects.size() + 1);
    for (const uint32_t id : given) {
        if (id == 0 || id > objects.size() || objects[id - 1].id) continue;
        while (given.contains(next)) ++next;
        objects[id - 1].id = next++;
    }
}

}  // namespace

void read_objects(const std::vector<Value>& objects, Context& context) {
    ObjectReader reader(context);
    for (const Value& object : objects) reader.read(object, {}, {}, std::nullopt);
    avoid_given_ids(context.builder.scene.objects);
}

}  // namespace glimt::json
