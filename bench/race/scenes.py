"""Scenes unlike the five public ones, to check that a gain is general: python scenes.py FOLDER GLIMT.

Their references are long renders by glimt. A reference only weighs the noise, and the peers' disagreement with it
shows that all do the same work.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from images import Array, write_pfm
from pbrt_subset import grid_faces, sphere_mesh

Vector = Sequence[float]
Lines = Iterator[str]

BOX_CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])
BOX_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def numbers(values: Array | Vector) -> str:
    return "[ " + " ".join(f"{value:.7g}" for value in np.ravel(values)) + " ]"


def camera(eye: Vector, target: Vector, fov: float, depth: int) -> str:
    forward = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.cross([0, 1, 0], forward) / np.hypot(forward[0], forward[2])
    to_world = np.eye(4)
    to_world[:3] = np.stack([right, np.cross(forward, right), forward, eye], 1)
    return f"""Integrator "path" "integer maxdepth" [ {depth} ]
PixelFilter "box"
Film "rgb" "integer xresolution" [ 320 ] "integer yresolution" [ 200 ]
Transform {numbers(np.linalg.inv(to_world).T)}
Camera "perspective" "float fov" [ {fov} ]
WorldBegin"""


def matte(color: Array | Vector) -> str:
    return f'Material "diffuse" "rgb reflectance" {numbers(color)}'


def rough(kind: str, alpha: float, parameters: str) -> str:
    return f'Material "{kind}" "float roughness" [ {alpha} ] "bool remaproughness" [ false ] {parameters}'


def plastic(color: Array | Vector, alpha: float) -> str:
    return rough("coateddiffuse", alpha, f'"rgb reflectance" {numbers(color)}')


def brass(alpha: float) -> str:
    return rough("conductor", alpha, '"rgb eta" [ 0.44 0.53 1.09 ] "rgb k" [ 3.7 2.8 1.8 ]')


def mesh(points: Array, faces: Array, normals: Array | None = None) -> str:
    smooth = "" if normals is None else f' "normal N" {numbers(normals)}'
    return f'Shape "trianglemesh" "point3 P" {numbers(points)} "integer indices" {numbers(faces)}{smooth}'


def box(low: Vector, high: Vector) -> str:
    return mesh(low + BOX_CORNERS * np.subtract(high, low), BOX_SIDES[:, [0, 1, 2, 0, 2, 3]])


def ball(center: Array | Vector, radius: float, rings: int = 24) -> str:
    points, faces, normals, _ = sphere_mesh(radius, rings)
    return mesh(points + center, faces, normals)


def glowing(color: Array | Vector, shape: str) -> str:
    light = f'AreaLightSource "diffuse" "rgb L" {numbers(color)}'
    return "\n".join(["AttributeBegin", matte([0, 0, 0]), light, shape, "AttributeEnd"])


def ceiling_lamp(center: Vector, half: float, color: Vector) -> str:
    corners = np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]]) * half + center
    return glowing(color, mesh(corners, np.array([0, 1, 2, 0, 2, 3])))


def hills(folder: Path) -> Lines:
    """Outdoors: a sun, a sky, and boulders on rolling ground."""
    random = np.random.default_rng(1)

    def height(x: Array, z: Array) -> Array:
        return np.asarray(np.sin(x * 0.5) * np.cos(z * 0.4) + 0.3 * np.sin(x * 1.3 + z) + 0.05 * np.sin(5 * x - 4 * z))

    glow = np.exp(-np.square(np.linspace(-1.5, 2.5, 64)))
    write_pfm(folder / "sky.pfm", (0.3 + np.outer(glow, glow))[..., None] * [0.5, 0.65, 1])
    yield camera([0, 5, -16], [0, 0, 0], 35, 8)
    yield 'LightSource "infinite" "string filename" [ "sky.pfm" ]'
    yield 'LightSource "distant" "point3 from" [ 3 2 -1 ] "point3 to" [ 0 0 0 ] "rgb L" [ 2.5 2.5 2.5 ]'
    x, z = np.meshgrid(*[np.linspace(-25, 25, 250)] * 2, indexing="ij")
    yield matte([0.25, 0.35, 0.15])
    yield mesh(np.stack([x, height(x, z), z], -1), grid_faces(*x.shape))
    for index, (x, z) in enumerate(random.uniform(-11, 11, (150, 2))):
        color, radius = random.uniform(0.1, 0.8, 3), random.uniform(0.2, 0.8)
        yield [matte(color), plastic(color, 0.15), brass(0.25)][index % 3]
        yield ball([x, float(height(x, z)) + radius * 0.7, z], radius, 12)


def doorway(_: Path) -> Lines:
    """A room whose only light comes through a door from the next."""
    yield camera([-2.6, 1.5, -2.7], [1, 1, 1.5], 55, 12)
    yield matte([0.75, 0.72, 0.68])
    yield box([-3, 0, -3], [7, 2.8, 3])
    yield from (box([3, 0, -3], [3.2, 2.8, 0.6]), box([3, 0, 1.6], [3.2, 2.8, 3]), box([3, 2.1, 0.6], [3.2, 2.8, 1.6]))
    yield ceiling_lamp([5.5, 2.79, -1.5], 0.4, [300, 270, 220])
    yield plastic([0.4, 0.2, 0.1], 0.2)
    yield box([-0.8, 0.7, 0], [1, 0.76, 1.2])
    yield from (box([x, 0, z], [x + 0.08, 0.7, z + 0.08]) for x in (-0.75, 0.87) for z in (0.05, 1.07))
    yield from (brass(0.2), ball([0.5, 0.96, 0.6], 0.2), matte([0.1, 0.2, 0.6]), ball([-0.3, 0.91, 0.5], 0.15))


def still_life(_: Path) -> Lines:
    """Glass and metal under two lamps."""
    yield camera([0, 2.2, -6], [0, 0.5, 0], 30, 16)
    yield from (matte([0.6, 0.6, 0.6]), box([-8, -1, -8], [8, 0, 3]), box([-8, 0, 3], [8, 6, 4]))
    yield from (ceiling_lamp([-2.5, 4, -1], 1, [12, 11, 9]), ceiling_lamp([3, 3, -2], 0.5, [8, 10, 14]))
    glass = rough("dielectric", 0, '"float eta" [ 1.5 ]')
    materials = [glass, brass(0.05), plastic([0.7, 0.1, 0.1], 0.05), brass(0.3), matte([0.8] * 3)]
    for index, material in enumerate(materials):
        yield from (material, ball([1.1 * index - 2.2, 0.501, index % 2 - 0.3], 0.5, 48))


def colonnade(_: Path) -> Lines:
    """A long hall with a polished floor and 48 lamps."""
    yield camera([0.7, 1.6, 0.5], [0, 1.5, 20], 50, 8)
    yield from (matte([0.65, 0.6, 0.55]), box([-5, -0.1, 0], [5, 4, 48]))
    yield from (box([x, 0, z], [x + 0.5, 4, z + 0.5]) for x in (-2.5, 2) for z in range(3, 48, 3))
    yield from (plastic([0.2, 0.2, 0.25], 0.08), box([-5, -0.05, 0], [5, 0, 48]))
    yield from (ceiling_lamp([x, 3.99, z + 1.7], 0.15, [70, 60, 45]) for x in (-3.7, 0, 3.7) for z in range(0, 48, 3))


def emitters(_: Path) -> Lines:
    """A town at night: 10,000 small glowing triangles above the streets between its blocks."""
    random = np.random.default_rng(2)
    yield camera([-14, 16, -30], [0, 0, 0], 35, 4)
    yield from (matte([0.5, 0.5, 0.5]), box([-70, -1, -70], [70, 0, 70]))
    for x, z in np.mgrid[-60:60:6, -60:60:6].reshape(2, -1).T:
        yield box([x + 1.5, 0, z + 1.5], [x + 4.5, random.uniform(0.5, 3), z + 4.5])
    count = 10_000
    along, across = random.uniform(-60, 60, count), random.integers(-10, 11, count) * 6 + random.uniform(-1, 1, count)
    x, z = np.where(random.random(count) < 0.5, [along, across], [across, along])
    centers = np.stack([x, random.uniform(0.5, 1.5, count), z], -1)
    corners = centers[:, None] + np.array([[-1, 0, -1], [1, 0, -1], [0, 0, 1]]) * 0.03
    # One mesh, since Cycles' light tree does badly with meshes that overlap.
    yield glowing([900, 700, 450], mesh(corners, np.arange(3 * count)))


SCENES: list[Callable[[Path], Lines]] = [hills, doorway, still_life, colonnade, emitters]


def make_all(parent: Path, glimt: Path) -> list[Path]:
    """Writes each scene, with its reference, unless it is there already."""
    paths = [parent / scene.__name__.replace("_", "-") / "scene.pbrt" for scene in SCENES]
    for scene, path in zip(SCENES, paths, strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        text, reference = "\n".join(scene(path.parent)) + "\n", path.with_name("reference.pfm")
        if not reference.exists() or path.read_text() != text:
            path.write_text(text)
            subprocess.run(
                [glimt, path, "--spp", "512", "--seed", "7", "--unbiased", "-o", reference, "--quiet"], check=True
            )
    return paths


if __name__ == "__main__":
    print(*make_all(Path(sys.argv[1]), Path(sys.argv[2])), sep="\n")
