#include <glimt/base/files.h>
#include <glimt/image/write.h>
#include <glimt/store/output_files.h>

#include <sys/stat.h>

#include <algorithm>

namespace glimt {
namespace {

std::optional<std::pair<dev_t, ino_t>> inode_of(const std::filesystem::path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return {};
    return std::pair(status.st_dev, status.st_ino);
}

std::filesystem::path canonical_if_absent(const std::filesystem::path& path) {
    std::error_code unreachable;
    return weakly_canonical(absolute(path, unreachable), unreachable);
}

}  // namespace

std::vector<std::string> files_named_by(const Scene& scene) {
    std::vector<std::string> files = scene.sources;
    files.insert(files.end(), scene.unread.begin(), scene.unread.end());
    return files;
}

InputFiles::InputFiles(std::span<const std::string> paths) {
    for (const std::string& path : paths) {
        if (const auto inode = inode_of(path)) {
            present_.insert(*inode);
        } else {
            absent_.insert(canonical_if_absent(path));
        }
    }
}

bool InputFiles::contains(const std::filesystem::path& path) const {
    const auto inode = inode_of(path);
    return inode ? present_.contains(*inode) : absent_.contains(canonical_if_absent(path));
}

void InputFiles::check(const std::filesystem::path& output, const std::string& reader) const {
    if (const auto inode = inode_of(output); inode && present_.contains(*inode)) {
        throw Error({output.string()}, reader + " reads this file, or names it, so it will not be overwritten",
                    "name another file to write, as with -o");
    }
}

std::set<PassLayer> passes_of(const Picture& picture) {
    std::set<PassLayer> passes;
    for (const auto& [pass, image] : picture.passes) {
        if (!is_guide(pass.pass)) passes.insert(pass);
    }
    return passes;
}

std::vector<std::filesystem::path> files_of(const std::filesystem::path& output, const std::set<PassLayer>& passes) {
    std::vector files{output};
    for (const PassLayer& pass : passes) {
        if (std::filesystem::path beside = path_of_pass(output, pass); beside != output && beside != files.back())
            files.push_back(std::move(beside));
    }
    return files;
}

bool is_image_file(const std::filesystem::path& path) {
    constexpr std::array signatures{"\x89PNG", "\xff\xd8\xff", "v/1\x01", "PF", "Pf", "#?", "II*", "MM"};
    const std::string start = first_bytes(path, 4);
    return std::ranges::any_of(signatures, [&](const char* signature) { return start.starts_with(signature); });
}

void check_pass_files(const std::filesystem::path& output, const std::set<PassLayer>& passes) {
    const auto is_foreign = [](const std::filesystem::path& file) { return is_image_file(file) && !read_mark(file); };
    for (const std::filesystem::path& file : files_of(output, passes)) {
        if (file == output || extension_of(file) == ".pfm") continue;  // A pass in PFM has no mark.
        if (!is_foreign(file) || is_foreign(output)) continue;
        throw Error({file.string()}, "a pass would replace this picture, which glimt did not write",
                    "move it away, or give the output another name");
    }
}

}  // namespace glimt
