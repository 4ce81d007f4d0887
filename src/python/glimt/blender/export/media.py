"""Volume shaders as glimt's media."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .converters import blackbody
from .images import path_of
from .nodes import evaluate, output_of
from .tree import Context, Node
from .values import Array, Keys, Value, constant, texture

DEFAULT_SMOKE: Keys = {"absorption": [0.5] * 3, "scattering": [0.5] * 3}
"""Of a Volume object without a material."""
FLAME_KELVIN = 1500
"""Where the black body of a `temperature_grid` has a luminance of 1."""
# Times the fourth power of kelvin, it is the luminance that Blender's black body emits in a unit of length.
BLACKBODY_UNIT = 5.670374e-8 / np.pi * 1e-6


class Term(NamedTuple):
    """A colour times some of a Volume object's grids."""

    color: Array
    grids: tuple[str, ...]


def _grid_names(owner: Any) -> tuple[str, ...]:
    if owner.type != "VOLUME":
        return ()
    owner.data.grids.load()
    return tuple(grid.name for grid in owner.data.grids)


class VolumeShader:
    """The sum of a tree's volume nodes. Its coefficients are for each unit of length."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._grids = context.ask(_grid_names) if context.owner else ()
        self._absorption: list[Term] = []
        self._scattering: list[Term] = []
        self._emission: list[Term] = []
        self._forward_scattering = 0.0
        """The scattering times its anisotropy."""
        self._fire: tuple[Array, Keys] | None = None
        """The emission of a black body whose temperature is a grid, and its other keys."""

    def evaluate(self, node: Node, output: str) -> Value:
        """A grid is a texture that only `_term` knows. One that the object lacks is 0."""
        if node.kind == "VolumeInfo":
            name = output.lower()
        elif node.kind == "Attribute" and node.settings.attribute_type == "GEOMETRY":
            name = node.settings.attribute_name
        else:
            return evaluate(node, output)
        return texture({"type": "grid", "name": name}) if name in self._grids else constant(0)

    def add(self, node: Node | None, weight: float = 1) -> None:
        if node is None or weight == 0:
            return
        if node.kind in ("AddShader", "MixShader"):
            share = min(max(node.number("Fac"), 0), 1)
            first, second = (1, 1) if node.kind == "AddShader" else (1 - share, share)
            self.add(node.feeder("Shader"), weight * first)
            self.add(node.feeder("Shader_001"), weight * second)
            return
        color, density = _uniform(node, "Color"), _term(node, "Density", weight)
        if node.kind == "VolumeAbsorption":
            self._absorption.append(Term(density.color * np.maximum(1 - color, 0), density.grids))
        elif node.kind == "VolumeScatter":
            self._scatter(node, Term(density.color * color, density.grids))
        elif node.kind == "Emission":
            self._emission.append(_term(node, "Strength", weight * color))
        elif node.kind == "VolumeCoefficients":
            self._absorption.append(_term(node, "Absorption Coefficients", weight))
            self._scatter(node, _term(node, "Scatter Coefficients", weight))
            self._emission.append(_term(node, "Emission Coefficients", weight))
        elif node.kind == "VolumePrincipled":
            grids = density.grids + self._named_grid(node, "Density Attribute")
            absorbed = np.maximum(1 - color, 0) * np.maximum(1 - np.sqrt(_uniform(node, "Absorption Color")), 0)
            self._absorption.append(Term(density.color * absorbed, grids))
            self._scatter(node, Term(density.color * color, grids))
            self._emission.append(_term(node, "Emission Strength", weight * _uniform(node, "Emission Color")))
            self._add_blackbody(node, weight)
            if self._named_grid(node, "Color Attribute"):
                node.note("its grid of colours is not carried over")
        else:
            node.note("it is not carried over as a volume")

    def keys(self) -> Keys | None:
        """A medium, without its file."""
        absorption, scattering, emission = map(_total, (self._absorption, self._scattering, self._emission))
        grids: Keys = {}
        if self._grids:
            emission_grid = self._one_grid(self._emission, "emission")
            grids = {"grid": self._one_grid(self._absorption + self._scattering, "density") or emission_grid}
            grids["emission_grid"] = emission_grid
        if self._fire:
            if emission.any():
                self._context.note("beside a black body, the volume's other emission is left out")
            emission, grids = self._fire[0], grids | self._fire[1]
        if not (absorption + scattering + emission).any():
            return None
        # A medium emits in place of what it absorbs.
        absorption = np.where(emission > 0, np.maximum(absorption, 1e-4), absorption)
        return grids | {
            "absorption": absorption.tolist(),
            "scattering": scattering.tolist(),
            "emission": (emission / np.maximum(absorption, 1e-30)).tolist(),
            "anisotropy": float(np.clip(self._forward_scattering / max(scattering.sum(), 1e-30), -0.99, 0.99)),
        }

    def _scatter(self, node: Node, term: Term) -> None:
        self._scattering.append(term)
        self._forward_scattering += term.color.sum() * node.number("Anisotropy")
        if getattr(node.settings, "phase", "HENYEY_GREENSTEIN") != "HENYEY_GREENSTEIN":
            node.note("its phase function is Henyey and Greenstein's")

    def _named_grid(self, node: Node, socket: str) -> tuple[str, ...]:
        """None or one."""
        name = node.socket(socket).default_value
        return (name,) if name in self._grids else ()

    def _add_blackbody(self, node: Node, weight: float) -> None:
        intensity, kelvin = _uniform(node, "Blackbody Intensity"), node.number("Temperature")
        if not intensity.any() or kelvin <= 0:
            return
        tint = weight * BLACKBODY_UNIT * intensity * _uniform(node, "Blackbody Tint")
        if grids := self._named_grid(node, "Temperature Attribute"):
            keys = {"emission_grid": 1, "temperature_grid": grids[0], "temperature_scale": kelvin}
            self._fire = tint * FLAME_KELVIN**4, keys
        else:
            self._emission.append(Term(tint * kelvin**4 * blackbody(node, "Color").typical, ()))

    def _one_grid(self, terms: list[Term], what: str) -> str | None:
        """glimt has one grid for the density, and one for the emission. None if the terms are all 0."""
        used = list(dict.fromkeys(term.grids for term in terms if term.color.any()))
        if not used:
            return None
        usual = "density" if "density" in self._grids else self._grids[0]
        name = next((grids[0] for grids in used if grids), usual)
        if used != [(name,)]:
            self._context.note(f'the volume\'s {what} is in proportion to the grid "{name}"')
        return name


def _total(terms: list[Term]) -> Array:
    return sum((term.color for term in terms), np.zeros(3))


def _uniform(node: Node, name: str) -> Array:
    node.number(name)
    return np.asarray(np.maximum(node[name].typical, 0))


def _term(node: Node, name: str, factor: float | Array) -> Term:
    """Of an input that is a constant, or a grid times one."""
    value = node[name]
    if value.texture and value.texture.get("type") == "grid" and not value.offset.any():
        return Term(factor * np.maximum(value.matrix.sum(axis=1), 0), (value.texture["name"],))
    return Term(factor * _uniform(node, name), ())


def medium_of(source: Any, context: Context) -> Keys | None:
    """Of a material or a world."""
    output = output_of(source, context)
    if output is None or not output.socket("Volume").is_linked:
        return None
    shader = VolumeShader(context)
    output.tree.evaluate = shader.evaluate
    shader.add(output.feeder("Volume"))
    return shader.keys()


def grid_medium(volume: Any, medium: Keys | None, scale: float) -> Keys | None:
    """Of a Volume object with that shader. None if it shows nothing."""
    if not volume.grids.load():  # glimt will say what is wrong with the file.
        return DEFAULT_SMOKE | {"file": volume.grids.frame_filepath or str(path_of(volume))}
    if medium is None or not len(volume.grids):  # A sequence has none outside its frames.
        return None
    per_unit = 1 / scale if volume.render.space == "OBJECT" and scale else 1
    scaled = {key: [each * per_unit for each in medium[key]] for key in ("absorption", "scattering")}
    return medium | scaled | {"file": volume.grids.frame_filepath}
