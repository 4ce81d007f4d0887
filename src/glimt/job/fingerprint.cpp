#include <glimt/base/files.h>
#include <glimt/base/gzip.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/job/fingerprint.h>

#include <fmt/format.h>

#include <set>

namespace glimt {
namespace {

constexpr std::string_view digest_mark = "crc32 ";

std::string digest_of(std::string_view bytes) {
    return fmt::format("{}{:08x} of {} bytes", digest_mark, checksum(bytes), bytes.size());
}

/// Not by `quote`, which is free to change.
std::string key_of(const std::filesystem::path& path) {
    constexpr size_t longest = 200;
    const std::string name = path.filename().string();
    return fmt::format("the file \"{}{}\"", name.substr(0, longest), name.size() > longest ? "..." : "");
}

/// A scene file's values in CBOR, with keys in order.
std::string meaning_of(const std::string& text) {
    nlohmann::json scene = nlohmann::json::parse(text, nullptr, false, true);
    if (!scene.is_object()) return text;
    for (const char* key : {"spp", "tonemap", "exposure"}) {
        if (scene["image"].is_object()) scene["image"].erase(key);
    }
    if (scene["image"].empty()) scene.erase("image");
    std::string bytes;
    nlohmann::json::to_cbor(scene, bytes);
    return bytes;
}

}  // namespace

Fingerprint fingerprint_of_sources(const Scene& scene) {
    Fingerprint result;
    std::set<std::string> seen;
    for (const std::string& source : scene.sources) {
        if (!seen.insert(source).second) continue;
        const std::filesystem::path path = without_gz(source);
        std::string& digests = result[result.empty() ? "the input file" : key_of(path)];
        digests += digest_of(extension_of(path) == ".json" ? meaning_of(read_text_file(source, IfEmpty::Accept))
                                                           : read_file(source, IfEmpty::Accept));
    }
    return result;
}

Fingerprint fingerprint_of(const ImageSettings& image) {
    const Filter& filter = image.filter;
    constexpr std::array filters{"box", "tent", "gaussian", "mitchell", "sinc"};
    Fingerprint result{
        {"--size", fmt::format("{}x{}", image.width, image.height)},
        {"--seed", std::to_string(image.seed)},
        {"--filter", fmt::format("{} of radius {}", filters.at(static_cast<size_t>(filter.kind)), filter.radius.x)}};
    if (image.max_depth) result["--max-depth"] = std::to_string(*image.max_depth);
    if (const auto& crop = image.crop) {
        result["--crop"] = fmt::format("{},{},{},{}", crop->x, crop->y, crop->width, crop->height);
    }
    if (image.sample_limit < infinity<float>)
        result["--clamp"] = fmt::to_string(image.sample_limit * image.sensitivity);
    if (image.time) result["--at"] = fmt::to_string(*image.time);
    if (image.shutter > 0) result["--shutter"] = fmt::to_string(image.shutter);
    if (image.transparent || image.background) result["--transparent or --background"] = "given";
    return result;
}

std::string differences(Fingerprint ours, const Fingerprint& theirs, std::string_view here, std::string_view there) {
    ours = Json::parse(to_text(ours)).get<Fingerprint>();  // As a header has it, should a name not be UTF-8.
    constexpr size_t most_named = 6;
    Fingerprint both = ours;
    both.insert(theirs.begin(), theirs.end());
    std::vector<std::string> found;
    for (const auto& [key, either] : both) {
        const auto value_in = [&, &name = key](const Fingerprint& one) {
            return one.contains(name) ? one.at(name) : "not given";
        };
        if (value_in(ours) == value_in(theirs)) continue;
        if (!either.starts_with(digest_mark)) {
            found.push_back(fmt::format("{} is {} {} and {} {}", key, value_in(ours), here, value_in(theirs), there));
        } else if (ours.contains(key) && theirs.contains(key)) {
            found.push_back(key + " has other contents");
        } else {
            found.push_back(fmt::format("{} is read only {}", key, ours.contains(key) ? here : there));
        }
    }
    return short_list(found, "; ", most_named);
}

}  // namespace glimt
