#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace glimt {

/// Finds paths as Windows would, in any letter case. Each folder is listed at most once.
class Listings {
  public:
    /// `folder / name`, where a component that does not exist is replaced by the first entry, in sorted order, that
    /// differs only in letter case or encoding.
    [[nodiscard]] std::filesystem::path path_like(std::filesystem::path folder, const std::filesystem::path& name);

  private:
    /// A folder's entries, by their names in UTF-8 and lower case.
    using Listing = std::map<std::string, std::string>;

    const Listing& listing_of(const std::filesystem::path& folder);

    std::map<std::string, Listing> listings_;
};

}  // namespace glimt
