#include <glimt/io/pbrt/interpreter.h>
#include <glimt/io/pbrt/pbrt.h>

namespace glimt {

Scene read_pbrt(const std::filesystem::path& path, const Warn& warn) {
    pbrt::Draft draft;
    draft.folder = path.parent_path();
    try {
        pbrt::Interpreter(draft).run(path);
    } catch (const Error&) {
        draft.backlog.finish(warn);  // The warnings and errors of earlier lines come first.
        throw;
    }
    draft.backlog.finish(warn);
    return std::move(draft.scene);
}

}  // namespace glimt
