"""`render_distributed` and `render_as_completed`."""

import asyncio
import os
import shutil
import signal

import numpy as np
import pytest
from distributed import Client, Future
from pxr import UsdUtils

import glimt
from clusters import animated_room, assert_same, command, finish
from support import ROOT, lit_room, needs_denoiser, read_pfm, sphere, wait_until
from test_usd import painted, texture

pytest_plugins = ["clusters"]


@pytest.mark.parametrize(
    "options",
    [
        {"spp": 80, "size": (64, 48), "passes": ["all"], "seed": 5},
        {"size": (3, 2)},
        {"passes": ["diffuse", "emission", "lights", "cryptomatte"]},
        {"size": (50, 40), "crop": (5, 6, 30, 20), "env": np.ones((2, 4, 3)), "transparent": True},
        {"noise": 0.3, "spp": 64},
        pytest.param({"denoise": True}, marks=needs_denoiser),
    ],
)
def test_an_image_equals_a_local_one(client, options):
    scene = glimt.load(lit_room(spp=4))
    scene.move_object("object6", translate=[0, 0, 0])
    assert_same(glimt.render_distributed(scene, client, **options), scene.render(**options))


def test_caustics_equal_local_ones(client):
    room = lit_room(24, 16, spp=20) | {"lights": [{"type": "point", "position": [-0.4, 0.7, 0.3]}]}
    room["materials"]["clay"] = {"type": "glass"}
    scene = glimt.load(room)
    assert_same(glimt.render_distributed(scene, client), scene.render())
    assert not np.array_equal(scene.render(unbiased=True).color, scene.render().color)


def test_a_model_gets_its_studio(client):
    scene = glimt.load(ROOT / "scenes/assets/vase.ply")
    options = {"size": (40, 30), "spp": 4, "turntable": 6}
    for frame, image in zip((4, 1), glimt.render_distributed(scene, client, frames=[4, 1], **options), strict=True):
        assert_same(image, scene.render(frame=frame, **options))


def test_a_batch_of_cameras_and_frames(client):
    scene = glimt.load(animated_room())
    shots = [(camera, frame) for camera in ("near", "far") for frame in range(3)]
    images = glimt.render_distributed(scene, client, cameras=["near", "far"], frames=np.arange(3), passes=["motion"])
    for (camera, frame), image in zip(shots, images, strict=True):
        assert_same(image, scene.render(camera=camera, frame=frame, passes=["motion"]))
    streamed = list(glimt.render_as_completed(scene, client, frames=range(40)))
    assert sorted(frame for _, frame, _ in streamed) == list(range(40))
    assert all(np.array_equal(image.color, scene.render(frame=frame).color) for _, frame, image in streamed)
    assert glimt.render_distributed(scene, client, frames=[]) == []


def test_assets_travel_and_load_once_with_no_shared_disk(client, tmp_path):
    shutil.copytree(ROOT / "scenes", tmp_path / "scenes")
    scene = glimt.load(tmp_path / "scenes/showcase.json")
    shutil.rmtree(tmp_path / "scenes")

    def events_of_a_render(**options):
        """For each worker, how often it loaded a scene and how many bytes it fetched."""
        start = len(client.get_events("glimt"))
        options |= {"size": (96, 48), "spp": 16}
        assert_same(glimt.render_distributed(scene, client, **options), scene.render(**options))
        events = [event for _, event in client.get_events("glimt")[start:]]
        by_worker = [[e for e in events if e["worker"] == worker] for worker in {e["worker"] for e in events}]
        return [(sum(e["action"] == "load" for e in own), sum(e.get("bytes", 0) for e in own)) for own in by_worker]

    (loads, size), other = events_of_a_render()
    assert (loads, size) == other
    assert loads == 1
    assert size > 1e6
    assert all(loads == 1 and fetched < 1000 for loads, fetched in events_of_a_render(seed=1))
    scene.move_object("knot", rotate=40)
    assert [(loads, fetched < size / 4) for loads, fetched in events_of_a_render()] == [(1, True)] * 2


@pytest.mark.parametrize("name", ["card.usda", "card.usdz"])
def test_usd_with_a_texture_has_the_same_bits_resumed_and_on_a_cluster(client, cli, name):
    card = painted("color3f inputs:diffuseColor.connect = </m/t.outputs:rgb>", texture())
    assert UsdUtils.CreateNewUsdzPackage(cli.write("card.usda", "#usda 1.0\n" + card), "card.usdz")
    scene, size = glimt.load(name), (24, 24)
    whole = scene.render(size=size, spp=4)
    assert [whole.color[y, x].argmax() for y, x in [(6, 6), (6, 18), (18, 6)]] == [0, 1, 2]

    cli.run(name, "--size", "24x24", "--spp", 1, "--checkpoint", "kept")
    assert_same(scene.render(size=size, spp=4, checkpoint="kept"), whole)

    for file in ("card.usda", "card.usdz", "quarters.png"):
        (cli.folder / file).unlink()
    for _ in range(2):
        assert_same(glimt.render_distributed(scene, client, size=size, spp=4, checkpoint="shards"), whole)


def test_a_checkpoint_keeps_the_shards_of_a_job_that_was_given_up(client, cli):
    scene = glimt.load(cli.write("room.json", lit_room(32, 16, spp=4)))
    expected, steps = scene.render(), []

    def give_up(done):
        if done >= 3 / 8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        glimt.render_distributed(scene, client, checkpoint="kept", progress=give_up)
    kept = {file: file.read_bytes() for file in (cli.folder / "kept").iterdir()}
    assert len(kept) == 3
    with pytest.raises(glimt.Error, match=r"another job: .*--seed"):
        glimt.render_distributed(scene, client, checkpoint="kept", seed=2)
    assert {file: file.read_bytes() for file in (cli.folder / "kept").iterdir()} == kept

    for count in (5, 1):
        steps.clear()
        assert_same(glimt.render_distributed(scene, client, checkpoint="kept", progress=steps.append), expected)
        assert len(set(steps) - {0}) == count
    cli.run("merge", *(cli.folder / "kept").iterdir(), "-o", "merged.pfm")
    assert np.array_equal(read_pfm(cli.folder / "merged.pfm"), expected.color)

    cli.write("room.json", lit_room(32, 16, spp=4) | {"medium": 0.1})
    with pytest.raises(glimt.Error, match="another job"):
        glimt.render_distributed(glimt.load("room.json"), client, checkpoint="kept")
    with pytest.raises(glimt.Error, match="this is a file"):
        glimt.render_distributed(scene, client, checkpoint="room.json")
    with pytest.raises(glimt.Error, match="for one picture"):
        glimt.render_distributed(scene, client, checkpoint="other", frames=range(2), turntable=2)


def test_a_picture_with_many_light_paths_has_one_shard_for_each_worker(client):
    scene, options, steps = glimt.load(ROOT / "scenes/caustics.json"), {"size": (64, 48), "spp": 16}, []
    assert_same(glimt.render_distributed(scene, client, progress=steps.append, **options), scene.render(**options))
    assert set(steps) - {0} == {0.5, 1}


def test_workers_that_join_during_the_training_get_shards(client, monkeypatch):
    counts, steps = iter([0, 2]), []
    monkeypatch.setattr(glimt._cluster, "_count_workers", lambda _: next(counts))
    scene = glimt.load(ROOT / "scenes/caustics.json")
    glimt.render_distributed(scene, client, size=(64, 48), spp=16, progress=steps.append)
    assert set(steps) - {0} == {0.5, 1}


@pytest.mark.parametrize(
    ("options", "count"),
    [({}, 6), ({"checkpoint": "kept"}, 32), ({"crop": (0, 0, 64, 32)}, 2)],
    ids=["plain", "checkpoint", "crop"],
)
@pytest.mark.usefixtures("cli")
def test_few_light_paths_leave_room_for_more_shards(client, options, count):
    """A point light and a mirror give the least rate, 1/64. Six shards stay within 0.1, and a quarter crop's do not."""
    room, steps = lit_room(128, 64, spp=4) | {"lights": [{"type": "point", "position": [0, 0.7, 0]}]}, []
    room["materials"]["mirror"] = {"type": "metal"}
    room["objects"].append(sphere([-0.6, -0.9, 0], 0.02, material="mirror"))
    glimt.render_distributed(glimt.load(room), client, progress=steps.append, **options)
    assert len(set(steps) - {0}) == count


def test_a_checkpoint_that_cannot_be_written_does_not_end_the_job(client, cli):
    scene = glimt.load(cli.write("room.json", lit_room(32, 16, spp=4)))

    def remove_folder(_done):
        shutil.rmtree("kept", ignore_errors=True)

    with pytest.warns(glimt.SceneWarning, match="cannot write") as warnings:
        assert_same(glimt.render_distributed(scene, client, checkpoint="kept", progress=remove_folder), scene.render())
    assert len(warnings) == 1


def test_a_checkpoint_may_hold_shards_under_any_names(client, cli):
    scene = glimt.load(cli.write("room.json", lit_room(32, 16, spp=4)))
    os.mkdir("kept")
    cli.run("room.json", "--shard", "2/2", "-o", "kept/1.shard")
    second = cli.bytes_of("kept/1.shard")
    assert_same(glimt.render_distributed(scene, client, checkpoint="kept"), scene.render())
    assert cli.bytes_of("kept/1.shard") == second


def test_a_scene_is_freed_when_its_job_ends_or_is_given_up(client):
    def held():
        return sum(client.run(lambda: len(glimt._worker._jobs)).values())

    scene, counts = glimt.load(animated_room()), []
    glimt.render_distributed(scene, client, progress=lambda _: counts.append(held()))
    assert (max(counts), held()) == (2, 0)
    images = glimt.render_as_completed(scene, client, frames=range(100), spp=256)
    next(images)
    images.close()
    wait_until(lambda: not any(client.processing().values()))
    assert held() == 0


def test_the_same_scene_can_be_given_twice(client):
    scene = glimt.load(lit_room(spp=1))
    for _ in range(5):
        assert client.submit(lambda copy: copy.objects, client.scatter(scene)).result() == scene.objects


def test_a_worker_of_many_threads_gets_tasks_only_as_it_finishes_them():
    with Client(n_workers=2, threads_per_worker=32, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
        most = []

        def count_tasks(_):
            most.append(max(map(len, client.processing().values())))

        glimt.render_distributed(glimt.load(lit_room(64, 64)), client, spp=128, progress=count_tasks)
        assert max(most) <= 2
        assert min(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 2


@pytest.mark.parametrize("victims", [1, 2])
def test_workers_that_are_killed_half_way_change_no_bit(client, victims):
    scene, options = glimt.load(lit_room(96, 96)), {"spp": 256, "passes": ["variance"], "seed": victims}
    before = list(client.run(os.getpid).values())
    doomed = before[:victims]

    def kill_half_way(done):
        while done >= 0.5 and doomed:
            assert done < 1
            os.kill(doomed.pop(), signal.SIGKILL)

    assert_same(glimt.render_distributed(scene, client, progress=kill_half_way, **options), scene.render(**options))
    assert not doomed
    wait_until(lambda: len(set(client.run(os.getpid, on_error="ignore").values()) - set(before)) == victims)


def test_a_client_need_not_be_the_default_one(cluster):
    scene = glimt.load(lit_room(spp=2))
    with Client(cluster, set_as_default=False) as client:
        assert_same(glimt.render_distributed(scene, client), scene.render())


def test_tasks_that_are_cancelled_end_the_job_with_a_message(client):
    def cancel(_):
        client.cancel([Future(key, client) for key in list(client.futures)])

    with pytest.raises(glimt.ClusterError, match="the cluster dropped the job"):
        glimt.render_distributed(glimt.load(lit_room(96, 96)), client, spp=1024, progress=cancel)


def test_an_unlike_version_is_refused(client):
    def pretend(version):
        import glimt

        glimt.__version__ = glimt._core.version = version

    worker = next(iter(client.nthreads()))
    client.run(pretend, "0.0.9", workers=[worker])
    try:
        with pytest.raises(glimt.ClusterError, match=f"the worker at {worker} has glimt 0.0.9"):
            glimt.render_distributed(glimt.load(lit_room()), client)
        # One that joins after that check refuses by itself.
        job = glimt._worker.Job(glimt.__version__, "", "", "")
        with pytest.raises(glimt.ClusterError, match=r"has glimt 0\.0\.9"):
            client.submit(glimt._worker.render_shard, None, job, workers=[worker]).result()
    finally:
        client.run(pretend, glimt.__version__, workers=[worker])


def test_an_asynchronous_client_is_refused(cluster):
    async def render():
        async with Client(cluster.scheduler_address, asynchronous=True) as client:
            glimt.render_distributed(glimt.load(lit_room()), client)

    with pytest.raises(glimt.ClusterError, match="the client is asynchronous"):
        asyncio.run(render())


def test_errors_and_warnings_come_back_once(client):
    with pytest.raises(glimt.InputError, match='unknown camera "nearr"'):
        glimt.render_distributed(glimt.load(animated_room()), client, cameras=["far", "nearr"])
    with pytest.raises(glimt.InputError, match="the frame -1 is not from 0"):
        glimt.render_distributed(glimt.load(animated_room()), client, frames=[0, -1])
    with pytest.warns(glimt.SceneWarning, match="the picture is black") as caught:
        glimt.render_distributed(glimt.load({"objects": [sphere()]}), client, size=(32, 32), spp=1)
    assert len(caught) == 1


def test_a_missing_file_fails_it_unless_that_is_allowed(client, cli):
    room = lit_room(16, 16, spp=1)
    room["materials"]["clay"]["color"] = {"texture": "clay.png"}
    with pytest.warns(glimt.SceneWarning, match=r"clay\.png"):
        scene = glimt.load(cli.write("room.json", room))
    with pytest.raises(glimt.MissingFileError, match=r"clay\.png"):
        glimt.render_distributed(scene, client)
    with pytest.warns(glimt.SceneWarning, match=r"clay\.png") as warnings:
        image = glimt.render_distributed(scene, client, allow_missing=True)
    assert len(warnings) == 1
    (cli.folder / "link.png").symlink_to("room.json")
    with pytest.raises(glimt.InputError, match="will not be overwritten"):
        image.save("link.png")

    job = ("room.json", "--scheduler", client.scheduler.address)
    assert "clay.png" in finish(command(*job), status=1)
    assert not (cli.folder / "room.png").exists()
    assert "clay.png" in finish(command(*job, "--allow-missing"))


@pytest.mark.usefixtures("failing_denoiser")
def test_the_noisy_picture_outlives_the_denoiser(client, cli):
    scene = cli.write("room.json", lit_room(8, 8, spp=1))
    with pytest.raises(glimt.Error, match="Denoise failed") as failure:
        glimt.render_distributed(glimt.load(scene), client, denoise=True)
    assert_same(failure.value.image, glimt.load(scene).render())
    said = finish(command(scene, "--scheduler", client.scheduler.address, "--denoise"), status=1)
    assert "wrote room.noisy.png" in said
