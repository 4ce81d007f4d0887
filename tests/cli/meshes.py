"""Meshes for test scenes."""

import numpy as np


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


def instanced_balls(glimt, *placements):
    """Copies of one mesh: those placed by the caller, and a row of beads along x at z = -1.7.

    Copies that add up to 16384 triangles are flattened, so the beads are there to make them all true instances.
    """
    mesh = ball()
    beads = [{"scale": 0.05, "translate": [x, 0.05, -1.7]} for x in np.linspace(-1.8, 1.8, 32)]
    assert (len(beads) + len(placements) - 1) * len(mesh["triangles"]) > 16384
    file = glimt.write("ball.obj", as_obj(mesh))
    return [{"file": file, **placement} for placement in (*placements, *beads)]
