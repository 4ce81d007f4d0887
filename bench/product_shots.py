#!/usr/bin/env python3
"""Compares two commands on models in the studio: the time of a render, its variance, and the time to equal error.

    bench/product_shots.py 'build/glimt --no-learning' build/glimt ../shared/data/gltf/Fox/glTF-Binary/Fox.glb

Each figure is the second command's over the first's. Variance is the relative squared difference of two seeds.
"""

import argparse
import shlex
import tempfile
from pathlib import Path

import numpy as np
from compare import render

WIDTH, HEIGHT = 480, 360


def measure(command: list[str], model: Path, folder: Path) -> tuple[float, float]:
    seconds, images = 0.0, []
    for seed in ("1", "2"):
        flags = ["--size", f"{WIDTH}x{HEIGHT}", "--seed", seed, "-o", "image.pfm"]
        seconds += render(command + flags, model, folder)["seconds"]["render"]
        images.append(np.frombuffer((folder / "image.pfm").read_bytes()[-12 * WIDTH * HEIGHT :], "<f4"))
    a, b = images
    return seconds, float(np.mean((a - b) ** 2 / (((a + b) / 2) ** 2 + 0.01)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", nargs=2, type=shlex.split, metavar="COMMAND")
    parser.add_argument("models", nargs="+", type=Path, metavar="MODEL")
    options = parser.parse_args()
    print("model\ttime\tvariance\ttime to equal error")
    for model in options.models:
        with tempfile.TemporaryDirectory() as folder:
            first, second = (measure(command, model, Path(folder)) for command in options.commands)
        time, variance = second[0] / first[0], second[1] / first[1]
        print(f"{model.stem}\t{time:.2f}\t{variance:.2f}\t{time * variance:.2f}", flush=True)


if __name__ == "__main__":
    main()
