#!/usr/bin/env python3
"""Races commands at equal time on scenes with hard light. No pixel is trimmed.

    bench/race/run hard_light ../shared/hard-light/*/scene.pbrt --rival old/glimt --pbrt pbrt

Noise is the relative mean squared error between two seeds, which cannot see light that is missing. Where a scene has a
tungsten.pfm beside it, the error against that is given too, with both pictures capped at 4. The last column is the
first racer's lead: in that error times seconds, or else in noise times seconds.
"""

import argparse
import re
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import numpy as np
from images import Array, disagreement, read_pfm
from PIL import Image, ImageDraw
from racers import PEERS, served, timed

Racer = Callable[[Path, int, Path], float]
"""Renders a scene with a seed to a file, and gives the seconds that it took."""


def glimt(command: str, seconds: float) -> Racer:
    return lambda scene, seed, out: timed(
        *shlex.split(command), scene, "--quiet", "--time", seconds, "--seed", seed, "-o", out
    )


def pbrt(program: Path, integrator: str, seconds: float) -> Racer:
    """Two trial runs give the sample count."""

    def render(scene: Path, seed: int, out: Path) -> float:
        text = re.sub(r'Integrator "\w+"', f"Integrator {integrator}", scene.read_text())
        text = re.sub(r'("string filename" \[? ?")(?!/)(?=\w+/)', rf"\1{scene.resolve().parent}/", text)
        copy = out.with_suffix(".pbrt")
        copy.write_text(text)

        def run(samples: int) -> float:
            return timed(program, copy, "--quiet", "--spp", samples, "--seed", seed, "--outfile", out)

        one, three = run(1), run(3)
        return run(max(1, round(1 + 2 * (seconds - one) / max(three - one, 1e-3))))

    return render


def particle_tracer(seconds: float) -> Racer:
    """Mitsuba's, timed with its scene loaded. It needs the Python of `bench/race/run`, and takes no media."""

    def render(scene: Path, seed: int, out: Path) -> float:
        with served(*PEERS["mitsuba"], scene) as peer:
            trial = peer.write("ptracer", 8, seed, out).loaded
            return peer.write("ptracer", max(1, round(8 * seconds / trial)), seed, out).loaded

    return render


def relative_error(image: Array, other: Array, scale: Array) -> float:
    return float(np.mean((image - other) ** 2 / (scale**2 + 0.01)))


def crop_of(image: Array, label: str) -> Image.Image:
    """The middle square."""
    side = min(image.shape[:2])
    top, left = ((n - side) // 2 for n in image.shape[:2])
    codes = 255 * np.clip(image[top : top + side, left : left + side], 0, 1) ** (1 / 2.2)
    crop = Image.fromarray(codes.astype(np.uint8)).resize((256, 256), Image.Resampling.NEAREST)
    ImageDraw.Draw(crop).rectangle((0, 0, 255, 12), "black")
    ImageDraw.Draw(crop).text((3, 0), label)
    return crop


def race(scene: Path, racers: dict[str, Racer]) -> list[Image.Image]:
    runs: dict[str, tuple[float, Array, Array]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, racer in racers.items():
            files = [Path(folder, f"{seed}.pfm") for seed in (1, 2)]
            seconds = mean([racer(scene, seed, file) for seed, file in enumerate(files, 1)])
            runs[name] = (seconds, read_pfm(files[0]), read_pfm(files[1]))
    tungsten = scene.with_name("tungsten.pfm")
    _, first, second = next(iter(runs.values()))
    reference = np.minimum(read_pfm(tungsten), 4) if tungsten.exists() else (first + second) / 2
    figures = []
    for name, (seconds, a, b) in runs.items():
        noise = relative_error(a, b, reference) / 2
        error, apart = noise, ""
        if tungsten.exists():
            error = mean([relative_error(np.minimum(image, 4), reference, reference) for image in (a, b)])
            apart = f"{error:.3g}\t{disagreement(np.minimum(a, 4), reference, 8):.1%}"
        figures.append(error * seconds)
        row = f"{seconds:.1f}\t{noise:.3g}\t{apart or chr(9)}\t{figures[-1] / figures[0]:.1f}"
        print(f"{scene.parent.name}\t{name}\t{row}", flush=True)
    exposure = min(1.0, 0.4 / float(np.median(reference)))
    return [crop_of(a * exposure, name) for name, (_, a, _) in runs.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    parser.add_argument("--glimt", default="build/glimt", metavar="COMMAND")
    parser.add_argument("--rival", metavar="COMMAND", help="another build, or other flags")
    parser.add_argument("--rival-name", default="rival", metavar="NAME")
    parser.add_argument("--pbrt", type=Path, metavar="PROGRAM", help="pbrt-v4, for its bdpt and sppm")
    parser.add_argument("--ptracer", action="store_true", help="add Mitsuba's particle tracer")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--crops", type=Path, metavar="FILE")
    options = parser.parse_args()
    racers = {"glimt": glimt(options.glimt, options.seconds)}
    if options.rival:
        racers[options.rival_name] = glimt(options.rival, options.seconds)
    if options.pbrt:
        racers["pbrt-v4 bdpt"] = pbrt(options.pbrt, '"bdpt"', options.seconds)
        racers["pbrt-v4 sppm"] = pbrt(options.pbrt, '"sppm" "float radius" 0.02', options.seconds)
    if options.ptracer:
        racers["Mitsuba ptracer"] = particle_tracer(options.seconds)

    print("scene\tracer\tseconds\tnoise\terror\tdisagreement\tlead")
    of_scenes = [race(scene, racers) for scene in options.scenes]
    if options.crops:
        sheet = np.hstack([np.vstack([np.asarray(crop) for crop in crops]) for crops in of_scenes])
        Image.fromarray(sheet).save(options.crops, quality=88)


if __name__ == "__main__":
    main()
