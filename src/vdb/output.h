#pragma once

// Writes the records of glimt/io/vdb/records.h.

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace glimt::vdb {

using Index = std::array<int32_t, 3>;

/// Writes one grid's values, as densities.
class GridWriter {
  public:
    /// `world_of` takes an index to the world, and must be affine. A level set becomes fog that fills it, and fades
    /// over a voxel.
    GridWriter(const std::function<std::array<double, 3>(Index)>& world_of, bool is_level_set);

    /// `value(i)` gives that of a leaf's i-th voxel, in VDB's order: z runs fastest, then y.
    void leaf(Index origin, const std::function<float(uint32_t)>& value) const;
    void tile(Index origin, uint32_t side, float value) const;

  private:
    [[nodiscard]] float density(float value) const;

    /// 0 unless it is a level set.
    double voxel_size_ = 0;
};

/// Calls `write(i)` for the index in `names` of each that is wanted, and says which are absent.
void write_wanted(const std::vector<std::string>& names, const std::vector<std::string>& wanted,
                  const std::function<void(size_t)>& write);

void write_failure(const std::string& cause);
void write_end();

// These two throw what their libraries do.
void write_open_grids(const std::string& path, const std::vector<std::string>& wanted);
void write_nano_grids(const std::string& path, const std::vector<std::string>& wanted);

}  // namespace glimt::vdb
