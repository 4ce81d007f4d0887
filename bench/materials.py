#!/usr/bin/env python3
"""Times a tiny picture of many balls that each have a material of their own. No kind should cost much more than
`principled`, whose tables do not grow with their number.

    bench/materials.py --count 10000
"""

import argparse
import json
import random
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from compare import render

Material = dict[str, object]
KINDS: dict[str, Callable[[float, float], Material]] = {
    "principled": lambda rough, ior: {"type": "principled", "metallic": 0, "roughness": rough, "ior": ior},
    "metal": lambda rough, _: {"type": "metal", "roughness": rough},
    "plastic": lambda rough, ior: {"type": "plastic", "roughness": rough, "ior": ior},
    "glass": lambda rough, ior: {"type": "glass", "roughness": rough, "ior": ior},
    "tints": lambda share, _: {"type": "glass", "tint": 0.05 + 0.9 * share},
}


def write_scene(folder: Path, kind: str, count: int) -> Path:
    rng = random.Random(1)
    balls = [([i % 100, i // 100, 0], rng.random(), rng.uniform(1.3, 1.7)) for i in range(count)]
    if kind not in KINDS:
        shapes = (
            f'AttributeBegin Material "{kind}" "float roughness" {rough / 2} "float eta" {ior}\n'
            f'Translate {x} {y} 50 Shape "sphere" "float radius" 0.4 AttributeEnd\n'
            for (x, y, _), rough, ior in balls
        )
        (folder / "scene.pbrt").write_text('WorldBegin LightSource "infinite"\n' + "".join(shapes))
        return folder / "scene.pbrt"
    scene = {
        "materials": {str(i): KINDS[kind](rough, ior) for i, (_, rough, ior) in enumerate(balls)},
        "objects": [
            {"shape": "sphere", "radius": 0.4, "translate": ball[0], "material": str(i)} for i, ball in enumerate(balls)
        ],
        "lights": [{}],
    }
    (folder / "scene.json").write_text(json.dumps(scene))
    return folder / "scene.json"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--glimt", type=shlex.split, default=[str(Path(__file__).parents[1] / "build/glimt")])
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    print("kind\tseconds")
    command = [*options.glimt, "--size", "16x16", "--spp", "1", "-o", "image.pfm"]
    for kind in [*KINDS, "coateddiffuse"]:
        with tempfile.TemporaryDirectory() as folder:
            scene = write_scene(Path(folder), kind, options.count)
            times = [render(command, scene, Path(folder))["seconds"]["total"] for _ in range(options.repeats)]
        print(f"{kind}\t{median(times):.2f}", flush=True)


if __name__ == "__main__":
    main()
