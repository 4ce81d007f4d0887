"""The example and the manual's Python run as they are written."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest

from support import PROGRAM, ROOT, code_of, lit_room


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


def run_python(code):
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)


@pytest.mark.parametrize(
    ("page", "last_file"),
    [("python", "edited.png"), ("data-sets", "nerf/transforms.json"), ("clusters", "side.003.png")],
)
def test_a_page_of_the_manual_runs(cli, page, last_file):
    cli.copy_examples()
    run_python(code_of(f"docs/{page}.md", "python"))
    assert (cli.folder / last_file).exists()


def test_the_readmes_python_runs(cli):
    cli.write("scene.json", lit_room(4, 4))
    client = "from distributed import Client\nclient = Client(processes=False, dashboard_address=None)\n"
    run_python(client + code_of("README.md", "python") + "assert image['depth'].shape == (4, 4)")


def test_the_guide_to_data_sets_fills_a_bin(cli):
    cli.copy_examples()
    code = code_of("docs/guides/data-set.md", "python")
    assert len([line for line in code.splitlines() if line]) <= 27
    run_python(code.replace("spp=16", "spp=1").replace("range(20)", "range(2)"))
    poses = json.loads((cli.folder / "bop/train_pbr/000000/scene_gt.json").read_text())
    assert [len(frame) for frame in poses.values()] == [16, 16]
    assert len(json.loads((cli.folder / "coco/annotations.json").read_text())["annotations"]) > 24


def test_the_guide_to_views_puts_the_balls_pixels_on_the_ball(cli):
    cli.copy_examples()
    page = "docs/guides/views.md"
    path = {"PATH": f"{PROGRAM.parent}:{os.defpath}"}
    subprocess.run(["bash", "-e", "-c", code_of(page, "sh").replace("glimt ", "glimt --spp 1 ")], env=path, check=True)
    run_python(code_of(page, "python") + "assert len(points) > 1000")


def test_the_slurm_script_makes_the_shards_of_the_picture(cli):
    script = code_of("docs/clusters.md", "bash")
    cli.run(lit_room(24, 24), "--spp", 4096, "-o", "whole.exr")
    for task in range(1, 9):
        slurm = {"SLURM_ARRAY_TASK_ID": str(task), "SLURM_CPUS_PER_TASK": "2", "PATH": f"{PROGRAM.parent}:{os.defpath}"}
        subprocess.run(["bash", "-c", script], env=slurm, check=True)
    cli.run("merge", *cli.folder.glob("*.shard"), "-o", "merged.exr")
    assert cli.bytes_of("merged.exr") == cli.bytes_of("whole.exr")
