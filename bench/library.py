"""Measures what Python adds: to an import, a small render and a trace, and to memory over many renders.

    PYTHONPATH=build/python build/venv/bin/python bench/library.py scenes/showcase.json

The two sides of a pair take turns at going first. It needs the build of scripts/test.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np

import glimt

ROOT = Path(__file__).parents[1]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def printed_by(*words: object) -> float:
    return float(subprocess.check_output(list(map(str, words)), text=True))


def print_import(pairs: int) -> None:
    script = "import time, numpy; start = time.perf_counter(); import glimt; print(time.perf_counter() - start)"
    times = [1000 * printed_by(sys.executable, "-c", script) for _ in range(pairs)]
    print(f"import glimt, after NumPy\t{median(times):.0f} ms\t{min(times):.0f} to {max(times):.0f}")


def print_small_render(path: Path) -> None:
    """A render of one pixel has next to no tracing, so its time is what any render costs beyond that."""
    scene, random = glimt.load(path), np.random.default_rng(0)
    position = np.array(scene.info()["cameras"][0]["position"])

    def milliseconds(side: int, moves: bool) -> float:
        def render() -> None:
            if moves:
                scene.move_camera(position=position + random.normal(0, 0.01, 3))
            scene.render(size=(side, side), spp=1, seed=int(random.integers(1000)))

        return 1000 * median(seconds_of(render) for _ in range(500))

    for name, moves in [("seed", False), ("camera", True)]:
        print(
            f"one sample with a new {name}\t{milliseconds(1, moves):.2f} ms\t16 x 16: {milliseconds(16, moves):.2f} ms"
        )


def print_trace(path: Path, build: Path, pairs: int) -> None:
    """The rays run from the camera to where a million image points look, in random order."""
    scene, random = glimt.load(path), np.random.default_rng(0)
    info = scene.info()
    seen = scene.pick(random.random((1_000_000, 2)) * [info["image"]["width"], info["image"]["height"]])
    origins = np.tile(info["cameras"][0]["position"], (len(seen.t), 1))
    directions = np.where(seen.hit[:, None], seen.position - origins, random.normal(size=origins.shape))
    with tempfile.NamedTemporaryFile() as file:
        np.hstack([origins, directions]).tofile(file.name)
        sides: dict[str, Callable[[], float]] = {
            "C++": lambda: printed_by(build / "bench/library_times", path, file.name),
            "Python": lambda: seconds_of(lambda: scene.trace(origins, directions)),
        }
        times = [{name: sides[name]() for name in sorted(sides, reverse=pair % 2 == 1)} for pair in range(pairs)]
    ratios = [pair["Python"] / pair["C++"] for pair in times]
    print(f"a million rays in C++\t{median(pair['C++'] for pair in times):.3f} s")
    print(f"Python's time over that\t{median(ratios):.2f}\t{min(ratios):.2f} to {max(ratios):.2f}")


def print_memory(path: Path) -> None:
    """Each render follows a new camera, a new place for an object and a new texture."""
    scene, random = glimt.load(path), np.random.default_rng(0)
    position = np.array(scene.info()["cameras"][0]["position"])
    megabytes = {}
    for count in range(1, 1001):
        scene.move_camera(position=position + random.normal(0, 0.01, 3))
        scene.move_object(scene.objects[-1], translate=random.normal(0, 0.01, 3))
        scene.set_material(scene.materials[0], color={"texture": random.random((256, 256, 3))})
        scene.render(size=(128, 96), spp=1, passes=["depth", "id"])
        if count in (10, 100, 500, 1000):
            megabytes[count] = round(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6, 1)
    print(f"resident MB after so many renders\t{json.dumps(megabytes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--pairs", type=int, default=9)
    parser.add_argument("--no-memory", action="store_true", help="leave out the 1,000 renders")
    options = parser.parse_args()
    warnings.simplefilter("ignore", glimt.SceneWarning)  # A picture of one sample may be black.
    print_import(options.pairs)
    if not options.no_memory:
        print_memory(options.scene)
    print_small_render(options.scene)
    print_trace(options.scene, options.build, options.pairs)


if __name__ == "__main__":
    main()
