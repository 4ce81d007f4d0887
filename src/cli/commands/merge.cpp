#include <cli/commands/commands.h>
#include <cli/input.h>
#include <cli/output.h>
#include <glimt/image/denoise.h>
#include <glimt/image/write.h>
#include <glimt/job/shards.h>

#include <fmt/core.h>

namespace glimt::cli {

ExitStatus merge(const Arguments& arguments) {
    for (const std::filesystem::path& output : arguments.outputs) check_image_path(output);
    Merged merged = merge_shards(arguments.files, {arguments.tone_map, arguments.exposure}, warning_handler(arguments));
    Picture& picture = merged.picture;

    const auto require = [&](Pass pass, const std::string& flag) {
        if (picture.passes.contains(pass)) return;
        throw Error({}, "the shards were rendered without " + flag, "give it to each shard's render too");
    };
    if (arguments.denoise) require(Pass::GuideAlbedo, "--denoise");
    for (const Pass pass : arguments.passes) require(pass, fmt::format("--pass {}", name_of(pass)));
    if (picture.passes.contains(Pass::GuideAlbedo)) {
        const Denoiser denoiser(arguments.execution.threads);
        finish_picture(picture, &denoiser);
    }
    if (!arguments.passes.empty()) {
        std::erase_if(picture.passes, [&](const auto& entry) { return !arguments.passes.contains(entry.first); });
    }
    warn_of_lost_alpha(arguments.outputs, picture.finish, arguments);
    write_outputs(picture, arguments.outputs, fmt::format("from {} shards", arguments.files.size()), arguments);
    return ExitStatus::Done;
}

}  // namespace glimt::cli
