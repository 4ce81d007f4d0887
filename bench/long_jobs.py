#!/usr/bin/env python3
"""Measures the costs of long jobs: merging many shards, ending on a signal, and memory.

    bench/long_jobs.py merge scenes/cornell-box.json
    bench/long_jobs.py signals ../shared/scenes/kitchen/scene.pbrt
    bench/long_jobs.py denoise scenes/cornell-box.json
    bench/long_jobs.py film scenes/cornell-box.json

Pictures are 1920 x 1080, but 3840 x 2160 for the film and for signals. Those are sent at growing delays, so that they
meet loading, building, training and tracing.
"""

import argparse
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from compare import render


def print_merge(program: Path, scene: Path, folder: Path) -> None:
    print("shards\tmerge s")
    for count in (10, 100):
        shards = [f"{number}.shard" for number in range(1, count + 1)]
        for number, name in enumerate(shards, 1):
            flags = ["--size", "1920x1080", "--spp", "1", "--shard", f"{number}/{count}", "-o", name]
            render([str(program), *flags], scene, folder)
        seconds = []
        for _ in range(5):
            start = time.perf_counter()
            subprocess.run([program, "merge", *shards, "--quiet", "-o", "merged.pfm"], cwd=folder, check=True)
            seconds.append(time.perf_counter() - start)
        print(f"{count}\t{median(seconds):.3f}", flush=True)


def print_signals(program: Path, scene: Path, folder: Path) -> None:
    print("SIGTERM after s\tends after s\texit status")
    flags = ["--size", "3840x2160", "--spp", "4096", "--quiet", "-o", "image.pfm"]
    for delay in (0.25, 0.5, 1, 2, 4, 8, 16):
        with subprocess.Popen([program, scene, *flags], cwd=folder) as process:
            time.sleep(delay)
            process.send_signal(signal.SIGTERM)
            start = time.perf_counter()
            status = process.wait()
        print(f"{delay}\t{time.perf_counter() - start:.2f}\t{status}", flush=True)


def print_denoise(program: Path, scene: Path, folder: Path) -> None:
    print("peak MB\tdenoise s")
    figures = render([str(program), "--size", "1920x1080", "--spp", "1", "--denoise", "-o", "image.pfm"], scene, folder)
    print(f"{figures['peak_memory_bytes'] / 1e6:.0f}\t{figures['seconds']['denoise']:.1f}")


def print_film(program: Path, scene: Path, folder: Path) -> None:
    command = [str(program), "--size", "3840x2160", "--spp", "1"]
    print("job\tMB")
    for flags in (["-o", "image.png"], ["--pass", "all", "-o", "image.exr"]):
        print(f"peak of {' '.join(flags)}\t{render(command + flags, scene, folder)['peak_memory_bytes'] / 1e6:.0f}")
    render([*command, "--shard", "1/100", "--checkpoint", "a.checkpoint", "-o", "a.shard"], scene, folder)
    for name in ("a.shard", "a.checkpoint"):
        print(f"{name} of 1/100\t{(folder / name).stat().st_size / 1e6:.1f}")


def main() -> None:
    jobs = {"merge": print_merge, "signals": print_signals, "denoise": print_denoise, "film": print_film}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--glimt", type=Path, default=Path(__file__).parents[1] / "build/glimt")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        jobs[options.job](options.glimt.resolve(), options.scene.resolve(), Path(folder))


if __name__ == "__main__":
    main()
