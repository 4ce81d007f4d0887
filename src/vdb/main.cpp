// glimt-vdb FILE NAME...: writes grids of an OpenVDB or NanoVDB file for glimt, which runs it.

#include <sys/resource.h>
#include <vdb/output.h>

#include <filesystem>
#include <fstream>

namespace {

/// A damaged file can ask for any amount.
void limit_resources(uintmax_t file_size) {
    const auto limit = [](auto resource, rlim_t most) {
        const rlimit both{most, most};
        setrlimit(resource, &both);
    };
    limit(RLIMIT_DATA, (rlim_t{2} << 30) + 256 * file_size);
    limit(RLIMIT_CPU, 30 + (file_size >> 20));
    limit(RLIMIT_CORE, 0);
}

void write_grids(const std::string& path, const std::vector<std::string>& wanted) {
    limit_resources(std::filesystem::file_size(path));
    std::string magic(4, '\0');
    std::ifstream(path, std::ios::binary).read(magic.data(), 4);
    if (magic != " BDV" && magic != "Nano") {
        glimt::vdb::write_failure("this is no OpenVDB or NanoVDB file");
        return;
    }
    (magic == "Nano" ? glimt::vdb::write_nano_grids : glimt::vdb::write_open_grids)(path, wanted);
    glimt::vdb::write_end();
}

}  // namespace

int main(int count, char** words) try {
    if (count < 3) return 2;
    write_grids(words[1], {words + 2, words + count});
} catch (const std::bad_alloc&) {
    glimt::vdb::write_failure(
        "the file is damaged, or its grids need more memory than the limit of 256 times its size");
} catch (const std::ios_base::failure&) {
    glimt::vdb::write_failure("the file is cut short");
} catch (const std::exception& error) {
    glimt::vdb::write_failure(std::string("the file cannot be read: ") + error.what());
}
