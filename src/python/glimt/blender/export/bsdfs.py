"""Blender's BSDF nodes as glimt's materials."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .tree import Node
from .values import Keys, Value, clamp, constant, math, mix, square_root


class Bsdf(NamedTuple):
    color: Value
    keys_with: Callable[[Value], Keys]
    """Its material, with that colour in place of its own."""


def unit(value: Value) -> object:
    return value.keys(0, 1)


def _unless_zero(**values: Value) -> Keys:
    """The keys, if the first is not 0. A material without a layer's keys runs a shorter kernel."""
    return {} if next(iter(values.values())).equals(0) else {key: unit(value) for key, value in values.items()}


def _ior(node: Node, low: float = 1) -> float:
    return min(max(node.number("IOR"), low), 10)


def _normal_map(node: Node) -> Keys | None:
    if node.settings.space != "TANGENT":
        node.note("only tangent space is carried over")
        return None
    color, strength = node["Color"], node.number("Strength")
    node.context.uv_set(node.settings.uv_map)
    if color.is_constant:
        return None
    keys = color.keys()
    if keys.get("encoding") != "linear" or "coordinates" in keys or "factor" in keys or keys["channel"] != "color":
        flatter = min(max(strength, 0), 1)  # Blender also brings z towards 1, which a map that is painted is near.
        return {
            "input": (color * np.array([1, 1, flatter]) + np.array([0, 0, 1 - flatter])).keys(),
            "strength": strength,
        }
    return {key: keys[key] for key in keys.keys() - {"encoding", "channel"}} | {"strength": strength}


def bump(height: Value, strength: float = 1) -> Keys:
    return {} if height.is_constant else {"bump": height.as_transform() | {"height": 1, "strength": strength}}


def normal_keys(node: Node, name: str = "Normal") -> Keys:
    """Its "normal" and "bump"."""
    feeder = node.feeder(name)
    if feeder is None or feeder.kind == "NewGeometry":
        return {}
    if feeder.kind == "NormalMap":
        return {"normal": _normal_map(feeder)}
    if feeder.kind != "Bump":
        feeder.note("it is not carried over as a normal")
        return normal_keys(feeder)
    before = normal_keys(feeder)
    if "bump" in before:
        feeder.note("of several in a row, only the last is carried over")
    height = feeder["Height"] * feeder["Distance"] * (-1 if feeder.settings.invert else 1)
    return before | bump(height, min(max(feeder.number("Strength"), 0), 1))


def _roughness(node: Node, anisotropy: float, turns: str) -> Keys:
    """`anisotropy` is the ratio of the lobe's widths, along the tangent and across it."""
    if anisotropy == 1:
        return {"roughness": unit(node["Roughness"])}
    node.context.uv_set()
    tangent = node.feeder("Tangent")
    if tangent is None or getattr(tangent.settings, "direction_type", "") != "UV_MAP":
        node.note("anisotropy follows the UV map, or else the object's x axis")
    alpha, stretch = node.number("Roughness") ** 2, max(anisotropy, 1 / anisotropy) ** 0.5
    narrow, wide = min(alpha / stretch, 0.999), min(alpha * stretch, 1)
    degrees = (node.number(turns) * 360 + (90 if anisotropy < 1 else 0)) % 360
    return {
        "roughness": narrow**0.5,
        "anisotropy": (max(wide - narrow, 0) / (1 - narrow)) ** 0.5,
        "anisotropy_degrees": degrees,
    }


def _disney_roughness(node: Node, amount: str, turns: str) -> Keys:
    """Burley 2012, "Physically-Based Shading at Disney"."""
    return _roughness(node, 1 / (1 - 0.9 * min(max(node.number(amount), 0), 1)), turns)


def _thin_film(node: Node) -> Keys:
    thickness = node["Thin Film Thickness"]
    if thickness.equals(0):
        return {}
    nanometres = thickness.keys(0) if thickness.is_constant else thickness.as_transform() | {"factor": 1}
    ior = min(max(node.number("Thin Film IOR"), 1), 10)
    return {"iridescence": 1, "iridescence_thickness": nanometres, "iridescence_ior": ior}


def _subsurface(node: Node, weight: Value, radius: Value) -> Keys:
    if weight.equals(0):
        return {}
    # Cycles' radius is that of the older diffusion profiles, which is 4 pi mean free paths.
    is_skin = "SKIN" in (getattr(node.settings, "subsurface_method", "") or node.settings.falloff)
    return {"subsurface": unit(weight), "subsurface_radius": (radius / (3 if is_skin else 4 * np.pi)).keys(0)}


def _principled(node: Node) -> Bsdf:
    clear, level = node["Transmission Weight"], node["Specular IOR Level"]
    keys = {"type": "principled", "metallic": unit(node["Metallic"]), "ior": _ior(node)} | normal_keys(node)
    keys |= _disney_roughness(node, "Anisotropic", "Anisotropic Rotation") | _thin_film(node) | _microfacets(node)
    keys |= {"specular_color": (node["Specular Tint"] * mix(level * 2, 1, clear)).keys(0)}
    keys |= {"specular": unit(clear)} if level.equals(0) else {}
    keys |= {} if clear.equals(0) else {"transmission": unit(clear), "thin": False}
    keys |= _unless_zero(clearcoat=node["Coat Weight"], clearcoat_roughness=node["Coat Roughness"])
    keys |= {"clearcoat_normal": normal_keys(node, "Coat Normal").get("normal")} if "clearcoat" in keys else {}
    keys |= _unless_zero(sheen_color=node["Sheen Tint"] * node["Sheen Weight"], sheen_roughness=node["Sheen Roughness"])
    keys |= _subsurface(node, node["Subsurface Weight"], node["Subsurface Radius"] * node["Subsurface Scale"])
    if "clearcoat" in keys and abs(node.number("Coat IOR") - 1.5) > 0.1:
        node.note("the coat's index is 1.5")
    if not node["Diffuse Roughness"].equals(0):
        node.note("diffuse roughness is not carried over")
    tint = mix(1, node["Coat Tint"], clamp(node["Coat Weight"]))

    def keys_with(color: Value) -> Keys:
        # Light that crosses a solid gets the colour once in all, and not at each face.
        return keys | {"color": unit(mix(color, square_root(color), clear * (1 - node["Metallic"])) * tint)}

    return Bsdf(node["Base Color"], keys_with)


def _diffuse(node: Node) -> Bsdf:
    if node.kind == "BsdfToon" or not node["Roughness"].equals(0):
        node.note("a Lambertian surface stands in for it")
    return Bsdf(node["Color"], lambda color: {"color": unit(color)} | normal_keys(node))


def _microfacets(node: Node) -> Keys:
    kind = node.settings.distribution
    if kind not in ("GGX", "MULTI_GGX") and not node["Roughness"].equals(0):
        node.note(f"GGX stands in for {kind.replace('_', '-').title()}")
    # Beckmann's loses next to no light between facets.
    return {"multiple_scattering": kind != "GGX"}


def _glossy(node: Node) -> Bsdf:
    amount = min(max(node.number("Anisotropy"), -0.99), 0.99)
    keys = _roughness(node, (1 - abs(amount)) ** (-2 if amount < 0 else 2), "Rotation") | normal_keys(node)
    keys |= {"type": "metal", "fresnel": None if "anisotropy" in keys else False} | _microfacets(node)
    return Bsdf(node["Color"], lambda color: keys | {"color": unit(color)})


def _metallic(node: Node) -> Bsdf:
    color, n, k = node["Base Color"], node["IOR"], node["Extinction"]
    if node.settings.fresnel_type != "F82":
        color = ((n - 1) * (n - 1) + k * k) / ((n + 1) * (n + 1) + k * k)
    elif not node["Edge Tint"].equals(1):
        node.note("its edges are white")
    keys = {"type": "metal"} | _disney_roughness(node, "Anisotropy", "Rotation") | _thin_film(node) | normal_keys(node)
    return Bsdf(color, lambda own: keys | _microfacets(node) | {"color": unit(own)})


def _glass(node: Node) -> Bsdf:
    keys = {"roughness": unit(node["Roughness"])} | normal_keys(node) | _microfacets(node)
    if node.kind == "BsdfRefraction":
        node.note("it also reflects, as glass does")

    def keys_with(color: Value) -> Keys:
        if color.equals(1) and not _thin_film(node):
            return keys | {"type": "glass", "ior": _ior(node, 0.1)}
        solid = {"type": "principled", "metallic": 0, "transmission": 1, "thin": False, "ior": _ior(node)}
        return keys | solid | {"color": unit(color), "reflection_color": unit(color)} | _thin_film(node)

    return Bsdf(node["Color"], keys_with)


def _sheen(node: Node) -> Bsdf:
    node.note("glTF's sheen stands in for it")
    keys = {"type": "principled", "metallic": 0, "specular": 0, "color": 0, "sheen_roughness": unit(node["Roughness"])}
    return Bsdf(node["Color"], lambda color: keys | {"sheen_color": unit(color)} | normal_keys(node))


def _subsurface_node(node: Node) -> Bsdf:
    keys = {"type": "principled", "specular": 0} | _subsurface(node, constant(1), node["Radius"] * node["Scale"])
    return Bsdf(node["Color"], lambda color: keys | {"color": unit(color)} | normal_keys(node))


def _hair(node: Node) -> Bsdf:
    """The colour of a given absorption is that of Chiang et al. 2016."""
    if node.kind == "BsdfHair" or node.settings.model != "CHIANG":
        node.note("Chiang's model of hair stands in for it")
    if node.kind == "BsdfHair":
        return Bsdf(node["Color"], lambda color: {"type": "hair", "color": unit(color)})
    if not (node["Random Color"] + node["Random Roughness"] + node["Coat"]).equals(0):
        node.note("its coat and its random variation are not carried over")
    color, radial = node["Color"], node.number("Radial Roughness")
    depth = np.polyval([0.245, 5.574, -10.73, 2.532, -0.215, 5.969], radial)
    if node.settings.parametrization != "COLOR":
        absorption = node["Absorption Coefficient"]
        if node.settings.parametrization == "MELANIN":
            pigments = mix(np.array([0.506, 0.841, 1.653]), np.array([0.343, 0.733, 1.924]), node["Melanin Redness"])
            absorption = -math("logarithm", math("maximum", 1 - node["Melanin"], 1e-4), np.e) * pigments
            absorption += math("power", math("logarithm", math("maximum", node["Tint"], 1e-6), np.e) / depth, 2)
        color = math("power", np.e, square_root(absorption) * -depth)
    keys = {"type": "hair", "roughness": unit(node["Roughness"]), "radial_roughness": unit(node["Radial Roughness"])}
    keys |= {"ior": _ior(node), "tilt_degrees": min(max(np.degrees(node.number("Offset")), -20), 20)}
    return Bsdf(color, lambda own: keys | {"color": unit(own)})


BSDFS: dict[str, Callable[[Node], Bsdf]] = {
    "BsdfPrincipled": _principled,
    "BsdfDiffuse": _diffuse,
    "BsdfToon": _diffuse,
    "BsdfAnisotropic": _glossy,
    "BsdfMetallic": _metallic,
    "BsdfGlass": _glass,
    "BsdfRefraction": _glass,
    "BsdfTranslucent": lambda node: Bsdf(node["Color"], lambda color: {"color": 0, "transmission": unit(color)}),
    "BsdfTransparent": lambda node: Bsdf(
        node["Color"], lambda color: {"type": "glass", "thin": True, "ior": 1, "color": unit(color)}
    ),
    "BsdfSheen": _sheen,
    "SubsurfaceScattering": _subsurface_node,
    "BsdfHair": _hair,
    "BsdfHairPrincipled": _hair,
}
