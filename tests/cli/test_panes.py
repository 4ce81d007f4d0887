"""A model's glass is a solid where it encloses something, and else a thin pane."""

import numpy as np
import pytest

from gltf_files import Gltf, extended
from meshes import ball
from support import film, lamp, orthographic, quad

GLASS = "Kd 0 0 0\nKs 1 1 1\nNi 1.5\nillum 7\n"
MTL = f"newmtl glass\n{GLASS}newmtl other\n{GLASS}newmtl wall\nKd 0 0 0\nnewmtl tinted\n{GLASS}Tf 1 0.5 0.25\n"
PANE = 0.96 / 1.04


def box(half=(1, 1, 1), center=(0, 0, 0)):
    """Six faces, each with corners of its own, that face out: +x, -x, +y, -y, +z and -z."""
    square = np.array([[1, -1, -1], [1, 1, -1], [1, 1, 1], [1, -1, 1]])
    return [np.roll(side, axis, 1) * half + center for axis in range(3) for side in (square, -square[::-1])]


def obj(**faces):
    """The faces of each material."""
    text = "mtllib paint.mtl\n"
    for material, polygons in faces.items():
        text += f"usemtl {material}\n"
        for polygon in polygons:
            text += "".join(f"v {x} {y} {z}\n" for x, y, z in polygon)
            text += "f " + " ".join(str(i) for i in range(-len(polygon), 0)) + "\n"
    return text


def seen(glimt, name, lamp_z, x=0):
    """What is seen along -z of a small lamp of radiance 1."""
    glimt.write("paint.mtl", MTL)
    scene = {
        "image": film(8, spp=256),
        "camera": orthographic([x, 0, 50], [x, 0, 0], height=0.02),
        "materials": {"lamp": lamp()},
        "objects": [{"file": name}, quad([x, 0, lamp_z], 0.2, material="lamp")],
    }
    return glimt.render(scene).mean(axis=(0, 1))


def refracts(glimt, text, x=0):
    """Of a lamp at z = 0 inside a solid, 0.96 / 1.5^2 gets out. A pane passes all that it does not reflect."""
    level = seen(glimt, glimt.write("model.obj", text), 0, x).mean()
    is_solid = level < 0.7
    assert level == pytest.approx(0.96 / 1.5**2 if is_solid else PANE, abs=0.02)
    return is_solid


BALL = ball(24)
FACETS = list(BALL["positions"][BALL["triangles"]])
TOP = box()[4]
HALVED_TOP = [TOP * [0.5, 1, 1] + [side, 0, 0] for side in (-0.5, 0.5)]
PANES = {
    "a square": {"glass": [TOP]},
    "a square with two fronts": {"glass": [TOP, TOP[::-1]]},
    "a dome": {"glass": [facet for facet in FACETS if facet[:, 2].min() > -1e-9]},
    "a case without a bottom": {"glass": box()[:5]},
    "windows on two sides of a room": {"glass": box((1, 1, 3))[4:]},
    "a skylight": {"glass": [TOP], "wall": [face[::-1] for face in box()[:4] + box()[5:]]},
    "a window of a long house": {"glass": [box((1, 1, 5))[4]], "wall": box((1, 1, 5))[:4] + box((1, 1, 5))[5:]},
}
SOLIDS = {
    "a box": {"glass": box()},
    "a thin slab": {"glass": box((5, 5, 0.001))},
    "a slab without a rim": {"glass": box((1, 1, 0.1))[4:]},
    "two kinds of glass": {"glass": box()[::2], "other": box()[1::2]},
    "glass with opaque sides": {"glass": box((1, 1, 2))[4:], "wall": box((1, 1, 2))[:4]},
    "a face that is divided": {"glass": box()[:4] + box()[5:] + HALVED_TOP},
    "a ball with holes": {"glass": [facet for i, facet in enumerate(FACETS) if i % 40 or facet[0, 2] > 0.5]},
}


@pytest.mark.parametrize("shape", PANES)
def test_glass_that_encloses_nothing_is_a_pane(glimt, shape):
    assert not refracts(glimt, obj(**PANES[shape]))


@pytest.mark.parametrize("shape", SOLIDS)
def test_glass_that_encloses_something_refracts(glimt, shape):
    assert refracts(glimt, obj(**SOLIDS[shape]))


def test_one_material_may_be_both(glimt):
    text = obj(glass=[np.add(TOP, [5, 0, 0]), *box()])
    assert refracts(glimt, text)
    assert not refracts(glimt, text, x=5)


def test_a_pane_keeps_its_tint(glimt):
    name = glimt.write("model.obj", obj(tinted=[TOP]))
    assert seen(glimt, name, 0) == pytest.approx(0.96 * np.array([1, 0.5, 0.25]), abs=0.02)


def gltf_volume(faces, *nodes, **volume):
    file = Gltf()
    look = extended(transmission={"transmissionFactor": 1}, volume={"thicknessFactor": 2, **volume})
    material = file.add("materials", pbrMetallicRoughness={"metallicFactor": 0, "roughnessFactor": 0}, **look)
    mesh = file.mesh(POSITION=np.array(faces)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), material=material)
    for node in nodes:
        file.node(mesh, **node)
    return file


def test_a_gltf_volume_on_an_open_mesh_absorbs_over_its_stated_thickness(glimt):
    file = gltf_volume([TOP], {}, attenuationColor=[1, 0.8, 0.5], attenuationDistance=1)
    assert seen(glimt, file.save(glimt), -9) == pytest.approx(0.96 * np.array([1, 0.64, 0.25]), abs=0.02)


def test_gltf_nodes_may_close_a_volume_together(glimt):
    file = gltf_volume(box((1, 1, 0.5), (0, 0, 0.5))[:5], {}, {"scale": [1, 1, -1]})
    assert seen(glimt, file.save(glimt), 0) == pytest.approx([0.96 / 1.5**2] * 3, abs=0.02)
