"""What an image file says of its values holds for the textures and lights of every format."""

import numpy as np
import pytest
from PIL import Image

from gltf_files import Gltf
from image_files import ACESCG, adobe_rgb_profile, exr_of, rgb_channels
from support import film, orthographic, quad, sky

CORNERS = ["-1 -1 0", "1 -1 0", "1 1 0", "-1 1 0"]
PBRT = 'Camera "orthographic" Film "rgb" "integer xresolution" 4 "integer yresolution" 4 WorldBegin\n'


def scene_of(thing, **keys):
    return {
        "image": film(4, spp=4),
        "camera": orthographic([0, 0, 5], height=1),
        "objects": [thing],
        "lights": [sky()],
    } | keys


def in_scene(glimt, image):
    return scene_of(quad(material="paint"), materials={"paint": {"color": {"texture": image}}})


def in_obj(glimt, image):
    glimt.write("a.mtl", f"newmtl paint\nmap_Kd {image}\n")
    points = "".join(f"v {corner}\n" for corner in CORNERS)
    return scene_of({"file": glimt.write("a.obj", f"mtllib a.mtl\nusemtl paint\n{points}f 1 2 3 4\n")})


def in_ply(glimt, image):
    columns = "".join(f"property float {name}\n" for name in "xyzuv")
    faces = "element face 1\nproperty list uchar int vertex_indices\n"
    header = f"ply\nformat ascii 1.0\ncomment TextureFile {image}\nelement vertex 4\n{columns}{faces}end_header\n"
    return scene_of({"file": glimt.write("a.ply", header + "".join(f"{c} 0 0\n" for c in CORNERS) + "4 0 1 2 3\n")})


def in_gltf(glimt, image):
    file = Gltf(images=[{"uri": image}], textures=[{"source": 0}])
    black = {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0}
    file.node(file.square({"pbrMetallicRoughness": black, "emissiveFactor": [1] * 3, "emissiveTexture": {"index": 0}}))
    return scene_of({"file": file.save(glimt)}, lights=[])


def in_sky(glimt, image):
    return scene_of(None, objects=[], lights=[{"file": image}])


def in_pbrt_sky(glimt, image):
    return glimt.write("a.pbrt", f'{PBRT}LightSource "infinite" "string filename" "{image}"')


TEXTURES = [in_scene, in_obj, in_ply, in_gltf]
every_use = pytest.mark.parametrize("use", [*TEXTURES, in_sky, in_pbrt_sky])


def shown(glimt, use, image, **keys):
    return glimt.render(use(glimt, image), "--spp", 64, **keys).mean(axis=(0, 1))


def write_exr(glimt, pixels, **keys):
    (glimt.folder / "a.exr").write_bytes(exr_of(rgb_channels(pixels), **keys))
    return "a.exr"


@every_use
def test_an_exrs_primaries_are_honoured(glimt, use):
    image = write_exr(glimt, np.full((4, 4, 3), [0.5, 0.2, 0.1]), chromaticities=ACESCG)
    assert shown(glimt, use, image) == pytest.approx([0.7198, 0.1620, 0.0775], rel=0.02)


@pytest.mark.parametrize("use", TEXTURES)
def test_a_textures_colour_is_not_multiplied_by_its_alpha(glimt, use):
    image = write_exr(glimt, np.full((4, 4, 4), [0.4, 0.2, 0.1, 0.5]))
    assert shown(glimt, use, image) == pytest.approx([0.8, 0.4, 0.2], rel=0.02)


@every_use
def test_a_texel_that_is_not_finite_is_mended_with_a_warning(glimt, use):
    pixels = np.full((4, 4, 3), 0.5)
    pixels[1, 2] = np.nan
    image = write_exr(glimt, pixels)
    assert shown(glimt, use, image, warns=True) == pytest.approx([0.5] * 3, rel=0.02)
    assert "a.exr" in glimt.run("info", use(glimt, image), "--strict", status=1).stderr


@every_use
def test_a_profile_counts_unless_the_format_ignores_it(glimt, use):
    Image.new("RGB", (4, 4), (32, 32, 32)).save(glimt.folder / "a.png", icc_profile=adobe_rgb_profile())
    level = ((32 / 255 + 0.055) / 1.055) ** 2.4 if use in {in_gltf, in_pbrt_sky} else (32 / 255) ** (563 / 256)
    assert shown(glimt, use, "a.png") == pytest.approx([level] * 3, rel=0.05)
