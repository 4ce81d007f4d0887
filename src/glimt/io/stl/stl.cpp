#include <glimt/base/files.h>
#include <glimt/base/gzip.h>
#include <glimt/io/stl/solids.h>
#include <glimt/io/stl/stl.h>
#include <glimt/io/vertex_colors.h>
#include <glimt/io/words.h>

namespace glimt {
namespace {

/// Many binary headers begin with "solid" too, but the triangle count that follows them has a zero byte.
bool is_text_stl(std::string_view bytes, const Location& at) {
    if (is_binary_stl(bytes)) return false;
    const std::string_view head = without_bom(bytes.substr(0, 1024), at);
    return head.find('\0') == std::string_view::npos || head.find("endfacet") != std::string_view::npos;
}

std::vector<stl::Solid> read_solids(const std::filesystem::path& path, std::string bytes, const Warn& warn) {
    if (is_gzip(bytes) && !is_binary_stl(bytes)) bytes = gunzip(bytes, {path.string()});
    if (!is_text_stl(bytes, {path.string(), 1})) return stl::parse_binary(bytes, path.string(), warn);
    return stl::parse_text(words::with_plain_spaces(as_text(std::move(bytes), path)), path.string(), warn);
}

}  // namespace

Model read_stl(const std::filesystem::path& path, std::string bytes, const ModelOptions& options, SceneBuilder& builder,
               const Warn& warn) {
    const bool whole = options.grouping == Grouping::Whole;
    std::vector<Object> objects;
    std::vector<stl::Solid> solids = read_solids(path, std::move(bytes), warn);
    for (auto& [name, mesh] : solids) {
        if (objects.empty() || !whole) objects.push_back({.name = whole ? "" : name});
        const uint32_t material = add_plain_material(!mesh.colors.empty(), builder);
        objects.back().parts.push_back({builder.add_shape(std::move(mesh)), material});
    }
    if (objects.empty()) throw Error({path.string()}, "the file has no faces");
    return {std::move(objects)};
}

}  // namespace glimt
