"""Checkpoints, shards and preview frames from Python."""

import os
import pickle
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import glimt
from job_files import header_of
from support import lit_room, read_pfm


def test_the_module_and_the_command_resume_each_others_checkpoint(cli):
    cli.write("room.json", lit_room())
    cli.write("sky.pfm", np.full((2, 4, 3), 0.5))
    flags = ("room.json", "--up", "z", "--size", "20x10", "--env", "sky.pfm")
    scene = pickle.loads(pickle.dumps(glimt.load("room.json", up="z", size=(20, 10))))
    scene.render(spp=2, env="sky.pfm", checkpoint="c")
    assert "which has 2 samples" in cli.run(*flags, "--spp", 5, "--checkpoint", "c").stderr
    assert np.array_equal(scene.render(spp=9, env="sky.pfm", checkpoint="c").color, cli.render(*flags, "--spp", 9))


def test_a_checkpoint_knows_arrays_by_their_values(cli):
    def render(albedo, sky, **options):
        room = lit_room()
        room["materials"]["clay"]["color"] = {"texture": np.full((2, 2), albedo)}
        return glimt.load(room).render(env=np.full((2, 4, 3), sky), **options)

    render(0.5, 1.0, spp=2, checkpoint="c")
    with pytest.raises(glimt.InputError, match="the scene in memory has other contents"):
        render(0.25, 1.0, spp=4, checkpoint="c")
    with pytest.raises(glimt.InputError, match="--env has other contents"):
        render(0.5, 2.0, spp=4, checkpoint="c")
    assert np.array_equal(render(0.5, 1.0, spp=4, checkpoint="c").color, render(0.5, 1.0, spp=4).color)


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_a_signal_with_the_handler_of_ctrl_c_saves_the_checkpoint(cli, stop):
    script = f"""
import signal, glimt
signal.signal(signal.{stop}, signal.default_int_handler)
scene = glimt.load({cli.write("room.json", lit_room())!r})
try:
    scene.render(spp=1 << 24, checkpoint="c", checkpoint_every=1000, preview=lambda image: print(image.spp, flush=True))
except KeyboardInterrupt:
    print("interrupted")
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        try:
            shown = int(child.stdout.readline())
            child.send_signal(signal.Signals[stop])
            assert child.communicate(timeout=60)[0].endswith("interrupted\n")
        finally:
            child.kill()
    saved = header_of(cli.folder / "c")["samples"]
    assert saved >= shown > 0
    scene = glimt.load("room.json")
    assert np.array_equal(scene.render(spp=saved + 1, checkpoint="c").color, scene.render(spp=saved + 1).color)


def test_its_shards_merge_with_the_commands(cli):
    scene = glimt.load(cli.write("room.json", lit_room(spp=4)))
    shard = scene.render(shard=(1, 2))
    shard.save("1.shard")
    with pytest.raises(glimt.InputError, match=r"as a \.shard file"):
        shard.save("1.png")
    cli.run("room.json", "--shard", "2/2", "-o", "2.shard")
    cli.run("merge", "1.shard", "2.shard", "-o", "merged.pfm")
    assert np.array_equal(read_pfm(cli.folder / "merged.pfm"), scene.render().color)


def test_each_preview_is_the_picture_of_its_samples():
    scene, frames = glimt.load(lit_room()), []
    image = scene.render(spp=300, preview=frames.append)
    assert frames[0].spp < frames[-1].spp == 300
    assert np.array_equal(frames[0].color, scene.render(spp=frames[0].spp).color)
    assert np.array_equal(frames[-1].color, image.color)


@pytest.mark.parametrize(("keyword", "spp"), [("progress", 1 << 24), ("preview", 1 << 24), ("preview", 1)])
def test_a_stopped_render_warns_if_its_checkpoint_cannot_be_saved(cli, keyword, spp):
    def stop(_):
        shutil.rmtree("gone")
        raise KeyboardInterrupt

    os.mkdir("gone")
    with pytest.warns(glimt.SceneWarning, match="gone/c"), pytest.raises(KeyboardInterrupt):
        glimt.load(lit_room()).render(spp=spp, checkpoint="gone/c", checkpoint_every=1000, **{keyword: stop})


def test_a_checkpoint_does_not_follow_the_working_folder(cli):
    other = cli.folder / "other"
    other.mkdir()
    (other / "c").write_text("another job")
    glimt.load(lit_room()).render(spp=3, checkpoint="c", progress=lambda done: os.chdir(other))
    assert (other / "c").read_text() == "another job"
    assert header_of(cli.folder / "c")["samples"] == 3


@pytest.mark.parametrize(
    ("checkpoint", "output", "options"),
    [("a.exr", "./a.exr", {}), ("a.id.png", "a.png", {"passes": ["id"]}), ("a.shard", "a.shard", {"shard": (1, 2)})],
)
def test_saving_does_not_replace_the_checkpoint(cli, checkpoint, output, options):
    frames = []
    image = glimt.load(lit_room()).render(spp=2, checkpoint=checkpoint, preview=frames.append, **options)
    for picture, path in ((pickle.loads(pickle.dumps(image)), output), (frames[0], checkpoint)):
        with pytest.raises(glimt.InputError, match="the render's checkpoint"):
            picture.save(path)
    assert header_of(cli.folder / checkpoint)["samples"] == 2


@pytest.mark.parametrize("extension", ["png", "exr", "jpg", "pfm"])
def test_a_preview_is_marked_stopped_and_replaces_no_finished_picture(cli, extension):
    name, frames = f"a.{extension}", []
    image = glimt.load(lit_room()).render(spp=2, preview=frames.append)
    for frame in (frames[0], frames[-1]):
        frame.save(name)
        assert extension == "pfm" or b"(samples %d, stopped" % frame.spp in cli.bytes_of(name)
    image.save(name)
    finished = cli.bytes_of(name)
    with pytest.raises(glimt.InputError, match="will not replace this finished one"):
        frames[-1].save(name)
    assert cli.bytes_of(name) == finished


@pytest.mark.parametrize(("keyword", "value"), [("preview", True), ("preview", "x.png"), ("progress", "yes")])
def test_a_callback_that_is_no_function_is_refused_before_rendering(cli, keyword, value):
    scene = glimt.load(lit_room())
    with pytest.raises(glimt.InputError, match=f'"{keyword}" must be .*, not {value!r}'):
        scene.render(checkpoint="c", **{keyword: value})
    assert not os.path.exists("c")
    assert scene.render(spp=2, preview=False, progress=False).spp == 2


def test_an_edited_scene_is_refused_the_checkpoint_of_its_file(cli):
    scene = glimt.load(cli.write("room.json", lit_room()))
    scene.render(spp=1, checkpoint="c")
    scene.move_camera(position=[0.1, 0.2, 0.3])
    with pytest.raises(glimt.InputError) as refusal:
        scene.render(spp=2, checkpoint="c")
    assert "the input file is used in the checkpoint but not now" in refusal.value.cause
    assert "the scene in memory is used now but not in the checkpoint" in refusal.value.cause
