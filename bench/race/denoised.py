"""Races whole processes with their denoisers, by time to a fixed FLIP error against the reference.

    bench/race/run denoised ../shared/scenes/*/scene.pbrt --rival old/glimt

FLIP (Andersson et al. 2020) is taken of the pictures in sRGB, clipped at white. The goal is the error that the other
renderer has at --spp, with its best setting, and glimt's time is interpolated there. A rival and glimt are held against
the scene's reference. Cycles' materials are not quite that reference's, so in its race each is held against a long
render of its own.
"""

import argparse
import statistics
from pathlib import Path

import flip_evaluator
import numpy as np
from images import Array, read_pfm
from racers import DENOISED, Glimt, Racer, racers


def flip(image: Array, reference: Array) -> float:
    def encoded(pixels: Array) -> Array:
        x = np.clip(pixels, 0, 1)
        return np.asarray(np.where(x < 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055), np.float32)

    return float(flip_evaluator.evaluate(encoded(reference), encoded(image), "LDR")[1])


def measure(racer: Racer, setting: str, spp: int, reference: Array) -> tuple[float, float]:
    """Seconds and error."""
    renders = [racer.render(setting + DENOISED, spp, seed) for seed in (1, 2)]
    return min(times.whole for _, times in renders), statistics.mean(flip(image, reference) for image, _ in renders)


def long_render(racer: Racer, seconds: float) -> Array:
    setting, trial = racer.settings[0] + DENOISED, 16
    return racer.render(setting, round(trial * seconds / racer.render(setting, trial, 0)[1].loaded), 3)[0]


def time_to(goal: float, racer: Racer, reference: Array) -> float:
    """Errors fall about as a power of the time. Infinite if 256 samples are too few."""
    curve: list[tuple[float, float]] = []
    for doublings in range(9):
        curve.append(measure(racer, racer.settings[0], 1 << doublings, reference))
        if curve[-1][1] <= goal:
            times, errors = np.log(curve[:-3:-1]).T
            return float(np.exp(np.interp(np.log(goal), errors, times)))
    return float("inf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE")
    parser.add_argument("--rival", action="append", default=[], metavar="COMMAND", help="another glimt, with any flags")
    parser.add_argument("--spp", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=12, help="of each long render")
    parser.add_argument("--glimt", type=Path, default=Path(__file__).parents[2] / "build" / "glimt")
    options = parser.parse_args()

    print("scene\trenderer\tFLIP\tits seconds\tlead")
    leads: dict[str, list[float]] = {}
    for scene in options.scenes:
        reference = read_pfm(scene.with_name("reference.pfm"))
        with racers(options.glimt, options.rival, ["bpy"], None, scene.resolve()) as (glimt, *others):
            for other in others:
                ours, theirs = (
                    reference if isinstance(other, Glimt) else long_render(racer, options.seconds)
                    for racer in (glimt, other)
                )
                goals = [measure(other, each, options.spp, theirs) for each in other.settings if "guided" not in each]
                lead, their_time, goal = min((time / time_to(goal, glimt, ours), time, goal) for time, goal in goals)
                leads.setdefault(other.name, []).append(lead)
                print(scene.parent.name, other.name, f"{goal:.3g}\t{their_time:.2f}\t{lead:.2f}", sep="\t", flush=True)
    for name, each in leads.items():
        print(f"lead over {name}: geometric mean {statistics.geometric_mean(each):.2f} least {min(each):.2f}")


if __name__ == "__main__":
    main()
