#include <glimt/base/files.h>
#include <glimt/image/write.h>
#include <glimt/session/rendering.h>
#include <glimt/session/serialize.h>
#include <glimt/store/output_files.h>

namespace glimt {

std::optional<Message> try_to_denoise(Picture& picture, const Denoiser* denoiser) {
    std::optional<Image> noisy;  // The denoiser works in place.
    std::optional<Message> failure;
    try {
        if (denoiser != nullptr) noisy.emplace(picture.color);
        finish_picture(picture, denoiser);
        return {};
    } catch (const Error& error) {
        failure = error.message();
    } catch (const std::bad_alloc&) {
        failure = {{"--denoise"}, "out of memory"};
    }
    if (noisy) picture.color = std::move(*noisy);
    finish_picture(picture, nullptr);
    return failure;
}

void save(const Rendering& rendering, const std::filesystem::path& path, const Warn& warn) {
    const InputFiles inputs(rendering.inputs);
    const auto check = [&](const std::filesystem::path& file) {
        inputs.check(file);
        if (std::error_code absent; !equivalent(file, rendering.checkpoint, absent)) return;
        throw Error({file.string()}, "this is the render's checkpoint, so it will not be overwritten",
                    "name another file");
    };
    if (!rendering.shard.empty()) {
        if (extension_of(path) != ".shard") throw Error({path.string()}, "a shard must be saved as a .shard file");
        check(path);
        write_file(path, rendering.shard);
        return;
    }
    const std::set<PassLayer> passes = passes_of(rendering.picture);
    for (const std::filesystem::path& file : files_of(path, passes)) check(file);
    if (mark_of(rendering.picture).is_stopped && is_image_file(path) && !read_mark(path).value_or(Mark{}).is_stopped) {
        throw Error({path.string()}, "an unfinished picture will not replace this finished one",
                    "name another file, or remove this one");
    }
    check_pass_files(path, passes);
    warn_of_lost_alpha(path, rendering.picture.finish, warn);
    write_picture(path, rendering.picture);
}

Chunks pack_rendering(const Rendering& rendering) { return pack(rendering); }

Rendering unpack_rendering(ChunksView chunks) {
    Rendering rendering;
    unpack(chunks, rendering);
    return rendering;
}

}  // namespace glimt
