#!/usr/bin/env python3
"""Times the loading of USD stages by glimt and by Blender: a mesh and a point instancer, each at two sizes.

    PYTHONPATH=build/python build/venv/bin/python bench/load_usd.py --bpy PYTHON_WITH_BPY

The mesh is load.py's torus, with normals and face-varying texture coordinates. The instances are of a small one.
Each time is that of the call alone. glimt's includes starting Python and USD, which Blender has done by then.
Memory is the peak of the largest process.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from load import make_torus, measure
from pxr import Sdf, Usd, UsdGeom

GLIMT_SCRIPT = """
import glimt, json, sys, time
start = time.perf_counter()
glimt.load(sys.argv[1])
print(json.dumps(dict(seconds=time.perf_counter() - start, triangles=0)))
"""
BLENDER_SCRIPT = """
import bpy, json, sys, time
bpy.ops.wm.read_factory_settings(use_empty=True)
start = time.perf_counter()
bpy.ops.wm.usd_import(filepath=sys.argv[1])
bpy.context.view_layer.update()
print(json.dumps(dict(seconds=time.perf_counter() - start, triangles=0)), flush=True)
"""


def add_torus(stage: Any, path: str, triangles: int) -> None:
    torus, mesh = make_torus(triangles / 2), UsdGeom.Mesh.Define(stage, path)
    mesh.CreateSubdivisionSchemeAttr("none")
    mesh.CreatePointsAttr(torus.positions.astype(np.float32))
    mesh.CreateNormalsAttr(torus.normals.astype(np.float32))
    mesh.CreateFaceVertexCountsAttr(np.full(len(torus.triangles), 3, np.int32))
    mesh.CreateFaceVertexIndicesAttr(torus.triangles.ravel().astype(np.int32))
    uvs = UsdGeom.PrimvarsAPI(mesh).CreatePrimvar("st", Sdf.ValueTypeNames.TexCoord2fArray, "faceVarying")
    uvs.Set(torus.uvs[torus.triangles.ravel()].astype(np.float32))


def write_stage(path: Path, kind: str, count: int) -> None:
    stage = Usd.Stage.CreateNew(str(path))
    if kind == "triangles":
        add_torus(stage, "/torus", count)
    else:
        instancer = UsdGeom.PointInstancer.Define(stage, "/many")
        add_torus(stage, "/many/torus", 2000)
        instancer.CreatePrototypesRel().AddTarget("/many/torus")
        instancer.CreateProtoIndicesAttr(np.zeros(count, np.int32))
        instancer.CreatePositionsAttr(np.random.default_rng(0).uniform(0, 1e4, (count, 3)).astype(np.float32))
    stage.Save()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bpy", required=True)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    print("stage\tglimt s\tglimt MB\tBlender s\tBlender MB\ttimes faster")
    with tempfile.TemporaryDirectory() as folder:
        for kind, count in (("triangles", 10**6), ("triangles", 10**7), ("instances", 10**5), ("instances", 10**6)):
            path = Path(folder, f"{kind}{count}.usdc")
            write_stage(path, kind, count)
            commands = [sys.executable, "-c", GLIMT_SCRIPT, str(path)], [options.bpy, "-c", BLENDER_SCRIPT, str(path)]
            runs = list(zip(*([measure(each) for each in commands] for _ in range(options.repeats)), strict=True))
            seconds = [median(run.seconds for run in own) for own in runs]
            peaks = [median(run.megabytes for run in own) for own in runs]
            figures = "\t".join(f"{time:.2f}\t{peak:.0f}" for time, peak in zip(seconds, peaks, strict=True))
            print(f"{count} {kind}\t{figures}\t{seconds[1] / seconds[0]:.2f}", flush=True)


if __name__ == "__main__":
    main()
