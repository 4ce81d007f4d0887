#pragma once

#include <glimt/base/error.h>

#include <algorithm>
#include <string>
#include <vector>

namespace glimt::obj {

/// Collects repeated problems of one kind into one warning, at the location of the first.
class WarningList {
  public:
    void add(const Location& location, const std::string& item) {
        if (items_.empty()) location_ = location;
        if (items_.size() <= most && std::ranges::count(items_, item) == 0) items_.push_back(item);
    }

    /// Warns "HEADING: A, B, C" if anything was added.
    void report(std::string heading, const Warn& warn) const {
        if (items_.empty()) return;
        for (size_t i = 0; i < items_.size(); ++i)
            heading += (i == 0 ? ": " : ", ") + (i < most ? items_[i] : "and more");
        warn({location_, heading});
    }

  private:
    static constexpr size_t most = 20;
    Location location_;
    std::vector<std::string> items_;
};

}  // namespace glimt::obj
