#include <cli/files/destination.h>
#include <cli/files/rescue.h>
#include <cli/files/write.h>
#include <cli/log.h>
#include <glimt/base/text.h>
#include <glimt/image/write.h>
#include <glimt/store/output_files.h>

#include <algorithm>
#include <cstdlib>

namespace glimt::cli {
namespace {

/// Why it fails does not matter: the caller has the first error to report.
bool succeeds(const std::function<void()>& step) try {
    step();
    return true;
} catch (const std::exception&) {
    return false;
}

Picture without_passes(const Picture& picture) {
    return {.color = picture.color, .finish = picture.finish, .notes = picture.notes, .matrices = picture.matrices};
}

std::filesystem::path unused_name(const std::filesystem::path& output, const std::string& tag,
                                  const std::set<PassLayer>& passes) {
    int number = 1;
    while (std::ranges::any_of(files_of(with_tag(output, tag, number), passes), is_present)) ++number;
    return with_tag(output, tag, number);
}

void report_stand_in(const std::filesystem::path& written, const std::filesystem::path& output) {
    log_line("wrote {} in place of {}", printable(written.string()), printable(output.string()));
}

/// For x.png it writes x.TAG.png, or the next such name that is not in use, and says so.
void write_aside(const Picture& picture, std::span<const std::filesystem::path> outputs, const std::string& tag) {
    for (const std::filesystem::path& output : outputs) {
        const std::filesystem::path aside = unused_name(output, tag, passes_of(picture));
        const auto write = [&](const std::filesystem::path& path) { write_picture(path, picture); };
        if (succeeds([&] { write(aside); })) {
            report_stand_in(aside, output);
        } else {
            write_elsewhere(aside, write);
        }
    }
}

}  // namespace

bool write_elsewhere(const std::filesystem::path& output,
                     const std::function<void(const std::filesystem::path&)>& write) {
    std::error_code unknown;
    std::string folder = std::filesystem::temp_directory_path(unknown) / "glimt-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) return false;
    const std::filesystem::path path = folder / output.filename();
    if (!succeeds([&] { write(path); })) {
        std::filesystem::remove_all(folder, unknown);
        return false;
    }
    report_stand_in(path, output);
    return true;
}

void rescue(const Picture& picture, const std::filesystem::path& output) {
    if (write_elsewhere(output, [&](const std::filesystem::path& path) { write_picture(path, picture); })) return;
    if (!picture.passes.empty()) write_aside(without_passes(picture), {&output, 1}, "color");
}

void check_complete(const Rendering& rendering, std::span<const std::filesystem::path> outputs) {
    if (!rendering.lacks_passes && !rendering.denoiser_failure) return;
    write_aside(rendering.picture, outputs, rendering.lacks_passes ? "color" : "noisy");
    throw Error(rendering.denoiser_failure.value_or(Message{.cause = "out of memory"}));
}

NoisyBackup::NoisyBackup(const Picture& picture, std::span<const std::filesystem::path> outputs) {
    for (const std::filesystem::path& output : outputs) {
        const std::filesystem::path path = unused_name(output, "noisy", {});
        if (succeeds([&] { write_picture(path, without_passes(picture)); })) files_.push_back(path);
    }
}

NoisyBackup::~NoisyBackup() {
    std::error_code ignored;
    for (const std::filesystem::path& file : files_) remove(file, ignored);
}

}  // namespace glimt::cli
