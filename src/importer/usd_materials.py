"""UsdPreviewSurface, and MaterialX's standard surface, OpenPBR and glTF shaders, as near as `principled` allows."""

import math
from collections.abc import Callable
from typing import Any

from pxr import UsdGeom, UsdShade

from importer.model import Model
from importer.shading import WHITE, Material, Param, constant, mix, product, scaled, step
from importer.usd_nodes import Network, kind_of

# For each input of Autodesk's standard surface: its default, and OpenPBR's name and default.
INPUTS: dict[str, tuple[Any, str, Any]] = {
    "base": (1, "base_weight", 1),
    "base_color": (0.8, "base_color", 0.8),
    "metalness": (0, "base_metalness", 0),
    "specular": (1, "specular_weight", 1),
    "specular_color": (1, "specular_color", 1),
    "specular_roughness": (0.2, "specular_roughness", 0.3),
    "specular_IOR": (1.5, "specular_ior", 1.5),
    "specular_anisotropy": (0, "specular_roughness_anisotropy", 0),
    "specular_rotation": (0, "specular_rotation", 0),
    "transmission": (0, "transmission_weight", 0),
    "transmission_color": (1, "transmission_color", 1),
    "transmission_depth": (0, "transmission_depth", 0),
    "transmission_scatter": (0, "transmission_scatter", 0),
    "transmission_dispersion": (0, "transmission_dispersion_scale", 0),
    "subsurface_radius": (1, "subsurface_radius_scale", (1, 0.5, 0.25)),
    "subsurface_scale": (1, "subsurface_radius", 1),
    "subsurface": (0, "subsurface_weight", 0),
    "subsurface_color": (1, "subsurface_color", 0.8),
    "sheen": (0, "fuzz_weight", 0),
    "sheen_color": (1, "fuzz_color", 1),
    "sheen_roughness": (0.3, "fuzz_roughness", 0.5),
    "coat": (0, "coat_weight", 0),
    "coat_color": (1, "coat_color", 1),
    "coat_roughness": (0.1, "coat_roughness", 0),
    "thin_film_thickness": (0, "thin_film_thickness", 0.5),
    "thin_film_IOR": (1.5, "thin_film_ior", 1.4),
    "emission": (0, "emission_luminance", 0),
    "emission_color": (1, "emission_color", 1),
    "opacity": (1, "geometry_opacity", 1),
    "thin_walled": (0, "geometry_thin_walled", 0),
}
# Up to this roughness, a preview surface that is not opaque is glass. A rougher one is a coverage.
POLISHED = 0.2


def read_material(source: Any, model: Model, time: Any) -> Material | None:
    """None if it has no shader that is known."""
    network = Network(Material(source.GetPrim().GetName()), model, time)
    for context in ("mtlx", ""):
        output = source.GetSurfaceOutput(context)
        for attribute in output.GetValueProducingAttributes() if output else []:
            shader = UsdShade.Shader(attribute.GetPrim())
            if kind_of(shader) == "surfacematerial" and shader.GetInput("surfaceshader"):
                inner = shader.GetInput("surfaceshader").GetValueProducingAttributes()
                shader = UsdShade.Shader(inner[0].GetPrim()) if inner else shader
            if read := READERS.get(kind_of(shader) if shader else ""):
                read(network, shader, source)
                _read_displacement(network, source.GetDisplacementOutput(context))
                return network.material
    network.warn("materials with no preview or MaterialX surface get their meshes' display colours")
    return None


def _read_displacement(network: Network, output: Any) -> None:
    """From a preview surface, or from MaterialX's node of that name."""
    for attribute in output.GetValueProducingAttributes() if output else []:
        shader = UsdShade.Shader(attribute.GetPrim())
        given = shader.GetInput("displacement") if shader else None
        if not given:
            continue
        if given.GetTypeName() != "float":
            network.warn("vector displacement is left out")
            continue
        height = product(network.param(shader, "displacement", 0), network.param(shader, "scale", 1))
        if not height.is_constant(0):
            network.material.params["displacement"] = height


def _read_preview(network: Network, shader: Any, _: Any) -> None:
    def param(name: str, default: Any) -> Param:
        return network.param(shader, name, default)

    material = network.material
    material.settings["ior"] = param("ior", 1.5).mean
    material.params = {
        "base_color": param("diffuseColor", 0.18),
        "metallic": param("metallic", 0),
        "roughness": param("roughness", 0.5),
        "clearcoat": param("clearcoat", 0),
        "clearcoat_roughness": param("clearcoatRoughness", 0.01),
        "emission": param("emissiveColor", 0),
    }
    if network.setting(shader, "useSpecularWorkflow", 0):
        material.settings["ior"] = 0
        material.params |= {"metallic": constant(0), "specular_color": param("specularColor", 0)}
    opacity, threshold, roughness = param("opacity", 1), param("opacityThreshold", 0).mean, material.params["roughness"]
    is_glass = (
        not (opacity.texture or roughness.texture or threshold) and opacity.mean < 1 and roughness.mean <= POLISHED
    )
    if is_glass and network.setting(shader, "opacityMode", "transparent") == "transparent":
        clear = constant(1 - opacity.mean)
        material.params |= {"transmission": clear, "base_color": mix(material.params["base_color"], WHITE, clear)}
        material.settings["is_solid"] = True
    else:
        material.params["opacity"] = step(opacity, threshold) if threshold > 0 else opacity
    if normal := network.normal_map(shader, "normal"):
        material.params["normal"] = normal


def _read_layered(network: Network, shader: Any, source: Any) -> None:
    is_open_pbr = kind_of(shader) == "open_pbr_surface"

    def param(key: str) -> Param:
        default, other_name, other_default = INPUTS[key]
        name = other_name if is_open_pbr else key
        return network.param(
            shader if shader.GetInput(name) else source, name, other_default if is_open_pbr else default
        )

    transmission, depth, tint = param("transmission"), param("transmission_depth").mean, param("transmission_color")
    color = mix(product(param("base"), param("base_color")), param("subsurface_color"), param("subsurface"))
    color = mix(color, WHITE if depth > 0 else tint, transmission)
    material = network.material
    material.params = {
        "base_color": product(color, mix(WHITE, param("coat_color"), param("coat"))),
        "metallic": param("metalness"),
        "roughness": param("specular_roughness"),
        "specular": param("specular"),
        "specular_color": param("specular_color"),
        "transmission": transmission,
        "clearcoat": param("coat"),
        "clearcoat_roughness": param("coat_roughness"),
        "sheen_color": product(param("sheen"), param("sheen_color")),
        "sheen_roughness": param("sheen_roughness"),
        "emission": product(param("emission"), param("emission_color")),
        "opacity": param("opacity"),
    }
    material.settings = {
        "ior": param("specular_IOR").mean,
        "is_solid": param("thin_walled").mean == 0,
        "anisotropy": param("specular_anisotropy").mean,
        "anisotropy_degrees": 360 * param("specular_rotation").mean,
    }
    if depth > 0:
        material.settings["absorption"] = [-math.log(max(part, 1e-12)) / depth for part in tint.value]
    if normal := network.normal_map(shader, "geometry_normal" if is_open_pbr else "normal"):
        material.params["normal"] = normal
    if not param("transmission_scatter").is_constant(0):
        network.warn("scattering within glass is left out")
    _add_subsurface(material, param, UsdGeom.GetStageMetersPerUnit(source.GetPrim().GetStage()))
    material.settings["iridescence_ior"] = param("thin_film_IOR").mean
    thickness, dispersion = param("thin_film_thickness"), param("transmission_dispersion").mean
    if is_open_pbr:  # Its film is in micrometres.
        film, thickness = network.param(shader, "thin_film_weight", 0), scaled(thickness, 1000)
        abbe = network.param(shader, "transmission_dispersion_abbe_number", 20).mean
        material.settings["dispersion"] = 20 * dispersion / max(abbe, 1)
    else:
        film = constant(not thickness.is_constant(0))
        material.settings["dispersion"] = 20 / dispersion if dispersion > 0 else 0
    material.params |= {"iridescence": film, "iridescence_thickness": thickness}


def _add_subsurface(material: Material, param: Callable[[str], Param], metres: float) -> None:
    """In a thin wall, half of it is reflected and half transmitted."""
    if material.settings["is_solid"]:
        radius = scaled(product(param("subsurface_radius"), param("subsurface_scale")), metres)
        material.params |= {"subsurface": param("subsurface"), "subsurface_radius": radius}
    else:
        share, color = scaled(param("subsurface"), 0.5), param("subsurface_color")
        material.params |= {"diffuse_transmission": share, "diffuse_transmission_color": color}


def _read_gltf(network: Network, shader: Any, _: Any) -> None:
    ones = ("base_color", "metallic", "roughness", "specular", "specular_color")
    zeros = ("transmission", "clearcoat", "clearcoat_roughness", "sheen_color", "sheen_roughness", "iridescence")
    material = network.material
    material.params = {name: network.param(shader, name, name in ones) for name in (*ones, *zeros)}
    material.params["emission"] = product(
        network.param(shader, "emissive", 0), network.param(shader, "emissive_strength", 1)
    )
    material.params["iridescence_thickness"] = network.param(shader, "iridescence_thickness", 100)
    material.settings = {
        "ior": network.param(shader, "ior", 1.5).mean,
        "iridescence_ior": network.param(shader, "iridescence_ior", 1.3).mean,
        "dispersion": network.param(shader, "dispersion", 0).mean,
        "is_solid": network.param(shader, "thickness", 0).mean > 0,
    }
    if mode := network.setting(shader, "alpha_mode", 0):
        alpha = network.param(shader, "alpha", 1)
        material.params["opacity"] = step(alpha, network.setting(shader, "alpha_cutoff", 0.5)) if mode == 1 else alpha
    if normal := network.normal_map(shader, "normal"):
        material.params["normal"] = normal


READERS = {
    "UsdPreviewSurface": _read_preview,
    "standard_surface": _read_layered,
    "open_pbr_surface": _read_layered,
    "gltf_pbr": _read_gltf,
}
