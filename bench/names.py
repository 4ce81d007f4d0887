#!/usr/bin/env python3
"""Times `glimt info` on inputs that name many things, at two sizes: each should cost in proportion.

    bench/names.py
    bench/names.py --counts 100 1000

The last row is nine small pbrt files that include each other past the limit, and are refused.
"""

import argparse
import json
import shlex
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median


def textures_in_another_case(folder: Path, count: int) -> Path:
    """An OBJ as from Windows: its materials and their textures are named in the wrong letter case."""
    (folder / "maps").mkdir()
    for i in range(count):
        (folder / f"maps/tex{i}.pfm").write_bytes(b"PF\n1 1\n-1\n" + struct.pack("<3f", 0.5, 0.5, i / count))
    (folder / "a.mtl").write_text("".join(f"newmtl m{i}\nmap_Kd Maps/Tex{i}.PFM\n" for i in range(count)))
    faces = "".join(f"usemtl M{i}\nv {i} 0 0\nv {i} 1 0\nv {i} 0 1\nf -1/1 -2/1 -3/1\n" for i in range(count))
    (folder / "a.obj").write_text("mtllib a.mtl\nvt 0 0\n" + faces)
    return folder / "a.obj"


def cameras_of_one_name(folder: Path, count: int) -> Path:
    model = {
        "asset": {"version": "2.0"},
        "cameras": [{"name": "Camera", "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "nodes": [{"camera": 0, "translation": [i, 0, 0]} for i in range(count)],
    }
    (folder / "a.gltf").write_text(json.dumps(model))
    return folder / "a.gltf"


def windows(folder: Path, count: int) -> Path:
    """Each is found to be a pane."""
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    panes = ("".join(f"v {i % 50 * 2 + x} {i // 50 * 2 + y} 0\n" for x, y in corners) for i in range(count))
    (folder / "a.mtl").write_text("newmtl glass\nillum 7\n")
    (folder / "a.obj").write_text("mtllib a.mtl\nusemtl glass\n" + "".join(f"{p}f -4 -3 -2 -1\n" for p in panes))
    return folder / "a.obj"


def too_many_includes(folder: Path) -> Path:
    (folder / "0.pbrt").write_text('Shape "sphere"\n')
    for level in range(1, 8):
        (folder / f"{level}.pbrt").write_text(f'Include "{level - 1}.pbrt"\n' * 10)
    (folder / "a.pbrt").write_text('WorldBegin\nInclude "7.pbrt"\n')
    return folder / "a.pbrt"


def seconds_for(command: list[str], status: int, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        times.append(time.perf_counter() - start)
        if done.returncode != status:
            raise SystemExit(f"exit status {done.returncode}: {done.stderr}")
    return median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--glimt", type=shlex.split, default=[str(Path(__file__).parents[1] / "build/glimt")])
    parser.add_argument("--counts", nargs="+", type=int, default=[500, 5000])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    writers: list[Callable[[Path, int], Path]] = [textures_in_another_case, cameras_of_one_name, windows]
    print("input\tcount\tseconds")
    for write in writers:
        for count in options.counts:
            with tempfile.TemporaryDirectory() as folder:
                command = [*options.glimt, "info", str(write(Path(folder), count)), "--strict"]
                print(f"{write.__name__}\t{count}\t{seconds_for(command, 0, options.repeats):.3f}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        command = [*options.glimt, "info", str(too_many_includes(Path(folder)))]
        print(f"too_many_includes\t\t{seconds_for(command, 1, options.repeats):.3f}")


if __name__ == "__main__":
    main()
