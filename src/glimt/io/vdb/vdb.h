#pragma once

// OpenVDB and NanoVDB files. The program glimt-vdb reads them, since OpenVDB is slow to load and trusts its input.

#include <glimt/io/model.h>
#include <glimt/io/vdb/read_records.h>

namespace glimt {

/// The grids of a file that make a medium.
struct GridFile {
    std::filesystem::path path;
    /// Where it is named.
    Location at;
    /// The density, and then the inputs of `source`.
    std::vector<GridRequest> requests{GridRequest{}};
    /// It is left unused if the file has none of its inputs.
    decltype(EmissionField::source) source{};
};

/// Gives the medium its grid and placement, and warns if that is empty. If the file cannot be read, or lacks a grid
/// that is needed, it gives an empty grid and returns the error.
[[nodiscard]] std::optional<Error> load_grid(Medium& medium, const GridFile& file, const Warn& warn);

/// The box around a medium's grid, in the space that its placement goes to.
[[nodiscard]] Mesh box_around(const Medium& medium);

/// An object that shows only its medium, whose grid must follow it.
[[nodiscard]] Part add_volume(Medium medium, SceneBuilder& builder);

/// For a file that says nothing of its coefficients.
inline constexpr Rgb<float> smoke_scattering{0.5f, 0.5f, 0.5f}, smoke_absorption = smoke_scattering;

[[nodiscard]] Model read_vdb_model(const std::filesystem::path& path, std::string bytes, const ModelOptions& options,
                                   SceneBuilder& builder, const Warn& warn);

}  // namespace glimt
