#include <glimt/base/error.h>
#include <glimt/base/files.h>
#include <glimt/base/gzip.h>
#include <glimt/base/text.h>

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

namespace glimt {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::error_code last_error() { return {errno, std::generic_category()}; }

Error cannot(std::string_view verb, const fs::path& path, const std::error_code& reason) {
    return Error(Message{.location = {path.string()},
                         .cause = fmt::format("cannot {} the file: {}", verb, reason.message()),
                         .system_error = reason.value()});
}

std::string temporary_prefix(const fs::path& destination) {
    return fmt::format(".glimt-{:08x}-", checksum(destination.filename().string()));
}

/// A new file beside its destination, removed again unless it is committed.
class Replacement {
  public:
    explicit Replacement(const fs::path& destination) : name_(destination) {
        std::error_code error;
        destination_ = fs::weakly_canonical(destination, error);  // Write through a link, do not replace it.
        if (error) throw cannot("write", name_, error);
        if (fs::exists(destination_, error)) {
            if (!fs::is_regular_file(destination_, error)) {
                throw Error({name_.string()}, "cannot write the file: it is a folder or a device");
            }
            if (access(destination_.c_str(), W_OK) != 0) throw cannot("write", name_, last_error());
        }
        temporary_ = destination_.parent_path() /
                     fmt::format("{}{:08x}.tmp", temporary_prefix(destination_), std::random_device{}());
        file_.reset(std::fopen(temporary_.c_str(), "wbx"));
        if (!file_) throw cannot("write", name_, last_error());
    }
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement() {
        std::error_code ignored;
        fs::remove(temporary_, ignored);
    }

    void commit(std::span<const std::string_view> pieces) {
        const auto put = [&](std::string_view bytes) {
            return bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size();
        };
        if (!std::ranges::all_of(pieces, put) || std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0 ||
            std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
            throw cannot("write", name_, last_error());
        }
    }

  private:
    fs::path name_, destination_, temporary_;
    File file_;
};

std::string stored_bytes(const fs::path& path) {
    std::error_code error;
    const auto size = fs::file_size(path, error);
    if (error) throw cannot("read", path, error);
    const File file(std::fopen(path.c_str(), "rb"));
    if (!file) throw cannot("read", path, last_error());
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw cannot("read", path, last_error());
    return bytes;
}

/// Refuses what a failed download or checkout leaves in a file's place.
void check_contents(std::string_view bytes, const Location& at, IfEmpty if_empty) {
    if (bytes.empty() && if_empty == IfEmpty::Refuse) throw Error(at, "the file is empty");
    if (bytes.starts_with("version https://git-lfs.")) {
        throw Error(at, "the file is a Git LFS pointer, not the contents that it stands for",
                    "run git lfs pull in its repository");
    }
}

}  // namespace

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

fs::path without_gz(const fs::path& path) {
    return extension_of(path) == ".gz" ? fs::path(path).replace_extension() : path;
}

std::string read_file(const fs::path& path, IfEmpty if_empty) {
    std::string bytes = stored_bytes(path);
    if (extension_of(path) == ".gz" && is_gzip(bytes)) bytes = gunzip(bytes, {path.string()});
    check_contents(bytes, {path.string()}, if_empty);
    return bytes;
}

std::string read_text_file(const fs::path& path, IfEmpty if_empty) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    std::string text = stored_bytes(path);
    if (is_gzip(text)) text = gunzip(text, {path.string()});
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        throw Error({path.string(), 1}, "the file is UTF-16", "save it as UTF-8");
    }
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    check_contents(text, {path.string(), 1}, if_empty);
    return text;
}

void check_writable(const fs::path& path) { const Replacement trial(path); }

void write_file(const fs::path& path, std::string_view bytes) { Replacement(path).commit({&bytes, 1}); }

void write_file(const fs::path& path, std::span<const std::string_view> pieces) { Replacement(path).commit(pieces); }

void remove_leftovers(const fs::path& path) {
    std::error_code ignored;
    const fs::path destination = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
    const std::string prefix = temporary_prefix(destination);
    for (const fs::path& file : fs::directory_iterator(destination.parent_path(), ignored)) {
        if (file.filename().string().starts_with(prefix)) fs::remove(file, ignored);
    }
}

}  // namespace glimt
