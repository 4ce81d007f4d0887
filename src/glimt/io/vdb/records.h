#pragma once

// What `glimt-vdb FILE NAME...` writes: for each name, a grid and its blocks and tiles, or `Absent`; and then `End`.
// The empty name stands for "density", or else the file's first grid of numbers.

#include <array>
#include <cstdint>

namespace glimt::vdb {

struct Record {
    enum class Kind : uint8_t {
        /// 12 doubles follow: where the index 0 lies in the world, and the steps along x, y and z.
        Grid,
        /// 512 floats follow, with x running fastest.
        Block,
        /// A cube of `size` voxels a side that all have `value`.
        Tile,
        /// `size` bytes of text follow these two: the names of the file's grids, or a cause.
        Absent,
        Failure,
        End,
    };

    Kind kind;
    /// Of the first voxel: multiples of 8.
    std::array<int32_t, 3> origin{};
    uint32_t size = 0;
    float value = 0;
};

}  // namespace glimt::vdb
