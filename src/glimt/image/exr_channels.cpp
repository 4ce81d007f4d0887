#include <glimt/base/text.h>
#include <glimt/image/exr_channels.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

namespace glimt {
namespace {

/// How likely a layer is to be the main picture, the likeliest first.
enum class LayerRank : uint8_t { MainColor, MainGrey, NamedAsPicture, ColorOfPart, Color, Grey, OnlyChannel };

struct Candidate {
    LayerRank rank;
    std::string name;
    ExrColor color;
};

/// A layer's channels, by the last words of their names in lower case.
using LayerChannels = std::map<std::string, std::string>;

std::string last_word(const std::string& name) { return lower_case(name.substr(name.rfind('.') + 1)); }

/// The full names of these channels, and of any alpha. Empty unless the layer has them all.
std::vector<std::string> channels_named(const LayerChannels& layer, std::initializer_list<const char*> words) {
    std::vector<std::string> names;
    for (const char* word : words) {
        if (!layer.contains(word)) return {};
        names.push_back(layer.at(word));
    }
    if (const auto alpha = layer.find(layer.contains("a") ? "a" : "alpha"); alpha != layer.end())
        names.push_back(alpha->second);
    return names;
}

std::optional<Candidate> candidate_in(const LayerChannels& layer, const std::string& prefix, const ExrPart& part,
                                      size_t index) {
    constexpr std::array<std::string_view, 8> picture_names{"combined", "beauty", "rgba", "rgb",
                                                            "color",    "image",  "main", "c"};
    const std::string name = prefix.empty() ? part.name : prefix;
    ExrColor color{index, channels_named(layer, {"r", "g", "b"})};
    if (color.channels.empty()) color.channels = channels_named(layer, {"red", "green", "blue"});
    if (color.channels.empty()) {
        color.channels = channels_named(layer, {"y", "ry", "by"});
        color.has_chroma = !color.channels.empty();
    }
    if (!color.channels.empty()) {
        if (name.empty()) return Candidate{LayerRank::MainColor, name, color};
        if (std::ranges::count(picture_names, last_word(name)) > 0)
            return Candidate{LayerRank::NamedAsPicture, name, color};
        return Candidate{prefix.empty() ? LayerRank::ColorOfPart : LayerRank::Color, name, color};
    }
    color.channels = channels_named(layer, {"y"});
    const bool is_axis = layer.contains("x");
    if (!color.channels.empty() && !is_axis)
        return Candidate{name.empty() ? LayerRank::MainGrey : LayerRank::Grey, name, color};
    if (part.channels.size() == 1) return Candidate{LayerRank::OnlyChannel, name, {index, part.channels}};
    return {};
}

}  // namespace

ExrColor find_color(std::span<const ExrPart> parts, const Location& file) {
    std::vector<Candidate> candidates;
    for (size_t index = 0; index < parts.size(); ++index) {
        std::map<std::string, LayerChannels> layers;
        for (const std::string& channel : parts[index].channels) {
            const size_t dot = channel.rfind('.');
            layers[dot == std::string::npos ? "" : channel.substr(0, dot)].emplace(last_word(channel), channel);
        }
        for (const auto& [prefix, layer] : layers) {
            if (const auto candidate = candidate_in(layer, prefix, parts[index], index))
                candidates.push_back(*candidate);
        }
    }
    if (candidates.empty())
        throw Error(file, "the EXR image has no channels R, G and B", "save it as a single RGB layer");
    const Candidate& best = *std::ranges::min_element(candidates, {}, &Candidate::rank);
    std::vector<std::string> rivals;
    for (const Candidate& candidate : candidates) {
        if (candidate.rank == best.rank) rivals.push_back(quote(candidate.name));
    }
    // The first part is the main one by convention, but layers have no order to break a tie.
    if (rivals.size() == 1 || best.rank < LayerRank::Color || (best.rank > LayerRank::Color && parts.size() > 1))
        return best.color;
    throw Error(file, "any of the EXR image's layers may be its colour: " + short_list(rivals, ", ", 6),
                "save the one that you mean as a single RGB layer");
}

}  // namespace glimt
