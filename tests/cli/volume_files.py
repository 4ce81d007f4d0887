"""Writes small OpenVDB files, through OpenVDB itself."""

import numpy as np

try:
    import openvdb
except ImportError:
    import pyopenvdb as openvdb  # Its name before version 12.


def grid_of(name, values, voxel=0.1, first=(0, 0, 0)):
    grid = openvdb.FloatGrid()
    grid.name, grid.transform = name, openvdb.createLinearTransform(voxel)
    grid.copyFromArray(np.asarray(values, "f4"), first)
    return grid


def save_grids(glimt, *grids, name="grids.vdb"):
    openvdb.write(str(glimt.folder / name), list(grids))
    return name
