#!/usr/bin/env python3
"""Measures what passes and checkpoints add to a render, or what a turntable pays for loading.

    bench/jobs.py extras ../shared/scenes/*/scene.pbrt
    bench/jobs.py turntable chair.glb

Times are of the whole process. The two sides of a pair take turns at going first.
"""

import argparse
import itertools
import tempfile
from pathlib import Path
from statistics import median

from compare import Statistics, render

EXTRAS = ["--pass", "all", "--checkpoint", "checkpoint"]


def run(program: Path, scene: Path, *flags: object) -> Statistics:
    with tempfile.TemporaryDirectory() as folder:
        return render([str(program), *map(str, flags), "-o", "image.exr"], scene, Path(folder))


def print_extras(program: Path, scene: Path, spp: int, pairs: int) -> None:
    plain: list[float] = []
    ratios: list[float] = []
    for pair in range(pairs):
        seconds = {}
        for has_extras in (pair % 2 == 0, pair % 2 == 1):
            seconds[has_extras] = run(program, scene, "--spp", spp, *(EXTRAS if has_extras else []))["seconds"]["total"]
        plain.append(seconds[False])
        ratios.append(seconds[True] / seconds[False])
    spread = f"{min(ratios):.3f} to {max(ratios):.3f}"
    print(f"{scene}\t{median(plain):.3g}\t{median(ratios):.3f}\t{spread}", flush=True)


def print_turntable(program: Path, scene: Path, frames: int) -> None:
    figures = run(program, scene, "--turntable", 100, "--frames", frames, "--spp", 1, "--size", "160x120")
    seconds, megabytes = figures["seconds"], figures["peak_memory_bytes"] / 1e6
    print(f"{scene}\t{frames}\t{seconds['load'] + seconds['build']:.3g}\t{seconds['total']:.3g}\t{megabytes:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["extras", "turntable"])
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    parser.add_argument("--glimt", type=Path, default=Path(__file__).parents[1] / "build/glimt")
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--pairs", type=int, default=9)
    options = parser.parse_args()

    if options.job == "extras":
        print("scene\tplain s\twith all passes and a checkpoint / plain\trange")
        for scene in options.scenes:
            print_extras(options.glimt, scene, options.spp, options.pairs)
    else:
        print("scene\tframes\tload and build s\ttotal s\tpeak MB")
        for scene, frames in itertools.product(options.scenes, (1, 100)):
            print_turntable(options.glimt, scene, frames)


if __name__ == "__main__":
    main()
