#include <glimt/base/text.h>
#include <glimt/io/json/sections.h>
#include <glimt/io/model.h>
#include <glimt/io/unit_meshes.h>

#include <utility>

namespace glimt::json {
namespace {

/// The object's "shape"; "file" for a model, and "group" for neither.
std::string kind_of(const Value& object) {
    object.exclude("file", {"shape"});
    if (const auto shape = object.find("shape"))
        return shape->one_of("shape", {"sphere", "quad", "box", "plane", "mesh"});
    return object.find("file") ? "file" : "group";
}

void check_keys(const Value& object, const std::string& kind) {
    object.not_supported_yet({"id", "convention"});
    Words own;
    if (kind == "sphere") own = {"radius"};
    if (kind == "mesh") own = {"positions", "triangles", "normals", "uvs"};
    object.allow_keys(kind == "file" ? "a file object" : "a " + kind,
                      {"name", "shape", "file", "material", "scale", "rotate", "translate", "matrix", "children"}, own);
}

class ObjectReader {
  public:
    explicit ObjectReader(Context& context) : context_(context), builder_(context.builder) {}

    void read(const Value& object, const Frame<double>& parent, std::optional<uint32_t> inherited) {
        const std::string kind = kind_of(object);
        check_keys(object, kind);
        std::string name = object.text_or("name", "");
        const Frame<double> placement = read_placement(object, parent, context_.world);
        const std::optional<Value> own = object.find("material");
        const std::optional<uint32_t> material = own ? find_material(*own) : inherited;
        if (const auto file = object.find("file")) {
            std::vector<Part> parts = model_parts(*file);
            for (Part& part : parts) part.material = material.value_or(part.material);
            builder_.add_object({std::move(name), std::move(parts), placement});
        } else if (kind != "group") {
            const Part part{shape_index(object, kind), material ? *material : builder_.default_material()};
            builder_.add_object({std::move(name), {part}, placement});
        }
        for (const Value& child : object.items_of("children")) {
            read(child, placement, kind == "group" ? material : inherited);
        }
    }

  private:
    [[nodiscard]] uint32_t find_material(const Value& name) const {
        const auto& indices = context_.material_indices;
        if (const auto found = indices.find(name.text()); found != indices.end()) return found->second;
        Words known;
        for (const auto& entry : indices) known.push_back(entry.first);
        throw Error(name.location(), "unknown material " + quote(name.text()),
                    known.empty() ? "define it under \"materials\"" : suggest(name.text(), known));
    }

    const std::vector<Part>& model_parts(const Value& file) {
        std::vector<Part>& parts = models_[identity_of(file.path())];
        if (parts.empty()) {
            parts = file.read_file_with([&](const auto& path) {
                return read_model(path, Grouping::Whole, builder_, context_.warn).front().parts;
            });
        }
        return parts;
    }

    uint32_t shape_index(const Value& object, const std::string& kind) {
        if (kind == "mesh") return builder_.add_shape(read_mesh(object, context_.warn));
        if (kind == "sphere") return builder_.add_shape(ExactSphere{object.number_or("radius", 1, positive)});
        if (kind == "plane") return builder_.add_shape(UnboundedPlane{});
        const auto [entry, is_new] = unit_meshes_.try_emplace(kind);
        if (is_new) entry->second = builder_.add_shape(kind == "quad" ? unit_quad() : unit_box());
        return entry->second;
    }

    Context& context_;
    SceneBuilder& builder_;
    std::map<std::filesystem::path, std::vector<Part>> models_;
    std::map<std::string, uint32_t> unit_meshes_;
};

}  // namespace

void read_objects(const std::vector<Value>& objects, Context& context) {
    ObjectReader reader(context);
    for (const Value& object : objects) reader.read(object, {}, std::nullopt);
}

}  // namespace glimt::json
