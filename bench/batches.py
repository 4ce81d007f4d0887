#!/usr/bin/env python3
"""Measures how the cost of a batch grows with its pictures. Ten times as many should take ten times as long.

    bench/batches.py

One job restarts an animation whose frames are all done, with --checkpoint. The other renders each of a scene's cameras,
and counts only the set-up. Each figure is the median.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from statistics import median

from compare import render

BALL = {
    "objects": [{"shape": "sphere", "keyframes": [{"time": 0, "scale": 1}, {"time": 1, "scale": 2}]}],
    "lights": [{}],
}


def restart_seconds(program: Path, folder: Path, frames: int) -> float:
    scene = folder / "scene.json"
    scene.write_text(json.dumps(BALL))
    command = [str(program), "--size", "2x2", "--spp", "1", "--skip-existing", "--checkpoint", "c", "-o", "f.png"]
    render([*command, "--frames", "1"], scene, folder)
    for frame in range(1, frames):
        shutil.copy(folder / "f.0000.png", folder / f"f.{frame:04}.png")
        shutil.copy(folder / "c.0000", folder / f"c.{frame:04}")
    return float(render([*command, "--frames", str(frames)], scene, folder)["seconds"]["total"])


def set_up_seconds(program: Path, folder: Path, cameras: int) -> float:
    scene = folder / "scene.json"
    around = [{"position": [i / cameras, 0, 5]} for i in range(cameras)]
    scene.write_text(json.dumps({"cameras": around, "objects": [{"shape": "sphere"}], "lights": [{}]}))
    flags = ["--all-cameras", "--size", "2x2", "--spp", "1", "-o", "image.pfm"]
    seconds = render([str(program), *flags], scene, folder)["seconds"]
    return float(seconds["load"] + seconds["build"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--glimt", type=Path, default=Path(__file__).parents[1] / "build/glimt")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    print("job\tpictures\ts\tpictures\ts\tratio")
    for name, measure, count in (("restart", restart_seconds, 300), ("cameras' set-up", set_up_seconds, 500)):
        runs: dict[int, list[float]] = {count: [], 10 * count: []}
        for pictures in [*runs] * options.repeats:
            with tempfile.TemporaryDirectory() as folder:
                runs[pictures].append(measure(options.glimt.resolve(), Path(folder), pictures))
        few, many = map(median, runs.values())
        print(f"{name}\t{count}\t{few:.3g}\t{10 * count}\t{many:.3g}\t{many / few:.1f}", flush=True)


if __name__ == "__main__":
    main()
