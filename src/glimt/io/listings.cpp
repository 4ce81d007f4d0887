#include <glimt/base/text.h>
#include <glimt/io/listings.h>

#include <algorithm>

namespace glimt {
namespace {

namespace fs = std::filesystem;

std::string folded_name(const fs::path& name) { return case_folded(name.string()); }

}  // namespace

fs::path Listings::path_like(fs::path folder, const fs::path& name) {
    bool is_lost = false;
    for (const fs::path& step : name) {
        if (step == ".") continue;
        if (std::error_code error; is_lost || fs::exists(folder / step, error)) {
            folder /= step;
            continue;
        }
        const Listing& listing = listing_of(folder);
        const auto match = listing.find(folded_name(step));
        is_lost = match == listing.end();
        folder /= is_lost ? step : fs::path(match->second);
    }
    return folder;
}

const Listings::Listing& Listings::listing_of(const fs::path& folder) {
    std::error_code error;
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
