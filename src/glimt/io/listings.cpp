#include <glimt/base/text.h>
#include <glimt/io/listings.h>
#include <glimt/io/words.h>

#include <algorithm>

namespace glimt {
namespace {

namespace fs = std::filesystem;

std::string folded_name(const fs::path& name) { return lower_case(words::to_utf8(name.string())); }

}  // namespace

fs::path Listings::path_like(fs::path folder, const fs::path& name) {
    for (const fs::path& step : name) {
        if (step == ".") continue;
        if (std::error_code error; fs::exists(folder / step, error)) {
            folder /= step;
            continue;
        }
        const Listing& listing = listing_of(folder);
        const auto match = listing.find(folded_name(step));
        folder /= match != listing.end() ? fs::path(match->second) : step;
    }
    return folder;
}

const Listings::Listing& Listings::listing_of(const fs::path& folder) {
    static const Listing none;
    std::error_code error;
    if (!fs::is_directory(folder / ".", error)) return none;
    const auto [known, is_new] = listings_.try_emplace(folder.string());
    if (!is_new) return known->second;
    for (fs::directory_iterator entry(folder / ".", error); entry != fs::directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        std::string& first = known->second.try_emplace(folded_name(name), name).first->second;
        first = std::min(first, name);
    }
    return known->second;
}

}  // namespace glimt
