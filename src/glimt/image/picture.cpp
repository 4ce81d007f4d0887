#include <glimt/image/picture.h>

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <locale>
#include <sstream>

namespace glimt {

bool is_layer_name(std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, [](char c) {
        return std::isalnum(c, std::locale::classic()) || c == '_' || c == '-';
    });
}

std::optional<Pass> pass_named(std::string_view name) {
    const auto* kind = std::ranges::find(pass_kinds, name, &PassKind::name);
    return kind == pass_kinds.end() ? std::nullopt : std::optional(static_cast<Pass>(kind - pass_kinds.begin()));
}

std::vector<PassLayer> layers_of(Pass pass, std::span<const std::string> light_groups) {
    std::vector<PassLayer> layers;
    if (pass == Pass::Lights) {
        for (const std::string& group : light_groups) layers.emplace_back(pass, "light_" + group);
    } else if (pass == Pass::Cryptomatte) {
        for (const std::string_view type : cryptomatte_types) {
            for (size_t i = 0; i < cryptomatte_layers; ++i) layers.emplace_back(pass, fmt::format("{}{:02}", type, i));
        }
    } else {
        layers.emplace_back(pass);
    }
    return layers;
}

std::optional<PassLayer> layer_named(std::string_view name) {
    if (!is_layer_name(name)) return {};
    const std::array group{std::string(name.substr(name.find('_') + 1))};
    for (size_t pass = 0; pass < pass_kinds.size(); ++pass) {
        for (const PassLayer& layer : layers_of(static_cast<Pass>(pass), group)) {
            if (layer.name == name) return layer;
        }
    }
    return {};
}

Image blank_pass(Pass pass, int width, int height) {
    const auto& channels = pass_kinds[static_cast<size_t>(pass)].channels;
    Image image{width, height, static_cast<int>(std::ranges::find(channels, "") - channels.begin())};
    if (pass == Pass::Id) {
        image.values = std::vector<uint32_t>(pixel_count(image));
    } else {
        image.values = std::vector<float>(pixel_count(image) * image.channels);
    }
    return image;
}

void note_crop(Picture& picture, const Crop& crop) {
    picture.notes["glimt/crop"] = fmt::format("{} {} {} {}", crop.x, crop.y, crop.frame_width, crop.frame_height);
}

std::optional<Crop> crop_of(const Picture& picture) {
    const auto note = picture.notes.find("glimt/crop");
    if (note == picture.notes.end()) return {};
    uint16_t x = 0, y = 0, width = 0, height = 0;
    std::istringstream(note->second) >> x >> y >> width >> height;
    // A shard's notes may be damaged.
    if (x + picture.color.width > width || y + picture.color.height > height) return {};
    return Crop{x, y, width, height};
}

Mark mark_of(const Picture& picture) {
    Mark mark{.is_stopped = picture.notes.contains("glimt/stopped")};
    if (const auto note = picture.notes.find("glimt/samples"); note != picture.notes.end()) {
        std::from_chars(note->second.data(), note->second.data() + note->second.size(), mark.samples);
    }
    return mark;
}

void note_stop(Picture& picture) { picture.notes["glimt/stopped"] = "true"; }

}  // namespace glimt
