"""A scene for each kind of production material, in the scene file's form with Blender's axes. Arrays are NumPy's."""

from pathlib import Path
from typing import Any

import numpy as np
from images import Array

Scene = dict[str, Any]


def staged(subject: dict[str, Any], material: dict[str, Any] | None = None) -> Scene:
    """What fits the cube from -1 to 1, on a floor, under a small lamp and a dim sky."""
    lamp = {"type": "sun", "direction": [0.7, 0.5, -0.6], "irradiance": 3, "degrees": 5}
    return {
        "convention": "blender",
        "image": {"width": 240, "height": 240, "filter": "box", "max_depth": 64},
        "camera": {"position": [1.5, -4.5, 0.8], "target": [0, 0, 0], "fov": 30},
        "materials": {"floor": {"color": 0.4}, "skin": {"color": [0.5, 0.3, 0.2]}, "subject": material or {}},
        "objects": [
            {"shape": "quad", "scale": 20, "translate": [0, 0, -1], "material": "floor"},
            subject | ({"material": "subject"} if material else {}),
        ],
        "lights": [{"type": "environment", "radiance": [0.25, 0.3, 0.4]}, lamp],
    }


def ball(material: dict[str, Any], radius: float = 0.9) -> Scene:
    return staged({"shape": "sphere", "radius": radius}, material)


def strands(count: int, scalp: float) -> Array:
    """Hairs that leave the top and back of a ball, and fall around it."""
    random = np.random.default_rng(1)
    roots = random.normal(size=(3 * count, 3))
    roots /= np.linalg.norm(roots, axis=1, keepdims=True)
    roots = roots[roots @ [0, 0.75, 0.65] > 0.1][:count]
    points, direction = [roots * scalp], roots
    height = scalp + random.uniform(0.03, 0.15, (count, 1))
    parting = np.sign(roots) * [0.15, 0, 0]
    for _ in range(7):
        direction = direction + [0, 0.3, -0.8] + parting + 0.03 * random.normal(size=roots.shape)
        direction /= np.linalg.norm(direction, axis=1, keepdims=True)
        point = points[-1] + 0.16 * direction
        point *= np.maximum(height / np.linalg.norm(point, axis=1, keepdims=True), 1)
        points.append(point)
    return np.stack(points, 1).round(5).astype(np.float32)


def head(count: int = 100_000) -> Scene:
    hairs = {"shape": "curves", "points": strands(count, 0.6), "radius": 0.0006 * (100_000 / count) ** 0.5}
    scene = staged(hairs | {"translate": [0, 0, 0.2]}, {"type": "hair", "color": [0.45, 0.22, 0.08], "roughness": 0.3})
    scene["objects"].append({"shape": "sphere", "radius": 0.6, "translate": [0, 0, 0.2], "material": "skin"})
    return scene


def fitted(low: Array, high: Array) -> dict[str, Any]:
    """The placement in the cube of what has those bounds, with y up."""
    scale = 2 / (high - low).max()
    x, y, z = (low + high) / -2 * scale
    return {"scale": scale, "rotate": {"axis": [1, 0, 0], "degrees": 90}, "translate": [x, -z, y]}


def bust(file: Path) -> Scene:
    """From an OBJ file with y up."""
    points = np.array([line.split()[1:4] for line in file.read_text().splitlines() if line.startswith("v ")], float)
    wax = {"type": "principled", "color": [0.8, 0.5, 0.35], "metallic": 0, "roughness": 0.4}
    wax |= {"subsurface": 1, "subsurface_radius": [0.03, 0.012, 0.006]}
    return staged({"file": str(file), "smooth": 180} | fitted(points.min(0), points.max(0)), wax)


def smoke(file: Path) -> Scene:
    """From OpenVDB's sample of that name."""
    medium = {"file": str(file), "scattering": 8, "absorption": 2}
    return staged({"medium": medium} | fitted(np.array([-26.0, 0, -26]), np.array([27.0, 106, 27])))


def small_scenes() -> dict[str, Scene]:
    smooth = {"type": "principled", "roughness": 0.2}
    film = {"iridescence": 1, "iridescence_ior": 1.4, "iridescence_thickness": 380}
    waves = np.sin(np.linspace(0, 8 * np.pi, 64, endpoint=False))
    relief = {"color": 0.7, "displacement": {"texture": 0.5 + 0.5 * np.outer(waves, waves), "height": 0.15}}
    return {
        "film": ball(smooth | film | {"color": 0.05, "metallic": 0}),
        "leaf": ball(smooth | {"color": [0.3, 0.6, 0.1], "metallic": 0, "specular": 0, "diffuse_transmission": 0.5}),
        "relief": staged({"shape": "quad", "rotate": {"axis": [1, 0, 0], "degrees": 50}}, relief),
    }
