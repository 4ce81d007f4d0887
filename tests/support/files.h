#pragma once

#include <glimt/base/error.h>

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace glimt::test {

/// A folder that lasts as long as this object.
class Folder {
  public:
    Folder() {
        std::string pattern = (std::filesystem::temp_directory_path() / "glimt-test-XXXXXX").string();
        path_ = mkdtemp(pattern.data());
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Makes a file in the folder and gives its path.
    // NOLINTNEXTLINE(modernize-use-nodiscard): a file that another one names needs no path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const {
        std::filesystem::path file = path_ / name;
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << bytes;
        if (const char* seeds = std::getenv("GLIMT_SEEDS")) {  // For scripts/fuzz.
            const std::string seed = std::to_string(std::hash<std::string_view>{}(bytes)) + name.extension().string();
            std::ofstream(std::filesystem::path(seeds) / seed, std::ios::binary) << bytes;
        }
        return file;
    }

  private:
    std::filesystem::path path_;
};

/// The text of the `Error` that `action` throws; empty if it throws none.
std::string error_of(auto action) {
    try {
        (void)action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

inline std::filesystem::path shared_path(const std::filesystem::path& name) { return GLIMT_SHARED_DIR / name; }

#define GLIMT_NEEDS_SHARED(name) \
    if (!std::filesystem::exists(glimt::test::shared_path(name))) GTEST_SKIP() << "GLIMT_SHARED_DIR has no " << (name)

}  // namespace glimt::test
