"""Races glimt against its peers by time to equal error, side by side in one run.

    bench/race/run ../shared/scenes/*/scene.pbrt
    bench/race/run --own --peers mitsuba
    bench/race/run --own --rival 'build/glimt --no-learning'

Each renderer takes its best setting for the scene, and then the power-of-two sample count that is nearest to
--seconds, with two seeds. Its cost is noise x seconds. Each scene needs reference.pfm beside it.
"""

import argparse
import math
import statistics
from pathlib import Path

import figures
import scenes
from images import Array, disagreement, read_pfm
from racers import PEERS, Racer, racers
from runs import Run, run_twice

BUILD = Path(__file__).parents[2] / "build"


def samples_a_second(racer: Racer, setting: str, seconds: float) -> float:
    """From a render of at least that many seconds, less what one sample takes."""
    racer.render(setting, 1, 0)
    overhead, spp = racer.render(setting, 1, 0)[1], 4
    while (spent := racer.render(setting, spp, 0)[1] - overhead) < seconds:
        spp *= 4
    return (spp - 1) / spent


def power_of_two_near(count: float) -> int:
    return 1 << max(0, round(math.log2(count)))


def best_run(racer: Racer, reference: Array, seconds: float) -> Run:
    spp = power_of_two_near(seconds * samples_a_second(racer, racer.settings[0], seconds / 16))

    def trial(setting: str) -> float:
        racer.render(setting, 1, 0)
        return run_twice(racer, setting, max(1, spp // 2), reference).cost

    setting = min(racer.settings, key=trial) if len(racer.settings) > 1 else racer.settings[0]
    return run_twice(racer, setting, spp, reference)


def race(scene: Path, options: argparse.Namespace) -> figures.Heat:
    heat = figures.Heat(scene.parent.name, read_pfm(scene.with_name("reference.pfm")), {})
    for racer in racers(options.glimt, options.rival, options.peers, scene.resolve()):
        run = best_run(racer, heat.reference, options.seconds)
        apart = disagreement((run.images[0] + run.images[1]) / 2, heat.reference)
        cells = [run.setting, run.spp, f"{run.seconds:.2f}", f"{run.noise:.3g}", f"{run.cost:.3g}", f"{apart:.1%}"]
        print(heat.name, racer.name, *cells, sep="\t", flush=True)
        counts = [run.spp >> shift for shift in (2, 3, 4, 5) if options.figures and run.spp >> shift]
        heat.runs[racer.name] = [run, *(run_twice(racer, run.setting, spp, heat.reference) for spp in counts)]
    return heat


def lead_in(heat: figures.Heat) -> float:
    ours, *theirs = (runs[0].cost for runs in heat.runs.values())
    return min(theirs) / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="*", type=Path, metavar="SCENE")
    parser.add_argument("--own", action="store_true", help="add the scenes of scenes.py")
    parser.add_argument("--peers", nargs="+", choices=PEERS, help="by default all, unless there is a rival")
    parser.add_argument("--rival", action="append", default=[], metavar="COMMAND", help="another glimt, with any flags")
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--glimt", type=Path, default=BUILD / "glimt")
    parser.add_argument("--figures", type=Path, metavar="FOLDER", help="where to put plots and equal-time crops")
    options = parser.parse_args()
    options.peers = options.peers or ([] if options.rival else list(PEERS))
    paths = options.scenes + (scenes.make_all(BUILD / "race", options.glimt) if options.own else [])
    if not paths:
        parser.error("name a scene, or give --own")

    print("scene\trenderer\tsetting\tspp\tseconds\tnoise\tcost\tdisagreement")
    heats = [race(path, options) for path in paths]
    leads = [lead_in(heat) for heat in heats]
    print("leads:", ", ".join(f"{heat.name} {lead:.2f}" for heat, lead in zip(heats, leads, strict=True)))
    print(f"lead over the next best: geometric mean {statistics.geometric_mean(leads):.2f} least {min(leads):.2f}")
    if options.figures:
        figures.plot_errors(heats, options.figures / "race-errors.png")
        figures.show_crops(heats, options.seconds / 8, options.figures / "race-crops.jpg")


if __name__ == "__main__":
    main()
