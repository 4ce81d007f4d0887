#pragma once

#include <glimt/io/model_files.h>
#include <glimt/io/obj/contents.h>

#include <tiny_obj_loader.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace glimt::obj {

/// One `newmtl`, in the file's own terms.
struct MtlEntry {
    tinyobj::material_t values{};
    /// Where each of the values was given, by its keyword as the format spells it.
    std::map<std::string, Location, std::less<>> given{};
    /// Statements and texture options that would change the look, and are not among the values.
    std::vector<Reference> unread{};
    /// Blender writes its own parameters into the classic ones: metallic as Ka and refl, and roughness as map_Ns.
    bool is_from_blender = false;
};

using MtlLibrary = std::map<std::string, MtlEntry>;

/// The materials of an MTL file by name; of two with one name, the first. It mentions every file that is named
/// to `files`. Throws `Error`.
[[nodiscard]] MtlLibrary read_mtl(const std::filesystem::path& path, ModelFiles& files);

}  // namespace glimt::obj
