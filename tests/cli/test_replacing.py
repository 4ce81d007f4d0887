"""Which files a render replaces, and which it leaves alone."""

import os
import signal

import numpy as np
import pytest
from PIL import Image

from job_files import header_of
from support import film, lit_room, read_codes, read_pfm, sky, wait_until

SMALL = ("--size", "6x4", "--spp", 2)
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"


def photo(glimt, name):
    Image.new("RGB", (3, 2), "red").save(glimt.folder / name)
    return name


def contents(glimt):
    return {path.name: path.read_bytes() for path in glimt.folder.iterdir() if path.is_file()}


def added_by(glimt, run):
    """The names of the new files. No old one may change."""
    before = contents(glimt)
    run()
    after = contents(glimt)
    assert {name: after.get(name) for name in before} == before
    return set(after) - set(before)


def refusal(glimt, *arguments):
    messages = []
    assert not added_by(glimt, lambda: messages.append(glimt.run(*arguments, status=1).stderr))
    return messages[0]


def shelf(glimt, statement):
    glimt.write("shelf.mtl", f"newmtl wood\n{statement}\n")
    return glimt.write("shelf.obj", "mtllib shelf.mtl\nusemtl wood\n" + TRIANGLE)


@pytest.mark.parametrize(
    ("taken", "flags", "written"),
    [
        (["vase.png"], (), {"vase.glimt.png"}),
        (["vase.png", "vase.glimt.png"], (), {"vase.glimt2.png"}),
        (["vase.png"], ("--skip-existing",), {"vase.glimt.png"}),
        (["vase.depth.png"], ("--pass", "depth"), {"vase.glimt.png", "vase.glimt.depth.png"}),
        (["vase.0001.png"], ("--turntable", 2), {"vase.glimt.0000.png", "vase.glimt.0001.png"}),
    ],
)
def test_a_default_name_that_is_taken_gives_way_to_another(glimt, taken, flags, written):
    command = (glimt.write("vase.obj", TRIANGLE), *SMALL, *flags, "--quiet")
    for name in taken:
        photo(glimt, name)
    assert added_by(glimt, lambda: glimt.run(*command)) == written
    first = contents(glimt)
    told = glimt.run(*command, "--size", "4x4").stderr
    assert any(f"goes to {name}" in told for name in written)
    changed = {name for name, content in contents(glimt).items() if first.get(name) != content}
    assert changed == (set() if "--skip-existing" in flags else written)


def test_so_does_that_of_a_shard(glimt):
    glimt.write("scene.1.shard", "notes")
    for _ in range(2):
        glimt.run(lit_room(), *SMALL, "--shard", "1/2")
    assert set(contents(glimt)) == {"scene.json", "scene.1.shard", "scene.1.glimt.shard"}
    assert glimt.bytes_of("scene.1.shard") == b"notes"


@pytest.mark.parametrize("extension", ["png", "exr", "pfm"])
def test_a_render_replaces_its_own_picture_under_a_films_name(glimt, extension):
    scene = glimt.write("a.pbrt", f'Film "rgb" "string filename" "b.{extension}"\nWorldBegin\nLightSource "infinite"\n')
    glimt.run(scene, *SMALL, "--pass", "depth")
    first = contents(glimt)
    assert glimt.run(scene, *SMALL, "--pass", "depth", "--size", "2x2", "--quiet").stderr == ""
    assert contents(glimt).keys() == first.keys()
    assert glimt.bytes_of(f"b.{extension}") != first[f"b.{extension}"]


def test_a_picture_that_takes_the_default_name_during_the_render_stays(glimt):
    with glimt.start(lit_room(), "--time", 1, "--checkpoint", "c", "--checkpoint-every", 0) as process:
        wait_until((glimt.folder / "c").exists)
        process.send_signal(signal.SIGSTOP)
        photo(glimt, "scene.png")
        process.send_signal(signal.SIGCONT)
        assert "goes to scene.glimt.png" in process.communicate()[1]
    assert read_codes(glimt.folder / "scene.png").shape == (2, 3, 3)


def test_a_named_output_is_replaced_but_not_a_photo_where_its_pass_would_go(glimt):
    command = (glimt.write("vase.obj", TRIANGLE), *SMALL, "--pass", "normal", "-o", "a.png")
    photo(glimt, "a.normal.png")
    assert refusal(glimt, *command).startswith("a.normal.png: error")
    photo(glimt, "a.png")
    glimt.run(*command)
    assert read_codes(glimt.folder / "a.png").shape == read_codes(glimt.folder / "a.normal.png").shape == (4, 6, 3)


@pytest.mark.parametrize("statement", ["map_Kd", "map_Ka"])
@pytest.mark.parametrize(
    "flags",
    [
        ("-o", "a.id.png"),
        ("-o", "link.png"),
        ("-o", "a.png", "--pass", "id"),
        ("--stats", "a.id.png"),
        ("--checkpoint", "a.id.png"),
        ("--shard", "1/2", "-o", "link.shard"),
    ],
)
def test_no_output_replaces_a_file_that_the_input_names(glimt, statement, flags):
    glimt.run({}, *SMALL, "-o", "a.id.png")
    for link in ("link.png", "link.shard"):
        (glimt.folder / link).symlink_to("a.id.png")
    assert "will not be overwritten" in refusal(glimt, shelf(glimt, f"{statement} a.id.png"), *SMALL, *flags)


def test_a_default_output_does_not_become_a_texture_that_is_missing(glimt):
    model = shelf(glimt, "map_Kd shelf.png")
    assert "is missing" in refusal(glimt, model, "--strict", *SMALL)
    assert added_by(glimt, lambda: glimt.run(model, *SMALL, "--allow-missing")) == {"shelf.glimt.png"}


def test_merge_replaces_neither_a_shard_nor_an_asset_of_their_scene(glimt):
    glimt.run(shelf(glimt, "map_Kd " + photo(glimt, "wood.png")), *SMALL, "--shard", "1/1", "--pass", "id")
    (glimt.folder / "link.png").symlink_to("shelf.1.shard")
    photo(glimt, "b.id.png")
    for outputs, name in (
        (["wood.png"], "wood.png"),
        (["link.png"], "link.png"),
        (["b.png"], "b.id.png"),
        (["a.png", "-o", "a.id.png"], "a.id.png"),
    ):
        assert refusal(glimt, "merge", "shelf.1.shard", "-o", *outputs).startswith(f"{name}: error")


@pytest.mark.parametrize(
    "flags",
    [
        ("--stats", "x.png", "-o", "x.png"),
        ("--stats", "scene.png"),
        ("--stats", "link.jpg", "-o", "./x.png"),
        ("--stats", "c", "--checkpoint", "c"),
        ("--checkpoint", "x.id.png", "-o", "x.png", "--pass", "id"),
        ("-o", "x.png", "-o", "link.jpg"),
        ("-o", "x.png", "-o", "x.id.png", "--pass", "id"),
        ("--all-cameras", "--pass", "id"),
        ("--all-cameras", "--turntable", 12, "-o", "{camera}#.png"),
    ],
)
def test_no_two_outputs_are_one_file(glimt, flags):
    (glimt.folder / "link.jpg").symlink_to("x.png")
    scene = glimt.write("scene.json", {"cameras": [{"name": name} for name in ("a", "a.id", "a1")]})
    assert "cannot be both" in refusal(glimt, scene, *SMALL, *flags)


def test_outputs_may_share_the_file_of_a_pass(glimt):
    glimt.run(lit_room(), *SMALL, "-o", "x.png", "-o", "x.jpg", "--pass", "id")
    assert set(contents(glimt)) == {"scene.json", "x.png", "x.jpg", "x.id.png"}


def stop(glimt, *flags, after=1):
    """Interrupts a render of an even sky once it has so many samples, and gives what it said."""
    pause = glimt.folder / "pause"
    pause.mkdir(exist_ok=True)
    checkpoint = pause / "c"
    checkpoint.unlink(missing_ok=True)
    saving = ("--checkpoint", checkpoint, "--checkpoint-every", 0, "--no-learning")
    with glimt.start("scene.json", "--spp", 1 << 24, *saving, *flags) as process:
        try:
            wait_until(lambda: checkpoint.exists() and header_of(checkpoint)["samples"] >= after)
        finally:
            process.send_signal(signal.SIGINT)
        said = process.communicate()[1]
    assert process.returncode == 130
    return said


@pytest.fixture
def even_sky(glimt):
    glimt.write("scene.json", {"image": film(64, spp=1), "lights": [sky(0.5)]})


@pytest.mark.usefixtures("even_sky")
@pytest.mark.parametrize("name", [None, "a.png", "a.jpg", "a.exr", "a.pfm", "a.hdr"])
def test_a_stopped_render_leaves_a_finished_one_in_all_its_files(glimt, name):
    flags = ("--pass", "albedo", "--stats", "stats.json", *(("-o", name) if name else ()))
    glimt.run("scene.json", *flags)
    stem, extension = os.path.splitext(name or "scene.png")
    added = added_by(glimt, lambda: stop(glimt, *flags))
    assert f"{stem}.partial{extension}" in added
    assert all(".partial." in name for name in added)


@pytest.mark.usefixtures("even_sky")
def test_a_stopped_render_replaces_only_a_stopped_one_that_is_no_better(glimt):
    tiny = ("-o", "a.pfm", "--size", "1x1")
    stop(glimt, *tiny, after=100_000)
    assert added_by(glimt, lambda: stop(glimt, "-o", "a.pfm")) == {"a.partial.pfm"}  # It has fewer samples.
    assert np.allclose(read_pfm(glimt.folder / "a.partial.pfm"), 0.5)
    assert added_by(glimt, lambda: stop(glimt, *tiny, "--skip-existing")) == {"a.partial2.pfm"}  # It has fewer pixels.

    glimt.run("scene.json", *tiny, "--spp", 1 << 22, "--no-learning")
    assert set(contents(glimt)) == {"scene.json", "a.pfm", "a.partial.pfm"}

    stop(glimt, "-o", "b.pfm", "--size", "64x63")
    stop(glimt, "-o", "b.pfm", after=header_of(glimt.folder / "pause/c")["samples"])
    assert read_pfm(glimt.folder / "b.pfm").shape == (64, 64, 3)


@pytest.mark.usefixtures("even_sky")
def test_a_photo_with_a_partial_name_is_neither_replaced_nor_removed(glimt):
    photo(glimt, "a.partial.png")
    assert added_by(glimt, lambda: stop(glimt, "-o", "a.png", "--skip-existing")) == {"a.partial2.png"}
    glimt.run("scene.json", "-o", "a.png", "--skip-existing")
    assert set(contents(glimt)) == {"scene.json", "a.png", "a.partial.png"}


@pytest.mark.usefixtures("even_sky")
@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.exr", "a.pfm", "a.hdr"])
def test_a_stopped_picture_is_not_skipped(glimt, name):
    assert added_by(glimt, lambda: stop(glimt, "-o", name)) == {name}
    assert "wrote" in glimt.run("scene.json", "-o", name, "--skip-existing").stderr
    assert "skipped 1" in glimt.run("scene.json", "-o", name, "--skip-existing").stderr
