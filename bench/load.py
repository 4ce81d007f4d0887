#!/usr/bin/env python3
"""Times `glimt info` and Blender's importers on the same OBJ and binary PLY files, at two sizes.

    bench/load.py
    bench/load.py --megabytes 5 20 --formats obj --blender /opt/blender/blender

The model is a rippled torus of triangles. The OBJ has normals and texture coordinates, and the PLY only positions.
glimt's time is that of the whole process. Blender's is that of the import alone, without its start and its exit.
Both peaks of memory are of the whole process. The programs take turns, and each figure is a median.
It needs NumPy and GNU time (Debian: blender python3-numpy time).
"""

import argparse
import json
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

PLY_BYTES_PER_VERTEX = 38

# Blender has had a PLY importer in C++ since 3.6. Before that it was an add-on in Python.
BLENDER_SCRIPT = """
import bpy, json, time
bpy.ops.wm.read_factory_settings(use_empty=True)
path = {path!r}
ply_import = bpy.ops.wm.ply_import if bpy.app.version >= (3, 6) else bpy.ops.import_mesh.ply
start = time.perf_counter()
(bpy.ops.wm.obj_import if path.endswith(".obj") else ply_import)(filepath=path)
seconds = time.perf_counter() - start
print(json.dumps(dict(seconds=seconds, triangles=sum(len(mesh.polygons) for mesh in bpy.data.meshes))))
"""


@dataclass
class Torus:
    positions: NDArray[np.float64]
    normals: NDArray[np.float64]
    uvs: NDArray[np.float64]
    triangles: NDArray[np.int64]


@dataclass
class Run:
    seconds: float
    megabytes: float
    triangles: int


def make_torus(vertices: float) -> Torus:
    side = round(vertices**0.5)
    row, column = np.divmod(np.arange(side * side), side)
    u, v = 2 * np.pi * row / side, 2 * np.pi * column / side
    normals = np.stack([np.cos(u) * np.cos(v), np.sin(v), -np.sin(u) * np.cos(v)], axis=1)
    ring = np.stack([np.cos(u), 0 * u, -np.sin(u)], axis=1)
    positions = 30 * ring + normals * (10 + 0.1 * np.sin(40 * u) * np.sin(20 * v))[:, None]
    a, b, c, d = ((row + i) % side * side + (column + j) % side for i, j in ((0, 0), (1, 0), (1, 1), (0, 1)))
    triangles = np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3)
    return Torus(positions, normals, np.stack([row, column], axis=1) / side, triangles)


def write_obj(path: Path, megabytes: float) -> None:
    torus = make_torus(megabytes * 1e6 / 208)
    with path.open("w") as file:
        np.savetxt(file, torus.positions, "v %.6f %.6f %.6f")
        np.savetxt(file, torus.uvs, "vt %.6f %.6f")
        np.savetxt(file, torus.normals, "vn %.6f %.6f %.6f")
        np.savetxt(file, np.repeat(torus.triangles + 1, 3, axis=1), "f" + " %d/%d/%d" * 3)


def write_ply(path: Path, megabytes: float) -> None:
    torus = make_torus(megabytes * 1e6 / PLY_BYTES_PER_VERTEX)
    faces = np.empty(len(torus.triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, torus.triangles
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(torus.positions)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + torus.positions.astype("<f4").tobytes() + faces.tobytes())


def measure(command: list[str]) -> Run:
    """The command prints a line of JSON with its triangles, and with its seconds if it keeps its own time."""
    with tempfile.NamedTemporaryFile("r") as peak:
        # A child of this process would start from this one's peak of memory, so GNU time starts it.
        timed = ["time", "--format=%M", f"--output={peak.name}", *command]
        start = time.perf_counter()
        output = subprocess.run(timed, stdout=subprocess.PIPE, text=True, check=True).stdout
        seconds = time.perf_counter() - start
        figures = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
        return Run(figures.get("seconds", seconds), int(peak.read()) * 1024 / 1e6, figures["triangles"])


def race(path: Path, glimt: list[str], blender: list[str], repeats: int) -> str:
    script = BLENDER_SCRIPT.format(path=str(path))
    commands = (
        [*glimt, "info", str(path), "--json"],
        [*blender, "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr", script],
    )
    ours, theirs = zip(*([measure(command) for command in commands] for _ in range(repeats)), strict=True)
    if ours[0].triangles != theirs[0].triangles:
        raise SystemExit(f"{path.name}: glimt read {ours[0].triangles} triangles, and Blender {theirs[0].triangles}")
    seconds = [median(run.seconds for run in runs) for runs in (ours, theirs)]
    peaks = [median(run.megabytes for run in runs) for runs in (ours, theirs)]
    return (
        f"{path.suffix[1:]}\t{path.stat().st_size / 1e6:.0f}\t{ours[0].triangles}\t{seconds[0]:.2f}\t{peaks[0]:.0f}\t"
        f"{seconds[1]:.2f}\t{peaks[1]:.0f}\t{seconds[1] / seconds[0]:.1f}"
    )


def main() -> None:
    writers: dict[str, Callable[[Path, float], None]] = {"obj": write_obj, "ply": write_ply}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--glimt", type=shlex.split, default=[str(Path(__file__).parents[1] / "build/glimt")])
    parser.add_argument("--blender", type=shlex.split, default=["blender"])
    parser.add_argument("--formats", nargs="+", choices=writers, default=list(writers))
    parser.add_argument("--megabytes", nargs="+", type=float, default=[25, 100])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    print("format\tfile MB\ttriangles\tglimt s\tglimt MB\tBlender s\tBlender MB\ttimes faster")
    with tempfile.TemporaryDirectory() as folder:
        for extension in options.formats:
            for megabytes in options.megabytes:
                path = Path(folder, f"torus.{extension}")
                writers[extension](path, megabytes)
                print(race(path, options.glimt, options.blender, options.repeats), flush=True)


if __name__ == "__main__":
    main()
