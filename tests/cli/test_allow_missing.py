"""What a render, and a query, do about a file that the picture needs and lacks."""

import numpy as np
import pytest

from support import film, orthographic, quad

SMALL = ("--size", "4x4", "--spp", 1)


def lamp_without_its_map(_):
    return {
        "image": film(2, spp=1),
        "camera": orthographic([0, 0, 1], height=1),
        "materials": {"lamp": {"color": 0, "emission": {"texture": "glow.png"}}},
        "objects": [quad(material="lamp")],
    }


def model_without_its_maps(glimt):
    glimt.write("a.mtl", "newmtl a\nmap_Kd wood.png\nKe 1 1 1\nmap_Ke glow.png\n")
    return glimt.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")


@pytest.mark.parametrize("make", [lamp_without_its_map, model_without_its_maps])
@pytest.mark.parametrize("flags", [("-o", "a.png"), ("--shard", "1/2"), ("--turntable", 2, "--checkpoint", "c")])
def test_it_fails_before_anything_is_written_unless_that_is_allowed(glimt, make, flags):
    command = glimt.command(make(glimt), *SMALL, *flags, "--stats", "stats.json")[1:]
    before = set(glimt.folder.iterdir())
    message = glimt.run(*command, status=1).stderr
    assert "glow.png" in message
    assert "--allow-missing" in message
    glimt.run(*command, "--allow-missing", "--strict", status=1)
    assert set(glimt.folder.iterdir()) == before
    warnings = glimt.run(*command, "--allow-missing", "--quiet").stderr
    assert sum("warning" in line and "glow.png" in line for line in warnings.splitlines()) == 1
    assert set(glimt.folder.iterdir()) > before


def test_each_is_named_and_a_query_only_warns(glimt):
    model = model_without_its_maps(glimt)
    for done in (glimt.run(model, *SMALL, status=1), glimt.run("info", model), glimt.run("pick", model, 1, 1)):
        assert "wood.png" in done.stderr
        assert "glow.png" in done.stderr


def test_so_it_is_with_the_map_of_env(glimt):
    scene = {"image": film(2, spp=1), "lights": [{"type": "environment", "radiance": 0.25}]}
    assert "sky.hdr" in glimt.run(scene, "--env", "sky.hdr", status=1).stderr
    assert np.allclose(glimt.render(scene, "--env", "sky.hdr", "--allow-missing", warns=True), 0.25)


def test_a_checkpoint_made_without_a_file_does_not_go_on_with_it(glimt):
    scene = lamp_without_its_map(glimt)
    for count in (1, 2):
        glimt.run(scene, "--allow-missing", "--checkpoint", "c", "--spp", count, "-o", "a.png")
    (glimt.folder / "a.png").rename(glimt.folder / "glow.png")
    refusal = glimt.run(scene, "--checkpoint", "c", "--spp", 3, status=1).stderr
    assert '"glow.png" is used now but not in the checkpoint' in refusal
