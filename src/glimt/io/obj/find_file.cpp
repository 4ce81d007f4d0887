#include <glimt/base/text.h>
#include <glimt/io/obj/find_file.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt::obj {
namespace {

namespace fs = std::filesystem;

/// `folder / name`; failing that, the first entry in sorted order whose name differs only in letter case.
fs::path entry_like(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(name.string());
    fs::path match;
    for (fs::directory_iterator entry(folder / ".", error); entry != fs::directory_iterator(); entry.increment(error)) {
        const fs::path candidate = entry->path().filename();
        if (lower_case(candidate.string()) == wanted && (match.empty() || candidate < match)) match = candidate;
    }
    return folder / (match.empty() ? name : match);
}

fs::path as_path(std::string name) {
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
    std::ranges::replace(name, '\\', '/');
    return name;
}

}  // namespace

std::optional<fs::path> find_file(const Mention& mention, std::string_view noun, const Warn& warn) {
    const fs::path folder = fs::path(mention.location.file).parent_path();
    const fs::path name = as_path(mention.name);
    fs::path as_named = folder;
    for (const fs::path& step : name) {
        if (step != ".") as_named = entry_like(as_named, step);
    }
    fs::path beside = entry_like(folder, name.filename());

    std::error_code error;
    if (fs::is_regular_file(as_named, error)) return as_named;
    if (fs::is_regular_file(beside, error)) return beside;
    std::string places = quote(as_named.string());
    if (beside != as_named) places += " and " + quote(beside.string());
    warn({mention.location, fmt::format("the {} {} is missing: looked for {}", noun, quote(mention.name), places)});
    return std::nullopt;
}

}  // namespace glimt::obj
