"""Writes small glTF files."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
# From -1 to 1, facing +z, with an image upright on it.
SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
NEAREST = 9728


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def encode_image(pixels, kind="PNG"):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, "uint8")).save(file, kind, lossless=True)
    return file.getvalue()


def extended(**extensions):
    """Keys for a material: `extended(ior={...})` gives it KHR_materials_ior."""
    return {"extensions": {"KHR_materials_" + name: keys for name, keys in extensions.items()}}


class Gltf(dict):
    """A file's JSON and its one buffer. Without "scenes", all of its nodes are shown."""

    def __init__(self, **keys):
        super().__init__(asset={"version": "2.0"}, **keys)
        self.buffer = b""

    def add(self, kind, **keys):
        self.setdefault(kind, []).append(keys)
        return len(self[kind]) - 1

    def view(self, content, **keys):
        offset = len(self.buffer)
        self.buffer += content + bytes(-len(content) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(content), **keys)

    def accessor(self, values, dtype="float32", **keys):
        values = np.array(values, dtype).reshape(len(values), -1)
        keys.setdefault("bufferView", self.view(values.tobytes()))
        return self.add(
            "accessors", componentType=COMPONENTS[dtype], count=len(values), type=TYPES[values.shape[1]], **keys
        )

    def mesh(self, **keys):
        """Of one primitive. Keys in capitals are its attributes, as accessors or as lists of floats."""
        attributes = {key: keys.pop(key) for key in list(keys) if key.isupper()}
        attributes = {key: v if isinstance(v, int) else self.accessor(v) for key, v in attributes.items()}
        return self.add("meshes", primitives=[{"attributes": attributes, **keys}])

    def node(self, mesh, **keys):
        return self.add("nodes", mesh=mesh, **keys)

    def square(self, material, **attributes):
        attributes = {"POSITION": SQUARE, "TEXCOORD_0": SQUARE_UVS, **attributes}
        indices = self.accessor([0, 1, 2, 0, 2, 3], "uint8")
        return self.mesh(indices=indices, material=self.add("materials", **material), **attributes)

    def texture(self, pixels, sampler=None, **keys):
        """A textureInfo object, unfiltered unless `sampler` says otherwise."""
        image = self.add("images", bufferView=self.view(encode_image(pixels)), mimeType="image/png")
        sampler = self.add("samplers", **{"magFilter": NEAREST} | (sampler or {}))
        return {"index": self.add("textures", source=image, sampler=sampler), **keys}

    def light(self, node, **keys):
        self["extensions"] = {"KHR_lights_punctual": {"lights": [keys]}}
        self.add("nodes", extensions={"KHR_lights_punctual": {"light": 0}}, **node)

    def text(self, uri=None):
        buffer = {"byteLength": len(self.buffer), "uri": uri or data_uri(self.buffer)}
        return json.dumps({**self, "buffers": [buffer, *self.get("buffers", [])]}, indent=1)

    def binary(self):
        text = json.dumps({**self, "buffers": [{"byteLength": len(self.buffer)}]}).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", self.buffer)]
        body = b"".join(struct.pack("<I", len(content)) + kind + content for kind, content in chunks)
        return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body

    def save(self, glimt, uri=None):
        return glimt.write("model.gltf", self.text(uri))


def triangle(**node):
    file = Gltf()
    file.node(file.mesh(POSITION=TRIANGLE), **node)
    return file


def animate(file, node, path, values, interpolation="LINEAR", name="", times=(0, 2)):
    sampler = {"input": file.accessor(times), "output": file.accessor(values), "interpolation": interpolation}
    file.add(
        "animations", name=name, samplers=[sampler], channels=[{"sampler": 0, "target": {"node": node, "path": path}}]
    )


def bending_triangle():
    """Its third corner is morphed from y = 1 to 3, and then turned about z by a joint, up to a right angle."""
    file = Gltf()
    joints = file.accessor([[0, 0, 0, 0], [0, 0, 0, 0], [1, 0, 0, 0]], "uint8")
    targets = [{"POSITION": file.accessor([[0, 0, 0], [0, 0, 0], [0, 2, 0]])}]
    mesh = file.mesh(POSITION=TRIANGLE, JOINTS_0=joints, WEIGHTS_0=[[1, 0, 0, 0]] * 3, targets=targets)
    skin = file.add("skins", joints=[file.add("nodes"), file.add("nodes")])
    animate(file, file.node(mesh, skin=skin, translation=[50, 0, 0]), "weights", [0, 1])
    animate(file, 1, "rotation", [[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]])
    return file


DRACO_COLORS = [[255, 0, 51], [0, 204, 0], [17, 0, 255]]


def draco_triangle(position_type):
    """What Draco 1.5's encoder makes of the corners (0, 0, 0), (300, 0, 0) and (0, 200, 0), with `DRACO_COLORS` and the
    normal (0.28, 0, 0.96). As "float32" the positions are quantised to 14 bits, and as "uint16" they are exact."""
    packed = bytes.fromhex(
        {
            "float32": "445241434f020201010000000301000100000107ff011101ff00000300090300000202030101010903000202"
            "0103010101000f0355152fad2a03047081110056550000006055010000000000ff3f000001010100081b0140"
            "0100803340840e8c006800000000ff000000000301000c03ad2a23551503af5a81cef93f00ff0f0000ff0700"
            "00000000000000000000000000000096430e0c",
            "uint16": "445241434f020201010000000301000100000107ff011101ff00000300040300000202030101010903000201"
            "0103010101000903551517ad2a0304708111480600500600000000002c01000001010100081b014001008033"
            "40840e8c006800000000ff000000000301000c03ad2a23551503af5a81cef93f00ff0f0000ff0700000c",
        }[position_type]
    )
    file = Gltf(extensionsRequired=["KHR_draco_mesh_compression", "KHR_mesh_quantization"])

    def accessor(dtype, **keys):
        return file.add("accessors", componentType=COMPONENTS[dtype], count=3, type="VEC3", **keys)

    draco = {"bufferView": file.view(packed), "attributes": {"POSITION": 0, "COLOR_0": 1, "NORMAL": 2}}
    mesh = file.mesh(
        POSITION=accessor(position_type),
        COLOR_0=accessor("uint8", normalized=True),
        NORMAL=accessor("float32"),
        material=file.add("materials", extensions={"KHR_materials_unlit": {}}),
        extensions={"KHR_draco_mesh_compression": draco},
    )
    file.node(mesh)
    return file
