"""A MaterialX document as a USD layer, with the paths that USD's own plug-in gives, which its wheel lacks."""

import os
from typing import Any

from pxr import Ar, Sdf, Tf, Usd, UsdShade

from importer.reply import BadFile

TYPES = {
    "float": Sdf.ValueTypeNames.Float,
    "integer": Sdf.ValueTypeNames.Int,
    "boolean": Sdf.ValueTypeNames.Bool,
    "color3": Sdf.ValueTypeNames.Color3f,
    "color4": Sdf.ValueTypeNames.Color4f,
    "vector2": Sdf.ValueTypeNames.Float2,
    "vector3": Sdf.ValueTypeNames.Float3,
    "vector4": Sdf.ValueTypeNames.Float4,
    "string": Sdf.ValueTypeNames.String,
    "filename": Sdf.ValueTypeNames.Asset,
}


def layer_of_mtlx(path: str, contents: bytes) -> tuple[Any, list[str]]:
    """The layer, and the paths of the files that the document includes."""
    import MaterialX

    document = MaterialX.createDocument()
    try:
        MaterialX.readFromXmlString(
            document, contents.decode("utf-8-sig"), MaterialX.FileSearchPath(os.path.dirname(path))
        )
    except (MaterialX.ExceptionParseError, MaterialX.ExceptionFileMissing, UnicodeError) as error:
        raise BadFile(f'"{os.path.basename(path)}" cannot be read: {error}') from None
    layer = Sdf.Layer.CreateAnonymous(".usda")
    stage = Usd.Stage.Open(layer)
    stage.SetDefaultPrim(stage.DefinePrim("/MaterialX"))
    for node in document.getMaterialNodes():
        material = UsdShade.Material.Define(stage, f"/MaterialX/Materials/{Tf.MakeValidIdentifier(node.getName())}")
        if (port := node.getInput("surfaceshader")) and (surface := port.getConnectedNode()):
            shader = _shader(surface, material, path, material)
            material.CreateSurfaceOutput("mtlx").ConnectToSource(shader.CreateOutput("out", Sdf.ValueTypeNames.Token))
    return layer, [os.path.join(os.path.dirname(path), name) for name in document.getReferencedSourceUris()]


def _shader(node: Any, material: Any, path: str, interface: Any = None) -> Any:
    """The inputs of a surface shader are those of its material, where other layers override them."""
    stage = material.GetPrim().GetStage()
    place = material.GetPath().AppendChild(Tf.MakeValidIdentifier(node.getNamePath()))
    if shader := UsdShade.Shader.Get(stage, place):
        return shader
    shader = UsdShade.Shader.Define(stage, place)
    shader.CreateIdAttr(f"ND_{node.getCategory()}_{node.getType()}")
    for own in node.getInputs():
        kind = TYPES.get(own.getType(), Sdf.ValueTypeNames.Token)
        target = shader.CreateInput(own.getName(), kind)
        if interface:
            outer = interface.CreateInput(own.getName(), kind)
            target.ConnectToSource(outer)
            target = outer
        port = own.getInterfaceInput() or own
        if upstream := port.getConnectedNode():
            output = (port.getConnectedOutput() or port).getOutputString()
            target.ConnectToSource(_shader(upstream, material, path).CreateOutput(output or "out", kind))
        elif port.hasValueString() and own.getType() in TYPES:
            target.Set(_value(port, path))
            if own.getType() in ("filename", "color3"):
                target.GetAttr().SetColorSpace(port.getActiveColorSpace())
    return shader


def _value(port: Any, path: str) -> Any:
    if port.getType() != "filename":
        value = port.getValue()
        return value.asTuple() if hasattr(value, "asTuple") else value
    name = port.getResolvedValueString()
    return name and Ar.GetResolver().CreateIdentifier(
        name if os.path.isabs(name) else f"./{name}", Ar.ResolvedPath(path)
    )
