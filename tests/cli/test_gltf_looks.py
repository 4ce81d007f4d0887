"""glTF's textures, materials and lights, as a render shows them."""

import math

import numpy as np
import pytest

from gltf_files import SQUARE, Gltf, data_uri, encode_image, extended
from support import film, orthographic, sky

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
CORNERS = np.array([[RED, GREEN], [BLUE, WHITE]])
SRGB_128 = ((128 / 255 + 0.055) / 1.055) ** 2.4


def unlit(**keys):
    return {"pbrMetallicRoughness": keys, **extended(unlit={})}


def dielectric(color=1, roughness=0, **extensions):
    color = np.ones(3) * color
    pbr = {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": roughness}
    return {"pbrMetallicRoughness": pbr, **extended(**extensions)}


def matte(color=1):
    return dielectric(color, 1, specular={"specularFactor": 0})


def seen(glimt, file, *, size=2, spp=4, lights=(), eye=3):
    """The square from -1 to 1, head on, in a scene that has no studio."""
    scene = {"image": film(size, spp=spp), "camera": orthographic([0, 0, eye]), "lights": list(lights)}
    return glimt.render(scene | {"objects": [{"file": file.save(glimt)}]})


def seen_on_square(glimt, file, material, attributes=None, **keys):
    file.node(file.square(material, **attributes or {}))
    return seen(glimt, file, **keys)


def near(values, tolerance=1e-3):
    return pytest.approx(np.array(values, float), abs=tolerance)


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_an_image_stands_upright_and_its_colours_are_srgb(glimt, kind):
    file = Gltf()
    info = file.texture([[WHITE]])
    image = file.add("images", uri=data_uri(encode_image(CORNERS // 255 * 128, kind)))
    file["textures"][0] |= (
        {"source": image} if kind == "PNG" else {"extensions": {"EXT_texture_webp": {"source": image}}}
    )
    material = unlit(baseColorTexture=info, baseColorFactor=[1, 0.5, 1, 1])
    assert seen_on_square(glimt, file, material, lights=[sky(9)]) == near(CORNERS / 255 * SRGB_128 * [1, 0.5, 1])


@pytest.mark.parametrize(
    ("mode", "texels"), [(10497, [0, 1, 0, 1, 0, 1]), (33071, [0, 0, 0, 1, 1, 1]), (33648, [1, 0, 0, 1, 1, 0])]
)
@pytest.mark.parametrize("axis", ["S", "T"])
def test_each_axis_wraps_as_its_sampler_says(glimt, axis, mode, texels):
    file = Gltf()
    material = unlit(baseColorTexture=file.texture(CORNERS, {"wrap" + axis: mode}))
    image = seen_on_square(glimt, file, material, {"TEXCOORD_0": [[-1, 2], [2, 2], [2, -1], [-1, -1]]}, size=6)
    repeated = [0, 1] * 3
    rows, columns = (repeated, texels) if axis == "S" else (texels, repeated)
    assert image == near(CORNERS[rows][:, columns] / 255)


def test_a_texture_transform_scales_turns_and_offsets_the_set_that_it_names(glimt):
    pixels = np.random.default_rng(1).integers(0, 2, (4, 4, 3)) * 255
    transform = {"scale": [2, 0.5], "rotation": 0.7, "offset": [0.3, 0.1], "texCoord": 1}
    cos, sin = math.cos(0.7), math.sin(0.7)
    for u, v in [(0.1, 0.2), (0.8, 0.3), (0.45, 0.9), (0.3, 0.6)]:
        file = Gltf()
        info = file.texture(pixels, extensions={"KHR_texture_transform": transform})
        image = seen_on_square(glimt, file, unlit(baseColorTexture=info), {"TEXCOORD_1": [[u, v]] * 4})
        s, t = 0.3 + cos * 2 * u + sin * 0.5 * v, 0.1 - sin * 2 * u + cos * 0.5 * v
        assert image[0, 0] == near(pixels[math.floor(4 * t) % 4, math.floor(4 * s) % 4] / 255)


def test_vertex_colours_are_linear_and_multiply_the_base_colour(glimt):
    file = Gltf()
    colors = file.accessor([[51, 102, 255, 0]] * 4, "uint8", normalized=True)
    material = unlit(baseColorTexture=file.texture([[[255, 255, 128]]]), baseColorFactor=[0.5, 1, 1, 1])
    assert seen_on_square(glimt, file, material, {"COLOR_0": colors})[0, 0] == near([0.1, 0.4, SRGB_128])


@pytest.mark.parametrize(
    ("keys", "coverage"),
    [
        ({}, [1, 1, 1, 1]),
        ({"alphaMode": "BLEND"}, [0, 0.16, 0.48, 0.8]),
        ({"alphaMode": "MASK"}, [0, 0, 0, 1]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.2}, [0, 0, 1, 1]),
        ({"alphaMode": "MASK", "alphaCutoff": 0}, [1, 1, 1, 1]),
    ],
)
@pytest.mark.parametrize("source", ["factor", "vertices"])
def test_alpha_is_linear_and_its_mode_decides_what_shows_through(glimt, source, keys, coverage):
    file = Gltf()
    info = file.texture([[[0, 0, 0, 0], [0, 0, 0, 51]], [[0, 0, 0, 153], [0, 0, 0, 255]]])
    material = unlit(baseColorTexture=info, baseColorFactor=[1, 1, 1, 0.8 if source == "factor" else 1]) | keys
    attributes = {"COLOR_0": [[1, 1, 1, 0.8]] * 4} if source == "vertices" else {}
    image = seen_on_square(glimt, file, material, attributes, lights=[sky()], spp=4096)
    assert 1 - image[..., 0].ravel() == near(coverage, 0.03)


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize(("is_double", "eye", "value"), [(False, 3, 0.5), (False, -3, 1), (True, -3, 0.5)])
def test_only_a_double_sided_back_is_seen(glimt, is_double, eye, value, mirror):
    file = Gltf()
    file.node(file.square(matte(0.5) | {"doubleSided": is_double}), scale=[mirror, 1, 1])
    assert seen(glimt, file, lights=[sky()], eye=eye, spp=64).mean() == near(value, 0.01)


def test_emission_is_its_factor_texture_and_strength(glimt):
    file = Gltf()
    material = {"emissiveFactor": [1, 0.5, 0], "emissiveTexture": file.texture([[[128, 255, 255]]])}
    material |= extended(emissive_strength={"emissiveStrength": 8})
    assert seen_on_square(glimt, file, material)[0, 0] == near([8 * SRGB_128, 4, 0])


def glossy(**keys):
    return extended(pbrSpecularGlossiness=keys)


@pytest.mark.parametrize(
    ("material", "color"),
    [
        ({"pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.6, 0.3, 1], "roughnessFactor": 0}}, [0.9, 0.6, 0.3]),
        (dielectric(0), [0.04] * 3),
        (dielectric(0, ior={"ior": 3}), [0.25] * 3),
        (dielectric(0, specular={"specularFactor": 0.5, "specularColorFactor": [1, 5, 50]}), [0.02, 0.1, 0.5]),
        (dielectric(0, specular={"specularFactor": 0}, clearcoat={"clearcoatFactor": 0.5}), [0.02] * 3),
        (dielectric([1, 0.5, 0], transmission={"transmissionFactor": 1}), [1, 0.52, 0.04]),
        (dielectric(1, 0.5, sheen={"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.5}), [1, 1, 1]),
        (glossy(diffuseFactor=[0, 0, 0, 1], specularFactor=[0.8, 0.4, 0.1]), [0.8, 0.4, 0.1]),
        (glossy(diffuseFactor=[0.8, 0.4, 0.1, 1], specularFactor=[0, 0, 0]), [0.8, 0.4, 0.1]),
    ],
)
def test_a_material_has_its_colour_head_on_under_a_white_sky(glimt, material, color):
    image = seen_on_square(glimt, Gltf(), material, lights=[sky()], spp=1024)
    assert image.mean(axis=(0, 1)) == pytest.approx(color, rel=0.02, abs=0.003)


def test_each_texture_is_read_from_its_channel_in_its_encoding(glimt):
    """A material of textures looks like the one whose factors are their values."""
    r, g, b, a = texel = np.array([200, 128, 60, 160])
    color = list(((texel[:3] / 255 + 0.055) / 1.055) ** 2.4)
    slots = {
        "pbr": {"metallic": b / 255, "roughness": g / 255},
        "specular": {"specular": a / 255, "specularColor": color},
        "transmission": {"transmission": r / 255},
        "clearcoat": {"clearcoat": r / 255, "clearcoatRoughness": g / 255},
        "sheen": {"sheenColor": color, "sheenRoughness": a / 255},
    }

    def picture(is_textured):
        file = Gltf()
        info = file.texture([[texel]])
        parts = {part: {} for part in slots}
        for part, values in slots.items():
            for name, value in values.items():
                parts[part][name + "Factor"] = np.ones_like(value).tolist() if is_textured else value
                if is_textured:
                    parts[part]["metallicRoughnessTexture" if part == "pbr" else name + "Texture"] = info
        lamp = {"type": "point", "position": [1, 0, 0.5], "intensity": 1}
        material = {"pbrMetallicRoughness": parts.pop("pbr"), **extended(**parts)}
        return seen_on_square(glimt, file, material, lights=[lamp], size=8)

    assert picture(True) == pytest.approx(picture(False), rel=0.01)


def test_glossiness_is_the_alpha_of_its_texture(glimt):
    lamp = {"type": "point", "position": [0, 0, 1], "intensity": 1}
    file = Gltf()
    material = glossy(glossinessFactor=0.5, specularGlossinessTexture=file.texture([[[255, 255, 255, 204]]]))
    image = seen_on_square(glimt, file, material, lights=[lamp], size=8)
    assert image == pytest.approx(
        seen_on_square(glimt, Gltf(), glossy(glossinessFactor=0.4), lights=[lamp], size=8), rel=0.01
    )


@pytest.mark.parametrize(
    ("radians", "texel", "is_wide"), [(0, None, True), (math.pi / 2, None, False), (0, [128, 255, 255], False)]
)
def test_anisotropy_stretches_a_highlight_along_its_direction(glimt, radians, texel, is_wide):
    file = Gltf()
    grain = {"anisotropyStrength": 0.8, "anisotropyRotation": radians}
    grain |= {"anisotropyTexture": file.texture([[texel]])} if texel else {}
    material = {"pbrMetallicRoughness": {"roughnessFactor": 0.3}, **extended(anisotropy=grain)}
    image = seen_on_square(glimt, file, material, lights=[{"type": "point", "position": [0, 0, 1]}], size=5, spp=16)
    ratio = image[2, 0, 0] / image[0, 2, 0]
    assert ratio > 3 if is_wide else ratio < 1 / 3


def test_a_volume_absorbs_over_the_distance_in_the_world(glimt):
    file = Gltf()
    volume = {"thicknessFactor": 99, "attenuationColor": [1, 0.5, 0.25], "attenuationDistance": 0.5}
    material = dielectric(ior={"ior": 1}, transmission={"transmissionFactor": 1}, volume=volume)
    front = [[x, y, 0.25] for x, y, _ in SQUARE]
    corners = [front[i] for i in [0, 1, 2, 0, 2, 3]] + [
        [x, y, -z] for x, y, z in (front[i] for i in [0, 2, 1, 0, 3, 2])
    ]
    file.node(file.mesh(POSITION=corners, material=file.add("materials", **material)), scale=[2, 2, 2])
    assert seen(glimt, file, lights=[sky()], spp=1024).mean(axis=(0, 1)) == near([1, 0.25, 0.0625], 0.01)


@pytest.mark.parametrize(
    ("attributes", "scale", "tilt"),
    [
        ({}, [1, 1, 1], [1, 1]),
        ({}, [-1, 1, 1], [-1, 1]),
        ({"TEXCOORD_0": [[1, 1], [0, 1], [0, 0], [1, 0]]}, [1, 1, 1], [-1, 1]),
        ({"TANGENT": [[1, 0, 0, 1]] * 4}, [1, 1, 1], [1, 1]),
        ({"TANGENT": [[1, 0, 0, -1]] * 4}, [1, 1, 1], [1, -1]),
        ({"TANGENT": [[0, 1, 0, 1]] * 4}, [1, 1, 1], [-1, 1]),
        ({"TANGENT": [[1, 0, 0, 1]] * 4}, [1, -1, 1], [1, -1]),
    ],
)
def test_a_normal_map_tilts_right_and_up_in_its_image(glimt, attributes, scale, tilt):
    file = Gltf()
    material = matte() | {"normalTexture": file.texture([[[204, 204, 255]]], scale=0.5)}
    file.node(file.square(material, NORMAL=[[0, 0, 1]] * 4, **attributes), scale=scale)
    normal = np.array([0.3 * tilt[0], 0.3 * tilt[1], 1]) / math.sqrt(1.18)
    for towards in np.array([[0.6, 0, 0.8], [0, 0.6, 0.8]]):
        sun = {"type": "sun", "direction": -towards, "irradiance": math.pi}
        # The part of the tilted hemisphere that lies below the surface is made up for.
        assert seen(glimt, file, lights=[sun], spp=256).mean() == near(normal @ towards * 2 / (1 + normal[2]), 0.02)


def test_a_zero_normal_is_a_warning_and_the_faces_own_is_used(glimt):
    file = Gltf()
    file.node(file.square(matte(0.5), NORMAL=[[0, 0, 0]] + [[0, 0, 1]] * 3))
    scene = {"image": film(2, spp=64), "camera": orthographic([0, 0, 3]), "lights": [sky()]}
    assert glimt.render(scene | {"objects": [{"file": file.save(glimt)}]}, warns=True) == near(
        np.full((2, 2, 3), 0.5), 0.01
    )


def alone(glimt, file, *flags, x=0):
    """The radiance at (x, 0, 0), where the file is the input."""
    file.add("cameras", type="orthographic", orthographic={"xmag": 1e-3, "ymag": 1e-3, "znear": 0, "zfar": 9})
    file.add("nodes", camera=0, translation=[x, 0, 3])
    return glimt.render(file.save(glimt), "--size", "1x1", "--spp", 16, *flags)[0, 0]


SPOT_RAMP = (0.8 - math.cos(math.pi / 4)) / (math.cos(0.2) - math.cos(math.pi / 4))


@pytest.mark.parametrize(
    ("light", "irradiance"),
    [
        ({"type": "directional"}, 10),
        ({"type": "point"}, 10 * 0.8 / 1.25**2),
        ({"type": "point", "range": 2.5}, 10 * 0.8 / 1.25**2 * (1 - 0.5**4)),
        ({"type": "point", "range": 1.2}, 0),
        ({"type": "spot", "spot": {"innerConeAngle": 0.2}}, 10 * 0.8 / 1.25**2 * SPOT_RAMP**2),
    ],
)
def test_a_candela_and_a_lux_are_one_unit_at_any_scale(glimt, light, irradiance):
    file = Gltf()
    file.node(file.square(matte()))
    file.light({"translation": [0, 0, 1], "scale": [5, 5, 5]}, intensity=10, color=[1, 0.5, 0], **light)
    assert alone(glimt, file, x=0.75) == near(np.array([1, 0.5, 0]) * irradiance / math.pi, 0.005)


@pytest.mark.parametrize(
    ("flags", "color"), [([], [1, 0, 0]), (["--variant", "sky"], [0, 0, 1]), (["--variant", "other"], [1, 0, 0])]
)
def test_a_variant_swaps_materials(glimt, flags, color):
    file = Gltf(extensions={"KHR_materials_variants": {"variants": [{"name": "other"}, {"name": "sky"}]}})
    file.node(file.square(unlit(baseColorFactor=[1, 0, 0, 1])))
    mapping = {"material": file.add("materials", **unlit(baseColorFactor=[0, 0, 1, 1])), "variants": [1]}
    file["meshes"][0]["primitives"][0] |= extended(variants={"mappings": [mapping]})
    assert alone(glimt, file, *flags) == near(color)


def test_diffuse_transmission_passes_its_share_in_its_colour(glimt):
    leaf = {"diffuseTransmissionFactor": 0.25, "diffuseTransmissionColorFactor": [1, 0.5, 0]}
    material = dielectric(0.8, 1, specular={"specularFactor": 0}, diffuse_transmission=leaf)
    from_behind = {"type": "sun", "direction": [0, 0, 1], "irradiance": math.pi}
    assert seen_on_square(glimt, Gltf(), material, lights=[from_behind])[0, 0] == near([0.25, 0.125, 0])
    assert seen_on_square(glimt, Gltf(), material, lights=[from_behind | {"direction": [0, 0, -1]}])[0, 0] == near(
        [0.6] * 3
    )


def test_a_thickness_texture_picks_a_quarter_wave_film(glimt):
    file, ior = Gltf(), 2.3
    quarter = 545 / ior / 4
    coat = {
        "iridescenceFactor": 1,
        "iridescenceIor": ior,
        "iridescenceThicknessTexture": file.texture([[[255, 51, 0]]]),
    }
    coat |= {"iridescenceThicknessMinimum": 0, "iridescenceThicknessMaximum": 5 * quarter}
    image = seen_on_square(glimt, file, dielectric(0, iridescence=coat), lights=[sky()], spp=256)
    assert image[..., 1].mean() == pytest.approx(((1.5 - ior**2) / (1.5 + ior**2)) ** 2, abs=0.006)
