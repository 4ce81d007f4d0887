"""COLLADA's common profile."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

import collada

from importer.model import Model
from importer.shading import WHITE, Material, Param, complement, constant, roughness_of_exponent, scaled

WRAPS = {"MIRROR": "mirror", "CLAMP": "clamp", "BORDER": "black"}


def read_material(source: Any, version: str, model: Model) -> Material:
    effect = source.effect
    material = Material(source.name or source.id)

    def param(value: Any, default: float, srgb: bool = True) -> Param:
        if not isinstance(value, collada.material.Map):
            return constant(default if value is None else value)
        sampler, image = value.sampler, value.sampler.surface.image
        name = unquote(image.path).removeprefix("file://") or image.id
        wrap = [WRAPS.get(sampler.xmlnode.findtext(f".//{{*}}wrap_{axis}", "").strip(), "repeat") for axis in "st"]
        return material.image(Path(name), srgb=srgb, uv_name=value.texcoord or "", wrap=wrap)

    is_glossy = effect.shadingtype in ("phong", "blinn") and max(param(effect.specular, 0).value) > 0
    shininess = effect.shininess if isinstance(effect.shininess, float) else 20
    material.params = {
        "base_color": param(effect.diffuse, 0.5),
        "specular": constant(is_glossy),
        "roughness": constant(roughness_of_exponent(shininess)),
        "emission": param(effect.emission, 0),
        "opacity": _opacity(effect, version, param(effect.transparent, 1, False)),
    }
    if effect.bumpmap is not None:
        material.params["normal"] = param(effect.bumpmap, 0, False)
    if isinstance(effect.reflective, collada.material.Map):
        model.warn("reflection maps are left out", material.name)
    return material


def _opacity(effect: Any, version: str, color: Param) -> Param:
    """By the specification's "Determining Transparency". Exporters that invert it write 0 for opaque."""
    if effect.transparent is None:
        return WHITE
    factor = effect.transparency if isinstance(effect.transparency, float) else 1
    if color.texture:
        mask = Param(WHITE.value, color.texture | {"channel": "mask"})
        return complement(scaled(color, factor)) if effect.opaque_mode == "RGB_ZERO" else scaled(mask, factor or 1)
    # Version 1.4.0 had no modes.
    if effect.opaque_mode == "RGB_ZERO" or (version == "1.4.0" and effect.xmlnode.find(".//*[@opaque]") is None):
        red, green, blue = color.value
        return constant(1 - factor * (0.2127 * red + 0.7152 * green + 0.0722 * blue) or 1)
    return constant(factor * effect.transparent[3] or 1)
