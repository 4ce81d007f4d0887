#include <glimt/base/files.h>
#include <glimt/base/gzip.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/store/fingerprint.h>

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

SourceDigests::SourceDigests()
    : observer_([this](const std::filesystem::path& path, std::string_view stored) {
          const bool is_json = extension_of(without_gz(path)) == ".json";
          const bool is_packed = is_gzip(stored) && (is_json || extension_of(path) == ".gz");
          const std::string unpacked = is_packed ? gunzip(stored, {path.string()}) : "";
          const std::string_view bytes = is_packed ? unpacked : stored;
          const std::string digest = digest_of(bytes);
          Reading& first =
              readings_.emplace(path.string(), Reading{digest, std::string(is_json ? bytes : "")}).first->second;
          if (first.digest != digest) first.has_changed = true;
      }) {}

Fingerprint SourceDigests::fingerprint_of(const Scene& scene) {
    Fingerprint result;
    std::set<std::string> seen;
    for (const std::string& source : scene.sources) {
        if (!seen.insert(source).second) continue;
        try {
            if (!readings_.contains(source)) (void)read_file(source, IfEmpty::Accept);  // A second path to one file.
        } catch (const Error&) {
            continue;  // The scene does without it.
        }
        const Reading& reading = readings_.at(source);
        if (reading.has_changed) throw Error({source}, "the file changed while it was being read", "run it again");
        std::string& digests = result[result.empty() ? "the input file" : key_of(without_gz(source))];
        digests += reading.json.empty() ? reading.digest : digest_of(meaning_of(reading.json));
    }
    return result;
}

bool is_source_of(const Fingerprint& job, const std::filesystem::path& path) {
    const auto digests = job.find(key_of(path));
    return digests != job.end() && is_regular_file(path) &&
           digests->second.find(digest_of(read_file(path, IfEmpty::Accept))) != std::string::npos;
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
