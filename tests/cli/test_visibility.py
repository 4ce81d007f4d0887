"""What the camera sees in the colour, the passes and the queries, and what single-sided faces do to light."""

import numpy as np
import pytest

from estimates import assert_mean
from gltf_files import SQUARE, Gltf, extended
from meshes import CORNERS, OUTWARD, as_obj, ball
from support import film, lamp, orthographic, quad, read_codes, sky, sphere

RED, GREEN = [0.8, 0.1, 0.1], [0.1, 0.8, 0.1]
SUN = {"type": "sun", "direction": [0, 0, -1], "irradiance": np.pi}
PANE = 0.96 / 1.04
MATERIALS = {
    "thin": {"type": "glass", "thin": True},
    "solid": {"type": "glass"},
    "mirror": {"type": "metal", "color": 1},
    "black": {"color": 0},
    "lamp": lamp(),
}
FRONT, BACK = [[0, 1, 2], [0, 2, 3]], [[0, 2, 1], [0, 3, 2]]


def matte(color):
    factors = {"baseColorFactor": [*np.broadcast_to(color, 3).tolist(), 1], "metallicFactor": 0}
    return {"pbrMetallicRoughness": factors, **extended(specular={"specularFactor": 0})}


def unlit(color):
    return matte(color) | extended(unlit={})


def model(glimt, *meshes):
    """An object of single-sided meshes, each with its material, positions and triangles."""
    file = Gltf()
    for material, positions, triangles in meshes:
        indices = file.accessor(np.ravel(triangles), "uint16")
        file.node(file.mesh(POSITION=positions, indices=indices, material=file.add("materials", **material)))
    return {"file": file.save(glimt)}


def shell(material, radius, *, faces_in):
    mesh = ball(8)
    return material, mesh["positions"] * radius, np.array(mesh["triangles"])[:, :: -1 if faces_in else 1]


def scene_of(*objects, light=None, eye=(0, 0, 5), spp=64):
    return {
        "image": film(16, spp=spp),
        "camera": orthographic(eye, height=0.5),
        "materials": MATERIALS,
        "objects": list(objects),
        "lights": [light or sky()],
    }


def pane(kind):
    return quad([0, 0, 2], material=kind) | ({"shape": "box", "scale": [1, 1, 0.1]} if kind == "solid" else {})


@pytest.mark.parametrize("accel", ["bvh", "embree", "brute"])
@pytest.mark.parametrize(("side", "color"), [(1, RED), (-1, GREEN)])
def test_a_sheet_has_the_colour_of_the_face_that_looks_that_way(glimt, accel, side, color):
    sheet = model(glimt, (matte(RED), SQUARE, FRONT), (matte(GREEN), SQUARE, BACK))
    assert_mean(glimt.render(scene_of(sheet, eye=[0, 0, 5 * side]), "--accel", accel), color)


@pytest.mark.parametrize(("side", "color"), [(1, RED), (-1, GREEN)])
def test_a_sheet_lights_each_side_with_that_side(glimt, side, color):
    faces = [(matte(0) | {"emissiveFactor": glow}, SQUARE, way) for glow, way in [(RED, FRONT), (GREEN, BACK)]]
    scene = scene_of(model(glimt, *faces) | {"scale": 999}, quad([0, 0, side]), light=sky(0))
    scene["camera"] = orthographic([0, 0, side / 2], [0, 0, side], height=0.5)
    assert_mean(glimt.render(scene), 0.5 * np.array(color), bias=2e-3)


@pytest.mark.parametrize("kind", ["thin", "solid"])
def test_a_back_and_a_hidden_object_are_not_seen_through_glass(glimt, kind):
    for unseen in model(glimt, (matte(0), SQUARE, BACK)), quad(material="black", role="hidden_from_camera"):
        assert_mean(glimt.render(scene_of(unseen, pane(kind))), 1)


def test_a_mirror_shows_a_hidden_object_but_no_back(glimt):
    for thing, expected in [(model(glimt, (matte(0), SQUARE, FRONT)), 1), (quad(material="black"), 0)]:
        behind_us = thing | {"translate": [0, 0, 9], "role": "hidden_from_camera"}
        assert (glimt.render(scene_of(quad(material="mirror"), behind_us)) == expected).all()


def test_passes_and_queries_see_what_the_colour_does(glimt):
    unseen = [
        model(glimt, (matte(0), SQUARE, BACK)) | {"translate": [0, 0, 1]},
        quad([0, 0, 2], rotate=20, role="hidden_from_camera"),
        quad([0, 0, 3], role="shadow_catcher"),
        sphere([0, 0, 4], 0.5, medium=1e-4),
    ]
    scene = scene_of(quad(name="wall"), *unseen)
    layers = glimt.layers(scene, "--pass", "depth,id,normal")
    assert layers["depth"] == pytest.approx(5)
    assert (layers["id"] == 1).all()
    assert (layers["normal"] == [0, 0, 1]).all()
    assert glimt.ask("pick", scene, 8, 8)["object"] == "wall"
    assert glimt.ask("project", scene, 0, 0, 0)["visible"]
    assert not glimt.ask("project", scene, 0, 0, -1)["visible"]
    assert glimt.trace(scene, [[0, 0, 5, 0, 0, -1]])[0]["t"] == 0.5


@pytest.mark.parametrize("light", [SUN, sky(), {"type": "point", "position": [0, 0, 99], "intensity": np.pi * 99**2}])
@pytest.mark.parametrize("material", [unlit(0), matte(0), matte(1)], ids=["unlit", "black", "white"])
def test_a_hull_keeps_no_light_from_what_is_in_it_and_makes_none(glimt, light, material):
    outlined = model(glimt, (matte(0.5), SQUARE, FRONT), shell(material, 2, faces_in=True))
    assert_mean(glimt.render(scene_of(outlined, light=light)), 0.5)


def test_a_hull_shows_its_front_and_casts_its_shadow(glimt):
    hull = model(glimt, shell(unlit(RED), 1, faces_in=True))
    assert_mean(glimt.render(scene_of(hull)), RED)
    scene = scene_of(hull | {"translate": [3, 0, 3]}, quad(), light=SUN | {"direction": [-1, 0, -1]})
    assert not glimt.render(scene).any()


@pytest.mark.parametrize("way", [FRONT, BACK], ids=["front", "back"])
def test_a_card_casts_its_shadow(glimt, way):
    card = model(glimt, (matte(0), SQUARE, way)) | {"translate": [0, 0, 9]}
    assert not glimt.render(scene_of(card, quad(), light=SUN)).any()


def test_a_sky_dome_lets_the_sun_in_and_shows_in_mirrors_but_a_room_is_dark(glimt):
    dome = model(glimt, shell(unlit(GREEN), 50, faces_in=True))
    assert_mean(glimt.render(scene_of(dome, quad(), light=SUN)), 0.5)
    assert_mean(glimt.render(scene_of(dome, quad(material="mirror"), light=SUN)), GREEN)
    room = model(glimt, shell(matte(0.5), 50, faces_in=True))
    assert not glimt.render(scene_of(room, quad(), light=SUN)).any()


def test_a_room_that_holds_its_only_lamp_keeps_its_reflections_when_seen_from_outside(glimt):
    room = model(glimt, shell(matte(0.5) | {"emissiveFactor": [1, 1, 1]}, 1, faces_in=True))
    assert_mean(glimt.render(scene_of(room, spp=256) | {"lights": []}), 1 / (1 - 0.5))


def test_an_unlit_surface_lights_nothing_but_shows_in_mirrors_and_through_glass(glimt):
    def seen(*objects, height=0):
        card = model(glimt, (unlit(RED) | {"doubleSided": True}, SQUARE, FRONT))
        return glimt.render(scene_of(card | {"translate": [0, 0, height], "scale": 99}, *objects) | {"lights": []})

    assert_mean(seen(), RED)
    assert not seen(quad(), height=9).any()
    assert_mean(seen(quad(material="mirror"), height=9), RED)
    assert_mean(seen(pane("solid")), PANE * np.array(RED))


@pytest.mark.parametrize("degrees", [0, 75])
@pytest.mark.parametrize("shape", ["quad", "disk"])
def test_a_clearcoat_dims_the_emission_under_it(glimt, degrees, shape):
    expected = 1 - 0.5 * (0.04 + 0.96 * (1 - np.cos(np.radians(degrees))) ** 5)
    glow = {"type": "principled", "color": 0, "metallic": 0, "specular": 0, "emission": 1}
    lit = {"shape": shape, "material": "glow", "rotate": degrees, "scale": 2}
    scene = scene_of(lit) | {"lights": [], "materials": {"glow": glow | {"clearcoat": 0.5}}}
    assert_mean(glimt.render(scene), expected)

    scene["objects"] = [lit | {"translate": [0, 0, 999], "rotate": 180 + degrees}, quad()]
    coated, bare = glimt.render(scene), glimt.render(scene | {"materials": {"glow": glow}})
    assert_mean(coated, expected * bare.mean(), bias=2e-3)


def test_a_coarse_smooth_mesh_casts_no_shadows_of_facets_on_itself(glimt):
    way = np.array([0.96, 0, 0.28])
    scene = scene_of(ball(5, smooth=True), light=SUN | {"direction": -way}, spp=4)
    scene["camera"]["height"] = 1.6
    layers = glimt.layers(scene, "--pass", "normal", "--size", "100x100", "--max-depth", 1)
    cosine, shade = layers["normal"] @ way, layers["color"][..., 0]
    is_inner = np.hypot(*np.indices(shade.shape) - 49.5) < 50
    assert shade[is_inner & (cosine > 0.15)] == pytest.approx(0.5 * cosine[is_inner & (cosine > 0.15)], abs=0.01)
    assert not shade[cosine < -0.05].any()


@pytest.mark.parametrize("light", [sky(), SUN | {"direction": [-1, -0.05, 0]}])
def test_a_slab_with_averaged_normals_lets_no_light_into_a_box_on_it(glimt, light):
    slab = {"shape": "mesh", "positions": CORNERS * [10, 0.1, 10], "normals": CORNERS, "triangles": OUTWARD}
    scene = scene_of(slab, {"shape": "box", "translate": [4, 0.5, 0], "scale": [1, 0.5, 1]}, light=light, spp=16)
    assert not glimt.render(scene | {"camera": {"position": [4, 0.8, 0], "target": [4, 0, -0.1]}}).any()


@pytest.mark.parametrize("kind", ["thin", "solid"])
def test_the_background_is_seen_through_glass(glimt, kind):
    scene = scene_of(pane(kind), light=sky(0.5), spp=256)
    assert_mean(
        glimt.render(scene, "--background", "0.9,0.5,0"), PANE * np.array([0.9, 0.5, 0]) + (1 - PANE) * 0.5, 0.02
    )
    assert glimt.layers(scene, "--transparent")["color"][..., 3].mean() == pytest.approx(1 - PANE, abs=0.003)


def test_tinted_glass_colours_the_background(glimt):
    scene = scene_of(pane("thin"), light=sky(0.5))
    scene["materials"] = {"thin": {"type": "glass", "thin": True, "ior": 1, "color": RED}}
    assert_mean(glimt.render(scene, "--background", "0.5,1,0.2"), np.array(RED) * [0.5, 1, 0.2])
    cut_out = glimt.layers(scene, "--transparent")["color"]
    assert_mean(cut_out[..., :3] + 1 - cut_out[..., 3:], RED)


def test_frosted_glass_shows_the_background_and_counts_the_sky_once(glimt):
    scene = scene_of(sphere(material="frosted"), spp=512)
    scene["materials"] = {"frosted": {"type": "glass", "roughness": 0.3}}
    scene["lights"] = [{"file": glimt.write("sky.pfm", np.tile([[[0.5] * 3, [1.5] * 3]], (32, 32, 1)))}]
    assert_mean(glimt.render(scene, "--background", 1), 1, bias=0.01)
    assert glimt.render(scene, "--background", 0).mean() < 0.25  # Its reflections, and what it spreads widely.


def test_the_studio_shows_its_backdrop_and_not_its_floor_through_glass(glimt):
    glass = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}}
    glass |= extended(transmission={"transmissionFactor": 1}, volume={"thicknessFactor": 1})
    block = model(glimt, (glass, CORNERS * [1, 1, 0.1], OUTWARD))["file"]
    white, black = (glimt.render(block, "--size", "32x32", "--view", "0,10", "--background", grey) for grey in (1, 0))
    assert (white - black)[8:16, 10:22].mean() == pytest.approx(PANE, abs=0.02)


def test_the_studios_shadow_lies_on_the_ground_whatever_the_frame(glimt):
    thing = glimt.write("cube.obj", as_obj({"positions": CORNERS, "triangles": OUTWARD}))
    beside = [[x, -1, z] for out in (1.1, 1.25) for x, z in [(out, 0), (0, out), (out, 0.9), (-0.9, out)]]
    alphas = []
    for size in ("64x64", "100x64", "64x100"):
        glimt.run(thing, "--transparent", "--size", size, "--spp", 256, "-o", "cut.png")
        alpha = read_codes(glimt.folder / "cut.png")[..., 3] / 255
        assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) < 0.02
        pixels = (
            np.array([glimt.ask("project", thing, "--size", size, "--", *point)["pixel"] for point in beside]) - 0.5
        )
        ys, xs = (np.maximum(1 - abs(np.arange(n) - pixels[:, [1 - i]]), 0) for i, n in enumerate(alpha.shape))
        alphas.append(np.einsum("py,yx,px->p", ys, alpha, xs))
    assert np.max(alphas) > 0.1
    assert np.ptp(alphas, axis=0).max() < 0.06


def test_stepping_by_tmin_counts_an_edge_or_a_corner_once(glimt):
    mesh = ball(3)
    rng = np.random.default_rng(2)
    scene = {"objects": [mesh]}
    corners = mesh["positions"][np.array(mesh["triangles"])]
    targets = np.vstack(
        [corners[:, 0], (corners[:, 0] + corners[:, 1]) / 2, corners[:, 1] * 0.3 + corners[:, 2] * 0.7] * 3
    )
    inner = rng.uniform(-0.3, 0.3, targets.shape)
    for starts, ways in [(inner, targets - inner), (2 * targets - inner, inner - targets)]:
        rays = np.hstack([starts, ways])
        first = glimt.trace(scene, rays)
        assert [hit["t"] for hit in first] == pytest.approx([1] * len(rays), abs=1e-5)
        assert not any(
            hit["hit"] for hit in glimt.trace(scene, [[*r, h["t"], 1.5] for r, h in zip(rays, first, strict=True)])
        )


def test_stepping_by_tmin_finds_both_of_two_close_surfaces(glimt):
    scene, ray = {"objects": [quad([0, 0, 1]), quad([0, 0, 1 - 1e-6])]}, [0, 0, 3, 0, 0, -1]
    second = glimt.trace(scene, [[*ray, 2, 9]])[0]
    assert second["id"] == 2
    assert not glimt.trace(scene, [[*ray, second["t"], 9]])[0]["hit"]
