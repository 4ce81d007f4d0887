"""Materials, in the terms of glimt's principled surface and its textures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from importer.reply import Json


class Param(NamedTuple):
    """A colour times a texture, if any."""

    value: list[float]
    texture: Json | None = None

    def is_constant(self, number: float) -> bool:
        return (not self.texture or number == 0) and all(part == number for part in self.value)

    @property
    def mean(self) -> float:
        return sum(self.value) / 3


class UvTransform(NamedTuple):
    """Coordinates are scaled, then turned from u towards v, then offset."""

    scale: Sequence[float] = (1, 1)
    degrees: float = 0
    offset: Sequence[float] = (0, 0)


UNCHANGED = UvTransform()


def constant(value: Any) -> Param:
    numbers = [float(part) for part in np.ravel(value)]
    return Param(numbers * 3 if len(numbers) == 1 else [*numbers, 0.0][:3])


BLACK, WHITE = constant(0), constant(1)
VERTEX_COLORS = Param(WHITE.value, {"type": "vertex_colors"})


def product(first: Param, second: Param) -> Param:
    value = [a * b for a, b in zip(first.value, second.value, strict=True)]
    if not (first.texture and second.texture):
        return Param(value, first.texture or second.texture)
    return Param(value, {"type": "product", "inputs": [Param(WHITE.value, each.texture) for each in (first, second)]})


def scaled(param: Param, factor: Any) -> Param:
    return product(param, constant(factor))


def mix(first: Param, second: Param, amount: Param) -> Param:
    if amount.is_constant(0) or amount.is_constant(1):
        return second if amount.is_constant(1) else first
    if first.texture or second.texture or amount.texture:
        return Param(WHITE.value, {"type": "mix", "inputs": [first, second, amount]})
    return Param([a + (b - a) * t for a, b, t in zip(first.value, second.value, amount.value, strict=True)])


def add(first: Param, second: Param) -> Param:
    return first if second.is_constant(0) else mix(scaled(first, 2), scaled(second, 2), constant(0.5))


def complement(param: Param) -> Param:
    return mix(WHITE, BLACK, param)


def step(param: Param, threshold: float) -> Param:
    if not param.texture:
        return constant(param.mean >= threshold)
    return Param(WHITE.value, {"type": "step", "inputs": [param], "threshold": threshold})


def udim(tiles: dict[int, Param]) -> Param:
    """Of an image for each number."""
    return Param(WHITE.value, {"type": "udim", "numbers": list(tiles), "inputs": list(tiles.values())})


def channel(param: Param, name: str) -> Param:
    """One of "red", "green", "blue" and "alpha", as a grey."""
    value = 1 if name == "alpha" else param.value[("red", "green", "blue").index(name)]
    texture = param.texture
    if texture and texture["type"] == "image":
        texture = texture | {"channel": name}
    elif texture and "inputs" in texture:
        texture = texture | {"inputs": [channel(each, name) for each in texture["inputs"]]}
    return Param(constant(value).value, texture)


def from_srgb(values: Any) -> Any:
    values = np.asarray(values, float)
    return np.where(values <= 0.04045, values / 12.92, ((np.abs(values) + 0.055) / 1.055) ** 2.4)


def roughness_of_exponent(exponent: float) -> float:
    """Of Blinn-Phong's (Walter et al. 2007)."""
    return math.pow(2 / (max(exponent, 0) + 2), 0.25)


@dataclass(eq=False)
class Material:
    name: str
    params: dict[str, Param] = field(default_factory=dict)
    """By the keys of a scene file's principled material. "normal" is a normal map."""
    settings: Json = field(default_factory=dict)
    """Its keys that take no texture, and "is_solid", "absorption" and "normal_strength"."""
    uv_names: list[str] = field(default_factory=list)
    """The sets of texture coordinates that it reads. "" is a mesh's first."""
    color_name: str | None = None
    """The vertex colours that it reads."""
    color_fallback: Sequence[float] = (0.5, 0.5, 0.5)
    """For a mesh that lacks them."""

    def image(
        self,
        source: Path | bytes,
        *,
        srgb: bool | str,
        uv_name: str = "",
        wrap: Sequence[str] = ("repeat", "repeat"),
        transform: UvTransform = UNCHANGED,
        is_nearest: bool = False,
    ) -> Param:
        """Of a file, by its path from the model's folder, or of a file's bytes. `srgb` may be "auto"."""
        if uv_name not in self.uv_names:
            self.uv_names.append(uv_name)
        texture = {
            "type": "image",
            "source": source,
            "srgb": srgb,
            "channel": "color",
            "uv_set": self.uv_names.index(uv_name),
            "wrap": list(wrap),
            "scale": [float(part) for part in transform.scale],
            "degrees": float(transform.degrees),
            "offset": [float(part) for part in transform.offset],
            "is_nearest": is_nearest,
        }
        return Param(WHITE.value, texture)


def plain(name: str, color: Param, opacity: Param = WHITE) -> Material:
    """For formats that give only a colour: a satin plastic."""
    return Material(name, {"base_color": color, "roughness": constant(0.5), "opacity": opacity})


def default_material() -> Material:
    return plain("default", constant(0.5))


def vertex_colored(name: str = "") -> Material:
    material = plain("vertex colors", VERTEX_COLORS)
    material.color_name = name
    return material
