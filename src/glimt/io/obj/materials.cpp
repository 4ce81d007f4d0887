#include <glimt/base/text.h>
#include <glimt/io/obj/digest.h>
#include <glimt/io/obj/find_file.h>
#include <glimt/io/obj/materials.h>
#include <glimt/io/obj/mtl.h>

#include <fmt/core.h>

#include <set>
#include <utility>

namespace glimt::obj {
namespace {

/// What the materials of one model share.
struct Context {
    SceneBuilder& builder;
    const Warn& warn;
    double model_size = 1;
    Digest unmapped{};
    /// By the naming file and the name; null for one that could not be read, which has had its warning.
    std::map<std::pair<std::string, std::string>, std::shared_ptr<const Image>> images{};
};

std::shared_ptr<const Image> load_image(const Mention& file, Context& context) {
    const auto [entry, is_new] = context.images.try_emplace({file.location.file, file.name});
    if (!is_new) return entry->second;
    const std::optional<std::filesystem::path> path = find_file(file, "texture", context.warn);
    try {
        if (path) entry->second = context.builder.image(*path);
    } catch (const Error& error) {
        const Message& why = error.message();
        context.warn(
            {file.location, fmt::format("the texture {} is left out: {}", quote(file.name), why.cause), why.fix});
    }
    return entry->second;
}

/// Maps one MTL material onto ours, by the rules in docs/models.md.
class Mapping {
  public:
    Mapping(const MtlEntry& entry, Context& context) : entry_(entry), mtl_(entry.values), context_(context) {}

    Material material(const std::string& name) {
        for (const Mention& unread : entry_.unread) context_.unmapped.add(unread.location, quote(unread.name));
        return {.name = name, .surface = surface(), .emission = emission(), .opacity = opacity(), .height = height()};
    }

  private:
    [[nodiscard]] bool has(std::string_view keyword) const { return entry_.given.contains(keyword); }

    void note(const std::string& keyword, std::string_view what) {
        context_.unmapped.add(entry_.given.at(keyword), fmt::format("{} {}", quote(keyword), what));
    }

    float within(const std::string& keyword, double value, double low, double high) {
        if (value < low || value > high)
            note(keyword, fmt::format("{} {}", value < low ? "below" : "above", clamp(value, low, high)));
        return static_cast<float>(clamp(value, low, high));
    }

    Rgb<float> color(const std::string& keyword, std::span<const double, 3> rgb, double high = 1) {
        return {within(keyword, rgb[0], 0, high), within(keyword, rgb[1], 0, high), within(keyword, rgb[2], 0, high)};
    }

    std::optional<ImageTexture> texture(const std::string& keyword, const std::string& file,
                                        const tinyobj::texture_option_t& options) {
        if (!has(keyword)) return std::nullopt;
        if (options.brightness != 0 || options.contrast != 1) note(keyword, "with -mm");
        if (options.turbulence[0] != 0 || options.turbulence[1] != 0) note(keyword, "with -t");
        std::shared_ptr<const Image> image = load_image({file, entry_.given.at(keyword)}, context_);
        if (!image) return std::nullopt;
        const auto wrap = options.clamp ? ImageTexture::Wrap::Clamp : ImageTexture::Wrap::Repeat;
        return ImageTexture{
            .image = std::move(image),
            .wrap_u = wrap,
            .wrap_v = wrap,
            .mapping = {.scale = {static_cast<float>(options.scale[0]), static_cast<float>(options.scale[1])},
                        .offset = {static_cast<float>(options.origin_offset[0]),
                                   static_cast<float>(options.origin_offset[1])}}};
    }

    /// A map multiplies its colour. Exporters write black for a colour that a map replaces, so black counts as white.
    Paint mapped(Rgb<float> value, ImageTexture map) {
        return {max_component(value) > 0 ? value : grey(1.0f), context_.builder.add_texture(std::move(map))};
    }

    Paint base_color() {
        const Rgb<float> kd = has("Kd") ? color("Kd", mtl_.diffuse) : grey(0.0f);
        if (auto map = texture("map_Kd", mtl_.diffuse_texname, mtl_.diffuse_texopt)) return mapped(kd, *std::move(map));
        const bool stands_alone = has("Kd") && !(has("map_Kd") && kd == grey(0.0f));
        return stands_alone ? Paint{kd} : DiffuseSurface{}.reflectance;
    }

    Paint emission() {
        const Rgb<float> ke = color("Ke", mtl_.emission, magnitude_limit);
        if (auto map = texture("map_Ke", mtl_.emissive_texname, mtl_.emissive_texopt))
            return mapped(ke, *std::move(map));
        return {ke};
    }

    Paint opacity() {
        const std::string keyword = has("d") ? "d" : "Tr";
        const float dissolve = is_glass() ? 1 : within(keyword, mtl_.dissolve, 0, 1);  // Glass is clear by itself.
        if (auto map = texture("map_d", mtl_.alpha_texname, mtl_.alpha_texopt)) {
            return mapped(grey(dissolve), as_mask(*std::move(map)));
        }
        if (dissolve == 0) {
            context_.warn({entry_.given.at(keyword), quote(keyword) + " makes the material invisible",
                           "an opaque material has \"d 1\""});
        }
        return {grey(dissolve)};
    }

    Paint height() {
        constexpr double relief = 1e-3;  // About a texel of a map that spans the model.
        std::optional<ImageTexture> map = texture("bump", mtl_.bump_texname, mtl_.bump_texopt);
        if (!map) return {};
        map->srgb = false;
        const double height = mtl_.bump_texopt.bump_multiplier * relief * context_.model_size;
        return {grey(static_cast<float>(height)), context_.builder.add_texture(*std::move(map))};
    }

    /// From Pr; or else from Ns, undoing Blender's exporter, which writes 1000 (1 - roughness)².
    Alpha alpha(float fallback_roughness) {
        float roughness = fallback_roughness;
        if (has("Ns") && !is_glass()) roughness = static_cast<float>(1 - sqrt(clamp(mtl_.shininess / 1000, 0.0, 1.0)));
        if (has("Pr")) roughness = within("Pr", mtl_.roughness, 0, 1);
        return {square(roughness), square(roughness)};
    }

    /// Exporters write "Ni 1" where they have no index.
    float ior() { return mtl_.ior > 1 ? within("Ni", mtl_.ior, 1, 10) : 1.5f; }

    /// Models 6 and 7 refract. Some exporters write 4, "glass", for every material, so it needs more evidence.
    [[nodiscard]] bool is_glass() const {
        if (mtl_.metallic >= 0.5 || has("map_d")) return false;
        return mtl_.illum == 6 || mtl_.illum == 7 || (mtl_.illum == 4 && mtl_.dissolve < 1 && mtl_.ior > 1);
    }

    DielectricSurface glass() {
        if (has("Tf") && color("Tf", mtl_.transmittance) != grey(1.0f)) note("Tf", "(glass is clear)");
        if (has("map_Kd")) note("map_Kd", "on glass");
        return {.ior = ior(), .alpha = alpha(0)};
    }

    decltype(Material::surface) surface() {
        if (is_glass()) return glass();
        const Paint base = base_color();
        if (mtl_.metallic > 0 && mtl_.metallic < 1) note("Pm", "between 0 and 1");
        if (mtl_.metallic >= 0.5) return ConductorSurface{.reflectance = base, .alpha = alpha(0)};

        const Rgb<float> ks = color("Ks", mtl_.specular, magnitude_limit);
        const bool reflects = !has("Pm") && (mtl_.illum == 3 || mtl_.illum == 5 || mtl_.illum == 8);
        if (reflects && !base.texture && max_component(ks) > (has("Kd") ? max_component(base.value) : 0)) {
            return ConductorSurface{.reflectance = {color("Ks", mtl_.specular)}, .alpha = alpha(0)};
        }
        const bool has_highlight = has("Ks") ? max_component(ks) > 0 : has("Pr");
        if (!has_highlight || (has("illum") && mtl_.illum < 2)) return DiffuseSurface{.reflectance = base};
        return CoatedSurface{.reflectance = base, .ior = ior(), .alpha = alpha(0.5f)};
    }

    const MtlEntry& entry_;
    const tinyobj::material_t& mtl_;
    Context& context_;
};

}  // namespace

std::vector<uint32_t> add_materials(std::span<const Mention> libraries, std::span<const Mention> names,
                                    double model_size, SceneBuilder& builder, const Warn& warn) {
    MtlLibrary entries;
    bool found_all = true;
    std::set<std::string> seen;
    for (const Mention& library : libraries) {
        if (!seen.insert(library.name).second) continue;
        const std::optional<std::filesystem::path> path = find_file(library, "MTL file", warn);
        found_all = found_all && path;
        if (!path) continue;
        builder.scene.sources.push_back(path->string());
        entries.merge(read_mtl(*path));
    }

    Context context{builder, warn, model_size};
    Digest undefined;
    std::vector<uint32_t> indices;
    for (const auto& [name, location] : names) {
        if (const auto entry = entries.find(name); entry != entries.end()) {
            indices.push_back(builder.add_material(Mapping(entry->second, context).material(name)));
        } else {
            if (found_all && !name.empty()) undefined.add(location, quote(name));
            indices.push_back(builder.default_material());
        }
    }
    undefined.report("grey stands in for materials that no MTL file defines", warn);
    context.unmapped.report("the materials are drawn without what cannot be mapped", warn);
    return indices;
}

}  // namespace glimt::obj
