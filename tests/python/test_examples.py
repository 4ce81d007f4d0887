"""The example and the manual's Python run as they are written."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest

from support import PROGRAM, ROOT, lit_room


def test_the_data_set_is_calibrated(cli):
    example = ROOT / "examples/data_set.py"
    assert len(example.read_text().splitlines()) < 30
    subprocess.run([sys.executable, "-W", "error", example], check=True)
    views = [np.load(path) for path in (cli.folder / "views").glob("*.npz")]
    assert len(views) == 100
    points = []
    for view in views:
        assert view["color"].shape == (120, 160, 3)
        assert set(np.unique(view["mask"])) <= {0, 1, 7, 9}
        rows, columns = np.nonzero(view["mask"] == 7)
        in_camera = np.linalg.solve(view["K"], [columns, rows, np.ones(len(rows))]) * view["depth"][rows, columns]
        points.append((in_camera.T - view["t"]) @ view["R"] - [-0.8, 0.5, 0])
    points = np.concatenate(points)
    np.testing.assert_allclose(np.linalg.norm(points, axis=1), 0.5, atol=1e-5)
    assert (np.ptp(points, axis=0) > 0.8).all()  # It is seen from all round.


@pytest.mark.parametrize(("page", "last_file"), [("python", "edited.png"), ("clusters", "side.003.png")])
def test_a_page_of_the_manual_runs(cli, page, last_file):
    for folder in ("examples", "scenes"):
        (cli.folder / folder).symlink_to(ROOT / folder)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", "".join(blocks)], check=True, timeout=300)
    assert (cli.folder / last_file).exists()


def test_the_slurm_script_makes_the_shards_of_the_picture(cli):
    (script,) = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/clusters.md").read_text(), re.DOTALL)
    cli.run(lit_room(24, 24), "--spp", 4096, "-o", "whole.exr")
    for task in range(1, 9):
        slurm = {"SLURM_ARRAY_TASK_ID": str(task), "SLURM_CPUS_PER_TASK": "2", "PATH": f"{PROGRAM.parent}:{os.defpath}"}
        subprocess.run(["bash", "-c", script], env=slurm, check=True)
    cli.run("merge", *cli.folder.glob("*.shard"), "-o", "merged.exr")
    assert cli.bytes_of("merged.exr") == cli.bytes_of("whole.exr")
