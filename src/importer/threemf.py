"""3MF, with its materials and production extensions, through lib3mf."""

import functools
from typing import Any, NamedTuple

import lib3mf
import numpy as np

from importer.archive import checked_entries, room_for
from importer.model import Array, Mesh, Model, Place, Primvar, from_rows, world
from importer.reply import BadFile, Json, Request
from importer.shading import (
    VERTEX_COLORS,
    Material,
    channel,
    constant,
    default_material,
    from_srgb,
    mix,
    plain,
    vertex_colored,
)

METRES = (1e-6, 1e-3, 1e-2, 0.0254, 0.3048, 1.0)
WRAPS = ("repeat", "mirror", "clamp", "black")


def read(request: Request) -> Json:
    entries = checked_entries(request.path, room_for(request.path))
    if not any(entry.filename.lower().endswith(".model") for entry in entries):
        raise BadFile("the file is a zip archive with no 3MF model", "rename it to end in .zip")
    source = lib3mf.get_wrapper().CreateModel()
    reader = source.QueryReader("3mf")
    try:
        reader.ReadFromFile(str(request.path))
    except lib3mf.ELib3MFException as error:
        raise BadFile(f"the file is damaged: {error.error_message}", "export it again") from None
    model = Model(request)
    objects, items = _Objects(source, model), source.GetBuildItems()
    root = world(METRES[source.GetUnit()], "z")
    while items.MoveNext():
        item = items.GetCurrent()
        objects.add(item.GetObjectResourceID(), root.child(from_rows(item.GetObjectTransform().Fields)), "")
    return model.reply()


def _table(rows: list[Any], kind: type) -> Array:
    """Of a list of C structures."""
    return np.frombuffer(b"".join(map(bytes, rows)), kind).reshape(len(rows), -1)


def _linear(color: Any) -> list[float]:
    return [*from_srgb(np.array([color.Red, color.Green, color.Blue]) / 255), color.Alpha / 255]


class _Property(NamedTuple):
    """What a corner of a triangle looks like."""

    material: Material
    color: tuple[float, ...] = (1, 1, 1)
    uv: tuple[float, ...] = (0, 0)


class _Objects:
    def __init__(self, source: Any, model: Model) -> None:
        self._source, self._model = source, model
        self._default = default_material()
        self._colored = vertex_colored()
        self._object = functools.cache(self._read_object)
        self._property = functools.cache(self._read_property)
        self._textured = functools.cache(self._read_texture)
        self._resource = functools.cache(source.GetResourceByID)

    def add(self, number: int, place: Place, outer_name: str, depth: int = 0) -> None:
        self._model.visit(depth)
        name, shape, components = self._object(number)
        self._model.add_object(name or outer_name, shape, place)
        for inner, matrix in components:
            self.add(inner, place.child(matrix), name or outer_name, depth + 1)

    def _read_object(self, number: int) -> tuple[str, int | None, list[tuple[int, Array]]]:
        resource = self._resource(number)
        name = resource.GetName()
        if resource.IsComponentsObject():
            components = [resource.GetComponent(i) for i in range(resource.GetComponentCount())]
            return (
                name,
                None,
                [(each.GetObjectResourceID(), from_rows(each.GetTransform().Fields)) for each in components],
            )
        if not resource.IsMeshObject() or resource.BeamLattice().GetBeamCount():
            self._model.warn("beam lattices and level sets are left out", name)
        if not resource.IsMeshObject() or not resource.GetTriangleCount():
            return name, None, []
        return name, self._model.add_mesh(self._mesh(resource), name), []

    def _mesh(self, resource: Any) -> Mesh:
        triangles = _table(resource.GetTriangleIndices(), np.uint32)
        given = _table(resource.GetAllTriangleProperties(), np.uint32).astype(np.uint64)
        group, index, has_default = resource.GetObjectLevelProperty()
        if has_default:
            given[given[:, 0] == 0] = group, index, index, index
        keys, corners = np.unique(given[:, :1] << np.uint64(32) | given[:, 1:], return_inverse=True)
        properties = [self._property(key >> 32, key & 0xFFFFFFFF) for key in keys.tolist()]
        numbers: dict[Material, int] = {}
        owners = np.array([numbers.setdefault(each.material, len(numbers)) for each in properties])
        materials = list(numbers)
        corners = corners.ravel()
        mesh = Mesh(
            _table(resource.GetVertices(), np.float32), np.full(len(triangles), 3), triangles.ravel(), materials
        )
        mesh.face_materials = owners[corners[::3]]
        if any(material.uv_names for material in materials):
            mesh.uvs[""] = Primvar(np.array([each.uv for each in properties])[corners])
        if any(material.color_name is not None for material in materials):
            mesh.colors[""] = Primvar(np.array([each.color for each in properties])[corners])
        return mesh

    def _read_property(self, number: int, index: int) -> _Property:
        if number == 0:
            return _Property(self._default)
        group, kind, kinds = self._resource(number), self._source.GetPropertyTypeByID(number), lib3mf.PropertyType
        if kind == kinds.BaseMaterial:
            *color, alpha = _linear(group.GetDisplayColor(index))
            # Some writers leave alpha at 0, and mean nothing by it.
            return _Property(plain(group.GetName(index), constant(color), constant(alpha or 1)), tuple(color))
        if kind == kinds.Colors:
            *color, alpha = _linear(group.GetColor(index))
            if 0 < alpha < 1:
                self._model.warn("the alpha of colour groups is left out")
            return _Property(self._colored, tuple(color))
        if kind == kinds.TexCoord:
            uv = group.GetTex2Coord(index)
            return _Property(self._textured(number, False), uv=(uv.U, uv.V))
        if kind == kinds.Composite:
            bases, parts = group.GetBaseMaterialGroup(), group.GetComposite(index)
            colors = [_linear(bases.GetDisplayColor(part.PropertyID))[:3] for part in parts]
            shares = [part.MixingRatio + 1e-9 for part in parts]
            return _Property(self._colored, tuple(np.average(colors, axis=0, weights=shares)))
        return self._layered(group, index)

    def _layered(self, group: Any, index: int) -> _Property:
        """The last texture, over the last colour."""
        result, texture = _Property(self._colored), None
        for layer, inner in enumerate(group.GetMultiProperty(index)):
            number = group.GetLayer(layer).ResourceID
            own = self._property(number, inner)
            if not own.material.uv_names:
                result = result._replace(color=own.color)
                continue
            if texture is not None or group.GetLayer(layer).TheBlendMethod == lib3mf.BlendMethod.Multiply:
                self._model.warn("of layered properties, only one texture is shown, over one colour")
            texture, result = number, result._replace(uv=own.uv)
        return result if texture is None else result._replace(material=self._textured(texture, True))

    def _read_texture(self, number: int, is_over_colors: bool) -> Material:
        texture = self._resource(number).GetTexture2D()
        attachment = texture.GetAttachment()
        material = plain(attachment.GetPath().rpartition("/")[2], VERTEX_COLORS)
        image = material.image(
            bytes(attachment.WriteToBuffer()),
            srgb=True,
            wrap=[WRAPS[style] for style in texture.GetTileStyleUV()],
            is_nearest=texture.GetFilter() == lib3mf.TextureFilter.Nearest,
        )
        material.color_name = "" if is_over_colors else None
        material.params["base_color"] = mix(VERTEX_COLORS, image, channel(image, "alpha")) if is_over_colors else image
        return material
