#!/usr/bin/env python3
"""Compares two ways to render the same scenes, by turns, and prints each figure's median ratio A / B with its range.

    bench/compare.py 'build/glimt --accel embree' 'build/glimt --accel bvh' scenes/showcase.json
    bench/compare.py 'old/glimt --spp 16' 'build/glimt --spp 16' ../shared/scenes/*/scene.pbrt

The order is ABBA, so that a machine that drifts favours neither. The same command twice shows the noise.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

FIGURES = ("render s", "build s", "peak MB")

Statistics = dict[str, Any]


def render(command: list[str], scene: Path, folder: Path) -> Statistics:
    """What --stats says of a run that works in `folder`."""
    program = Path(shutil.which(command[0]) or command[0]).resolve()
    subprocess.run([program, *command[1:], scene.resolve(), "--quiet", "--stats", "stats.json"], cwd=folder, check=True)
    figures: Statistics = json.loads((folder / "stats.json").read_text())
    return figures


def measure(command: list[str], scene: Path) -> tuple[float, ...]:
    with tempfile.TemporaryDirectory() as folder:
        figures = render([*command, "-o", "image.pfm"], scene, Path(folder))
    return figures["seconds"]["render"], figures["seconds"]["build"], figures["peak_memory_bytes"] / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", nargs=2, type=shlex.split, metavar="COMMAND")
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    parser.add_argument("--pairs", type=int, default=5)
    options = parser.parse_args()

    print("scene\tfigure\tA\tB\tA / B\trange")
    for scene in options.scenes:
        runs: tuple[list[tuple[float, ...]], ...] = ([], [])
        for pair in range(options.pairs):
            for side in (pair % 2, 1 - pair % 2):
                runs[side].append(measure(options.commands[side], scene))
        for column, name in enumerate(FIGURES):
            a, b = ([run[column] for run in side] for side in runs)
            ratios = [x / y for x, y in zip(a, b, strict=True)]
            spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
            print(f"{scene}\t{name}\t{median(a):.3g}\t{median(b):.3g}\t{median(ratios):.2f}\t{spread}", flush=True)


if __name__ == "__main__":
    main()
