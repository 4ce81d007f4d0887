"""What surfaces reflect and transmit, against radiance worked out on paper."""

import numpy as np
import pytest

from estimates import assert_mean
from meshes import as_obj, ball
from support import film, floor, from_above, lamp, orthographic, quad, sky, sphere

TABULATED = 0.01  # What a model may be off by whose lost energy comes from a table.
COLOR = np.array([0.9, 0.5, 0.2])


def furnace(objects, **materials):
    return {
        "image": film(24, spp=256, max_depth=500),
        "camera": orthographic([0, 0, 3]),
        "materials": materials,
        "objects": objects,
        "lights": [sky()],
    }


def assert_vanishes(image, bias):
    """Middle and rim of a unit ball are held apart, so that a gain in one cannot hide a loss in the other."""
    radius = np.hypot(*(np.indices(image.shape[:2]) + 0.5) * 2 / len(image) - 1)
    assert_mean(image[radius < 0.7], 1, bias)
    assert_mean(image[(radius >= 0.7) & (radius < 0.95)], 1, bias)


def head_on(material, objects, lights=(), **materials):
    """A narrow look along -z from z = 3 at objects that are made of `material` unless they name another."""
    return {
        "image": film(8, spp=1024, max_depth=100),
        "camera": orthographic([0, 0, 3], height=1e-3),
        "materials": {"it": material, "lamp": lamp(), **materials},
        "objects": [{"material": "it", "children": objects}],
        "lights": lights,
    }


LAMP_BEHIND_CAMERA = quad([0, 0, 4], rotate=180, material="lamp")
LAMP_BEYOND = quad([0, 0, -4], material="lamp")

LOSSLESS = {
    "diffuse": {"color": 1},
    "translucent": {"color": 0.5, "transmission": 0.5},
    "half-opaque": {"color": 1, "opacity": 0.5},
    **{f"metal-{r}": {"type": "metal", "color": 1, "roughness": r} for r in (0, 0.1, 0.3, 0.6, 1)},
    **{f"glass-{r}": {"type": "glass", "roughness": r} for r in (0, 0.2, 0.5, 1)},
    **{f"plastic-{r}": {"type": "plastic", "color": 1, "roughness": r} for r in (0, 0.3, 1)},
    **{
        f"principled-{name}-{r}": {"type": "principled", "roughness": r} | keys
        for r in (0.2, 1)
        for name, keys in {
            "metal": {},
            "blend": {"metallic": 0.5},
            "brushed": {"anisotropy": 0.5, "anisotropy_degrees": 30},
            "lacquer": {"metallic": 0, "clearcoat": 1, "clearcoat_roughness": r},
            "velvet": {"metallic": 0, "sheen_color": 1, "sheen_roughness": 0.5},
            "wall": {"metallic": 0, "transmission": 1},
            "solid": {"metallic": 0, "transmission": 1, "thin": False},
        }.items()
    },
    "pane": {"type": "glass", "thin": True},
}


def allowance(material):
    return TABULATED if material.get("roughness") or material.get("type") == "plastic" else 2e-4


@pytest.mark.parametrize("name", LOSSLESS)
def test_a_lossless_sphere_vanishes_in_a_white_furnace(glimt, name):
    assert_vanishes(glimt.render(furnace([sphere(material="it")], it=LOSSLESS[name])), allowance(LOSSLESS[name]))


@pytest.mark.parametrize("name", ["metal-1", "glass-1", "plastic-1", "principled-blend-1", "principled-solid-1"])
def test_a_sphere_of_textured_roughness_vanishes_in_a_white_furnace(glimt, name):
    ramp = glimt.write("ramp.pfm", np.linspace(0, 1, 16).repeat(3).reshape(1, 16, 3))
    material = LOSSLESS[name] | {"roughness": {"texture": ramp, "scale": 3}}
    assert_vanishes(glimt.render(furnace([sphere(material="it")], it=material)), TABULATED)


@pytest.mark.parametrize("name", ["diffuse", "metal-0", "metal-0.6", "glass-0", "plastic-0.3"])
def test_a_coarse_smooth_shaded_mesh_vanishes_in_a_white_furnace(glimt, name):
    scene = furnace([ball(5, smooth=True) | {"material": "it"}], it=LOSSLESS[name])
    assert_vanishes(glimt.render(scene), allowance(LOSSLESS[name]))


@pytest.mark.parametrize("center", [0, 0.5], ids=["nested", "overlapping"])
def test_glass_in_water_vanishes_in_a_white_furnace(glimt, center):
    objects = [sphere(material="water"), sphere([center, 0, 0], 0.7, material="glass")]
    scene = furnace(objects, water={"type": "glass", "ior": 1.33}, glass={"type": "glass", "ior": 1.7})
    if center > 0:  # Without a priority it is open which of the two fills the space that they share.
        scene["materials"]["glass"]["priority"] = 1
    assert_vanishes(glimt.render(scene), 2e-4)


def test_rough_glass_in_water_makes_no_light(glimt):
    """The light that it is given back in air would be too much here, where its facets bend rays less."""
    objects = [sphere(material="water"), sphere(radius=0.9, material="glass")]
    scene = furnace(objects, water={"type": "glass", "ior": 1.33}, glass={"type": "glass", "ior": 1.4, "roughness": 1})
    assert glimt.render(scene).mean() < 1.002


def pbrt_ball(material, half_view):
    return f"""
        LookAt 0 0 3  0 0 0  0 1 0
        Camera "orthographic" "float screenwindow" [-{half_view} {half_view} -{half_view} {half_view}]
        Film "rgb" "integer xresolution" 16 "integer yresolution" 16
        Sampler "zsobol" "integer pixelsamples" 256
        WorldBegin
        LightSource "infinite" "rgb L" [1 1 1]
        Material {material}
        Shape "sphere"
    """


def test_pbrt_metal_scatters_once_and_keeps_one_minus_ln_2(glimt):
    metal = '"conductor" "rgb reflectance" [1 1 1] "float roughness" 1'
    # pbrt caps the reflectance at 0.9999.
    assert_mean(glimt.render(glimt.write("metal.pbrt", pbrt_ball(metal, 0.001))), 1 - np.log(2), bias=1e-3)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        ("conductor", "roughness", 0.3),
        ("dielectric", "uroughness", 0.3),
        ("coateddiffuse", "roughness", 0.3),
        ("coateddiffuse", "thickness", 0.2),
        ("coatedconductor", "conductor.roughness", 0.3),
        ("coatedconductor", "interface.roughness", 0.3),
    ],
)
def test_an_even_texture_acts_as_its_number_in_a_pbrt_material(glimt, kind, name, value):
    def mean(parameter):
        even = glimt.write("even.pfm", np.full((2, 2, 3), value / 2))
        texture = f'Texture "t" "float" "imagemap" "string filename" "{even}" "float scale" 2 Material'
        scene = pbrt_ball(f'"{kind}" {parameter}', 0.7).replace("Material", texture)
        return glimt.render(glimt.write("ball.pbrt", scene)).mean()

    assert mean(f'"texture {name}" "t"') == pytest.approx(mean(f'"float {name}" {value}'), rel=0.01)


def test_a_pbrt_metal_takes_its_index_from_a_texture(glimt):
    even = glimt.write("even.pfm", np.full((2, 2, 3), [1, 2, 4]))
    texture = f'Texture "k" "spectrum" "imagemap" "string filename" "{even}" Material'
    scene = pbrt_ball('"conductor" "rgb eta" [1 1 1] "texture k" "k"', 0.001).replace("Material", texture)
    assert_mean(glimt.render(glimt.write("ball.pbrt", scene)), [0.2, 0.5, 0.8])  # k^2 / (4 + k^2)


def test_roughness_of_zero_along_one_axis_is_the_limit_of_a_small_one(glimt):
    def mean(roughness):
        coat = f'"coateddiffuse" "rgb reflectance" [.8 .8 .8] "float uroughness" {roughness} "float vroughness" .5'
        return glimt.render(glimt.write("coat.pbrt", pbrt_ball(coat, 0.7))).mean()

    assert 0 < mean(0) <= 1
    assert mean(0) == pytest.approx(mean(1e-11), rel=0.01)


def test_a_mirror_reflects_its_colour_head_on(glimt):
    assert_mean(glimt.render(head_on({"type": "metal", "color": COLOR}, [quad(), LAMP_BEHIND_CAMERA])), COLOR)


def reflectance(ior):
    return ((ior - 1) / (ior + 1)) ** 2


@pytest.mark.parametrize("ior", [1.33, 1.5, 2.4])
@pytest.mark.parametrize("kind", [{"type": "glass"}, {"type": "plastic", "color": 0}], ids=["glass", "plastic"])
def test_one_clear_face_reflects_as_fresnel_says(glimt, kind, ior):
    scene = head_on(kind | {"ior": ior}, [quad(), LAMP_BEHIND_CAMERA])
    assert_mean(glimt.render(scene), reflectance(ior))


def test_a_glass_slab_sums_its_inner_reflections(glimt):
    r, slab = reflectance(1.5), {"shape": "box"}
    assert_mean(glimt.render(head_on({"type": "glass"}, [slab, LAMP_BEYOND])), (1 - r) / (1 + r))
    assert_mean(glimt.render(head_on({"type": "glass"}, [slab, LAMP_BEHIND_CAMERA])), 2 * r / (1 + r))


@pytest.mark.parametrize(
    ("wall", "share"),
    [
        ({"type": "glass", "thin": True}, 0.96 / 1.04),
        ({"type": "principled", "metallic": 0, "roughness": 0, "transmission": 1}, 0.96),
    ],
    ids=["pane", "principled"],
)
def test_a_thin_wall_passes_its_colour_to_the_camera_and_to_shadow_rays(glimt, wall, share):
    wall = wall | {"color": COLOR}
    assert_mean(glimt.render(head_on(wall, [quad(), LAMP_BEYOND])), share * COLOR)
    sun = {"type": "sun", "direction": [0, 0, -1], "irradiance": np.pi}
    scene = head_on(wall, [quad([0, 0, 4]), quad(material="ground")], [sun], ground={"color": 1})
    assert_mean(glimt.render(scene, "--max-depth", 1), share * COLOR)


@pytest.mark.parametrize("degrees", [0, 30, 120])
def test_a_highlight_stretches_the_way_that_a_surface_is_brushed(glimt, degrees):
    def seen(azimuth):
        to_sun = np.array([0.6 * np.cos(np.radians(azimuth)), 0.6 * np.sin(np.radians(azimuth)), 0.8])
        metal = {"type": "metal", "roughness": 0.2, "anisotropy": 0.7, "anisotropy_degrees": degrees}
        scene = head_on(metal, [quad()], [{"type": "sun", "direction": -to_sun, "irradiance": 1}])
        return glimt.render(scene, "--spp", 1).mean()

    assert seen(degrees) > 5 * max(seen(degrees - 30), seen(degrees + 30))


def test_a_clearcoat_keeps_its_own_normal_over_a_tilted_base(glimt):
    tilt = {"texture": glimt.write("tilt.pfm", np.full((1, 1, 3), [0.8, 0.5, 0.9]))}
    lacquer = {"type": "principled", "color": 0, "metallic": 0, "specular": 0, "clearcoat": 1}
    assert_mean(glimt.render(head_on(lacquer | {"normal": tilt}, [quad(), LAMP_BEHIND_CAMERA])), 0.04)
    assert glimt.render(head_on(lacquer | {"clearcoat_normal": tilt}, [quad(), LAMP_BEHIND_CAMERA])).max() == 0


@pytest.mark.parametrize("inner_ior", [1.5, 2.4], ids=["the same index is invisible", "another"])
def test_glass_inside_glass_reflects_by_the_ratio_of_their_indices(glimt, inner_ior):
    slabs = [{"shape": "box"}, {"shape": "box", "scale": 0.5, "material": "inner"}, LAMP_BEYOND]
    scene = head_on({"type": "glass"}, slabs, inner={"type": "glass", "ior": inner_ior})
    # Through a pile of lossless faces, the ratios of reflected to transmitted light add up (Stokes).
    ratio = sum(2 * r / (1 - r) for r in (reflectance(1.5), reflectance(inner_ior / 1.5)))
    assert_mean(glimt.render(scene), 1 / (1 + ratio))


def test_glass_inside_glass_of_the_same_index_bends_no_ray(glimt):
    def picture(*inside):
        objects = [sphere(), *inside, quad([2, 0, -4], 2, material="lamp")]
        scene = head_on({"type": "glass"}, objects, other={"type": "glass"})
        return glimt.render(scene | {"camera": orthographic([0, 0, 3]), "image": film(8, spp=1024)})

    # A sample is 0 or 1, so the difference of two pixels has a deviation of at most sqrt(2 * 0.25 / 1024) = 0.022.
    plain = picture()
    assert plain.max() > 0.8
    assert picture({"shape": "box", "scale": 0.5, "rotate": 30, "material": "other"}) == pytest.approx(plain, abs=0.08)


@pytest.mark.parametrize(("depth", "radiance"), [(0, 1), (1, 1.8), (2, 2.44), (200, 5)])
def test_a_closed_glowing_room_sums_the_powers_of_its_albedo(glimt, depth, radiance):
    room = ball(2)
    room |= {"triangles": [triangle[::-1] for triangle in room["triangles"]], "material": "wall"}
    scene = {
        "image": film(16, spp=256, max_depth=depth),
        "camera": {"position": [0.1, 0.2, 0.3], "fov": 120},
        "materials": {"wall": {"color": 0.8, "emission": 1}},
        "objects": [room],
    }
    assert_mean(glimt.render(scene), radiance)


@pytest.mark.parametrize("accel", ["auto", "embree", "brute"])
@pytest.mark.parametrize("textured", [False, True], ids=["constant", "textured"])
def test_each_veil_passes_one_minus_its_opacity(glimt, textured, accel):
    opacity = {"texture": glimt.write("veil.pfm", np.full((2, 2, 3), 0.25))} if textured else 0.25
    veils = [quad([0, 0, 1]), {"shape": "plane", "translate": [0, 0, 2]}, sphere(radius=0.5)]  # Four crossings.
    scene = head_on({"color": 0, "opacity": opacity}, [*veils, LAMP_BEYOND])
    assert_mean(glimt.render(scene, "--accel", accel, "--spp", 4096), 0.75**4)


def test_a_veil_casts_a_shadow_of_its_opacity(glimt):
    scene = {
        "image": film(8, spp=1024),
        "camera": from_above(0.5),
        "materials": {"veil": {"color": 0, "opacity": 0.25}},
        "objects": [floor(), floor(translate=[0, 1, 0], material="veil")],
        "lights": [{"type": "sun", "irradiance": np.pi}],
    }
    assert_mean(glimt.render(scene), 0.5 * 0.75)


@pytest.mark.parametrize("axis", [0, 1], ids=["u", "v"])
@pytest.mark.parametrize("side", [-1, 1])
def test_a_ramp_of_bumps_shades_like_a_slope(glimt, axis, side):
    ramp = np.tile((np.arange(16) + 0.5) / 16, (3, 16, 1)).transpose(1, 2, 0)
    texture = glimt.write("ramp.pfm", np.rot90(ramp, axis))
    # It rises by 1 across a quad that is 2 wide.
    normal, to_sun = np.array([0.0, 0, 1]), np.array([0, 0, 0.8])
    normal[axis], to_sun[axis] = -0.5, 0.6 * side
    sun = {"type": "sun", "direction": -to_sun, "irradiance": np.pi}
    scene = head_on({"bump": {"texture": texture, "height": 1}}, [quad()], [sun])
    image = glimt.render(scene, "--spp", 4, "--max-depth", 1)
    assert_mean(image, 0.5 * normal @ to_sun / np.linalg.norm(normal))


def test_a_texture_stands_upright_on_a_quad(glimt):
    colors = np.array([[[1, 0, 0], [0, 1, 0]], [[0, 0, 1], [0.5, 0.5, 0.5]]])
    texture = glimt.write("quarters.pfm", colors.repeat(8, 0).repeat(8, 1))
    scene = head_on({"color": {"texture": texture}}, [quad()], [sky()])
    image = glimt.render(scene | {"camera": orthographic([0, 0, 3]), "image": film(6, spp=16)})
    assert image[1::3, 1::3] == pytest.approx(colors, abs=1e-3)


SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"


@pytest.mark.parametrize(
    ("faces", "warns"),
    [("vn 0 0 1\nvn 0 0 0\nf 1//2 2//1 3//1 4//1\n", True), ("f 1 2 3 4\nf 1 2 2\n", False)],
    ids=["zero normal", "zero area"],
)
def test_a_degenerate_normal_or_face_changes_nothing(glimt, faces, warns):
    sun = {"type": "sun", "direction": [0.6, 0, -0.8], "irradiance": np.pi}
    scene = head_on({}, [{"file": glimt.write("square.obj", SQUARE + faces)}], [sun])
    image = glimt.render(scene | {"camera": orthographic([0, 0, 3], height=1.9)}, "--spp", 4, warns=warns)
    assert image == pytest.approx(0.5 * 0.8, rel=1e-5)


def test_no_light_leaks_into_a_closed_mesh(glimt):
    scene = furnace([{"file": glimt.write("ball.obj", as_obj(ball())), "material": "it"}], it={"color": 1})
    assert glimt.render(scene | {"camera": {"fov": 120}}, "--max-depth", 8, "--spp", 32).max() == 0
