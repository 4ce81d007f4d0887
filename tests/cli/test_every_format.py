"""What holds for files of every format: how people save them, how they go wrong, and what they cannot make glimt do."""

import json
import re
import socket

import numpy as np
import pytest

from gltf_files import triangle
from samples import SAMPLES, mtl
from support import lit_room, read_exr_header

SMALL = ["--size", "12x9", "--spp", 2]
each_format = pytest.mark.parametrize("kind", SAMPLES)


def save(glimt, name, text, encode=str.encode, material="part"):
    """With the material library that an OBJ file needs, saved in the same way."""
    path = glimt.folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(encode(text))
    path.with_name("paint.mtl").write_bytes(encode(mtl(material)))
    return name


def refusal(glimt, name):
    """The message, which must name the file. The picture that was there must stay."""
    glimt.write("kept.png", "a picture")
    message = glimt.run(name, *SMALL, "-o", "kept.png", status=1).stderr
    assert glimt.bytes_of("kept.png") == b"a picture"
    assert message.startswith(name)
    return message


@each_format
def test_a_file_as_people_save_it_gives_the_clean_picture(glimt, kind):
    text = SAMPLES[kind]()
    clean = glimt.render(save(glimt, f"clean.{kind}", text), *SMALL)
    assert np.ptp(clean) > 0.1
    for name, encode in [
        (f"mark.{kind}", lambda text: text.encode("utf-8-sig")),
        (f"windows.{kind}", lambda text: text.replace("\n", "\r\n").encode()),
        (f"unended.{kind}", lambda text: text.rstrip().encode()),
        (f"CAPITALS.{kind.upper()}", str.encode),
        (f"Mes modèles (2)/pièce n° 1.{kind}", str.encode),
    ]:
        assert np.array_equal(glimt.render(save(glimt, name, text, encode), *SMALL), clean), name


@pytest.mark.parametrize("kind", [*SAMPLES, "mtl"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_is_refused_by_name(glimt, kind, encoding):
    name = save(glimt, f"a.{kind}", SAMPLES[kind]()) if kind != "mtl" else save(glimt, "a.obj", SAMPLES["obj"]())
    path = glimt.folder / ("paint.mtl" if kind == "mtl" else name)
    path.write_bytes(("\ufeff" + path.read_text()).encode(encoding))
    assert re.match(rf"{path.name}.*UTF-16", glimt.run(name, *SMALL, status=1).stderr)


@pytest.mark.parametrize("kind", ["json", "pbrt", "gltf", "obj"])
def test_utf_16_without_its_mark_is_named_where_the_format_is_always_text(glimt, kind):
    assert "UTF-16" in refusal(glimt, save(glimt, f"a.{kind}", SAMPLES[kind](), lambda text: text.encode("utf-16-le")))


@pytest.mark.parametrize("kind", [*SAMPLES, "glb"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("<!DOCTYPE html>\n<html><title>Not found</title></html>\n", "web page")],
    ids=["empty", "web page"],
)
def test_a_failed_download_is_named(glimt, kind, text, cause):
    assert cause in refusal(glimt, glimt.write(f"a.{kind}", text))


@each_format
def test_a_file_that_is_cut_in_its_last_statement_gives_the_line(glimt, kind):
    text = SAMPLES[kind]()
    cut = text[: text.index("endloop") - 3] if kind == "stl" else text[:-3]
    assert re.match(rf"a\.{kind}:\d+", refusal(glimt, save(glimt, f"a.{kind}", cut)))


@each_format
@pytest.mark.parametrize("x", ["nan", "inf", "1e30"])
def test_a_coordinate_must_be_a_number_within_the_limit(glimt, kind, x):
    assert re.match(rf"a\.{kind}:\d+", refusal(glimt, save(glimt, f"a.{kind}", SAMPLES[kind](x=x))))


@pytest.mark.parametrize("kind", sorted(SAMPLES.keys() - {"stl"}))
def test_an_index_must_name_a_vertex(glimt, kind):
    assert re.match(rf"a\.{kind}:\d+", refusal(glimt, save(glimt, f"a.{kind}", SAMPLES[kind](index=3))))


ODD_NAME = 'a\x1b[2J\x07\x9b0m"\\{}%s</b>$(b)'
CONTROLS = re.compile(r"[\0-\x09\x0b-\x1f\x7f-\x9f]")


@pytest.mark.parametrize("kind", ["json", "pbrt", "gltf", "obj"])
def test_names_stay_text(glimt, kind):
    name = save(glimt, f"{ODD_NAME.replace('/', '')}.{kind}", SAMPLES[kind](ODD_NAME), material=ODD_NAME)
    assert ODD_NAME in [material["name"] for material in glimt.ask("info", name, "--json")["materials"]]
    runs = [
        glimt.run("info", name),
        glimt.run("info", name, "--json"),
        glimt.run("trace", name, stdin="0.2 0.2 1 0 0 -1"),
        glimt.run(name, *SMALL),
        glimt.run(name, *SMALL, "--pass", "id", "-o", "a.exr"),
        glimt.run(name, "--camera", ODD_NAME, status=1),
    ]
    for done in runs:
        assert not CONTROLS.search(done.stdout + done.stderr), done.args
    header, _ = read_exr_header(glimt.folder / "a.exr")
    assert json.loads(header["glimt/ids"])["1"] == json.loads(runs[2].stdout)["object"]


@pytest.mark.parametrize("name", ["../out", "/out", "..", ".", "", "a/../../out", "..\\out"])
def test_a_scene_cannot_write_outside_the_working_folder(glimt, name):
    outside = glimt.folder
    glimt.folder = outside / "work"
    glimt.folder.mkdir()
    name = f"{outside}{name}" if name.startswith("/") else name
    film = f'Film "rgb" "string filename" {json.dumps(name + ".png")}\nWorldBegin\nLightSource "infinite"\n'
    room = lit_room() | {"camera": {"name": name, "position": [0, 0, 3]}}
    for words in ([glimt.write("a.pbrt", film)], [room, "--all-cameras", "-o", "{camera}.png"]):
        with glimt.start(*words, *SMALL) as process:
            assert process.wait() in {0, 1}
    assert [path.name for path in outside.iterdir()] == ["work"]


def test_a_scene_cannot_reach_the_network(glimt):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/remote"
        glimt.write("paint.mtl", f"newmtl part\nmap_Kd {url}.png\n")
        for name, content in [
            ("a.json", {"objects": [{"file": f"{url}.obj"}]}),
            ("b.json", {"lights": [{"file": f"{url}.hdr"}]}),
            ("a.pbrt", f'Include "{url}.pbrt"'),
            ("a.gltf", triangle().text(f"{url}.bin")),
            ("a.obj", SAMPLES["obj"]()),
            ("b.obj", SAMPLES["obj"]().replace("paint", url)),
        ]:
            assert "127.0.0.1" in glimt.run(glimt.write(name, content), *SMALL, "--strict", status=1).stderr
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
