"""A step after tracing that fails does not take the render with it."""

import re
import resource
import signal
import subprocess

import numpy as np
import pytest

from support import IS_SANITIZED, lit_room, read_exr, read_pfm, sky, wait_until


@pytest.mark.usefixtures("failing_denoiser")
def test_the_noisy_picture_outlives_the_denoiser(glimt):
    scene, flags = lit_room(8, 8, spp=2), ("--denoise", "--pass", "id")
    glimt.write("a.pfm", "earlier")
    glimt.run(scene, *flags, "--shard", "1/1", "-o", "a.shard")
    for name, command in (("a.noisy", (scene, *flags)), ("a.noisy2", ("merge", "a.shard"))):
        message = glimt.run(*command, "-o", "a.pfm", "--quiet", status=1).stderr
        assert f"wrote {name}.pfm" in message
        assert "Open Image Denoise failed" in message
        assert np.array_equal(read_pfm(glimt.folder / f"{name}.pfm"), glimt.render(scene))
        assert (glimt.folder / f"{name}.id.pfm").exists()
    assert glimt.bytes_of("a.pfm") == b"earlier"


@pytest.mark.usefixtures("failing_denoiser")
def test_that_of_a_long_render_even_outlives_the_process(glimt, monkeypatch):
    command = ({"lights": [sky(0.5)]}, "--size", "8x8", "--time", 1.5, "--denoise", "-o", "a.pfm")
    glimt.run(*command, status=1)
    monkeypatch.setenv("DENOISER_DIES", "1")
    glimt.run(*command, status=-signal.SIGKILL)
    assert sorted(path.name for path in glimt.folder.glob("*.pfm")) == ["a.noisy.pfm", "a.noisy2.pfm"]
    assert np.allclose(read_pfm(glimt.folder / "a.noisy2.pfm"), 0.5)


def test_a_picture_whose_folder_has_gone_is_kept_in_a_private_one(glimt, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(glimt.folder))
    (glimt.folder / "out").mkdir()
    flags = ("--size", "8x8", "--time", 1, "--checkpoint", "c", "--checkpoint-every", 0, "-o", "out/a.pfm")
    with glimt.start({"lights": [sky(0.5)]}, *flags) as process:
        wait_until((glimt.folder / "c").exists)
        (glimt.folder / "out").rmdir()
        said = process.communicate()[1]
    assert process.returncode == 1
    (kept,) = glimt.folder.glob("glimt-*/a.pfm")
    assert f"wrote {kept} in place of out/a.pfm" in said
    assert kept.parent.stat().st_mode & 0o077 == 0
    assert np.allclose(read_pfm(kept), 0.5)


def test_the_colour_outlives_a_pass_that_cannot_be_written(glimt):
    def leave_room_for_the_colour():
        resource.setrlimit(resource.RLIMIT_FSIZE, (15_000, 15_000))  # It takes 32 x 32 x 12 bytes.

    command = glimt.command(lit_room(spp=2), "--pass", "all", "-o", "a.exr")
    done = subprocess.run(
        command, cwd=glimt.folder, capture_output=True, text=True, preexec_fn=leave_room_for_the_colour
    )
    assert done.returncode == 1
    assert "wrote a.color.exr" in done.stderr
    glimt.run(lit_room(spp=2), "-o", "plain.exr")
    assert np.array_equal(*(read_exr(glimt.folder / name)["R"] for name in ("a.color.exr", "plain.exr")))
    assert not (glimt.folder / "a.exr").exists()


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizer needs all the address space")
def test_a_picture_that_could_be_traced_but_not_resolved_is_refused_first(glimt):
    """Its film would fit, but a pixel takes 4 bytes for each of the 3 + 16 channels of colour and data."""
    passes = "depth,range,position,normal,camera_normal,uv,id,motion"
    command = glimt.command(
        {"lights": [sky()]}, "--size", "2500x4000", "--pass", passes, "--time", 1000, "--threads", 1
    )

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (600_000_000, 600_000_000))

    done = subprocess.run(
        command, cwd=glimt.folder, capture_output=True, text=True, timeout=60, preexec_fn=limit_memory
    )
    assert done.returncode == 1
    assert int(re.search(r"needs (\d+) MB", done.stderr)[1]) == pytest.approx(10 * 4 * 19, abs=1)
