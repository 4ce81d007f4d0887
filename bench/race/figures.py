"""Pictures of a race."""

import math
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from images import Array
from runs import Run

CROP = 96


@dataclass
class Heat:
    """The race on one scene. Each renderer's longest run is its first, and glimt is the first renderer."""

    name: str
    reference: Array
    runs: dict[str, list[Run]]


def plot_errors(heats: list[Heat], out: Path) -> None:
    figure, plots = plt.subplots(math.ceil(len(heats) / 3), 3, figsize=(11, 6.5), layout="constrained")
    for plot, heat in zip(plots.flat, heats, strict=False):
        for name, runs in heat.runs.items():
            plot.loglog(
                [run.seconds.loaded for run in runs], [run.noise for run in runs], "o-", label=name, markersize=4
            )
        plot.tick_params(which="minor", labelbottom=False)
        plot.set(title=heat.name, xlabel="seconds", ylabel="relative mean squared error")
        plot.grid(alpha=0.3)
    for plot in plots.flat[len(heats) :]:
        plot.remove()
    figure.legend(*plots.flat[0].get_legend_handles_labels(), loc="outside lower center", ncols=6)
    figure.savefig(out, dpi=100)


def crop(image: Array) -> Array:
    """The middle of the picture, ready for a screen."""
    top, left = ((side - CROP) // 2 for side in image.shape[:2])
    return np.asarray(np.clip(image[top : top + CROP, left : left + CROP], 0, 1) ** (1 / 2.2))


def show_crops(heats: list[Heat], seconds: float, out: Path) -> None:
    """Each renderer's run that took nearest to that many seconds, labelled with what it took."""
    rows, columns = len(heats), len(heats[0].runs) + 1
    figure, plots = plt.subplots(rows, columns, figsize=(2.1 * columns, 2.3 * rows), layout="constrained")
    for row, heat in zip(np.reshape(plots, (rows, columns)), heats, strict=True):
        pictures = {}
        for name, runs in heat.runs.items():
            run = min(runs, key=lambda each: abs(math.log(each.seconds.loaded / seconds)))
            pictures[f"{name}, {run.seconds.loaded:.1f} s"] = run.images[0]
        pictures[f"{heat.name}: reference"] = heat.reference
        for plot, (title, image) in zip(row, pictures.items(), strict=True):
            plot.imshow(crop(image), interpolation="nearest")
            plot.set_title(title, fontsize=9)
            plot.axis("off")
    figure.savefig(out, dpi=100, pil_kwargs={"quality": 90})
