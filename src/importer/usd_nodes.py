"""Evaluates the nodes that feed a surface shader: those of UsdPreviewSurface, and MaterialX's common ones."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np
from pxr import UsdShade

from importer.model import Model
from importer.reply import BadFile
from importer.shading import (
    UNCHANGED,
    VERTEX_COLORS,
    Material,
    Param,
    UvTransform,
    add,
    channel,
    constant,
    from_srgb,
    mix,
    product,
    scaled,
    udim,
)
from importer.usd_stage import source_of, tiles_of

VISIT_LIMIT = 2000
CHANNELS = ("red", "green", "blue", "alpha")
OUTPUTS = {
    f"{prefix}{name}": CHANNELS[i]
    for prefix, names in (("", "rgba"), ("out", "rgba"), ("out", "xyzw"))
    for i, name in enumerate(names)
}
WRAPS = {"black": "black", "constant": "black", "clamp": "clamp", "mirror": "mirror"}
ACESCG_TO_REC709 = np.array([[1.7051, -0.6218, -0.0833], [-0.1303, 1.1408, -0.0105], [-0.024, -0.129, 1.153]])


def kind_of(shader: Any) -> str:
    """Its identifier, without MaterialX's prefix and types."""
    types = r"(_(float|integer|boolean|string|color\d|vector\d|surfaceshader|multioutput|\d+)(FA)?)+$"
    return re.sub(types, "", (shader.GetIdAttr().Get() or "").removeprefix("ND_"))


class Network:
    """The shaders of one material."""

    def __init__(self, material: Material, model: Model, time: Any) -> None:
        self.material, self._model, self._time = material, model, time
        self._visits = 0

    def warn(self, cause: str) -> None:
        self._model.warn(cause, self.material.name)

    def setting(self, shader: Any, name: str, default: Any) -> Any:
        """An input that cannot vary over a surface."""
        attribute = _source_of(shader, name)
        if attribute and UsdShade.Output.IsOutput(attribute):
            upstream = UsdShade.Shader(attribute.GetPrim())
            attribute = _source_of(upstream, "value") if kind_of(upstream) == "constant" else None
        value = attribute.Get(self._time) if attribute else None
        return default if value is None else value

    def param(self, shader: Any, name: str, default: Any) -> Param:
        attribute = _source_of(shader, name)
        if attribute and UsdShade.Output.IsOutput(attribute):
            output = attribute.GetBaseName()
            found = self._node(UsdShade.Shader(attribute.GetPrim()), output)
            if found and output in OUTPUTS and kind_of(UsdShade.Shader(attribute.GetPrim())) != "UsdUVTexture":
                return channel(found, OUTPUTS[output])
            return found or constant(default)
        value = attribute.Get(self._time) if attribute else None
        if value is None or isinstance(value, str):
            return constant(default)
        if attribute.ValueMightBeTimeVarying():
            self.warn("the animation of materials is not played")
        space, param = attribute.GetColorSpace().lower(), constant(value)
        if space in ("acescg", "lin_ap1", "lin_ap1_scene"):
            return constant(np.maximum(ACESCG_TO_REC709 @ param.value, 0))
        return constant(from_srgb(param.value)) if space.startswith("srgb") else param

    def normal_map(self, shader: Any, name: str) -> Param | None:
        """In the colours of a normal map's image."""
        attribute = _source_of(shader, name)
        if not attribute or not UsdShade.Output.IsOutput(attribute):
            return None
        upstream = UsdShade.Shader(attribute.GetPrim())
        kind = kind_of(upstream)
        if kind == "normalmap":
            self.material.settings["normal_strength"] = float(np.ravel(self.setting(upstream, "scale", 1))[0])
            return self.param(upstream, "in", (0.5, 0.5, 1))
        if kind not in ("UsdUVTexture", "gltf_normalmap"):
            self.warn(f'the shader "{kind}" is not evaluated as a normal')
            return None
        image = self._image(upstream, False)
        scale, bias = (
            np.array(self.setting(upstream, key, [default] * 4))[:3] for key, default in (("scale", 1), ("bias", 0))
        )
        if not image or not bias.any():  # Many files leave out the scale and bias that an 8-bit map needs.
            return image
        return add(scaled(image, scale / 2), constant((bias + 1) / 2))

    def _node(self, shader: Any, output: str) -> Param | None:
        self._visits += 1
        if self._visits > VISIT_LIMIT:
            raise BadFile(f'the material "{self.material.name}" has a cycle, or more than {VISIT_LIMIT} nodes')
        kind = kind_of(shader)
        if kind == "UsdUVTexture":
            return self._uv_texture(shader, OUTPUTS.get(output))
        if kind in ("image", "tiledimage", "gltf_image", "gltf_colorimage"):
            is_scalar = "_float" in shader.GetIdAttr().Get()
            image = self._image(shader, "color" in shader.GetIdAttr().Get() and "auto")
            if not image:
                return self.param(shader, "default", 0)
            factor = self.param(shader, "color" if kind == "gltf_colorimage" else "factor", 1)
            return product(channel(image, "red") if is_scalar else image, factor)
        if kind.startswith(("UsdPrimvarReader", "geompropvalue", "geomcolor")):
            return self._primvar(shader)
        if kind == "clamp" and (self.param(shader, "low", 0).mean, self.param(shader, "high", 1).mean) != (0, 1):
            self.warn('the shader "clamp" is not evaluated')
        if kind in ("constant", "convert", "dot", "clamp", "separate3", "separate4"):
            return self.param(shader, "value" if kind == "constant" else "in", 0)
        if kind == "extract":
            return channel(self.param(shader, "in", 0), CHANNELS[self.setting(shader, "index", 0) % 4])
        if kind == "mix":
            return mix(self.param(shader, "bg", 0), self.param(shader, "fg", 0), self.param(shader, "mix", 0))
        if kind == "multiply":
            return product(self.param(shader, "in1", 0), self.param(shader, "in2", 1))
        if kind in ("add", "subtract"):
            return add(self.param(shader, "in1", 0), scaled(self.param(shader, "in2", 0), 1 if kind == "add" else -1))
        if kind == "invert":
            return add(self.param(shader, "amount", 1), scaled(self.param(shader, "in", 0), -1))
        self.warn(f'the shader "{kind}" is not evaluated')
        return self.param(shader, "in", 0) if shader.GetInput("in") else None

    def _primvar(self, shader: Any) -> Param:
        name = str(self.setting(shader, "varname", self.setting(shader, "geomprop", "displayColor")))
        if self.material.color_name not in (None, name):
            self.warn("of the primvars that a material reads as colours or numbers, one stands for all")
        self.material.color_name = name
        self.material.color_fallback = self.param(
            shader, "fallback" if shader.GetInput("fallback") else "default", 0
        ).value
        return VERTEX_COLORS

    def _uv_texture(self, shader: Any, wanted: str | None) -> Param:
        space = self.setting(shader, "sourceColorSpace", "auto")
        image = self._image(shader, "auto" if space == "auto" else space == "sRGB")
        fallback, scale, bias = (
            np.resize(np.array(self.setting(shader, key, default), float), 4)
            for key, default in (("fallback", (0, 0, 0, 1)), ("scale", 1), ("bias", 0))
        )
        part = CHANNELS.index(wanted) if wanted else slice(3)
        if not image:
            return constant(fallback[part])
        return add(scaled(channel(image, wanted) if wanted else image, scale[part]), constant(bias[part]))

    def _image(self, shader: Any, srgb: bool | str) -> Param | None:
        attribute = _source_of(shader, "file")
        asset: Any = attribute.Get(self._time) if attribute else None
        if not getattr(asset, "path", None):
            return None
        if space := attribute.GetColorSpace().lower():
            srgb = (
                srgb and space.startswith(("srgb", "g22", "gamma22", "auto")) and ("auto" if space == "auto" else True)
            )
        is_usds = kind_of(shader) == "UsdUVTexture"
        name, transform = self._coordinates(shader, "st" if is_usds else "texcoord")
        if kind_of(shader) == "tiledimage":
            offset = -np.array(self.setting(shader, "uvoffset", (0, 0)))
            transform = _after(UvTransform(self.setting(shader, "uvtiling", (1, 1)), 0, offset.tolist()), transform)
        keys = ("wrapS", "wrapT") if is_usds else ("uaddressmode", "vaddressmode")
        wrap = [WRAPS.get(self.setting(shader, key, ""), "repeat") for key in keys]

        def image(source: Path | bytes) -> Param:
            return self.material.image(source, srgb=srgb, uv_name=name, wrap=wrap, transform=transform)

        if tiles := tiles_of(asset, self._model.folder, attribute):
            return udim({number: image(source) for number, source in tiles.items()})
        return image(source_of(asset, self._model.folder, attribute))

    def _coordinates(self, shader: Any, name: str, depth: int = 0) -> tuple[str, UvTransform]:
        attribute = _source_of(shader, name)
        if not attribute or not UsdShade.Output.IsOutput(attribute) or depth > 16:
            return "", UNCHANGED
        node = UsdShade.Shader(attribute.GetPrim())
        kind = kind_of(node)

        def pair(key: str, default: float) -> Any:
            return np.resize(np.array(self.setting(node, key, default), float), 2)

        if kind == "UsdTransform2d":
            inner, own = "in", UvTransform(pair("scale", 1), self.setting(node, "rotation", 0), pair("translation", 0))
        elif kind == "multiply":
            inner, own = "in1", UvTransform(pair("in2", 1))
        elif kind == "add":
            inner, own = "in1", UvTransform(offset=pair("in2", 0))
        elif kind == "place2d":
            turn = UvTransform(
                1 / pair("scale", 1), -self.setting(node, "rotate", 0), pair("pivot", 0) - pair("offset", 0)
            )
            inner, own = "texcoord", _after(turn, UvTransform(offset=-pair("pivot", 0)))
        else:
            if not kind.startswith(("UsdPrimvarReader", "geompropvalue", "texcoord")):
                self.warn(f'the shader "{kind}" is not evaluated as texture coordinates')
            return str(self.setting(node, "varname", self.setting(node, "geomprop", ""))), UNCHANGED
        primvar, before = self._coordinates(node, inner, depth + 1)
        return primvar, _after(own, before)


def _source_of(shader: Any, name: str) -> Any:
    """The output of another shader, or the input that has the value, through any node graphs' interfaces."""
    own = shader.GetInput(name)
    found = own.GetValueProducingAttributes() if own else []
    return found[0] if found else None


def _after(outer: UvTransform, inner: UvTransform) -> UvTransform:
    """Exact unless `inner` turns and `outer` stretches."""
    radians = math.radians(outer.degrees)
    u, v = np.multiply(outer.scale, inner.offset)
    offset = np.add(
        outer.offset, [u * math.cos(radians) - v * math.sin(radians), u * math.sin(radians) + v * math.cos(radians)]
    )
    return UvTransform(np.multiply(outer.scale, inner.scale).tolist(), outer.degrees + inner.degrees, offset.tolist())
