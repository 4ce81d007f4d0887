#include <glimt/base/files.h>
#include <glimt/base/gzip.h>
#include <glimt/io/stl/solids.h>
#include <glimt/io/stl/stl.h>
#include <glimt/io/vertex_colors.h>
#include <glimt/io/words.h>

namespace glimt {
namespace {

/// The word "solid" proves nothing, since many binary headers begin with it. But their count has a zero byte.
bool is_text_stl(std::string_view bytes) {
    if (is_binary_stl(bytes)) return false;
    const std::string_view head = bytes.substr(0, 1024);
    const bool is_utf16 = head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
    return is_utf16 || head.find('\0') == std::string_view::npos || head.find("endfacet") != std::string_view::npos;
}

std::vector<stl::Solid> read_solids(const std::filesystem::path& path, const Warn& warn) {
    std::string bytes = read_file(path);
    if (is_gzip(bytes) && !is_binary_stl(bytes)) bytes = gunzip(bytes, {path.string()});
    if (!is_text_stl(bytes)) return stl::parse_binary(bytes, path.string(), warn);
    std::string().swap(bytes);  // It is read again, with a text file's checks.
    return stl::parse_text(words::with_plain_spaces(read_text_file(path)), path.string(), warn);
}

}  // namespace

Model read_stl(const std::filesystem::path& path, const ModelOptions& options, SceneBuilder& builder,
               const Warn& warn) {
    const bool whole = options.grouping == Grouping::Whole;
    std::vector<Object> objects;
    for (auto& [name, mesh] : read_solids(path, warn)) {
        if (objects.empty() || !whole) objects.push_back({.name = whole ? "" : name});
        const uint32_t material = add_plain_material(!mesh.colors.empty(), builder);
        objects.back().parts.push_back({builder.add_shape(std::move(mesh)), material});
    }
    if (objects.empty()) throw Error({path.string()}, "the file has no faces");
    return {std::move(objects)};
}

}  // namespace glimt
