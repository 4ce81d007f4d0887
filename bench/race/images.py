"""PFM files and measures of pictures. Arrays are rows x columns x channels, top row first."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def read_pfm(path: Path) -> Array:
    _, size, scale, body = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(body, "<f4" if float(scale) < 0 else ">f4").reshape(height, width, 3)[::-1].astype(float)


def write_pfm(path: Path, image: Array) -> None:
    header = f"PF\n{image.shape[1]} {image.shape[0]}\n-1.0\n".encode()
    path.write_bytes(header + image[::-1].astype("<f4").tobytes())


def noise(first: Array, second: Array, reference: Array) -> float:
    """The relative mean squared error of one render, from two seeds. The worst 0.1% of the pixels are left out."""
    exposure = np.minimum(first + second, 2).mean() / np.minimum(2 * reference, 2).mean()
    error = ((first - second) ** 2 / 2 / exposure**2 / (reference**2 + 0.01)).mean(2).ravel()
    return float(np.sort(error)[: int(error.size * 0.999)].mean())


def disagreement(image: Array, reference: Array, block: int = 10) -> float:
    """The mean relative difference in luminance over square blocks: what is left when noise has averaged out."""

    def blocks(pixels: Array) -> Array:
        rows, columns = (n // block for n in pixels.shape[:2])
        luminance = pixels[: rows * block, : columns * block] @ np.array([0.2126, 0.7152, 0.0722])
        return np.asarray(luminance.reshape(rows, block, columns, block).mean((1, 3)))

    ours, theirs = blocks(image), blocks(reference)
    return float((abs(ours - theirs) / (theirs + 0.02)).mean())
