"""Which solids and media a path is in, and how long it goes on. A furnace is an even sky around lossless things."""

import numpy as np
import pytest

from estimates import assert_mean
from meshes import CORNERS, OUTWARD, ball
from support import FACING_UP, film, floor, lamp, orthographic, quad, sky, sphere, turn

GLASS, WATER = {"type": "glass", "ior": 1.5}, {"type": "glass", "ior": 1.33}
INK = {"absorption": [0.1, 0.3, 0.6]}
ABSORPTION = np.array(INK["absorption"])


def box(center, half_sides, material, **keys):
    return {"shape": "box", "translate": center, "scale": half_sides, "material": material, **keys}


def furnace(*objects, spp=256, height=1, **materials):
    return {
        "image": film(16, spp=spp),
        "camera": orthographic([0, 0, 5], height=height),
        "materials": {"glass": GLASS, "water": WATER, "lamp": lamp(), "white": {"color": 1}} | materials,
        "objects": list(objects),
        "lights": [sky()],
    }


def before_a_lamp(*objects, **keys):
    return furnace(*objects, quad([0, 0, -3], 9, material="lamp"), **keys) | {"lights": []}


def passed_by(*indices):
    """Head on, by parallel faces between these indices, with all their reflections (Stokes 1862)."""
    faces = ((np.diff(indices) / np.convolve(indices, [1, 1], "valid")) ** 2).clip(0, 1)
    return 1 / (1 + (faces / (1 - faces)).sum())


@pytest.mark.parametrize("accel", ["bvh", "embree", "brute"])
@pytest.mark.parametrize("tilt", [0, 37])
@pytest.mark.parametrize("order", [1, -1])
def test_solids_that_share_a_face_refract_against_each_other(glimt, accel, tilt, order):
    pair = [box([0, 0, 0.5], [2, 2, 0.5], "glass"), box([0, 0, -0.5], [2, 2, 0.5], "water")][::order]
    scene = before_a_lamp(*pair)
    place = {"rotate": turn([1, 0, 0], tilt), "translate": [0.3, 0.7, 0.1]}
    scene["objects"] = [{"children": scene["objects"], **place}]
    way = np.array([0, -np.sin(np.radians(tilt)), np.cos(np.radians(tilt))])
    scene["camera"] = orthographic(place["translate"] + 5 * way, place["translate"], height=1)
    assert_mean(glimt.render(scene, "--accel", accel), passed_by(1, 1.5, 1.33, 1))


def test_two_blocks_of_one_glass_are_one_block(glimt):
    pair = box([0, 0, 0.5], [2, 2, 0.5], "glass"), box([0, 0, -0.5], [2, 2, 0.5], "glass")
    assert_mean(glimt.render(before_a_lamp(*pair)), passed_by(1, 1.5, 1))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("material", "expected"), [(GLASS, 0.96), ({"type": "interface", "medium": INK}, np.exp(-2 * ABSORPTION))]
)
def test_a_solid_that_stands_on_a_surface_shows_it(glimt, order, material, expected):
    scene = furnace(*[box([0, 0, 1], 1, "block"), quad(half_side=3, material="lamp")][::order], block=material)
    assert_mean(glimt.render(scene | {"lights": []}), expected / (1.5**2 if material is GLASS else 1))


@pytest.mark.parametrize("count", [4, 9])
def test_many_solids_in_one_place_make_no_light(glimt, count):
    angles = np.arange(count) * 2 * np.pi / count
    balls = [sphere([0.3 * np.cos(a), 0.3 * np.sin(a), a / 99], material=f"m{i}") for i, a in enumerate(angles)]
    materials = {f"m{i}": {"type": "glass", "ior": 1.2 + i % 3 / 5} for i in range(count)}
    assert_mean(glimt.render(furnace(*balls, height=1.4, **materials)), 1, bias=2e-3)


def test_solids_nest_to_any_depth(glimt):
    indices = [1.2, 1.7, 1.1, 1.9, 1.3, 2.2, 1.4]
    slabs = [box([0, 0, 0], [2 - i / 9, 2 - i / 9, 1 - i / 9], f"m{i}") for i in range(len(indices))]
    scene = before_a_lamp(*slabs, **{f"m{i}": {"type": "glass", "ior": n} for i, n in enumerate(indices)})
    assert_mean(glimt.render(scene), passed_by(1, *indices, *indices[::-1], 1))


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("priority", "length"), [(0, 1.5), (1, 0.5)])
def test_an_overlap_belongs_to_the_higher_priority_and_then_to_the_smaller_solid(glimt, side, priority, length):
    rod, pond = box([0, 0, 0.75 * side], [1, 1, 0.75], "rod"), box([0, 0, 0], [5, 5, 1], "pond")
    clear = {"type": "glass", "ior": 1}
    scene = before_a_lamp(rod, pond, spp=1, rod=clear | {"medium": INK}, pond=clear | {"priority": priority})
    assert_mean(glimt.render(scene), np.exp(-length * ABSORPTION))


@pytest.mark.parametrize(("inner", "outer"), [(1.8, 1.33), (1.1, 1.6), (1.5, 1.45)])
@pytest.mark.parametrize("roughness", [0.4, 1])
def test_rough_glass_within_another_solid_loses_no_light(glimt, inner, outer, roughness):
    frosted, liquid = {"type": "glass", "ior": inner, "roughness": roughness}, {"type": "glass", "ior": outer}
    scene = furnace(sphere(material="liquid"), sphere(radius=0.7, material="frosted"), frosted=frosted, liquid=liquid)
    assert_mean(glimt.render(scene), 1, bias=0.015)


def test_a_volume_within_glass_keeps_its_index(glimt):
    scene = furnace(sphere(material="glass"), sphere(radius=0.6, medium=2))
    assert_mean(glimt.render(scene), 1, bias=2e-3)


def test_a_mesh_that_is_inside_out_is_a_solid_and_in_its_own_glass_a_bubble(glimt):
    def slab(half_side):
        corners = CORNERS * [2, 2, 1] * half_side
        return {"shape": "mesh", "positions": corners, "triangles": OUTWARD[:, ::-1], "material": "glass"}

    assert not glimt.trace(furnace(slab(1)), [[0, 0.1, 5, 0, 0, -1]])[0]["front"]
    assert_mean(glimt.render(before_a_lamp(slab(1))), passed_by(1, 1.5, 1))
    with_bubble = before_a_lamp(box([0, 0, 0], [2, 2, 1], "glass"), slab(0.5))
    assert_mean(glimt.render(with_bubble), passed_by(1, 1.5, 1, 1.5, 1))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("sheet", "expected"),
    [({"type": "glass", "thin": True}, 1), ({"color": 0, "transmission": 1}, 1), ({"color": 0, "opacity": 0.5}, 0.5)],
)
def test_a_sheet_on_a_solids_face_does_not_hide_that_face(glimt, order, sheet, expected):
    """Light that the solid sends back passes the half-opaque one twice."""
    pair = [box([0, 0, 0], 1, "glass"), quad([0, 0, 1], material="sheet")][::order]
    back = 0.96**2 * 0.04 * expected * (1 - expected)
    assert_mean(glimt.render(furnace(*pair, sheet=sheet, spp=512)), expected - back, bias=2e-3)


@pytest.mark.parametrize("order", [1, -1])
def test_glass_that_stands_on_a_shadow_catcher_shows_what_is_behind_that(glimt, order):
    pair = [box([0, 0, 1], 1, "glass"), {"shape": "plane", "role": "shadow_catcher", "material": "white"}][::order]
    assert_mean(glimt.render(furnace(*pair)), 1)


def test_a_solid_that_is_half_there_is_left_by_all_that_enter(glimt):
    assert_mean(glimt.render(furnace(box([0, 0, 0], 1, "half"), half=GLASS | {"opacity": 0.5})), 1)


def test_a_small_open_face_above_the_camera_is_no_pond(glimt):
    scene = before_a_lamp(quad([0, 3, 5], rotate=FACING_UP, material="roof"), spp=1, roof=GLASS | {"medium": INK})
    assert (glimt.render(scene) == 1).all()


def test_broken_glass_makes_no_light(glimt):
    holed = ball(8) | {"material": "glass"}
    holed["triangles"] = holed["triangles"][::3] + holed["triangles"][1::3]
    for glass in holed, quad(rotate=180, material="glass"), sphere(material="cut"):
        assert glimt.render(furnace(glass, spp=16, cut=GLASS | {"opacity": 0.5})).max() < 1.0001


@pytest.mark.parametrize("shape", [{"shape": "box"}, {"shape": "sphere"}, ball(60)], ids=["box", "sphere", "mesh"])
@pytest.mark.parametrize("camera", [{"fov": 0.1}, {"type": "orthographic", "height": 0.01}], ids=["pinhole", "flat"])
def test_a_camera_within_a_volume_looks_through_it(glimt, shape, camera):
    scene = furnace(shape | {"scale": 3, "medium": INK}, spp=1) | {"camera": camera}
    assert_mean(glimt.render(scene), np.exp(-3 * ABSORPTION), bias=2e-3)


def test_a_camera_within_nested_solids_is_in_them_all(glimt):
    scene = furnace(sphere(radius=1, medium=INK), sphere(radius=2, material="water"), sphere(radius=3, medium=1e-9))
    seen = np.exp(-ABSORPTION)
    face = (0.33 / 2.33) ** 2
    assert_mean(glimt.render(scene | {"camera": {"fov": 1}}), 1.33**2 * seen * (1 - face) / (1 - face * seen**2))


@pytest.mark.parametrize("surface", [floor(), quad(half_side=50, rotate=FACING_UP)], ids=["plane", "quad"])
def test_a_camera_under_an_open_surface_is_in_the_water(glimt, surface):
    scene = furnace(surface | {"material": "pond"}, pond=WATER | {"medium": INK})
    scene["camera"] = {"position": [0, -2, 0], "target": [0, 0, 0], "up": [0, 0, 1], "fov": 1}
    assert_mean(glimt.render(scene), 1.33**2 * (1 - (0.33 / 2.33) ** 2) * np.exp(-2 * ABSORPTION))


def test_a_view_that_starts_partly_within_a_volume_is_partly_in_it(glimt):
    scene = furnace({"shape": "box", "translate": [1, 0, 5], "medium": INK}, spp=1)
    image = glimt.render(scene)
    assert (image[:, :8] == 1).all()
    assert_mean(image[:, 8:], np.exp(-ABSORPTION))


def test_a_camera_that_leaves_a_volume_is_in_it_for_a_part_of_the_shutter(glimt):
    scene = furnace({"shape": "box", "medium": INK})
    scene["camera"] = {"fov": 0.1, "keyframes": [{"time": t, "position": [4 * t, 0, 0]} for t in (0, 1)]}
    assert_mean(glimt.render(scene, "--shutter", 1), 0.75 + 0.25 * np.exp(-ABSORPTION))


def test_each_of_thousands_of_beads_has_its_own_tint(glimt):
    tints = np.random.default_rng(1).uniform(0.3, 0.9, (48, 48, 3))
    places = list(np.ndindex(48, 48))
    beads = [box([x - 23.5, 23.5 - y, 0], 0.5, f"{x} {y}") for y, x in places]
    materials = {f"{x} {y}": {"type": "glass", "ior": 1, "tint": tints[y, x]} for y, x in places}
    image = glimt.render(furnace(*beads, spp=1, height=48, **materials), "--size", "48x48")
    assert image == pytest.approx(tints, rel=1e-3)


def test_a_dense_cloud_keeps_its_light(glimt):
    assert_mean(glimt.render(furnace(sphere(medium=20), spp=64)), 1, bias=2e-3)


def test_a_stack_of_panes_keeps_its_light(glimt):
    panes = [box([0, 0, -i / 10], [2, 2, 0.02], "glass") for i in range(20)]
    assert_mean(glimt.render(furnace(*panes, spp=64)), 1, bias=2e-3)
    assert_mean(glimt.render(before_a_lamp(*panes[:10])), passed_by(*[1, 1.5] * 10, 1))


def test_thousands_of_unseen_surfaces_take_no_light(glimt):
    layers = [quad([0, 0, i / 5000], material="unseen") for i in range(5000)]
    assert (glimt.render(furnace(*layers, spp=1, unseen={"type": "interface"}), "--size", "4x4") == 1).all()


@pytest.mark.parametrize("flags", [["--unbiased"], ["--no-learning"]])
def test_a_bright_room_has_the_light_of_every_bounce(glimt, flags):
    room = ball(4) | {"scale": 9, "material": "wall"}
    room["triangles"] = [corners[::-1] for corners in room["triangles"]]
    scene = furnace(room, wall={"color": 0.95, "emission": 1}) | {"lights": []}
    assert_mean(glimt.render(scene, "--size", "24x24", *flags), 1 / (1 - 0.95))
    # Pixels share the noise of the irradiance cache, so their spread says nothing of the mean's error.
    assert glimt.render(scene, "--size", "24x24").mean() == pytest.approx(1 / (1 - 0.95), rel=0.005)


@pytest.mark.parametrize("wall", [{"color": 1}, {"type": "metal", "color": 1}])
def test_paths_end_in_a_closed_room_that_absorbs_nothing(glimt, wall):
    scene = furnace(box([0, 0, 0], 9, "wall"), spp=16, wall=wall) | {"lights": [{"type": "point"}]}
    glimt.run(scene, "-o", "room.pfm", "--stats", "stats.json", "--no-learning")
    rays = int(glimt.bytes_of("stats.json").split(b'"rays":')[1].split(b",")[0])
    assert 200 < rays / 16**3 < 700  # Twice 128 steps, and a shadow ray for each on a wall that is no mirror.
