"""What a pbrt file's film and camera do to its picture."""

import gzip

import numpy as np
import pytest

from support import centroid

FILM = 'PixelFilter "box" Film "rgb" "integer xresolution" 16 "integer yresolution" 8'
BALL = 'WorldBegin AreaLightSource "diffuse" Translate 1 .5 2 Shape "sphere" "float radius" .2'


def render(glimt, text):
    return glimt.render(glimt.write("s.pbrt", text), "--spp", 256)


def test_iso_and_the_shutter_scale_the_picture_and_the_limit_comes_after_them(glimt):
    text = f'Camera "perspective" "float shutterclose" .5 {FILM} "float iso" 800 %s WorldBegin LightSource "infinite"'
    assert render(glimt, text % "") == pytest.approx(4)
    assert render(glimt, text % '"float maxcomponentvalue" 3') == pytest.approx(3 / 1.08883)  # The Z of white.


@pytest.mark.parametrize(("size", "pixel"), [("16x8", [10, 3]), ("8x16", [6, 7])])
def test_an_orthographic_view_keeps_its_shorter_side_at_any_size(glimt, size, pixel):
    scene = glimt.write("s.pbrt", f'Scale .5 .5 .5 Camera "orthographic" {FILM} {BALL}')
    assert centroid(glimt.render(scene, "--spp", 256, "--size", size)) == pytest.approx(pixel, abs=0.1)


def test_a_film_balanced_for_a_lamp_shows_it_white(glimt):
    image = render(glimt, f'{FILM} "float whitebalance" 3000 WorldBegin LightSource "infinite" "blackbody L" 3000')
    assert image == pytest.approx(1, abs=0.005)


def test_a_crop_window_has_the_pixels_of_the_whole_frame(glimt):
    part = render(glimt, f'{FILM} "float cropwindow" [.5 .75 .25 1] {BALL}')
    assert part.any()
    assert np.array_equal(part, render(glimt, f"{FILM} {BALL}")[2:, 8:12])


@pytest.mark.parametrize(
    ("camera", "pixel"),
    [
        ('"orthographic" "float screenwindow" [0 4 -1.5 1.5]', [4, 8 / 3]),
        ('"orthographic" "float screenwindow" [4 0 2.5 -1.5]', [12, 4]),
        ('"perspective" "float screenwindow" [0 2 -.75 1.25]', [4, 4]),
    ],
)
def test_a_screen_window_may_be_shifted_stretched_and_mirrored(glimt, camera, pixel):
    assert centroid(render(glimt, f"Camera {camera} {FILM} {BALL}")) == pytest.approx(pixel, abs=0.1)


def test_a_gzipped_scene_may_name_a_gzipped_mesh(glimt):
    header = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
    mesh = header + "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n2 0 0\n0 3 0\n3 0 1 2\n"
    for name, text in {
        "m.ply.gz": mesh,
        "s.pbrt.gz": 'WorldBegin Shape "plymesh" "string filename" "m.ply.gz"',
    }.items():
        (glimt.folder / name).write_bytes(gzip.compress(text.encode()))
    assert glimt.ask("info", "s.pbrt.gz", "--json")["area"] == 3
