"""A render whose terminal or reader has gone."""

import os
import signal
import subprocess

import numpy as np
import pytest

from job_files import header_of
from support import lit_room, read_pfm, wait_until


def test_a_dead_standard_error_ends_neither_a_render_nor_a_merge(glimt):
    def run_unheard(*arguments):
        reading, writing = os.pipe()
        os.close(reading)
        done = subprocess.run(glimt.command(*arguments), cwd=glimt.folder, stderr=writing)
        os.close(writing)
        assert done.returncode == 0

    run_unheard(lit_room(spp=2), "--frames", 2, "--shard", "1/1", "-o", "#.shard")  # It warns that nothing moves.
    run_unheard("merge", "1.shard", "-o", "a.png", "-o", "a.pfm")
    assert np.array_equal(read_pfm(glimt.folder / "a.pfm"), glimt.render(lit_room(spp=2)))


def test_under_nohup_a_hangup_does_not_stop_it(glimt):
    checkpoint = glimt.folder / "c"
    command = glimt.command(lit_room(spp=1 << 20), "--checkpoint", "c", "--checkpoint-every", 0)
    with subprocess.Popen(
        command, cwd=glimt.folder, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
    ) as process:
        try:
            wait_until(checkpoint.exists)
            process.send_signal(signal.SIGHUP)
            for _ in range(4):  # A render that is asked to stop saves twice more at most.
                saved = header_of(checkpoint)["samples"]
                wait_until(lambda before=saved: header_of(checkpoint)["samples"] > before)
        finally:
            process.kill()
    assert process.returncode == -signal.SIGKILL


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_it_in_mid_load(glimt, number):
    """Its warnings are more than a pipe holds, so it cannot finish loading while nobody reads them."""
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    models = [{"file": glimt.write(f"{i:0200}.obj", f"mtllib {i:0200}.mtl\n{corners}")} for i in range(400)]
    with glimt.start({"objects": models}, "-o", "a.png") as process:
        assert "warning" in process.stderr.readline()
        process.send_signal(number)
        assert process.wait(60) == 130
    assert not (glimt.folder / "a.png").exists()
