"""Files that a scene lacks, and those that saving must leave alone."""

import pickle

import numpy as np
import pytest
from PIL import Image

import glimt
from support import lit_room

SMALL = {"size": (4, 4), "spp": 1}


def shelf(cli, statements):
    cli.write("shelf.mtl", f"newmtl wood\n{statements}\n")
    return cli.write("shelf.obj", "mtllib shelf.mtl\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")


def test_a_missing_file_fails_a_render_until_it_is_allowed_or_not_needed(cli):
    with pytest.warns(glimt.SceneWarning, match=r"wood\.png"):
        scene = glimt.load(shelf(cli, "map_Kd wood.png"))
    assert scene.trace([0.2, 0.2, 1], [0, 0, -1]).t == pytest.approx(1)
    with pytest.raises(glimt.MissingFileError, match=r"wood\.png"):
        scene.render(**SMALL)
    with pytest.warns(glimt.SceneWarning, match=r"wood\.png"):
        scene.render(**SMALL, allow_missing=True)
    with pytest.raises(glimt.MissingFileError, match=r"wood\.png"):
        scene.render(**SMALL)
    scene.set_material("wood", color=0.5)
    scene.render(**SMALL)


def test_saving_replaces_no_file_that_the_scene_names(cli, monkeypatch):
    names = ["read.png", "unread.png", "edited.png", "sky.png", "a.id.png"]
    for name in names:
        Image.new("RGB", (2, 1), "red").save(name)
    before = [cli.bytes_of(name) for name in names]
    scene = glimt.load(shelf(cli, "map_Kd read.png\nmap_Ka unread.png"))
    scene.set_material("wood", color={"texture": "edited.png"})
    image = pickle.loads(pickle.dumps(scene.render(**SMALL, env="sky.png", passes=["id"])))
    monkeypatch.chdir(cli.folder.parent)
    for name in names[:-1]:
        with pytest.raises(glimt.InputError, match="will not be overwritten"):
            image.save(cli.folder / name)
    with pytest.raises(glimt.InputError, match="glimt did not write"):
        image.save(cli.folder / "a.png")
    assert [cli.bytes_of(name) for name in names] == before


@pytest.mark.usefixtures("failing_denoiser")
def test_the_noisy_image_comes_with_the_denoisers_error():
    scene = glimt.load(lit_room(8, 8, spp=2))
    with pytest.raises(glimt.Error, match="Denoise failed") as failure:
        scene.render(denoise=True)
    assert np.array_equal(failure.value.image.color, scene.render().color)
