#include <glimt/store/shard_folder.h>

#include <fmt/core.h>

#include <utility>

namespace glimt {

ShardFolder::ShardFolder(const std::filesystem::path& path) : path_((path / "").parent_path()), lock_(path_) {
    std::error_code error;
    if (exists(path_, error) && !is_directory(path_, error)) {
        throw Error({path_.string()}, "a cluster's checkpoint is a folder of shards, and this is a file",
                    "go on from it without a cluster, or name another checkpoint");
    }
    create_directory(path_, error);
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(path_, error)) {
        if (extension_of(file) != ".shard") continue;
        const Shard shard = shard_in(Container(file, "shard"));
        count_ = shard.count;
        earlier_[shard.number] = file;
    }
    if (error) throw Error({path_.string()}, "cannot make or read the folder: " + error.message());
    check_writable(path_ / "1.shard");
}

void ShardFolder::add(const std::string& contents, const Warn& warn) {
    const Container ours(contents, {}, "shard");
    for (auto file = earlier_.begin(); !is_checked_ && file != earlier_.end(); ++file) {
        const std::string unlike = differences(ours, Container(file->second, "shard"), "now", "in the checkpoint");
        if (unlike.empty()) continue;
        throw Error({path_.string()}, "the checkpoint is of another job: " + unlike,
                    "name another checkpoint, or remove this folder to start again");
    }
    is_checked_ = true;
    const int number = shard_in(ours).number;
    const auto replaced = earlier_.extract(number);
    std::filesystem::path file = replaced ? replaced.mapped() : path_ / fmt::format("{}.shard", number);
    // Those of a job array may have other numbers in their names.
    for (std::error_code unknown; !replaced && exists(file, unknown);) file.replace_extension().concat("_.shard");
    try {
        write_file(file, contents);
    } catch (const Error& error) {
        if (!std::exchange(has_warned_, true)) warn(error.message());
    }
}

}  // namespace glimt
