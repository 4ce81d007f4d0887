#!/usr/bin/env python3
"""Measures how time and memory grow with triangles, instances, pixels, samples and threads, and what a start costs.

    bench/growth.py ../shared/scenes/kitchen/scene.pbrt

The mesh is the rippled torus of load.py. The jobs take turns, and each figure is the median for the whole process.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from compare import render
from load import PLY_BYTES_PER_VERTEX, write_ply

ROOT = Path(__file__).parents[1]

Job = tuple[str, Path, str]


def field_of(folder: Path, triangles: int, copies: int) -> Path:
    """A square of tori that fills the picture, under an even sky."""
    mesh, scene = folder / f"{triangles}.ply", folder / f"{triangles}-{copies}.json"
    write_ply(mesh, triangles / 2 * PLY_BYTES_PER_VERTEX / 1e6)
    side = round(copies**0.5)
    places = [[90 * (i % side - (side - 1) / 2), 0, 90 * (i // side - (side - 1) / 2)] for i in range(copies)]
    contents = {
        "camera": {"position": [0, 70 * side, 40 * side], "target": [0, 0, 0]},
        "lights": [{"type": "environment"}],
        "objects": [{"file": mesh.name, "translate": place} for place in places],
    }
    scene.write_text(json.dumps(contents))
    return scene


def jobs(folder: Path, scene: Path) -> Iterator[Job]:
    usual = "--size 320x180 --spp 16"
    yield "Cornell box, 16 x 16, 1 sample", ROOT / "scenes/cornell-box.json", "--size 16x16 --spp 1"
    for count in (100_000, 1_000_000):
        yield f"{count:,} triangles", field_of(folder, count, 1), usual
    for count in (1_000, 10_000, 100_000):
        yield f"{count:,} instances of 100,000 triangles", field_of(folder, 100_000, count), usual
    for flags in ("--spp 1", usual, "--size 1012x569 --spp 16", "--size 320x180 --spp 160"):
        yield flags, scene, flags
    for threads in (1, 2):
        yield f"--spp 64 --threads {threads}", scene, f"--spp 64 --threads {threads}"


def measure(program: Path, job: Job, folder: Path) -> tuple[float, ...]:
    _, scene, flags = job
    start = time.perf_counter()
    # A child of this process would start from this one's peak of memory, so GNU time starts it.
    command = ["time", "--output=/dev/null", str(program.resolve()), *flags.split(), "-o", "image.pfm"]
    figures = render(command, scene, folder)
    whole, seconds = time.perf_counter() - start, figures["seconds"]
    return whole, seconds["load"] + seconds["build"], seconds["render"], figures["peak_memory_bytes"] / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", type=Path, metavar="SCENE", help="for pixels, samples and threads")
    parser.add_argument("--glimt", type=Path, default=ROOT / "build/glimt")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        all_jobs = list(jobs(Path(folder), options.scene))
        rounds = [[measure(options.glimt, job, Path(folder)) for job in all_jobs] for _ in range(options.repeats)]
    print("job\twhole s\tload and build s\trender s\tpeak MB")
    for (name, _, _), *runs in zip(all_jobs, *rounds, strict=True):
        print(name, *(f"{median(figure):.3g}" for figure in zip(*runs, strict=True)), sep="\t")


if __name__ == "__main__":
    main()
