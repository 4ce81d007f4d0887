"""OpenVDB and NanoVDB files."""

import json
import struct

import numpy as np
import pytest

from estimates import assert_mean
from support import IS_SANITIZED, SHARED, film, floor, from_above, orthographic, sky
from volume_files import grid_of, save_grids

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="that build has no glimt-vdb")
PUBLIC = SHARED / "data/formats/volumes"
needs_public_files = pytest.mark.skipif(not PUBLIC.exists(), reason="needs the shared volumes")


def seen_through(medium, x=0, y=0, **placement):
    camera = orthographic([x, y, 500], [x, y, 0], height=1e-6)
    return {"image": film(2, spp=1), "camera": camera, "objects": [{"medium": medium, **placement}], "lights": [sky()]}


def test_a_grid_dims_by_beer_and_lambert_where_its_transform_puts_it(glimt):
    values = np.random.default_rng(1).random((20, 11, 300))
    values[..., 20:280] = 0
    file = save_grids(glimt, grid_of("other", values + 1), grid_of("density", values, first=(-9, -3, -150)))
    medium = {"file": file, "absorption": [0.1, 0.5, 1]}
    column = 0.1 * (0.75 * values[12, 5] + 0.25 * values[13, 5]).sum()
    expected = np.exp(-column * np.array(medium["absorption"]))
    assert glimt.render(seen_through(medium, 0.325, 0.2))[0, 0] == pytest.approx(expected, rel=1e-4)
    moved = seen_through(medium, 7.65, 0.4, scale=2, translate=[7, 0, 0])
    assert glimt.render(moved)[0, 0] == pytest.approx(expected**2, rel=1e-3)


def test_tiles_and_far_apart_voxels_stay_sparse(glimt):
    grid = grid_of("density", [[[1]]], first=(20000, 20000, 0))
    grid.fill((-128, -128, -128), (127, 127, 127), 0.05)
    image = glimt.render(seen_through({"file": save_grids(glimt, grid), "absorption": 1}), "--stats", "stats.json")
    assert image == pytest.approx(np.full_like(image, np.exp(-25.6 * 0.05)), rel=1e-3)
    assert json.loads(glimt.bytes_of("stats.json"))["peak_memory_bytes"] < 100e6


def fire(glimt, kelvin=1500, **keys):
    """A few hot voxels, 2 above a floor, in a box that is far larger."""
    flames = grid_of("flames", np.ones((2, 2, 2)), voxel=0.02, first=(0, 100, 0))
    density = grid_of("density", [[[1e-3]]], voxel=0.02, first=(-80, 20, -80))
    density.copyFromArray(np.full((1, 1, 1), 1e-3, "f4"), (80, 150, 80))
    file = save_grids(glimt, density, flames, grid_of("heat", np.full((4, 4, 4), kelvin), 0.02, (-1, 99, -1)))
    medium = {"file": file, "absorption": 1, "emission": 1e5, "emission_grid": "flames", **keys}
    return {"image": film(8, spp=16), "camera": from_above(0.2, 0.05), "objects": [floor(), {"medium": medium}]}


def test_a_small_flame_lights_the_floor_as_a_point_would_and_without_fireflies(glimt):
    image = glimt.render(fire(glimt))
    assert_mean(image, 0.5 / np.pi * 1e5 * 8 * 0.02**3 / 2.01**2, bias=0.002)
    assert image.max() < 1.2 * image.mean()


def test_hotter_flames_are_whiter_and_brighter_by_the_fourth_power(glimt):
    plain = glimt.render(fire(glimt)).mean()
    warm, hot = (glimt.render(fire(glimt, k, temperature_grid="heat")).mean((0, 1)) for k in (3000, 6000))
    assert np.array([warm, hot]) @ [0.2126, 0.7152, 0.0722] == pytest.approx([16 * plain, 256 * plain], rel=0.01)
    assert warm[2] / warm[0] < 0.2
    assert hot[2] / hot[0] > 0.8


def test_smoke_that_glows_as_the_sky_does_vanishes(glimt):
    file = save_grids(glimt, grid_of("density", 4 * np.random.default_rng(1).random((9, 9, 9)), first=(-4, -4, -4)))
    scene = seen_through({"file": file, "scattering": [2, 1, 0.5], "absorption": 0.5, "emission": 1})
    assert_mean(glimt.render(scene | {"image": film(8, spp=1024)}), 1, bias=0.002)


def test_grids_that_overlap_add_up(glimt):
    """A grid of one cell has a density of 1 at its centre, and the rays stay near that."""

    def picture(*media):
        wide = {"density": [[[1]]], "min": [-1e4] * 3, "max": [1e4] * 3}
        objects = [{"shape": "sphere", "radius": 1 + 1e-3 * i, "medium": each | wide} for i, each in enumerate(media)]
        scene = seen_through({}) | {"image": film(8, spp=1024), "objects": objects}
        return glimt.render(scene | {"lights": [{"type": "sun", "direction": [1, 0, 0], "irradiance": 9}]})

    first = {"scattering": np.array([1, 0.5, 0.2]), "absorption": 0.3, "emission": 0.5}
    second = {"scattering": np.array([0.4, 0.4, 0.4]), "absorption": 0.2}
    both = {"scattering": first["scattering"] + second["scattering"], "absorption": 0.5, "emission": 0.3}
    assert picture(first, second).mean((0, 1)) == pytest.approx(picture(both).mean((0, 1)), rel=0.015)


def test_the_empty_box_of_a_grid_does_not_show_in_fog(glimt):
    values = np.zeros((30, 30, 30))
    values[0, 0, 0] = values[-1, -1, -1] = 1
    scene = seen_through({"file": save_grids(glimt, grid_of("density", values))}, 1, 1)
    scene["objects"].append({"shape": "sphere", "radius": 10, "medium": {"absorption": 0.1}})
    assert glimt.render(scene)[0, 0] == pytest.approx([np.exp(-0.2 * 98**0.5)] * 3, rel=1e-4)


def test_a_fire_that_nothing_holds_gives_no_noise(glimt):
    glow = {"type": "interface", "medium": {"density": [[[1]]], "absorption": 1, "emission": 100}}
    scene = {
        "image": film(4, spp=4),
        "camera": from_above(1),
        "lights": [{"type": "sun"}],
        "materials": {"unused": glow},
    }
    scene["objects"] = [floor(), {"shape": "sphere", "translate": [9, 1, 0], "medium": {"absorption": 1}}]
    assert glimt.render(scene) == pytest.approx(np.full((4, 4, 3), 0.5 / np.pi), rel=1e-4)


def test_a_temperature_that_is_not_in_kelvin_is_a_warning(glimt):
    assert "temperature_scale" in glimt.run("info", fire(glimt, 1, temperature_grid="heat")).stderr


def test_an_empty_grid_is_a_warning(glimt):
    file = save_grids(glimt, grid_of("density", [[[-1]]]))
    pbrt = glimt.write("s.pbrt", f'WorldBegin MakeNamedMedium "m" "string type" "nanovdb" "string filename" "{file}"')
    for scene in (file, seen_through({"file": file}), pbrt):
        assert "no value above 0" in glimt.run("info", scene).stderr


@needs_public_files
@pytest.mark.parametrize("is_active", [False, True])
def test_an_active_tile_of_a_nanovdb_root_is_above_the_limit(glimt, is_active):
    """The root's first child becomes a tile of 2^36 voxels. The offsets are those of NanoVDB.h, version 32."""
    data = bytearray((PUBLIC / "torus01.nvdb").read_bytes())
    tree = data.index(b"NanoVDB0", 8) + 672
    first_tile = tree + struct.unpack_from("<4Q", data, tree)[3] + 64
    struct.pack_into("<qIf", data, first_tile + 8, 0, is_active, 1)
    (glimt.folder / "tile.nvdb").write_bytes(data)
    errors = glimt.run("info", "tile.nvdb", status=int(is_active)).stderr
    assert (f"limit of {2**30 // 8**3} blocks" in errors) == is_active


@needs_public_files
def test_both_formats_and_pbrt_give_the_same_picture(glimt):
    def picture(name):
        scene = seen_through({"file": str(PUBLIC / name), "absorption": 0.01})
        return glimt.render(
            scene | {"camera": orthographic([-6, 20, 4.6], [-6, 0, 4.6], 10, up=[0, 0, 1])}, "--size", "16x16"
        )

    expected = picture("torus01.vdb")
    assert expected.min() < 0.3
    assert np.array_equal(picture("torus01.nvdb"), expected)
    text = f"""LookAt -6 20 4.6  -6 0 4.6  0 0 1 Camera "orthographic" "float screenwindow" [-5 5 -5 5]
        PixelFilter "box" WorldBegin LightSource "infinite"
        MakeNamedMedium "m" "string type" "nanovdb" "string filename" "{PUBLIC}/torus01.nvdb"
            "string gridname" "voxel_fog_density" "rgb sigma_a" [.01 .01 .01] "rgb sigma_s" [0 0 0]
        MediumInterface "m" "" Material "interface" Shape "sphere" "float radius" 18"""
    image = glimt.render(glimt.write("torus.pbrt", text), "--size", "16x16")
    assert image.mean() == pytest.approx(expected.mean(), rel=0.02)


@needs_public_files
def test_a_volume_file_opens_as_a_model(glimt):
    bounds = glimt.ask("info", PUBLIC / "smoke.vdb", "--json")["bounds"]
    assert np.subtract(bounds["max"], bounds["min"]) == pytest.approx(0.476 * np.array([112, 223, 113]), rel=0.005)


@needs_public_files
@pytest.mark.parametrize("name", ["torus01.vdb", "torus01.nvdb"])
def test_damaged_files_are_refused_or_read(glimt, name):
    whole, random = (PUBLIC / name).read_bytes(), np.random.default_rng(3)
    for size in (2, 60, 700, len(whole) // 2):
        (glimt.folder / name).write_bytes(whole[:size])
        assert name in glimt.run("render", name, status=1).stderr
    for _ in range(6):
        damaged = np.frombuffer(whole, "u1").copy()
        damaged[random.integers(8, 3000, 8)] = 255
        (glimt.folder / name).write_bytes(damaged)
        process = glimt.start("render", name, "--size", "4x4", "--spp", 1)
        errors = process.communicate()[1]
        assert process.returncode == 0 or (process.returncode == 1 and name in errors)


def test_bad_grids_are_named(glimt):
    def refusal(grid, **keys):
        return glimt.run("render", seen_through({"file": save_grids(glimt, grid), **keys}), status=1).stderr

    assert "not finite" in refusal(grid_of("density", [[[np.inf]]]))
    assert 'it has "smoke"' in refusal(grid_of("smoke", [[[1]]]), temperature_grid="heat")
    huge = grid_of("density", [[[1]]])
    huge.fill((0, 0, 0), (8191, 8191, 8191), 1)
    assert "limit" in refusal(huge)
    wide = grid_of("density", [[[1]]])
    wide.fill((2**29, 0, 0), (2**29, 0, 0), 1)
    assert "too far apart" in refusal(wide)
