#!/usr/bin/env python3
"""Races Cycles on hair, subsurface scattering and smoke, and compares the pictures of those and other materials.

    bench/race/run features hair bust smoke --bust bust.obj --smoke smoke.vdb --pictures side-by-side.png

The lead is in time to equal error, with the scene loaded, over the best of Cycles' settings. Memory is each process's
peak. Disagreement is in luminance, over blocks of 10 pixels.
"""

import argparse
import json
import pickle
import re
import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import feature_scenes
import numpy as np
from feature_scenes import Scene
from images import Array, disagreement, read_pfm, write_pfm
from PIL import Image
from racers import HERE, Glimt, served, timed
from runs import Run, lead_over


def save(scene: Scene, folder: Path) -> tuple[Path, Path]:
    """For glimt, and for Cycles."""

    def plain(array: Array) -> object:
        if array.ndim != 2:
            return array.astype(float).round(5).tolist()
        write_pfm(folder / "texture.pfm", np.dstack([array] * 3))
        return "texture.pfm"

    ours, theirs = folder / "scene.json", folder / "scene.pickle"
    ours.write_text(json.dumps(scene, default=plain))
    theirs.write_bytes(pickle.dumps(scene))
    return ours, theirs


def race(name: str, files: tuple[Path, Path], command: list[str], spp: int) -> Array:
    """Prints a row, and gives the two pictures."""
    glimt, stats = Glimt("glimt", command, files[0]), files[0].with_name("stats.json")
    timed(*glimt.command, "--spp", 2 * spp, "-o", stats.with_suffix(".pfm"), "--stats", stats)
    reference = read_pfm(stats.with_suffix(".pfm"))
    with served("Cycles", [sys.executable, HERE / "feature_peer.py"], files[1]) as cycles:
        their_memory = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{cycles.server.pid}/status").read_text())[0]
        runs = [Run(glimt, "default", spp, reference)] + [Run(cycles, each, spp, reference) for each in cycles.settings]
        for run in runs:
            run.racer.render(run.setting, 1, 0)  # A new setting builds a new BVH.
            run.add_seed().add_seed()
    ours = runs[0]
    megabytes = json.loads(stats.read_text())["peak_memory_bytes"] / 1e6, int(their_memory) * 1024 / 1e6
    for theirs in sorted(runs[1:], key=lambda run: run.cost):
        figures = [
            f"{run.seconds.loaded:.2f}\t{run.noise:.3g}\t{size:.0f}"
            for run, size in zip((ours, theirs), megabytes, strict=True)
        ]
        apart = disagreement(np.mean(theirs.images, 0), reference)
        print(
            name, theirs.setting, *figures, f"{lead_over(theirs, ours).loaded:.2f}\t{apart:.1%}", sep="\t", flush=True
        )
    return np.vstack([ours.images[0], runs[1].images[0]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    makers: dict[str, Callable[[], Scene]] = {
        "hair": lambda: feature_scenes.head(options.hairs),
        "bust": lambda: feature_scenes.bust(options.bust.resolve()),
        "smoke": lambda: feature_scenes.smoke(options.smoke.resolve()),
    } | {name: scene.copy for name, scene in feature_scenes.small_scenes().items()}
    parser.add_argument("scenes", nargs="+", choices=makers)
    parser.add_argument("--glimt", default="build/glimt", type=shlex.split, metavar="COMMAND")
    parser.add_argument("--hairs", type=int, default=100_000)
    parser.add_argument("--bust", type=Path, metavar="OBJ")
    parser.add_argument("--smoke", type=Path, default=Path("../shared/data/formats/volumes/smoke.vdb"), metavar="VDB")
    parser.add_argument("--spp", type=int, default=32)
    parser.add_argument("--pictures", type=Path, metavar="FILE", help="glimt's above Cycles'")
    options: argparse.Namespace = parser.parse_args()

    print("scene\tsetting\tseconds\tnoise\tMB\tCycles' seconds\tnoise\tMB\tlead\tdisagreement")
    pictures = []
    for name in options.scenes:
        with tempfile.TemporaryDirectory() as folder:
            pictures.append(race(name, save(makers[name](), Path(folder)), options.glimt, options.spp))
    if options.pictures:
        Image.fromarray((255 * np.clip(np.hstack(pictures), 0, 1) ** (1 / 2.2)).astype(np.uint8)).save(options.pictures)


if __name__ == "__main__":
    main()
