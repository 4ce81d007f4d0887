#include <glimt/base/files.h>
#include <glimt/base/gzip.h>
#include <glimt/base/json.h>
#include <glimt/base/text.h>
#include <glimt/store/fingerprint.h>

#include <fmt/format.h>
#include <xxhash.h>

#include <set>

namespace glimt {
namespace {

std::string crc_digest_of(std::string_view bytes) {
    return fmt::format("crc32 {:08x} of {} bytes", checksum(bytes), bytes.size());
}

bool is_digest(std::string_view value) { return value.starts_with("xxh3 ") || value.starts_with("crc32 "); }

/// The sizes in a run of digests, without the hashes.
std::vector<std::string_view> sizes_in(std::string_view digests) {
    std::vector<std::string_view> sizes;
    for (size_t at = digests.find(" of "); at != std::string_view::npos; at = digests.find(" of ", at + 1)) {
        sizes.push_back(digests.substr(at, digests.find(" bytes", at) - at));
    }
    return sizes;
}

bool agree(std::string_view a, std::string_view b) {
    const bool are_of_two_formats = is_digest(a) && is_digest(b) && a.front() != b.front();
    return are_of_two_formats ? sizes_in(a) == sizes_in(b) : a == b;
}

/// Not by `quote`, which is free to change.
std::string key_of(const std::filesystem::path& path) {
    constexpr size_t longest = 200;
    const std::string name = path.filename().string();
    return fmt::format("the file \"{}{}\"", name.substr(0, longest), name.size() > longest ? "..." : "");
}

/// A scene file's values in CBOR, with keys in order.
std::string meaning_of(const SourceFile& file) {
    std::string text = is_gzip(file.json) ? gunzip(file.json, {file.path}) : file.json;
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

/// The file as it is now, and its unpacked contents.
std::pair<SourceFile, std::string> read_again(const std::string& path) {
    SourceRecorder recorder;
    std::string bytes = read_file(path, IfEmpty::Accept);
    return {recorder.take({&path, 1}).at(0), std::move(bytes)};
}

}  // namespace

std::string digest_of(std::string_view bytes) {
    return fmt::format("xxh3 {:016x} of {} bytes", XXH3_64bits(bytes.data(), bytes.size()), bytes.size());
}

SourceRecorder::SourceRecorder()
    : observer_([this](const std::filesystem::path& path, std::string_view bytes) {
          const std::string digest = digest_of(bytes);
          const std::string_view json = extension_of(without_gz(path)) == ".json" ? bytes : "";
          SourceFile& first = files_.emplace(path, SourceFile{absolute(path), digest, std::string(json)}).first->second;
          if (first.digest != digest) first.has_changed = true;
      }) {}

std::vector<SourceFile> SourceRecorder::take(std::span<const std::string> paths) {
    observer_.reset();
    std::vector<SourceFile> files;
    std::set<std::string> seen;
    for (const std::string& path : paths) {
        if (!seen.insert(path).second) continue;
        try {
            // A loader does not read a file again that it has under another path.
            files.push_back(files_.contains(path) ? std::move(files_[path]) : read_again(path).first);
        } catch (const Error&) {
            continue;  // The scene does without it.
        }
    }
    return files;
}

void add_file(Fingerprint& fingerprint, const SourceFile& file, int format) {
    const Error changed({file.path}, "the file changed while it was being read", "run it again");
    if (file.has_changed) throw Error(changed);
    std::string& digests = fingerprint[fingerprint.empty() ? "the input file" : key_of(without_gz(file.path))];
    if (!file.json.empty()) {
        digests += (format == 1 ? crc_digest_of : digest_of)(meaning_of(file));
    } else if (format == 1) {
        const auto [now, bytes] = read_again(file.path);
        if (now.digest != file.digest) throw Error(changed);
        digests += crc_digest_of(bytes);
    } else {
        digests += file.digest;
    }
}

bool is_source_of(const Fingerprint& job, const std::filesystem::path& path) {
    const auto digests = job.find(key_of(path));
    if (digests == job.end() || !is_regular_file(path)) return false;
    const std::string bytes = read_file(path, IfEmpty::Accept);
    return digests->second.find(digest_of(bytes)) != std::string::npos ||
           digests->second.find(crc_digest_of(bytes)) != std::string::npos;
}

Fingerprint fingerprint_of(const ImageSettings& image, int format) {
    const Filter& filter = image.filter;
    Fingerprint result{{"--size", fmt::format("{}x{}", image.width, image.height)},
                       {"--seed", std::to_string(image.seed)},
                       {"--filter", fmt::format("{} of radius {}", filter_names.at(static_cast<size_t>(filter.kind)),
                                                filter.radius.x)}};
    if (image.max_depth) result["--max-depth"] = std::to_string(*image.max_depth);
    if (const auto& crop = image.crop) {
        result["--crop"] = fmt::format("{},{},{},{}", crop->x, crop->y, crop->width, crop->height);
    }
    if (image.sample_limit < infinity<float>)
        result["--clamp"] = fmt::to_string(image.sample_limit * image.sensitivity);
    if (image.time) result["--at"] = fmt::to_string(*image.time);
    if (image.shutter > 0) result["--shutter"] = fmt::to_string(image.shutter);
    if (image.transparent || image.background) result["--transparent or --background"] = "given";
    if (const auto& color = image.background; color && format > 1) {  // Tinted glass puts it into the samples.
        result["--background"] = fmt::format("{},{},{}", color->r, color->g, color->b);
    }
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
        if (agree(value_in(ours), value_in(theirs))) continue;
        if (!is_digest(either)) {
            found.push_back(fmt::format("{} is {} {} and {} {}", key, value_in(ours), here, value_in(theirs), there));
        } else if (ours.contains(key) && theirs.contains(key)) {
            found.push_back(key + " has other contents");
        } else {
            const auto [with, without] = ours.contains(key) ? std::pair(here, there) : std::pair(there, here);
            found.push_back(fmt::format("{} is used {} but not {}", key, with, without));
        }
    }
    return short_list(found, "; ", most_named);
}

}  // namespace glimt
