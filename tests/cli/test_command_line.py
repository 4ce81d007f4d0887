"""Flags, files, messages and exit statuses."""

import json
import os
import pty
import re
import select
import signal
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

from support import film, floor, from_above, lamp, orthographic, quad, read_codes, read_exr, read_pfm, sky, sphere

SCENE = {
    "image": {"width": 12, "height": 8, "spp": 4},
    "camera": {"position": [0, 1, 4], "target": [0, 1, 0]},
    "objects": [floor(), sphere([0, 1, 0])],
    "lights": [sky([1, 0.5, 0.25])],
}
WARNS = SCENE | {"camera": {"position": [0, 4, 0], "target": [0, 0, 0]}}
ENDLESS = ("--size", "1000x1000", "--spp", 2**24)
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def files_in(glimt):
    return {path.name for path in glimt.folder.iterdir()}


def stats_of(glimt, *arguments):
    glimt.run(*arguments, "--stats", "stats.json")
    return json.loads((glimt.folder / "stats.json").read_text())


def test_the_defaults_are_those_documented(glimt):
    assert json.loads(glimt.run("info", {}, "--json").stdout)["image"] == {
        "width": 800,
        "height": 600,
        "spp": 64,
        "max_depth": None,
    }
    bare = SCENE | {"image": {"width": 12, "height": 8}}
    spelt_out = ("--spp", 64, "--seed", 0, "--filter", "gaussian")
    assert np.array_equal(glimt.render(bare), glimt.render(bare, *spelt_out))


@pytest.mark.parametrize(
    ("flag", "value", "keys"),
    [
        ("--size", "7x5", {"width": 7, "height": 5}),
        ("--spp", 9, {"spp": 9}),
        ("--seed", 3, {"seed": 3}),
        ("--max-depth", 1, {"max_depth": 1}),
        ("--filter", "tent", {"filter": "tent"}),
    ],
)
def test_a_flag_overrides_the_scene(glimt, flag, value, keys):
    image = glimt.render(SCENE, flag, value)
    assert np.array_equal(image, glimt.render(SCENE | {"image": SCENE["image"] | keys}))
    assert not np.array_equal(image, glimt.render(SCENE))


def test_png_exr_and_pfm_hold_the_same_picture(glimt):
    glimt.run(
        SCENE | {"lights": [sky([3, 0.5, 0.002])]}, "--size", "48x16", "-o", "a.png", "-o", "a.EXR", "-o", "a.pfm"
    )
    linear, exr = read_pfm(glimt.folder / "a.pfm"), read_exr(glimt.folder / "a.EXR")
    assert linear[0, 0] == pytest.approx([3, 0.5, 0.002])
    assert np.array_equal(np.stack([exr[name] for name in "RGB"], -1), linear)
    srgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055).clip(0, 1)
    with Image.open(glimt.folder / "a.png") as png:
        assert png.getpixel((0, 0)) == (255, 188, 7)
        assert np.asarray(png) == pytest.approx(255 * srgb, abs=0.501)


@pytest.mark.parametrize(
    ("name", "text", "output"),
    [
        ("my.room.JSON", "{}", "my.room.png"),
        ("model.obj", TRIANGLE, "model.png"),
        ("scene.pbrt", 'Film "rgb" "string filename" "../elsewhere/film.pfm"\nWorldBegin\n', "film.pfm"),
    ],
    ids=["json", "obj", "pbrt"],
)
def test_the_default_output_goes_to_the_working_folder(glimt, name, text, output):
    (glimt.folder / "inputs").mkdir()
    done = glimt.run(glimt.write(f"inputs/{name}", text), "--size", "4x4")
    assert files_in(glimt) == {"inputs", output}
    assert done.stdout == ""


def test_stats_report_the_run(glimt):
    scene = {"image": film(5, spp=3), "camera": from_above(1), "objects": [floor()], "lights": [{"type": "sun"}]}
    stats = stats_of(glimt, scene, "--max-depth", 0, "--isa", "portable", "--accel", "brute")
    assert (stats["rays"], stats["spp"], stats["isa"], stats["accel"]) == (5 * 5 * 3, 3, "portable", "brute")
    assert 2**20 < stats["peak_memory_bytes"] < 2**30
    steps = [stats["seconds"][step] for step in ("load", "build", "render")]
    assert min(steps) > 0
    assert sum(steps) <= stats["seconds"]["total"]


def test_stats_name_what_auto_chose(glimt):
    stats = stats_of(glimt, SCENE, "--isa", "auto", "--accel", "auto")
    assert stats["isa"] in {"portable", "sse4", "avx2", "avx512"}
    assert stats["accel"] in {"embree", "bvh", "brute"}


def test_info_counts_every_instance_in_world_space(glimt):
    model = glimt.write("triangle.obj", TRIANGLE)
    copies = [{"name": "a", "file": model}, {"file": model, "scale": 2, "translate": [0, 0, 4]}]
    scene = {
        "camera": orthographic([0, 0, 9], name="front"),
        "materials": {"glow": lamp()},
        "objects": [
            {"name": "crate", "shape": "box", "scale": [1, 2, 3]},
            {"name": "group", "translate": [10, 0, 0], "children": copies},
            quad([0, 0, -7], material="glow"),
            floor(name="ground"),
        ],
        "lights": [{"type": "sun", "name": "noon"}],
    }
    info = json.loads(glimt.run("info", scene, "--json").stdout)
    assert info["triangles"] == 12 + 1 + 1 + 2
    assert info["area"] == pytest.approx(88 + 0.5 + 2 + 4)
    assert info["bounds"] == {"min": [-1, -2, -7], "max": [12, 2, 4]}
    names = {key: [item["name"] for item in info[key]] for key in ("objects", "materials", "lights", "cameras")}
    assert names["objects"] == ["crate", "a", "object3", "object4", "ground"]
    assert (names["lights"], names["cameras"]) == (["noon"], ["front"])
    assert "glow" in names["materials"]
    assert re.search(r"^triangles +16$", glimt.run("info", scene).stdout, re.MULTILINE)


def test_help_shows_examples_and_every_flag(glimt):
    assert re.search(r"Examples:\n +glimt ", glimt.run("--help").stdout)
    flags = "-o --size --spp --seed --max-depth --filter --threads --tile --isa --accel --stats --quiet --strict"
    assert set(flags.split()) <= set(re.findall(r"-[-\w]+", glimt.run("render", "--help").stdout))


def test_version_is_one_line(glimt):
    assert re.fullmatch(r"glimt \d+\.\d+\.\d+\n", glimt.run("--version").stdout)


@pytest.mark.parametrize(
    "flags",
    [
        "--sp 4",
        "--spp 0",
        "--spp 1.5",
        "--seed -1",
        "--max-depth -1",
        "--size 8",
        "--size 0x8",
        "--threads 0",
        "--tile 0",
        "--filter disc",
        "--isa mmx",
        "--accel octree",
        "--spp",
    ],
)
def test_bad_usage_exits_2_and_names_the_flag(glimt, flags):
    assert flags.split()[0] in glimt.run("render", SCENE, *flags.split(), status=2).stderr
    assert files_in(glimt) == {"scene.json"}


@pytest.mark.parametrize("words", [[], ["render"], ["info"]], ids=str)
def test_a_missing_input_is_bad_usage(glimt, words):
    assert "--help" in glimt.run(*words, status=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("bad.json", '{\n"objects": [,]}', r"bad\.json:2\b"),
        ("bad.json", '{\n\n"objcts": []}', r'(?s)bad\.json:3\b.*"objects"'),
        ("bad.json", '{"objects": [\n{"file": "gone.obj"}]}', r"bad\.json:2\b.*gone\.obj"),
        ("bad.json", '{"image": {"width": 100000}}', r"bad\.json:1\b.*limit"),
        ("bad.obj", "v 0 0 0\nf 1 2 3\n", r"bad\.obj:2\b"),
        ("bad.pbrt", "WorldBegin\nShpe\n", r"bad\.pbrt:2\b"),
        ("bad.ply", "ply\nformat prose 1.0\n", r"bad\.ply:2\b"),
        ("bad.txt", "", r"bad\.txt"),
    ],
    ids=["syntax", "key", "file", "limit", "obj", "pbrt", "ply", "type"],
)
def test_bad_input_exits_1_names_the_place_and_leaves_the_output_alone(glimt, name, text, message):
    done = glimt.run(glimt.write(name, text), "-o", glimt.write("old.png", "precious"), status=1)
    assert re.match(message, done.stderr)
    assert (glimt.folder / "old.png").read_text() == "precious"
    assert files_in(glimt) == {name, "old.png"}


@pytest.mark.parametrize(
    ("flag", "path"), [("-o", "absent/a.png"), ("-o", "folder.png"), ("-o", "a.gif"), ("--stats", "absent/a.json")]
)
def test_an_unwritable_output_is_refused_before_rendering(glimt, flag, path):
    (glimt.folder / "folder.png").mkdir()
    assert glimt.run(SCENE, *ENDLESS, "-o", "good.png", flag, path, status=1, timeout=30).stderr.startswith(path)
    assert files_in(glimt) == {"scene.json", "folder.png"}


def test_an_output_is_replaced_whole_and_no_temporary_file_is_left(glimt):
    output = glimt.folder / glimt.write("a.pfm", "old")
    with output.open() as reader:
        glimt.run(SCENE, "-o", "a.pfm")
        assert reader.read() == "old"
    assert read_pfm(output).shape == (8, 12, 3)
    assert files_in(glimt) == {"scene.json", "a.pfm"}


def test_quiet_keeps_warnings_and_nothing_else(glimt):
    assert "scene.png" in glimt.run(SCENE).stderr
    assert glimt.run(SCENE, "--quiet").stderr == ""
    assert re.match(r"scene\.json:1\b.*warning", glimt.run(WARNS, "--quiet").stderr)


def test_strict_makes_a_warning_an_error(glimt):
    assert "error" in glimt.run(WARNS, "--strict", status=1).stderr
    assert files_in(glimt) == {"scene.json"}


@contextmanager
def under_way(glimt, make_channel, *flags):
    """A long render on one thread, with the first thing that it wrote to standard error."""
    ours, its = make_channel()
    with subprocess.Popen(glimt.command(SCENE, "--threads", 1, *flags), cwd=glimt.folder, stderr=its) as process:
        os.close(its)
        try:
            assert select.select([ours], [], [], 90)[0], "it shows no progress"
            yield process, os.read(ours, 4096).decode()
        finally:
            process.kill()
            os.close(ours)


def test_progress_on_a_terminal_is_a_bar_with_the_time_left(glimt):
    with under_way(glimt, pty.openpty, *ENDLESS) as (_, text):
        assert re.match(r"\r.*\[[#-]+\] +\d+%, .* left", text)
        assert "\n" not in text


def test_progress_elsewhere_is_plain_lines(glimt):
    # A line is due after a second and a tenth of the work, so the render is sized to last some ten seconds.
    flags = ("--size", "128x128", "--spp")
    seconds = stats_of(glimt, SCENE, "--threads", 1, *flags, 16)["seconds"]["render"]
    with under_way(glimt, os.pipe, *flags, int(16 * 10 / seconds)) as (_, text):
        assert re.fullmatch(r"(rendering +\d+%, [\w ]+ left\n)+", text)


def test_an_interrupt_exits_130_and_writes_the_image_so_far(glimt):
    with under_way(glimt, pty.openpty, *ENDLESS, "-o", glimt.write("old.png", "precious")) as (process, _):
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert read_codes(glimt.folder / "old.png").any()
    assert files_in(glimt) == {"scene.json", "old.png"}


@pytest.mark.parametrize("flags", [[], ["-o", "./wood.png"], ["-o", "other.png", "--stats", "wood.mtl"]])
def test_a_file_that_the_scene_reads_is_never_overwritten(glimt, flags):
    glimt.run({}, "--size", "2x2", "-o", "wood.png")
    glimt.write("wood.mtl", "newmtl wood\nmap_Kd wood.png\n")
    glimt.write("wood.obj", "mtllib wood.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    before = {path: path.read_bytes() for path in glimt.folder.iterdir()}
    assert "the scene reads this file" in glimt.run("wood.obj", *flags, status=1).stderr
    assert {path: path.read_bytes() for path in glimt.folder.iterdir()} == before


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["a.json", "--max-dept", 3], "the nearest flag is --max-depth; see glimt render --help"),
        (["info", "a.json", "--jsno=1"], "the nearest flag is --json; see glimt info --help"),
        (["inof", "a.json"], "the nearest command is info"),
        (["a.json", "b.json"], "fix: see glimt render --help"),
    ],
)
def test_a_misspelt_word_gets_the_nearest_right_one(glimt, words, advice):
    assert advice in glimt.run(*words, status=2).stderr


def test_habits_from_other_programs_get_a_hint(glimt):
    assert "the nearest flag is --spp" in glimt.run("a.json", "--samples", 4, status=2).stderr
    assert "-o names an output" in glimt.run("a.json", "a.png", status=2).stderr
    assert glimt.run("help").stdout == glimt.run("--help").stdout
