#include <glimt/base/text.h>
#include <glimt/io/find_file.h>
#include <glimt/io/words.h>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

namespace glimt {
namespace {

namespace fs = std::filesystem;

/// `folder / name`; failing that, the first entry in sorted order whose name differs only in letter case or encoding.
fs::path entry_like(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(words::to_utf8(name.string()));
    fs::path match;
    for (fs::directory_iterator entry(folder / ".", error); entry != fs::directory_iterator(); entry.increment(error)) {
        const fs::path candidate = entry->path().filename();
        if (lower_case(words::to_utf8(candidate.string())) == wanted && (match.empty() || candidate < match))
            match = candidate;
    }
    return folder / (match.empty() ? name : match);
}

fs::path path_like(fs::path folder, const fs::path& name) {
    for (const fs::path& step : name) {
        if (step != ".") folder = entry_like(folder, step);
    }
    return folder;
}

fs::path as_path(std::string name) {
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    std::ranges::replace(name, '\\', '/');
    return name;
}

}  // namespace

std::optional<fs::path> find_file(const std::string& name, const Location& location, std::string_view noun,
                                  const Warn& warn) {
    constexpr size_t longest = 4096;  // No system opens more, and the search takes the square of a path's steps.
    if (name.size() > longest) {
        warn({location, fmt::format("the {} {} is missing: no file has so long a name", noun, quote(name))});
        return std::nullopt;
    }
    const fs::path folder = fs::path(location.file).parent_path();
    const fs::path named = as_path(name);
    std::vector<fs::path> paths{named, named.filename()};
    // A model is often moved together with its folder of textures, while the file still has the old, whole path.
    if (named.has_parent_path()) paths.push_back(named.parent_path().filename() / named.filename());
    if (noun == "texture") paths.push_back("textures" / named.filename());

    std::string places;
    for (const fs::path& path : paths) {
        fs::path candidate = path_like(folder, path);
        if (std::error_code error; fs::is_regular_file(candidate, error)) return candidate;
        const std::string place = '"' + candidate.string() + '"';
        if (places.find(place) == std::string::npos) places += (places.empty() ? "" : ", ") + place;
    }
    warn({location, fmt::format("the {} {} is missing: looked for {}", noun, quote(name), places)});
    return std::nullopt;
}

std::shared_ptr<const Image> find_image(const std::string& name, const Location& location, SceneBuilder& builder,
                                        const Warn& warn) {
    const std::optional<fs::path> path = find_file(name, location, "texture", warn);
    try {
        if (path) return builder.image(*path);
    } catch (const Error& error) {
        const Message& why = error.message();
        if (why.system_error == ENOMEM) throw;  // Or the picture would depend on the machine.
        warn({location, fmt::format("the texture {} is left out: {}", quote(name), why.cause), why.fix});
    }
    return nullptr;
}

}  // namespace glimt
