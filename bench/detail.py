#!/usr/bin/env python3
"""Shows how time and memory grow with hairs, voxels and textures: bench/detail.py [GLIMT]. Needs pyopenvdb."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyopenvdb
from compare import render
from PIL import Image

sys.path.insert(0, str(Path(__file__).parent / "race"))
from feature_scenes import Scene, head, staged


def cloud(folder: Path, side: int) -> Scene:
    """The same field at any resolution."""
    x, y, z = np.meshgrid(*[np.linspace(-1, 1, side, dtype="f4")] * 3, sparse=True)
    grid = pyopenvdb.FloatGrid()
    grid.transform = pyopenvdb.createLinearTransform(2 / side)
    grid.copyFromArray(
        np.maximum(1 - x * x - y * y - z * z, 0) * (1 + np.sin(9 * x + 5 * z) * np.sin(7 * y)), [-side // 2] * 3
    )
    pyopenvdb.write(str(folder / "cloud.vdb"), [grid])
    return staged({"medium": {"file": "cloud.vdb", "scattering": 4, "absorption": 1}})


def cards(folder: Path, count: int) -> Scene:
    """A wall of 20 columns, each card with a 4K image of its own."""
    texels = np.random.default_rng(1).integers(0, 256, (256, 256, 3), "u1")
    Image.fromarray(texels).resize((4096, 4096)).save(folder / "0.jpg")
    for i in range(1, count):
        shutil.copy(folder / "0.jpg", folder / f"{i}.jpg")
    return {
        "image": {"width": 1920, "height": 1080},
        "camera": {"type": "orthographic", "position": [19, 9, 5], "target": [19, 9, 0], "height": 22},
        "materials": {str(i): {"color": {"texture": f"{i}.jpg"}} for i in range(count)},
        "objects": [
            {"shape": "quad", "translate": [i % 20 * 2, i // 20 * 2, 0], "material": str(i)} for i in range(count)
        ],
        "lights": [{"radiance": 1}],
    }


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/glimt"
    print("job\tload and build, s\trender, s\tpeak MB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def measure(job: str, scene: Scene) -> None:
            (folder / "scene.json").write_text(
                json.dumps(scene, default=lambda array: array.astype(float).round(5).tolist())
            )
            figures = render([program, "--spp", "4", "-o", "image.pfm"], folder / "scene.json", folder)
            seconds, megabytes = figures["seconds"], figures["peak_memory_bytes"] / 1e6
            print(
                f"{job}\t{seconds['load'] + seconds['build']:.2f}\t{seconds['render']:.2f}\t{megabytes:.0f}", flush=True
            )

        for count in (100_000, 1_000_000):
            measure(f"{count:,} hairs", head(count))
        for side in (160, 345):
            measure(f"{side}^3 voxels", cloud(folder, side))
        measure("200 images of 4K", cards(folder, 200))


if __name__ == "__main__":
    main()
