#include <fuzz/targets.h>
#include <gtest/gtest.h>
#include <support/files.h>

#include <sstream>

namespace glimt::fuzz {
namespace {

std::string bytes_of(const std::filesystem::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

/// Each once did harm. Those named "bad-..." must now be refused, and the others must go through.
TEST(Fuzzing, TheCasesThatItFoundStayMended) {
    const std::map<std::string, Target> targets = make_targets(1);
    int count = 0;
    for (const char* folder : {"fuzz/cases", "tests/cli/format-1"}) {
        for (const std::filesystem::path& path :
             std::filesystem::directory_iterator(std::filesystem::path(GLIMT_SOURCE_DIR) / folder)) {
            // The targets pair each shard with that one, and each checkpoint with the whole card.
            const std::filesystem::path name = path.filename();
            if (name == "card.2.shard" || name == "catcher.checkpoint" || name == "crop.checkpoint") continue;
            const std::string error =
                test::error_of([&] { targets.at(path.extension().string().substr(1))(bytes_of(path)); });
            EXPECT_EQ(error.empty(), !path.filename().string().starts_with("bad-")) << path << ": " << error;
            ++count;
        }
    }
    EXPECT_GT(count, 3);
}

}  // namespace
}  // namespace glimt::fuzz
