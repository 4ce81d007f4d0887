#include <cli/preview/file_watch.h>

#include <algorithm>
#include <thread>

namespace glimt::cli {

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
    std::error_code absent;
    return {last_write_time(file, absent), file_size(file, absent)};
}

bool FileWatch::has_changed() const {
    return std::ranges::any_of(seen_, [](const auto& entry) { return stamp_of(entry.first) != entry.second; });
}

void FileWatch::catch_up() {
    while (has_changed()) {
        for (auto& [file, stamp] : seen_) stamp = stamp_of(file);
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

}  // namespace glimt::cli
