"""Races whole processes with their denoisers, by time to a fixed FLIP error against the reference.

    bench/race/run denoised ../shared/scenes/*/scene.pbrt --rival old/glimt

FLIP (Andersson et al. 2020) is taken of the pictures in sRGB, clipped at white. Each renderer doubles its samples until
it takes --seconds. The goal for a pair is the least error that both reach, and times are interpolated there. No
renderer reaches zero: the reference has noise of its own, and Cycles' materials are not quite pbrt's.
"""

import argparse
import statistics
from pathlib import Path

import flip_evaluator
import numpy as np
from images import Array, read_pfm
from racers import DENOISED, Racer, racers

Curve = list[tuple[float, float]]
"""Seconds and error, for each sample count."""


def flip(image: Array, reference: Array) -> float:
    def encoded(pixels: Array) -> Array:
        x = np.clip(pixels, 0, 1)
        return np.asarray(np.where(x < 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055), np.float32)

    return float(flip_evaluator.evaluate(encoded(reference), encoded(image), "LDR")[1])


def curve_of(racer: Racer, reference: Array, seconds: float) -> Curve:
    racer.render(DENOISED, 1, 0)
    curve: Curve = []
    while len(curve) < 2 or curve[-1][0] < seconds:
        renders = [racer.render(DENOISED, 1 << len(curve), seed) for seed in (1, 2)]
        error = statistics.mean(flip(image, reference) for image, _ in renders)
        curve.append((min(times.whole for _, times in renders), error))
    return curve


def time_to(goal: float, curve: Curve) -> float:
    """Errors fall with time, about as a power of it."""
    reached = next(i for i, (_, error) in enumerate(curve) if error <= goal)
    times, errors = np.log(curve[max(reached - 1, 0) : reached + 1])[::-1].T
    return float(np.exp(np.interp(np.log(goal), errors, times)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    parser.add_argument("--rival", action="append", default=[], metavar="COMMAND", help="another glimt, with any flags")
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--glimt", type=Path, default=Path(__file__).parents[2] / "build" / "glimt")
    options = parser.parse_args()

    print("scene\trenderer\tFLIP\tits seconds\tglimt's seconds\tlead")
    leads: dict[str, list[float]] = {}
    for scene in options.scenes:
        reference = read_pfm(scene.with_name("reference.pfm"))
        with racers(options.glimt, options.rival, ["bpy"], None, scene.resolve()) as field:
            ours, *others = (curve_of(racer, reference, options.seconds) for racer in field)
        for racer, theirs in zip(field[1:], others, strict=True):
            goal = max(min(error for _, error in curve) for curve in (ours, theirs))
            their_time, our_time = time_to(goal, theirs), time_to(goal, ours)
            leads.setdefault(racer.name, []).append(their_time / our_time)
            figures = (f"{x:.3g}" for x in (goal, their_time, our_time, their_time / our_time))
            print(scene.parent.name, racer.name, *figures, sep="\t", flush=True)
    for name, each in leads.items():
        print(f"lead over {name}: geometric mean {statistics.geometric_mean(each):.2f} least {min(each):.2f}")


if __name__ == "__main__":
    main()
