"""Each shader is on a ball under a lamp and a sky, which Cycles renders too."""

import numpy as np
import pytest

from stage import Node, assert_like_cycles, ball, camera, image, light, material, new_scene, primitive, world

RED, BLUE = (0.7, 0.1, 0.05), (0.1, 0.2, 0.8)
NOISE = Node("TexNoise", Scale=3)
TILTS = np.dstack([0.2 + 0.6 * np.random.default_rng(2).random((4, 4, 2)), np.full((4, 4), 0.9)])


def principled(**keys):
    return Node("BsdfPrincipled", **({"Base_Color": RED} | keys))


def diffuse(color=RED, **keys):
    return Node("BsdfDiffuse", Color=color, **keys)


def glossy(color=1, roughness=0.3):
    return Node("BsdfAnisotropic", Color=color, Roughness=roughness)


def mixed(amount, first, second):
    return Node("MixShader", _0=amount, _1=first, _2=second)


SHADERS = {
    "plastic": principled(),
    "textured": principled(Base_Color=Node("TexChecker"), Roughness=NOISE, Metallic=Node("TexGradient")),
    "metal": principled(Metallic=1, Roughness=0.25),
    "no highlight": principled(Specular_IOR_Level=0),
    "tinted highlight": principled(Specular_IOR_Level=1, Specular_Tint=BLUE, Roughness=0.2),
    "coat": principled(Coat_Weight=1, Coat_Roughness=0.1),
    "sheen": principled(Sheen_Weight=0.5),
    "transmission": principled(Base_Color=(0.9, 0.7, 0.5), Transmission_Weight=1, Roughness=0.1),
    "subsurface": principled(Subsurface_Weight=1, Subsurface_Scale=0.5),
    "thin film": principled(Base_Color=0.02, Roughness=0.2, Thin_Film_Thickness=400),
    "alpha": principled(Alpha=NOISE),
    "emission": principled(Emission_Color=BLUE, Emission_Strength=2),
    "normal map": principled(
        Normal=Node("NormalMap", Color=Node("TexImage", image=lambda: image(TILTS, is_data=True)))
    ),
    "bump": diffuse(Normal=Node("Bump", Height=NOISE, Strength=0.3, Distance=2)),
    "diffuse": diffuse(),
    "dark glossy": glossy(0.2),
    "coloured glossy": glossy(BLUE),
    "lossy glossy": Node("BsdfAnisotropic", distribution="GGX", Roughness=0.7),
    "flakes": Node("BsdfAnisotropic", Normal=Node("NormalMap", Strength=0.1, Color=Node("TexNoise", "Color", Scale=9))),
    "metallic": Node("BsdfMetallic", Base_Color=(0.9, 0.6, 0.2), Edge_Tint=1),
    "conductor": Node("BsdfMetallic", fresnel_type="PHYSICAL_CONDUCTOR"),
    "glass": Node("BsdfGlass"),
    "tinted glass": Node("BsdfGlass", Color=(0.6, 0.9, 0.7), Roughness=0.2),
    "tinted transparent": Node("BsdfTransparent", Color=(0.9, 0.5, 0.3)),
    "leaf": Node("AddShader", _0=diffuse(0.3), _1=Node("BsdfTranslucent", Color=(0.2, 0.5, 0.1))),
    "mix": mixed(Node("TexChecker", 1), diffuse(), mixed(0.5, glossy(), Node("BsdfTransparent"))),
    "fresnel": mixed(Node("Fresnel"), diffuse(), glossy(roughness=0.1)),
    "facing": mixed(Node("LayerWeight", "Facing", Blend=0.3), diffuse(), diffuse(BLUE)),
    "glow": mixed(0.3, diffuse(), Node("Emission", Color=BLUE, Strength=3)),
    "one side glows": Node(
        "Emission", Strength=Node("Math", operation="SUBTRACT", _0=1, _1=Node("NewGeometry", "Backfacing"))
    ),
}


def stage():
    new_scene(samples=48)
    camera(lens=65)
    world(0.3)
    light("AREA", energy=200, size=3)
    primitive("plane", material(diffuse(Node("TexChecker", Scale=8)), "Floor"), size=10, location=(0, 0, -1.01))


def stage_with(paint):
    stage()
    return ball(paint(), 5, smooth=True)


@pytest.mark.parametrize("name", SHADERS)
def test_a_shader_looks_as_in_cycles(name):
    stage_with(lambda: material(SHADERS[name]))
    assert_like_cycles()


@pytest.mark.parametrize("color", [(0.3, 0.5, 0.1), Node("TexChecker")], ids=["plain", "textured"])
def test_glass_tints_total_internal_reflection_too(color):
    stage()
    primitive("cube", material(Node("BsdfGlass", Color=color)), rotation=(0, 0, 0.4))
    assert_like_cycles()


VOLUMES = {
    "scatter": (None, Node("VolumeScatter", Color=(0.9, 0.6, 0.3), Density=1.5, Anisotropy=0.4)),
    "principled": (None, Node("VolumePrincipled", Density=2, Emission_Strength=0.2)),
    "black body": (None, Node("VolumePrincipled", Blackbody_Intensity=1, Temperature=2000)),
    "in glass": (Node("BsdfGlass"), Node("VolumeAbsorption", Color=BLUE, Density=0.8)),
}


@pytest.mark.parametrize("name", VOLUMES)
def test_a_volume_looks_as_in_cycles(name):
    stage_with(lambda: material(VOLUMES[name][0], Volume=VOLUMES[name][1]))
    assert_like_cycles()


@pytest.mark.parametrize("method", ["BUMP", "DISPLACEMENT"])
def test_displacement_looks_as_in_cycles(method):
    rock = stage_with(lambda: material(diffuse(), Displacement=Node("Displacement", Height=NOISE, Scale=0.4)))
    rock.active_material.displacement_method = method
    assert_like_cycles()
