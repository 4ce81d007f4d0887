"""FBX's materials. ufbx maps those of each modeller to one set of physically based parameters."""

import math
import os
from pathlib import Path

import numpy as np
import ufbx

from importer.fbx_objects import KeepAlive
from importer.model import Model
from importer.shading import (
    WHITE,
    Material,
    Param,
    UvTransform,
    complement,
    constant,
    mix,
    product,
    roughness_of_exponent,
    scaled,
)


def read_material(source: KeepAlive, model: Model) -> Material:
    reader = _Reader(source, model)
    if source.features.pbr.enabled:
        reader.read_physical(source.pbr, source.features)
    else:
        reader.read_phong(source.fbx, source.shader_type == ufbx.ShaderType.FBX_LAMBERT)
    if (normal := reader.texture(source.pbr.normal_map, False)) and not reader.is_bump(source.pbr.normal_map):
        reader.material.params["normal"] = normal
    if (normal and "normal" not in reader.material.params) or source.pbr.displacement_map.texture:
        model.warn("bump and displacement maps have no scale in FBX, and are left out", source.name)
    return reader.material


class _Reader:
    def __init__(self, source: KeepAlive, model: Model) -> None:
        self.material, self._source, self._model = Material(source.name), source, model

    def read_physical(self, maps: KeepAlive, features: KeepAlive) -> None:
        def weighted(factor: KeepAlive, color: KeepAlive, default: float) -> Param:
            return product(self._param(factor, default), self._param(color, 1, srgb=True))

        is_blenders = self._source.shader_type == ufbx.ShaderType.BLENDER_PHONG
        roughness = self._param(maps.roughness, 0.5)
        if features.roughness_as_glossiness.enabled and maps.glossiness.texture:
            roughness = complement(self._param(maps.glossiness, 0.5))
        transmission = self._param(maps.transmission_factor, 0)
        color = weighted(maps.base_factor, maps.base_color, 1)
        self.material.params = {
            "base_color": mix(color, self._param(maps.transmission_color, 1, srgb=True), transmission),
            "metallic": self._param(maps.metalness, 0),
            "roughness": roughness,
            "transmission": transmission,
            "clearcoat": self._param(maps.coat_factor, 0),
            "clearcoat_roughness": self._param(maps.coat_roughness, 0),
            "sheen_color": weighted(maps.sheen_factor, maps.sheen_color, 0),
            "sheen_roughness": self._param(maps.sheen_roughness, 0.3),
            "emission": product(self._param(maps.emission_factor, 1), self._param(maps.emission_color, 0, srgb=True)),
            "opacity": self._mask(maps.opacity) or self._param(maps.opacity, 1),
        }
        self.material.settings = {
            "ior": 1.5 if is_blenders else self._value(maps.specular_ior, 1.5).mean,
            "is_solid": not features.thin_walled.enabled,
        }

    def read_phong(self, maps: KeepAlive, is_lambert: bool) -> None:
        gloss = max(scaled(self._value(maps.specular_color, 0), self._value(maps.specular_factor, 1).mean).value)
        clear = self._value(maps.transparency_factor, 0).mean * self._value(maps.transparency_color, 1).mean
        stated = ufbx.find_real(self._source.props.target, "Opacity", 1 - clear if clear < 1 else 1)
        self.material.params = {
            "base_color": product(self._param(maps.diffuse_color, 0.5, srgb=True), self._param(maps.diffuse_factor, 1)),
            "roughness": constant(roughness_of_exponent(self._value(maps.specular_exponent, 20).mean)),
            "specular": constant(not is_lambert and (gloss > 0 or maps.specular_color.texture is not None)),
            "emission": product(self._param(maps.emission_color, 0, srgb=True), self._param(maps.emission_factor, 1)),
            "opacity": self._mask(maps.transparency_color) or self._mask(maps.transparency_factor) or constant(stated),
        }

    def is_bump(self, normal: KeepAlive) -> bool:
        """ufbx gives the bump map where there is no normal map. Maya stores either there."""
        bump = self._source.fbx.bump.texture
        is_same = bump is not None and bump.typed_id == normal.texture.typed_id
        return is_same and not any(word in Path(bump.filename).name.lower() for word in ("norm", "nrm", "_n."))

    def texture(self, slot: KeepAlive, srgb: bool) -> Param | None:
        if not slot.texture or not slot.texture_enabled:
            return None
        files = slot.texture.file_textures
        if len(files) != 1:
            self._model.warn("layered and procedural textures keep at most one image", self.material.name)
        texture = files[len(files) - 1] if len(files) else None
        name = (texture.relative_filename or texture.absolute_filename or texture.filename) if texture else ""
        if not texture or not (name or texture.content):
            return None
        if os.path.isfile(texture.absolute_filename) and not (self._model.folder / name.replace("\\", "/")).is_file():
            name = texture.absolute_filename
        (a, b, _), (c, d, _), _, (u, v, _) = texture.uv_to_texture
        turn = math.atan2(b, a)
        return self.material.image(
            texture.content or Path(name),
            srgb=srgb,
            uv_name=texture.uv_set,
            wrap=["clamp" if mode == ufbx.WrapMode.CLAMP else "repeat" for mode in (texture.wrap_u, texture.wrap_v)],
            transform=UvTransform(
                (math.hypot(a, b), d * math.cos(turn) - c * math.sin(turn)), math.degrees(turn), (u, v)
            ),
        )

    def _mask(self, slot: KeepAlive) -> Param | None:
        texture = self.texture(slot, False)
        return texture and Param(WHITE.value, (texture.texture or {}) | {"channel": "mask"})

    def _param(self, slot: KeepAlive, default: float, srgb: bool = False) -> Param:
        """A texture takes the place of the value."""
        return self.texture(slot, srgb) or self._value(slot, default)

    @staticmethod
    def _value(slot: KeepAlive, default: float) -> Param:
        if not slot.has_value:
            return constant(default)
        return constant(np.array(slot.value_vec4[:3] if slot.value_components >= 3 else slot.value_vec4.x))
