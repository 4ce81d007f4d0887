#!/usr/bin/env python3
"""Writes the scenes of docs/gallery.md to a folder: make_gallery.py FOLDER. Needs NumPy and pyopenvdb."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyopenvdb

Scene = dict[str, Any]
ASSETS = Path(__file__).resolve().parent / "assets"
UPWARD = {"axis": [1, 0, 0], "degrees": -90}
DAYLIGHT = [{"radiance": [0.3, 0.35, 0.45]}, {"type": "sun", "direction": [1, -1, -0.3], "irradiance": 3, "degrees": 6}]


def on_floor(subject: Scene, material: Scene | None, lights: list[Any], eye: list[float], floor: float = 0.3) -> Scene:
    return {
        "image": {"width": 400, "height": 300, "spp": 64, "tonemap": "agx"},
        "camera": {"position": eye, "target": [0, 0.9, 0], "fov": 28},
        "materials": {"floor": {"color": floor}, "subject": material or {}},
        "objects": [
            {"shape": "plane", "rotate": UPWARD, "material": "floor"},
            subject | ({"material": "subject"} if material else {}),
        ],
        "lights": lights,
    }


def prism() -> Scene:
    corners = [[x, y, z] for y in (0, 1.2) for x, z in [(-0.6, 0.35), (0.6, 0.35), (0, -0.69)]]
    faces = [[0, 2, 1], [3, 4, 5], [0, 1, 4, 3], [1, 2, 5, 4], [2, 0, 3, 5]]
    beam = {"type": "spot", "position": [-9, 1.6, 4.4], "target": [-0.3, 0.5, -0.2], "degrees": 1.5, "intensity": 1e4}
    glint = {"type": "sun", "direction": [1, -1, -1], "irradiance": 0.25, "degrees": 12}
    flint = {"type": "glass", "ior": 1.62, "dispersion": 1.6}
    scene = on_floor(
        {"shape": "mesh", "positions": corners, "faces": faces}, flint, [{"radiance": 0.02}, glint, beam], [], 0.6
    )
    return scene | {"camera": {"position": [-3, 4.5, 8], "target": [2.1, 0, 1], "fov": 30}}


def film() -> Scene:
    swirl = {"type": "noise", "scale": 1.2, "octaves": 3, "factor": 450}
    oxide = {"type": "metal", "color": 0.45, "roughness": 0.2, "iridescence": 1, "iridescence_ior": 2}
    ball = {"shape": "sphere", "radius": 0.9, "translate": [0, 0.9, 0]}
    return on_floor(ball, oxide | {"iridescence_thickness": swirl}, DAYLIGHT, [0, 2, 5])


def jade() -> Scene:
    stone = {"type": "principled", "color": [0.35, 0.75, 0.45], "roughness": 0.2, "subsurface": 1}
    behind = {"type": "sun", "direction": [1, -0.8, 1], "irradiance": 6, "degrees": 10}
    knot = {"file": str(ASSETS / "knot.obj"), "scale": 0.9}
    return on_floor(
        knot, stone | {"subsurface_radius": [0.03, 0.05, 0.03]}, [{"radiance": 0.2}, behind], [0, 2, 5], 0.1
    )


def fur() -> Scene:
    random = np.random.default_rng(1)
    roots = random.normal(size=(30_000, 1, 3))
    roots /= np.linalg.norm(roots, axis=2, keepdims=True)
    along = np.linspace(0, 1, 4)[:, None] * random.uniform(0.7, 1, (len(roots), 1, 1))
    comb = 0.12 * np.sin(7 * roots[..., [1, 2, 0]]) + 0.03 * random.normal(size=roots.shape) + [0, -0.2, 0]
    points = (0.55 + 0.4 * along) * roots + along**2 * comb + [0, 1, 0]
    strands = {"shape": "curves", "points": points.round(4).tolist(), "radius": 0.0015}
    scene = on_floor(strands, {"type": "hair", "melanin": 0.9, "redness": 0.7}, DAYLIGHT, [0, 2, 5])
    scene["objects"].append({"shape": "sphere", "radius": 0.55, "translate": [0, 1, 0], "material": "floor"})
    return scene


def fire(folder: Path) -> Scene:
    random, voxel = np.random.default_rng(4), 0.016
    p = (np.indices((96, 128, 96)).transpose(1, 2, 3, 0) - [48, 0, 48]) * voxel
    for octave in np.repeat([16.0, 8, 4], 4):  # Waves that bend a cone, more the higher up they are.
        phase = p @ (octave * random.normal(size=3) * [1, 0.5, 1]) + random.uniform(0, 7)
        p = p + np.sin(phase)[..., None] * random.normal(size=3) * (0.25 + p[..., 1:2]) * 0.25 / octave
    height, aside = p[..., 1], np.hypot(p[..., 0], p[..., 2])
    flame = np.clip((1 - aside / 0.42 - height / 1.5) * 2, 0, 1)
    smoke = np.clip(1 - aside / 0.35, 0, 1) * np.clip(height - 0.6, 0, 1) * np.clip(1.9 - height, 0, 1) * 6
    grids = []
    for name, values in {
        "density": smoke + flame / 4,
        "flames": flame,
        "heat": (flame > 0) * (1100 + 900 * flame),
    }.items():
        grids.append(pyopenvdb.FloatGrid())
        grids[-1].name, grids[-1].transform = name, pyopenvdb.createLinearTransform(voxel)
        grids[-1].copyFromArray(values.astype("f4"), (-48, 1, -48))
    pyopenvdb.write(str(folder / "fire.vdb"), grids)
    medium = {
        "file": "fire.vdb",
        "scattering": 1,
        "absorption": 4,
        "emission": 0.5,
        "emission_grid": "flames",
        "temperature_grid": "heat",
    }
    return on_floor({"medium": medium}, None, [{"radiance": [0.04, 0.05, 0.08]}], [0, 2, 5])


def rock() -> Scene:
    rough = {"type": "turbulence", "scale": 1.6, "octaves": 6, "height": 0.45}
    ball = {"shape": "sphere", "radius": 0.7, "translate": [0, 0.85, 0]}
    return on_floor(ball, {"color": [0.45, 0.33, 0.25], "displacement": rough}, DAYLIGHT, [0, 2, 5])


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    scenes = {"prism": prism(), "film": film(), "jade": jade(), "fur": fur(), "fire": fire(folder), "rock": rock()}
    for name, scene in scenes.items():
        (folder / f"{name}.json").write_text(json.dumps(scene))


if __name__ == "__main__":
    main()
