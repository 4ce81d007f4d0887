#include <glimt/base/text.h>
#include <glimt/io/unpacked_files.h>

#include <algorithm>

namespace glimt {
namespace {

std::string loose_name(std::filesystem::path name) {
    if (lower_case(name.extension().string()) == ".jpeg") name.replace_extension(".jpg");
    std::string folded = case_folded(name.string());
    std::ranges::replace(folded, ' ', '_');
    return folded;
}

int shared_ending(std::filesystem::path a, std::filesystem::path b) {
    int count = 0;
    for (; a.has_filename() && loose_name(a.filename()) == loose_name(b.filename()); ++count) {
        a = a.parent_path();
        b = b.parent_path();
    }
    return count;
}

}  // namespace

UnpackedFiles::UnpackedFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_)) {
        if (entry.is_regular_file()) by_name_[loose_name(entry.path().filename())].push_back(entry.path());
    }
}

std::vector<std::filesystem::path> UnpackedFiles::like(const std::filesystem::path& path) const {
    const auto found = by_name_.find(loose_name(path.filename()));
    if (found == by_name_.end()) return {};
    std::map<int, std::vector<std::filesystem::path>> by_ending;
    for (const std::filesystem::path& file : found->second) by_ending[shared_ending(path, file)].push_back(file);
    std::vector<std::filesystem::path>& best = by_ending.rbegin()->second;
    std::ranges::sort(best);
    return best;
}

}  // namespace glimt
