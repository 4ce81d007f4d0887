#include <glimt/base/text.h>
#include <glimt/io/json/shapes.h>
#include <glimt/io/model.h>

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
    if (kind == "file") own = {"convention"};
    if (kind != "group") own.emplace_back("id");
    object.allow_keys(kind == "file" ? "a file object" : "a " + kind,
                      {"name", "shape", "file", "material", "scale", "rotate", "translate", "matrix", "children"}, own);
}

std::optional<uint32_t> read_id(const Value& object) {
    constexpr int64_t limit = int64_t{1} << 24;  // A float image holds every whole number up to here.
    const std::optional<Value> id = object.find("id");
    return id ? std::optional(static_cast<uint32_t>(id->integer(0, limit))) : std::nullopt;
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
            Frame<double> of_model = placement;
            if (const auto convention = object.find("convention")) {
                of_model = placement * conversion(read_convention(*convention), context_.world);
            }
            std::vector<Part> parts = model_parts(*file);
            for (Part& part : parts) part.material = material ? *material : scaled(part.material, of_model.axes);
            builder_.add_object({std::move(name), std::move(parts), of_model, false, read_id(object)});
        } else if (kind != "group") {
            const Part part{shapes_.read(object, kind, context_), material ? *material : builder_.default_material()};
            builder_.add_object({std::move(name), {part}, placement, false, read_id(object)});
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

    /// A model's own material, whose bumps grow with the model: their height is in scene units.
    uint32_t scaled(uint32_t index, const Basis<double>& axes) {
        const auto scale = static_cast<float>((length(axes.x) + length(axes.y) + length(axes.z)) / 3);
        if (scale == 1 || !builder_.scene.materials[index].height.texture) return index;
        const auto [entry, is_new] = scaled_materials_.try_emplace({index, scale});
        if (is_new) {
            Material material = builder_.scene.materials[index];
            material.height.value = material.height.value * scale;
            entry->second = builder_.add_material(std::move(material));
        }
        return entry->second;
    }

    const std::vector<Part>& model_parts(const Value& file) {
        std::vector<Part>& parts = models_[identity_of(file.path())];
        if (parts.empty()) {
            parts = file.read_file_with([&](const auto& path) {
                return read_model(path, {.grouping = Grouping::Whole}, builder_, context_.warn).objects.front().parts;
            });
        }
        return parts;
    }

    Context& context_;
    SceneBuilder& builder_;
    std::map<std::filesystem::path, std::vector<Part>> models_;
    ShapeReader shapes_;
    std::map<std::pair<uint32_t, float>, uint32_t> scaled_materials_;
};

}  // namespace

void read_objects(const std::vector<Value>& objects, Context& context) {
    ObjectReader reader(context);
    for (const Value& object : objects) reader.read(object, {}, std::nullopt);
}

}  // namespace glimt::json
