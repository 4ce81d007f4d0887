#include <glimt/io/pbrt/interpreter.h>
#include <glimt/io/pbrt/pbrt.h>
#include <glimt/scene/moment.h>

namespace glimt {
namespace {

/// Every pbrt-v3 scene has a line that begins with `WorldEnd`, and no pbrt-v4 scene has.
bool is_pbrt_v3(std::string_view text) {
    constexpr std::string_view keyword = "WorldEnd";
    for (size_t at = text.find(keyword, 1); at != std::string_view::npos; at = text.find(keyword, at + 1)) {
        const size_t before = text.find_last_not_of(" \t", at - 1);
        if (before != std::string_view::npos && (text[before] == '\n' || text[before] == '\r')) return true;
    }
    return false;
}

Scene read_pbrt_in(pbrt::Order order, const std::filesystem::path& path, const std::shared_ptr<const std::string>& text,
                   const Warn& warn) {
    pbrt::Draft draft;
    draft.folder = path.parent_path();
    try {
        pbrt::Interpreter(draft).run({path.string(), text}, order);
    } catch (const Error& error) {
        if (is_pbrt_v3(*text)) {
            throw Error(error.message().location, error.message().cause + "; this is a pbrt-v3 file",
                        "convert it with pbrt-v4: pbrt --upgrade OLD.pbrt > NEW.pbrt");
        }
        draft.tasks.finish(warn);  // The warnings and errors of earlier lines come first.
        throw;
    }
    draft.tasks.finish(warn);
    if (draft.scene.animation.nodes.empty()) {
        draft.scene.image.time.reset();
        draft.scene.image.shutter = 0;
    }
    pose(draft.scene);
    return draft.finish(warn);
}

}  // namespace

Scene read_pbrt(const std::filesystem::path& path, std::string text, const Warn& warn) {
    const auto shared = std::make_shared<const std::string>(std::move(text));
    try {
        return read_pbrt_in(pbrt::Order::AsWritten, path, shared, warn);
    } catch (const pbrt::ForwardReference&) {
        return read_pbrt_in(pbrt::Order::DefinitionsFirst, path, shared, warn);
    }
}

}  // namespace glimt
