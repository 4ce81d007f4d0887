"""Meshes for test scenes."""

import base64

import numpy as np

# The cube from -1 to 1, and its triangles.
CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
OUTWARD = np.array([half for a, b, c, d in SIDES for half in ([a, b, c], [a, c, d])])


def ball(rings=12, *, smooth=False):
    """A closed mesh inscribed in the unit sphere, of 4 * rings * (rings - 1) triangles that face out."""
    around = 2 * rings
    polar, azimuth = np.meshgrid(np.arange(1, rings), np.arange(around), indexing="ij") * np.array(np.pi / rings)
    belt = np.stack([np.sin(polar) * np.sin(azimuth), np.cos(polar), np.sin(polar) * np.cos(azimuth)], -1)
    positions = np.vstack([[0, 1, 0], belt.reshape(-1, 3), [0, -1, 0]])

    def corner(ring, step):
        return int(np.clip(1 + ring * around + step % around, 0, len(positions) - 1))

    corners = [
        [corner(ring + down, step + along) for down, along in half]
        for ring in range(-1, rings - 1)
        for step in range(around)
        for half in ([(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)])
    ]
    triangles = [triangle for triangle in corners if len(set(triangle)) == 3]
    return {"shape": "mesh", "positions": positions, "triangles": triangles} | (
        {"normals": positions} if smooth else {}
    )


def as_obj(mesh):
    lines = [f"v {x} {y} {z}" for x, y, z in mesh["positions"]]
    lines += [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in mesh["triangles"]]
    return "\n".join(lines) + "\n"


def gltf_squares(*, lamp=False):
    """Two squares of side 1 that face +z: "left", which is red, ends at x = 0, and "right", which is blue, at x = 2.

    The lamp, of 683 candela, is 1 in front of the middle of the left one.
    """
    corners = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 0, 0], [1, 1, 0], [0, 1, 0]], "<f4").tobytes()
    model = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 72, "uri": "data:;base64," + base64.b64encode(corners).decode()}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6, "min": [0, 0, 0], "max": [1, 1, 0]}
        ],
        "materials": [
            {"name": name, "pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}}
            for name, color in [("red", [0.8, 0.1, 0.1, 1]), ("blue", [0.1, 0.1, 0.8, 1])]
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": i}]} for i in range(2)],
        "nodes": [
            {"name": "left", "mesh": 0, "translation": [-1, 0, 0]},
            {"name": "right", "mesh": 1, "translation": [1, 0, 0]},
        ],
        "scenes": [{"nodes": [0, 1]}],
    }
    if lamp:
        model["extensionsUsed"] = ["KHR_lights_punctual"]
        model["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 683}]}}
        model["nodes"].append({"translation": [-0.5, 0.5, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}})
        model["scenes"][0]["nodes"].append(2)
    return model


def instanced_balls(glimt, *placements):
    """Copies of one mesh: those placed by the caller, and a row of beads along x at z = -1.7.

    Copies that add up to 16384 triangles are flattened, so the beads are there to make them all true instances.
    """
    mesh = ball()
    beads = [{"scale": 0.05, "translate": [x, 0.05, -1.7]} for x in np.linspace(-1.8, 1.8, 32)]
    assert (len(beads) + len(placements) - 1) * len(mesh["triangles"]) > 16384
    file = glimt.write("ball.obj", as_obj(mesh))
    return [{"file": file, **placement} for placement in (*placements, *beads)]
