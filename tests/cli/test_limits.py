"""Past each limit of docs/limits.md, a small file gets a refusal that names it, under a cap of 4 GB on memory."""

import gzip
import io
import resource
import struct
import subprocess

import numpy as np
import pytest
from PIL import Image

from gltf_files import triangle
from support import IS_SANITIZED, ROOT, lit_room, png_of

TRIANGLE = '"integer indices" [0 1 2] "point3 P" [0 0 0 1 0 0 0 1 0]'


def refusal(glimt, *arguments, status=1, memory=4 * 10**9):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

    words = glimt.command(*arguments, "--threads", 2)
    done = subprocess.run(
        words, cwd=glimt.folder, capture_output=True, text=True, timeout=120, preexec_fn=None if IS_SANITIZED else cap
    )
    assert done.returncode == status, done.stderr
    return done.stderr


def assert_names(limit, message):
    assert "limit" in message
    assert str(limit) in message
    assert f"{limit:,}" in (ROOT / "docs/limits.md").read_text()


@pytest.mark.parametrize(
    ("flags", "status", "limit"),
    [
        (["--size", "32769x1"], 2, 1 << 15),
        (["--size", "16385x16384"], 1, 1 << 28),
        (["--spp", (1 << 24) + 1], 2, 1 << 24),
        (["--max-depth", 65537], 2, 1 << 16),
        (["--frames", 1_000_000], 2, 999_999),
        (["--shard", "1/65537"], 2, 1 << 16),
    ],
)
def test_flags(glimt, flags, status, limit):
    assert_names(limit, refusal(glimt, lit_room(), *flags, status=status))


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("deep.json", '{"objects": ' + '[{"children": ' * 600, 1024),
        ("fine.pbrt", f'WorldBegin Shape "loopsubdiv" {TRIANGLE} "integer levels" 13', 1 << 25),
        (
            "crowd.pbrt",
            'WorldBegin ObjectBegin "a"' + ' Shape "disk"' * 3000 + " ObjectEnd" + ' ObjectInstance "a"' * 3000,
            1 << 22,
        ),
        ("long.pbrt", 'WorldBegin Shape "disk"' + ' "float radius" 1' * 100_000, 128),
        ("given.pbrt", "WorldBegin" + "".join(f' Attribute "shape" "float a{i}" 1' for i in range(10_000)), 128),
        ("large.pbrt", 'WorldBegin Attribute "shape" "float a" [' + "1 " * 3000 + "]", 2048),
    ],
    ids=["nesting", "subdivision", "instances", "parameters", "attributes", "attribute"],
)
def test_text(glimt, name, text, limit):
    message = refusal(glimt, glimt.write(name, text))
    assert message.startswith(f"{name}:1")
    assert_names(limit, message)


def test_copies_of_a_model_of_many_instances(glimt):
    model = triangle()
    model["nodes"][0]["extensions"] = {
        "EXT_mesh_gpu_instancing": {"attributes": {"SCALE": model.accessor(np.ones((9000, 3)))}}
    }
    message = refusal(glimt, {"objects": [{"file": model.save(glimt)}] * 9000})
    assert message.startswith("scene.json:1")
    assert_names(1 << 22, message)


@pytest.mark.parametrize("kind", ["json", "pbrt"])
def test_mixes_that_follow_their_parts(glimt, kind):
    def nested(depth):
        if kind == "json":
            mixes = {f"m{i + 1}": {"type": "mix", "materials": [f"m{i}", f"m{i}"]} for i in range(depth)}
            return {"materials": {"m0": {}} | mixes}
        mix = 'MakeNamedMaterial "m{1}" "string type" "mix" "string materials" ["m{0}" "m{0}"]\n'
        mixes = "".join(mix.format(i, i + 1) for i in range(depth))
        return glimt.write("s.pbrt", 'WorldBegin MakeNamedMaterial "m0" "string type" "diffuse"\n' + mixes)

    glimt.run("info", nested(64))
    assert_names(64, refusal(glimt, nested(65)))


def test_includes(glimt):
    for depth in range(70):
        glimt.write(f"{depth}.pbrt", f'Include "{depth + 1}.pbrt"')
    assert_names(64, refusal(glimt, "0.pbrt"))


@pytest.mark.parametrize(
    ("part", "limit"),
    [("#" * (1 << 20), "641 MiB"), ('LightSource "point" ' * 2000, f"{1 << 20} lights")],
    ids=["bytes", "lights"],
)
def test_what_includes_repeat(glimt, part, limit):
    """Bytes may come to 512 MiB, and 128 times the part's 1 MiB and the scene's 14 KB."""
    glimt.write("part.pbrt", part)
    message = refusal(glimt, glimt.write("s.pbrt", "WorldBegin" + ' Include "part.pbrt"' * 700))
    assert f"limit of {limit}" in message


def test_includes_and_ply_files_share_that_limit(glimt):
    """Two files of 1 MiB and a scene of 20 KB allow 770.5 MiB, so the 771st reading fails. Alone, each has 640."""
    glimt.write("part.pbrt", "#" * (1 << 20))
    vertices = "element vertex 3\n" + "".join(f"property float {name}\n" for name in "xyz")
    faces = "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"
    glimt.write("m.ply", f"ply\nformat ascii 1.0\n{vertices}{faces}".ljust(1 << 20))
    includes, meshes = 'Include "part.pbrt"\n' * 600, 'Shape "plymesh" "string filename" "m.ply"\n' * 200
    scene = glimt.write("s.pbrt", f'WorldBegin AreaLightSource "diffuse" "float power" 1\n{includes}{meshes}')
    assert "s.pbrt:772:1: error: the scene reads its files again and again" in refusal(glimt, scene)


def test_copies_of_a_model_of_many_parts(glimt):
    glimt.write("m.obj", "v 0 0 0\n" + "".join(f"usemtl {i}\nf 1 1 1\n" for i in range(5000)))
    assert f"limit of {1 << 24} parts" in refusal(glimt, {"objects": [{"file": "m.obj"}] * 5000})


def test_a_file_that_unpacks_to_too_much(glimt):
    (glimt.folder / "vast.obj.gz").write_bytes(gzip.compress(b" " * (1 << 24)) * 200)
    assert_names(1 << 30, refusal(glimt, "vast.obj.gz"))


def test_a_texture(glimt):
    (glimt.folder / "vast.png").write_bytes(png_of(20_000, 20_000, b"\0"))
    materials = {"a": {"color": {"texture": "vast.png"}}}
    assert_names(1 << 28, refusal(glimt, {"materials": materials, "objects": [{"shape": "quad", "material": "a"}]}))


def test_the_scans_of_a_jpeg(glimt):
    def segment(marker, *content):
        return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + bytes(content)

    # One grey block in progressive coding, whose mean each scan gives again (ITU-T T.81, annex B).
    tables = segment(0xDB, 0, *[1] * 64) + segment(0xC2, 8, 0, 8, 0, 8, 1, 1, 0x11, 0) + segment(0xC4, 0, 1, *[0] * 16)
    scan = segment(0xDA, 1, 1, 0, 0, 0, 0) + b"\x7f"
    for count in (100, 101):
        (glimt.folder / f"{count}.jpg").write_bytes(b"\xff\xd8" + tables + scan * count + b"\xff\xd9")
    glimt.run("diff", "100.jpg", "100.jpg")
    assert_names(100, refusal(glimt, "diff", "101.jpg", "101.jpg"))


def exr_that_claims(glimt, side):
    glimt.run(lit_room(2, 2, spp=1), "--transparent", "-o", "small.exr")
    window = b"dataWindow\0box2i\0" + struct.pack("<3i", 16, 0, 0)
    claim = glimt.bytes_of("small.exr").replace(
        window + struct.pack("<2i", 1, 1), window + struct.pack("<2i", side - 1, side - 1)
    )
    return claim + bytes(10_000)


def gltf_that_claims(count):
    model = triangle()
    model["accessors"][0]["count"] = count
    return model.text().encode()


AXES = "".join(f"property float {axis}\n" for axis in "xyz")
PLY = "ply\nformat {} 1.0\nelement vertex 2000000000\n" + AXES + "end_header\n0 0 0\n"


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.ply", lambda _: PLY.format("ascii").encode()),
        ("b.ply", lambda _: PLY.format("binary_little_endian").encode()),
        ("a.stl", lambda _: bytes(80) + struct.pack("<I", 10**9) + bytes(50)),
        ("a.gltf", lambda _: gltf_that_claims(10**9)),
        ("a.pfm", lambda _: b"PF\n16384 16384\n-1\n" + bytes(12)),
        ("a.png", lambda _: png_of(16384, 16384, b"\0")),
        ("a.exr", lambda glimt: exr_that_claims(glimt, 16384)),
        ("a.shard", lambda _: (ROOT / "fuzz/cases/bad-vast-shape.shard").read_bytes()),
    ],
)
def test_a_count_in_a_header_gets_no_memory_that_the_file_cannot_fill(glimt, name, make):
    (glimt.folder / name).write_bytes(make(glimt))
    if name.endswith(".shard"):
        message = refusal(glimt, "merge", name, "-o", "x.png")
    else:
        message = refusal(glimt, *(["diff", name, name] if name[2:] in {"pfm", "png", "exr"} else [name]))
    assert message.startswith(name)
    assert "memory" not in message
    assert "alloc" not in message


def vast_png():
    file = io.BytesIO()
    Image.new("P", (16384, 16384)).save(file, "png", bits=1, transparency=0)
    return file.getvalue()


def vast_tga():
    run_of_128 = b"\xff" + bytes(4)
    return struct.pack("<2xB9xHHBB", 10, 16384, 16384, 32, 8) + run_of_128 * (16384**2 // 128)


def vast_progressive_jpeg():
    file = io.BytesIO()
    Image.new("RGB", (24, 40)).save(file, "jpeg", progressive=True, subsampling=0)
    return file.getvalue().replace(struct.pack(">HH", 40, 24), struct.pack(">HH", 16384, 16384), 1) + bytes(1 << 18)


@pytest.mark.skipif(IS_SANITIZED, reason="the address sanitizer cannot run under a cap on memory")
@pytest.mark.parametrize(("name", "make"), [("t.png", vast_png), ("t.tga", vast_tga), ("t.jpg", vast_progressive_jpeg)])
def test_a_texture_that_does_not_fit_in_memory_is_not_left_out(glimt, name, make):
    (glimt.folder / name).write_bytes(make())
    (glimt.folder / "a.mtl").write_text(f"newmtl a\nmap_Kd {name}\n")
    (glimt.folder / "a.obj").write_text("mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    message = refusal(glimt, "a.obj", "--size", "8x8", "--spp", 1, memory=10**9)
    assert message.startswith(f"{name}: error: there is not enough memory")


@pytest.mark.parametrize("kind", ["json", "pbrt"])
def test_all_images_together(glimt, kind):
    """Files of 200 bytes that hold 16 MiB each."""
    flat = io.BytesIO()
    Image.new("RGBA", (2048, 2048), (1, 2, 3, 4)).save(flat, "webp", lossless=True)
    for i in range(200):
        (glimt.folder / f"{i}.webp").write_bytes(flat.getvalue())
    scenes = {
        "json": {
            "lights": [{"type": "environment"}],
            "materials": {i: {"color": {"texture": f"{i}.webp"}} for i in range(200)},
        },
        "pbrt": "WorldBegin\n"
        + "".join(
            f'Texture "{i}" "spectrum" "imagemap" "string filename" "{i}.webp"\n'
            f'Material "diffuse" "texture reflectance" "{i}"\nShape "sphere"\n'
            for i in range(200)
        ),
    }
    assert_names(1 << 31, refusal(glimt, glimt.write(f"many.{kind}", scenes[kind]), "--allow-missing"))
