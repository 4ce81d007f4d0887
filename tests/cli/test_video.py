import os
import shutil
import subprocess

import numpy as np
import pytest

from support import film, read_codes, sky, sphere

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")

SCENE = {
    "image": film(64, 48, spp=8, fps=12, background="#3366cc"),
    "camera": {"position": [0, 0, 6], "target": [0, 0, 0]},
    "materials": {"red": {"color": "#cc4422"}},
    "objects": [sphere([1, 0, 0], material="red"), sphere([-1, 0, 0], 0.5)],
    "lights": [sky()],
}


def frames_of(path, width=64, height=48):
    scale = "scale=flags=accurate_rnd+full_chroma_int"
    command = ["ffmpeg", "-v", "error", "-i", f"file:{path}", "-vf", scale, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    decoded = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(decoded, np.uint8).reshape(-1, height, width, 3).astype(int)


def replace_ffmpeg(monkeypatch, folder, script=None):
    folder.mkdir()
    if script:
        (folder / "ffmpeg").write_text("#!/bin/sh\n" + script)
        (folder / "ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


@pytest.mark.parametrize("name", ["turn.mp4", "a: 100% $(b).mp4"])
def test_a_video_holds_the_frames_in_their_colours(glimt, tmp_path, name):
    glimt.run("render", SCENE, "--turntable", 4, "-o", name, "-o", "#.png")
    stills = np.array([read_codes(tmp_path / f"{i}.png")[..., :3] for i in range(4)])
    video = frames_of(tmp_path / name)
    assert abs(video - stills).mean() < 3 < abs(video - stills[::-1]).mean()
    assert video[0, 2, 2] == pytest.approx([0x33, 0x66, 0xCC], abs=2)
    assert not (tmp_path / f"{name}.frames").exists()
    rate = ["ffprobe", "-v", "error", "-show_entries", "stream=r_frame_rate", "-of", "csv=p=0", f"file:{name}"]
    assert subprocess.run(rate, cwd=tmp_path, capture_output=True, text=True, check=True).stdout == "12/1\n"


def test_odd_sides_are_made_even(glimt, tmp_path):
    glimt.run("render", SCENE, "--turntable", 2, "--size", "63x47", "-o", "odd.mp4")
    assert len(frames_of(tmp_path / "odd.mp4")) == 2


@pytest.mark.parametrize(("script", "cause"), [(None, "not on the PATH"), ("echo disk full >&2; exit 1", "disk full")])
def test_no_frame_is_lost_without_a_working_ffmpeg(glimt, tmp_path, monkeypatch, script, cause):
    (tmp_path / "turn.mp4").write_text("the old one")
    with monkeypatch.context() as patch:
        replace_ffmpeg(patch, tmp_path / "bin", script)
        said = glimt.run("render", SCENE, "--turntable", 3, "-o", "turn.mp4", status=1).stderr
    assert cause in said
    assert "--skip-existing" in said
    assert sorted(os.listdir(tmp_path / "turn.mp4.frames")) == ["0000.png", "0001.png", "0002.png"]
    assert (tmp_path / "turn.mp4").read_text() == "the old one"
    said = glimt.run("render", SCENE, "--turntable", 3, "-o", "turn.mp4", "--skip-existing").stderr
    assert ".png (" not in said
    assert len(frames_of(tmp_path / "turn.mp4")) == 3
    assert "wrote" not in glimt.run("render", SCENE, "--turntable", 3, "-o", "turn.mp4", "--skip-existing").stderr


def test_a_transparent_scene_is_shown_over_black(glimt, tmp_path):
    veil = {"materials": {"red": {"color": 0, "emission": 1, "opacity": 0.25}}, "lights": []}
    glimt.run("render", SCENE | veil | {"image": film(64, 48, spp=64, transparent=True)}, "-o", "a.mp4", "-o", "#.png")
    still = read_codes(tmp_path / "0.png")
    assert abs(frames_of(tmp_path / "a.mp4")[0] - still[..., :3] * still[..., 3:] / 255).mean() < 2


@pytest.mark.parametrize("flag", ["--transparent", "--all-cameras"])
def test_what_a_video_cannot_hold_is_refused(glimt, flag):
    assert flag in glimt.run("render", SCENE, "--turntable", 2, flag, "-o", "a.mp4", status=2).stderr


def test_a_failed_ffmpeg_is_noticed_under_a_parent_that_ignores_its_children(glimt, tmp_path, monkeypatch):
    (tmp_path / "turn.mp4").write_text("the old one")
    command = [shutil.which("env"), "--ignore-signal=CHLD", *glimt.command(SCENE, "--turntable", 2, "-o", "turn.mp4")]
    replace_ffmpeg(monkeypatch, tmp_path / "bin", 'for last; do :; done; echo half >"${last#file:}"; exit 1')
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=60).returncode == 1
    assert (tmp_path / "turn.mp4").read_text() == "the old one"
