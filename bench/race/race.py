"""Races glimt against its peers by time to equal error, side by side in one run.

    bench/race/run ../shared/scenes/*/scene.pbrt
    bench/race/run --own --peers mitsuba
    bench/race/run --own --rival 'build/glimt --no-learning'

Each renderer takes its best setting for the scene, and then the power-of-two sample count that is nearest to
--seconds. They take turns with each seed. A cost is noise x seconds with the scene loaded, and a lead is how many times
sooner glimt reaches equal error: loaded, with its range over the seeds, and as a whole process. The last line is the
loaded lead over the best peer, or with no peers over the best rival. Each scene needs reference.pfm beside it.
"""

import argparse
import math
from dataclasses import replace
from pathlib import Path

import figures
import scenes
from images import Array, disagreement, read_pfm
from racers import PEERS, Glimt, Racer, racers
from runs import Lead, Run, lead_over, mean_of

BUILD = Path(__file__).parents[2] / "build"


def samples_a_second(racer: Racer, setting: str, seconds: float) -> float:
    """From a render of at least that many seconds, less what one sample takes."""
    racer.render(setting, 1, 0)
    overhead, spp = racer.render(setting, 1, 0)[1].loaded, 4
    while (spent := racer.render(setting, spp, 0)[1].loaded - overhead) < seconds:
        spp *= 4
    return (spp - 1) / spent


def power_of_two_near(count: float) -> int:
    return 1 << max(0, round(math.log2(count)))


def plan_run(racer: Racer, reference: Array, seconds: float) -> Run:
    spp = power_of_two_near(seconds * samples_a_second(racer, racer.settings[0], seconds / 8))

    def trial(setting: str) -> float:
        racer.render(setting, 1, 0)
        return Run(racer, setting, max(1, spp // 4), reference).add_seed().add_seed().cost

    setting = min(racer.settings, key=trial) if len(racer.settings) > 1 else racer.settings[0]
    racer.render(setting, 1, 0)
    return Run(racer, setting, spp, reference)


def race(scene: Path, options: argparse.Namespace) -> figures.Heat:
    heat = figures.Heat(scene.parent.name, read_pfm(scene.with_name("reference.pfm")), {})
    with racers(options.glimt, options.rival, options.peers, options.pbrt, scene.resolve()) as field:
        runs = [plan_run(racer, heat.reference, options.seconds) for racer in field]
        for _ in range(options.seeds):
            for run in runs:
                run.add_seed()
        for run in runs:
            apart = disagreement(sum(run.images[1:], run.images[0]) / options.seeds, heat.reference)
            cells = [run.setting, run.spp, *(f"{x:.3g}" for x in (*run.seconds, run.noise, run.cost)), f"{apart:.1%}"]
            print(heat.name, run.racer.name, *cells, lead_over(run, runs[0]), sep="\t", flush=True)
            counts = [run.spp >> shift for shift in (2, 3, 4, 5) if options.figures and run.spp >> shift]
            shorter = (Run(run.racer, run.setting, spp, heat.reference).add_seed().add_seed() for spp in counts)
            # pbrt's loading is subtracted, and varies by more than its shortest renders take.
            heat.runs[run.racer.name] = [run, *(each for each in shorter if each.seconds.loaded > 0)]
    return heat


def lead_in(heat: figures.Heat) -> Lead:
    ours, *others = (runs[0] for runs in heat.runs.values())
    leads = [lead_over(run, ours) for run in [run for run in others if not isinstance(run.racer, Glimt)] or others]
    return replace(min(leads, key=lambda lead: lead.loaded), whole=min(lead.whole for lead in leads))


def summarize(heats: list[figures.Heat]) -> None:
    print("geometric means:")
    for name in list(heats[0].runs)[1:]:
        print(name, mean_of([lead_over(heat.runs[name][0], heat.runs["glimt"][0]) for heat in heats]), sep="\t")
    leads = [lead_in(heat) for heat in heats]
    print("the next best", mean_of(leads), sep="\t")
    print("leads:", ", ".join(f"{heat.name} {lead.loaded:.2f}" for heat, lead in zip(heats, leads, strict=True)))
    least = min(lead.loaded for lead in leads)
    print(f"lead over the next best: geometric mean {mean_of(leads).loaded:.2f} least {least:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="*", type=Path, metavar="SCENE")
    parser.add_argument("--own", action="store_true", help="add the scenes of scenes.py")
    parser.add_argument("--peers", nargs="+", choices=PEERS, help="by default all, unless there is a rival")
    parser.add_argument("--rival", action="append", default=[], metavar="COMMAND", help="another glimt, with any flags")
    parser.add_argument("--pbrt", type=Path, metavar="PROGRAM", help="add pbrt-v4 to the peers")
    parser.add_argument("--seeds", type=int, default=4, choices=range(2, 100), metavar="N")
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--glimt", type=Path, default=BUILD / "glimt")
    parser.add_argument("--figures", type=Path, metavar="FOLDER", help="where to put plots and equal-time crops")
    options = parser.parse_args()
    options.peers = options.peers or ([] if options.rival else list(PEERS))
    paths = options.scenes + (scenes.make_all(BUILD / "race", options.glimt) if options.own else [])
    if not paths:
        parser.error("name a scene, or give --own")

    print("scene\trenderer\tsetting\tspp\tloaded, s\twhole, s\tnoise\tcost\tdisagreement\tlead\tof the whole process")
    heats = [race(path, options) for path in paths]
    summarize(heats)
    if options.figures:
        figures.plot_errors(heats, options.figures / "race-errors.png")
        figures.show_crops(heats, 1, options.figures / "race-crops.jpg")


if __name__ == "__main__":
    main()
