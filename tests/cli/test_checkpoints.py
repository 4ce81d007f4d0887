import json
import random
import resource
import shutil
import signal
import subprocess
import time
import zlib

import numpy as np
import pytest

from job_files import DAMAGE, digest_of, edit_header, header_of, parts_of
from support import ROOT, lit_room, read_pfm, wait_until

SAVING = ("--checkpoint", "job.checkpoint")


@pytest.fixture
def checkpoint(glimt):
    return glimt.folder / "job.checkpoint"


def samples_in(checkpoint):
    return header_of(checkpoint)["samples"] if checkpoint.exists() else 0


def refusal(glimt, checkpoint, scene, *flags):
    """The message. No file may change."""
    before = checkpoint.read_bytes()
    message = glimt.run(scene, *SAVING, "-o", "refused.png", *flags, status=1).stderr
    assert checkpoint.read_bytes() == before
    assert not (glimt.folder / "refused.png").exists()
    assert message.startswith("job.checkpoint: error: ")
    return message


@pytest.mark.parametrize("flags", [(), ("--pass", "all", "--transparent")])
def test_a_render_is_extended_to_the_bits_of_an_unbroken_one(glimt, flags):
    glimt.run(lit_room(), *flags, "-o", "unbroken.exr")
    for count, threads in ((1, 1), (23, 3), (64, 2), (64, 2)):
        glimt.run(lit_room(spp=count), *flags, *SAVING, "--threads", threads, "-o", "resumed.exr")
    assert glimt.bytes_of("resumed.exr") == glimt.bytes_of("unbroken.exr")


def test_fifty_kills_lose_no_checkpoint_and_change_no_bit(glimt, checkpoint):
    flags = (lit_room(24, 24), "--pass", "albedo,variance")
    moments, saved = random.Random(6), 0
    for _ in range(50):
        # With no pause between saves, many kills land in the middle of one.
        with glimt.start(*flags, *SAVING, "--checkpoint-every", 0, "--spp", 1 << 20, "-o", "resumed.exr") as process:
            if moments.random() < 0.8:
                wait_until(lambda before=saved: samples_in(checkpoint) > before)
            time.sleep(moments.uniform(0, 0.02))
            process.kill()
        assert process.returncode == -signal.SIGKILL
        assert samples_in(checkpoint) >= saved
        saved = samples_in(checkpoint)
    assert f"which has {saved} samples" in glimt.run(*flags, *SAVING, "--spp", saved + 3, "-o", "resumed.exr").stderr
    glimt.run(*flags, "--spp", saved + 3, "-o", "unbroken.exr")
    assert glimt.bytes_of("resumed.exr") == glimt.bytes_of("unbroken.exr")
    assert {path.name for path in glimt.folder.iterdir()} == {
        "scene.json",
        checkpoint.name,
        "resumed.exr",
        "unbroken.exr",
    }


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU])
def test_a_signal_saves_the_checkpoint_and_the_image_so_far(glimt, checkpoint, number):
    glimt.render(lit_room(spp=1), *SAVING)
    with glimt.start(lit_room(spp=1 << 20), *SAVING, "--checkpoint-every", 1000, "-o", "part.pfm") as process:
        assert "going on" in process.stderr.readline()
        process.send_signal(number)
        assert process.wait(60) == 130
    assert samples_in(checkpoint) > 1
    assert np.array_equal(read_pfm(glimt.folder / "part.pfm"), glimt.render(lit_room(spp=samples_in(checkpoint))))


def test_a_full_disk_loses_no_earlier_file(glimt):
    flags = (*SAVING, "--checkpoint-every", 0, "--pass", "normal", "-o", "a.exr", "-o", "a.pfm")
    glimt.run(lit_room(spp=4), *flags)
    command = glimt.command(lit_room(spp=8), *flags)
    before = {path: path.read_bytes() for path in glimt.folder.iterdir()}

    def leave_no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = subprocess.run(command, cwd=glimt.folder, capture_output=True, text=True, preexec_fn=leave_no_room)
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert {path: path.read_bytes() for path in glimt.folder.iterdir()} == before


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_checkpoint_is_refused_and_left_alone(glimt, checkpoint, damage):
    glimt.render(lit_room(spp=2), *SAVING)
    checkpoint.write_bytes(DAMAGE[damage](checkpoint.read_bytes()))
    assert "damaged" in refusal(glimt, checkpoint, lit_room())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--seed", 4), "--seed is 4 now and 3 in the checkpoint"),
        (("--size", "16x64"), "--size is 16x64 now and 32x32"),
        (("--max-depth", 2), "--max-depth is 2 now"),
        (("--filter", "box"), "--filter is box"),
        (("--crop", "0,0,8,8"), "--crop is 0,0,8,8 now and not given"),
        (("--clamp", 5), "--clamp is 5"),
        (("--noise", 0.1), "--noise is 0.1"),
        (("--at", 2), "--at is 2"),
        (("--view", "10,10"), "--view is 10,10"),
        (("--transparent",), "--transparent"),
        (("--pass", "variance"), "without the variance pass"),
        (("--spp", 1), "has 2 samples a pixel, more than the 1"),
    ],
)
def test_other_settings_are_named(glimt, checkpoint, flags, message):
    glimt.render(lit_room(spp=2), *SAVING)
    assert message in refusal(glimt, checkpoint, lit_room(), *flags)


def test_without_a_depth_it_goes_on_at_the_recorded_one(glimt, checkpoint):
    glimt.render(lit_room(spp=2), *SAVING, "--max-depth", 1)
    assert np.array_equal(glimt.render(lit_room(spp=4), *SAVING), glimt.render(lit_room(spp=4), "--max-depth", 1))
    assert header_of(checkpoint)["job"]["--max-depth"] == "1"
    deeper = lit_room()
    deeper["image"]["max_depth"] = 3
    assert "--max-depth is 3 now and 1" in refusal(glimt, checkpoint, deeper)


def test_without_a_size_a_model_goes_on_at_the_recorded_one(glimt):
    model = glimt.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    glimt.render(model, *SAVING, "--spp", 1, "--size", "12x8")
    assert np.array_equal(glimt.render(model, *SAVING, "--spp", 2), glimt.render(model, "--spp", 2, "--size", "12x8"))


def test_a_changed_scene_or_asset_is_named(glimt, checkpoint):
    scene = lit_room(spp=2)
    scene["materials"]["clay"]["color"] = {"texture": glimt.write("paint.pfm", np.full((2, 2, 3), 0.5))}
    glimt.render(scene, *SAVING)
    assert "the input file has other contents" in refusal(
        glimt, checkpoint, scene | {"camera": {"position": [0, 0, 3]}}
    )
    glimt.write("paint.pfm", np.full((2, 2, 3), 0.25))
    assert "'paint.pfm' has other contents" in refusal(glimt, checkpoint, scene).replace('"', "'")


def test_a_job_may_move_and_gain_a_look_or_a_data_pass(glimt):
    glimt.render(lit_room(spp=2), *SAVING)
    (glimt.folder / "moved").mkdir()
    moved = glimt.write(
        "moved/room.json", "// A comment.\n" + glimt.bytes_of("scene.json").decode().replace(", ", ",\r\n")
    )
    flags = ("--spp", 5, "--pass", "depth", "--exposure", 1, "--tonemap", "agx")
    assert "going on" in glimt.run(moved, *SAVING, *flags, "-o", "resumed.png").stderr
    glimt.run(moved, *flags, "-o", "unbroken.png")
    assert glimt.bytes_of("resumed.png") == glimt.bytes_of("unbroken.png")


def test_a_later_format_is_refused(glimt, checkpoint):
    glimt.render(lit_room(spp=2), *SAVING)
    edit_header(checkpoint, format=1000, glimt="99.0.0")
    assert "use glimt 99.0.0 or later" in refusal(glimt, checkpoint, lit_room())


def test_an_older_versions_checkpoint_resumes_with_a_warning(glimt, checkpoint):
    glimt.render(lit_room(spp=2), *SAVING)
    edit_header(checkpoint, glimt="0.0.1")
    assert "warning: the checkpoint is from glimt 0.0.1" in glimt.run(lit_room(), *SAVING, "-o", "a.pfm").stderr
    assert np.array_equal(read_pfm(glimt.folder / "a.pfm"), glimt.render(lit_room()))


def test_another_accelerator_is_named(glimt, checkpoint):
    glimt.render(lit_room(spp=2), *SAVING)
    assert "--accel is embree now and bvh" in refusal(glimt, checkpoint, lit_room(), "--accel", "embree", "--strict")
    glimt.render(lit_room(spp=4), *SAVING, "--accel", "embree", warns=True)


def test_a_second_process_is_refused_until_the_first_has_died(glimt, checkpoint):
    (glimt.folder / "link").symlink_to(checkpoint.name)
    with glimt.start(lit_room(spp=1 << 20), *SAVING, "--checkpoint-every", 0, "-o", "first.png") as first:
        try:
            wait_until(checkpoint.exists)
            for name in (checkpoint.name, "link"):
                message = glimt.run("scene.json", "--checkpoint", name, "-o", "second.png", status=1).stderr
                assert message.startswith(f"{name}: error: another process is using the file")
        finally:
            first.kill()
    assert "going on" in glimt.run("scene.json", *SAVING, "--spp", samples_in(checkpoint)).stderr


@pytest.mark.parametrize("saved", ["scene.json", "paint.pfm"])
def test_a_job_is_known_by_the_bytes_that_were_parsed(glimt, checkpoint, saved):
    """Its warnings are more than a pipe holds, so it waits in mid-load, after it has read both files."""
    glimt.write("paint.pfm", np.full((1, 1, 3), 0.5))
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    models = [{"file": glimt.write(f"{i:0200}.obj", f"mtllib {i:0200}.mtl\n{corners}")} for i in range(400)]
    scene = {"image": {"width": 4, "height": 4}, "materials": {"m": {"color": {"texture": "paint.pfm"}}}}
    scene |= {"objects": [{"shape": "sphere", "material": "m"}, *models], "lights": [{}]}
    with glimt.start(scene, *SAVING, "--spp", 1) as process:
        assert "warning" in process.stderr.readline()
        glimt.write(saved, scene | {"camera": {"fov": 10}} if saved == "scene.json" else np.ones((1, 1, 3)))
        process.communicate()
    assert process.returncode == 0
    assert "has other contents" in glimt.run("scene.json", *SAVING, "--spp", 2, status=1).stderr


def test_a_stored_checkpoint_of_format_1_resumes(glimt, checkpoint):
    """Its scene is a card that covers the left half of the frame, reflects half of a sky of 2, and emits red."""
    stored = ROOT / "tests/cli/format-1"
    shutil.copy(stored / "card.checkpoint", checkpoint)
    done = glimt.run(stored / "card.json", *SAVING, "--spp", 12, "--pass", "albedo,alpha,variance", "-o", "a.pfm")
    assert "which has 8 samples" in done.stderr
    for name, left, right in (("", [4, 1, 1], 2), (".albedo", 0.5, 0), (".alpha", 1, 0), (".variance", 0, 0)):
        image = read_pfm(glimt.folder / f"a{name}.pfm")
        assert np.allclose(image[:, :8], left, atol=1e-4)
        assert np.allclose(image[:, 8:], right, atol=1e-4)


def test_a_stored_checkpoint_of_format_2_resumes(glimt, checkpoint):
    """The same card, and a holdout on the right quarter. The sky and the card are light groups."""
    stored = ROOT / "tests/cli/format-2"
    shutil.copy(stored / "card.checkpoint", checkpoint)
    passes = ("--pass", "diffuse,lights,variance")
    assert "which has 8 samples" in glimt.run(stored / "card.json", *SAVING, "--spp", 12, *passes, "-o", "a.pfm").stderr
    for name, left, middle in (
        ("", [4, 1, 1], 2),
        (".diffuse", 1, 0),
        (".light_card", [3, 0, 0], 0),
        (".variance", 0, 0),
    ):
        image = read_pfm(glimt.folder / f"a{name}.pfm")
        assert np.allclose(image[:, :8], left, atol=1e-4)
        assert np.allclose(image[:, 8:12], middle, atol=1e-4)
        assert not image[:, 12:].any()


def test_another_background_is_another_job(glimt, checkpoint):
    glimt.render(lit_room(4, 4, spp=1), *SAVING, "--background", "1,1,1")
    assert "--background is 0,0,0 now" in refusal(glimt, checkpoint, lit_room(4, 4), "--background", "0,0,0")


def test_a_round_that_was_stopped_counts_against_fewer_samples(glimt, checkpoint):
    glimt.render(lit_room(1, 1, spp=1), *SAVING)
    kind, header, data = parts_of(checkpoint)
    content = b"\n".join([kind, json.dumps(header | {"ahead": 9}).encode(), data + b"\0"])
    checkpoint.write_bytes(content + zlib.crc32(content).to_bytes(4, "little"))
    assert "give --spp 9 or more" in refusal(glimt, checkpoint, lit_room(1, 1, spp=2))


def test_a_shards_checkpoint_has_its_own_pixels_alone(glimt, checkpoint):
    glimt.run(lit_room(160, 80, spp=1), *SAVING, "--shard", "3/100", "-o", "a.shard")
    assert len(parts_of(checkpoint)[2]) == 160 * 80 // 100 * 3 * 16


def test_a_stored_checkpoint_with_catchers_negative_lobes_and_stops_resumes(glimt, checkpoint):
    """A red lamp lies beside a catcher with no shadow on it. The filter reaches two pixels across their border."""
    stored = ROOT / "tests/cli/format-1"
    shutil.copy(stored / "catcher.checkpoint", checkpoint)
    done = glimt.run(stored / "catcher.json", *SAVING, "--noise", 0.5, "--spp", 128, "-o", "a.pfm")
    assert "going on from" in done.stderr
    image = read_pfm(glimt.folder / "a.pfm")
    assert np.allclose(image[:, :2], [3, 0, 0], atol=1e-4)
    assert np.allclose(image[:, 6:], 0.25, atol=1e-4)


def test_the_fingerprint_keeps_its_words_and_the_hashes_of_each_format(glimt, checkpoint):
    """The bytes are the scene's by RFC 8949: numbers as short as they can be without loss, but no 16-bit floats."""
    glimt.write("a.pfm", np.ones((1, 1, 3)))
    scene = {
        "lights": [{"type": "environment", "rotate": -300, "file": "a.pfm", "strength": 0.1}],
        "camera": {"fov": 40.5},
    }
    cbor = (
        b"\xa2\x66camera\xa1\x63fov\xfa\x42\x22\x00\x00\x66lights\x81\xa4\x64file\x65a.pfm\x66rotate\x39\x01\x2b"
        b"\x68strength\xfb\x3f\xb9\x99\x99\x99\x99\x99\x9a\x64type\x6benvironment"
    )
    flags = ("--size", "4x4", "--crop", "1,0,2,3", "--clamp", 2.5, "--noise", 0.1, "--transparent", "--max-depth", 16)
    glimt.run(scene, *SAVING, *flags, "--spp", 1, "-o", "a.png")

    def files(file_format):
        contents = {"the input file": cbor, 'the file "a.pfm"': glimt.bytes_of("a.pfm")}
        return {name: digest_of(content, file_format) for name, content in contents.items()}

    settings = {
        "--size": "4x4",
        "--seed": "0",
        "--max-depth": "16",
        "--filter": "gaussian of radius 1.5",
        "--crop": "1,0,2,3",
        "--clamp": "2.5",
        "--noise": "0.1",
        "--transparent or --background": "given",
    }
    assert (header_of(checkpoint)["format"], header_of(checkpoint)["job"]) == (2, files(2) | settings)

    edit_header(checkpoint, format=1, job=files(1) | settings)
    glimt.write("a.pfm", np.zeros((1, 1, 3)))
    assert 'the file "a.pfm" has other contents' in refusal(glimt, checkpoint, scene, *flags)
    glimt.write("a.pfm", np.ones((1, 1, 3)))
    assert "going on" in glimt.run(scene, *SAVING, *flags, "--spp", 2, "-o", "a.png").stderr
    assert (header_of(checkpoint)["format"], header_of(checkpoint)["job"]) == (2, files(2) | settings)


def test_the_fingerprint_keeps_the_words_of_each_flag(glimt, checkpoint):
    flags = "--view 10.5,-20 --up -z --smooth 30 --turntable 12 --at 0.25 --shutter 0.5 --env-rotate 90"
    flags += " --env-strength 1.5 --ignore-lights --no-ground --no-learning --shard 2/3 --size 4x4"
    model, sky = glimt.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), glimt.write("a.pfm", np.ones((1, 1, 3)))
    glimt.run(model, *SAVING, *flags.split(), "--env", sky, "--spp", 1)
    assert header_of(checkpoint)["job"] == {
        "the input file": digest_of(glimt.bytes_of(model)),
        'the file "a.pfm"': digest_of(glimt.bytes_of(sky)),
        "--view": "10.5,-20",
        "--up": "0,0,-1",
        "--smooth": "30",
        "--turntable": "0.5 s",
        "--at": "0.25",
        "--shutter": "0.5",
        "--env-rotate": "90",
        "--env-strength": "1.5",
        "--shard": "2/3",
        "--size": "4x4",
        "--seed": "0",
        "--filter": "gaussian of radius 1.5",
    } | dict.fromkeys(("--env", "--ignore-lights", "--no-ground", "--no-learning"), "given")


@pytest.mark.parametrize(
    "keys",
    [
        {"samples": 2**32 + 2},
        {"samples": 1.5},
        {"unit_exponent": 5000},
        {"format": 1e300},
        {"ahead": 1},
        {"channels": [["color"]]},
    ],
    ids=str,
)
def test_a_header_out_of_range_is_refused(glimt, checkpoint, keys):
    glimt.render(lit_room(4, 4, spp=2), *SAVING)
    edit_header(checkpoint, **keys)
    assert f"no proper {next(iter(keys))}" in refusal(glimt, checkpoint, lit_room(4, 4))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda header, data: (header, data + b"\0"), "more data"),
        (lambda header, data: (header, b"\x7f" * len(data)), "out of range"),
        (lambda header, data: (header.replace(b'"nest"', b"[" * 10**6 + b"]" * 10**6), data), "no proper channels"),
    ],
    ids=["longer", "vast sums", "deep header"],
)
def test_damage_under_a_right_checksum_is_refused(glimt, checkpoint, change, cause):
    glimt.render(lit_room(4, 4, spp=2), *SAVING)
    kind, header, data = parts_of(checkpoint)
    if "channels" in cause:
        header["channels"] = "nest"
    content = b"\n".join([kind, *change(json.dumps(header).encode(), data)])
    checkpoint.write_bytes(content + zlib.crc32(content).to_bytes(4, "little"))
    assert cause in refusal(glimt, checkpoint, lit_room(4, 4))
