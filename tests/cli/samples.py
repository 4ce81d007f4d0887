"""One triangle in every text format, with room for a name, a coordinate and an index."""

import json

from gltf_files import Gltf


def scene(name="part", x="1", index=2):
    return f"""{{
  "objects": [{{"name": {json.dumps(name)}, "shape": "mesh", "material": {json.dumps(name)},
    "positions": [[0, 0, 0], [{x}, 0, 0], [0, 1, 0]], "triangles": [[0, 1, {index}]]}}],
  "materials": {{{json.dumps(name)}: {{"color": [1, 0, 0]}}}},
  "lights": [{{"name": {json.dumps(name)}}}]
}}
"""


def pbrt(name="part", x="1", index=2):
    quoted = name.replace("\\", "\\\\").replace('"', '\\"')
    return f"""LookAt 0 0 5  0 0 0  0 1 0
Camera "perspective" "float fov" 30
WorldBegin
LightSource "infinite"
MakeNamedMaterial "{quoted}" "string type" "diffuse" "rgb reflectance" [1 0 0]
NamedMaterial "{quoted}"
Shape "trianglemesh" "integer indices" [0 1 {index}] "point3 P" [0 0 0  {x} 0 0  0 1 0]
"""


def gltf(name="part", x="1", index=2):
    file = Gltf()
    material = file.add("materials", name=name)
    corners = [[0, 0, 0], [float(x), 0, 0], [0, 1, 0]]
    file.node(file.mesh(POSITION=corners, indices=file.accessor([0, 1, index], "uint8"), material=material), name=name)
    return file.text()


def obj(name="part", x="1", index=2):
    return f"mtllib paint.mtl\no {name}\nv 0 0 0\nv {x} 0 0\nv 0 1 0\nusemtl {name}\nf 1 2 {index + 1}\n"


def mtl(name="part"):
    return f"newmtl {name}\nKd 1 0 0\n"


def ply(name="part", x="1", index=2):
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    return f"""ply
format ascii 1.0
comment {name}
element vertex 3
{axes}element face 1
property list uchar int vertex_indices
end_header
0 0 0
{x} 0 0
0 1 0
3 0 1 {index}
"""


def stl(name="part", x="1"):
    corners = f"vertex 0 0 0\nvertex {x} 0 0\nvertex 0 1 0\n"
    return f"solid {name}\nfacet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\nendsolid {name}\n"


SAMPLES = {"json": scene, "pbrt": pbrt, "gltf": gltf, "obj": obj, "ply": ply, "stl": stl}
