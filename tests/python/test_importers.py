"""Real files of the imported formats, zip archives, and what happens when a file or an importer fails."""

import csv
import os
import signal
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import glimt
from support import SHARED, wait_until

TABLE = SHARED / "data/formats/expected.tsv"
ROWS = list(csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")) if TABLE.exists() else []
MODELS = [row for row in ROWS if row["bounds"] != "-"]
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
SAMPLES = {
    "usda": "usd/all_primitives.usda",
    "usdc": "usd/Elephant/SoC-ElephantWithMonochord.usdc",
    "usdz": "usd/RoughnessTest.usdz",
    "fbx": "fbx/blender_279_default_7400_binary.fbx",
    "dae": "collada/duck.dae",
    "3mf": "3mf/featuretype.3MF",
    "step": "step/red_cube_blue_cylinder.step",
    "zip": "zip/cube_with_materials.zip",
}


@pytest.fixture
def temporary(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def archive(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as packed:
        for path, contents in files.items():
            packed.writestr(path, contents)
    return name


@pytest.mark.parametrize("row", MODELS, ids=lambda row: Path(row["file"]).name)
def test_area_and_bounds_are_those_of_other_readers(cli, row):
    info = cli.ask("info", TABLE.parent / row["file"], "--json")
    tolerance, expected = 0.05 if row["approximate"] == "yes" else 0.01, np.array(row["bounds"].split(), float)
    if row["area"] != "-":
        assert info["area"] == pytest.approx(float(row["area"]), rel=tolerance)
    diagonal = np.linalg.norm(expected[3:] - expected[:3])
    assert info["bounds"]["min"] + info["bounds"]["max"] == pytest.approx(expected, abs=tolerance * diagonal)


@pytest.mark.parametrize("extension", SAMPLES)
def test_cut_empty_and_misnamed_files_are_named(cli, shared, temporary, extension):
    whole = shared("data/formats/" + SAMPLES[extension]).read_bytes()
    for contents, message in (
        (whole[: len(whole) // 2], "cut short"),
        (b"", "empty"),
        (b"ply\nformat ascii 1.0\nend_header\n", "rename it to end in .ply"),
    ):
        Path(f"model.{extension}").write_bytes(contents)
        with pytest.raises(glimt.InputError, match=message) as raised:
            glimt.load(f"model.{extension}")
        assert raised.value.file == f"model.{extension}"
    assert not list(temporary.iterdir())


def test_step_keeps_names_and_colours_and_takes_a_scenes_axes(shared):
    part = {"file": str(shared("data/formats/" + SAMPLES["step"]))}
    assert sorted(glimt.load(part["file"]).objects) == ["blue_cylinder", "red_cube"]
    camera = {"position": [-0.005, 0.005, 0.1], "target": [-0.005, 0.005, 0], "up": [0, 1, 0], "fov": 1}
    scene = glimt.load({"convention": "blender", "objects": [part], "camera": camera, "lights": [{}]})
    assert scene.info()["bounds"]["max"] == pytest.approx([0.015, 0.01, 0.01], abs=1e-5)
    red = ((np.array([0.867, 0.322, 0.157]) + 0.055) / 1.055) ** 2.4
    assert scene.render(size=(2, 2), spp=16, passes=["albedo"])["albedo"][0, 0] == pytest.approx(red, abs=0.05)


def test_collada_channels_move_nodes(cli):
    def source(name, numbers):
        return f'<source id="{name}"><float_array id="{name}-a">{numbers}</float_array>'

    path = cli.write(
        "arm.dae",
        f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
        <asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
        <library_animations><animation>{source("in", "0 4")}</source>{source("out", "0 360")}</source>
          <sampler id="s"><input semantic="INPUT" source="#in"/><input semantic="OUTPUT" source="#out"/></sampler>
          <channel source="#s" target="arm/turn.ANGLE"/></animation></library_animations>
        <library_geometries><geometry id="g"><mesh>{source("p", "0 0 0 1 0 0 0 1 0")}<technique_common>
          <accessor source="#p-a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
          </technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
          <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="all"><node id="arm"><rotate sid="turn">0 0 1 0</rotate>
          <translate>6 0 0</translate><instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
        </COLLADA>""",
    )
    assert glimt.load(path).pose("arm", at=1)[:3, 3] == pytest.approx([0, 0, -3], abs=1e-9)


def test_an_archives_textures_are_found_and_nothing_leaves_its_folder(cli, temporary):
    Image.new("RGB", (2, 2), (0, 255, 0)).save("green.png")
    files = {
        "source/a.obj": "mtllib a.mtl\nusemtl m\n" + TRIANGLE,
        "source/a.mtl": "newmtl m\nmap_Kd C:\\art\\Green.png\n",
    }
    escapes = {"../../../escaped.txt": "", f"{cli.folder}/escaped.txt": "", "__MACOSX/source/._a.obj": "x"}
    inner = archive("inner.zip", files | escapes)
    path = archive(
        "a.zip", {"source/inner.zip": Path(inner).read_bytes(), "maps/green.png": Path("green.png").read_bytes()}
    )
    albedo = glimt.load(path).render(size=(16, 16), spp=1, passes=["albedo"], no_ground=True)["albedo"]
    assert (albedo == [0, 1, 0]).all(axis=2).any()
    assert not list(temporary.iterdir())
    assert not list(temporary.parent.rglob("escaped.txt"))
    with pytest.raises(FileNotFoundError, match=r"inner\.zip/source/a\.mtl.*Green\.png"):
        glimt.load(inner).render(size=(4, 4), spp=1)


def test_of_an_archives_textures_of_one_name_the_nearest_path_is_taken(cli):
    files = {"a.obj": "mtllib a.mtl\nusemtl m\n" + TRIANGLE, "a.mtl": "newmtl m\nmap_Kd C:\\wood\\gr\u00fcn 1.png\n"}
    for folder, color in (("metal", (255, 0, 0)), ("wood", (0, 255, 0))):
        Image.new("RGB", (2, 2), color).save("a.png")
        files[f"maps/{folder}/gru\u0308n_1.png"] = Path("a.png").read_bytes()
    image = glimt.load(archive("a.zip", files)).render(size=(16, 16), spp=1, passes=["albedo"], no_ground=True)
    assert (image["albedo"] == [0, 1, 0]).all(axis=2).any()
    with pytest.warns(glimt.SceneWarning, match="several files"):
        glimt.load(archive("b.zip", files | {"a.mtl": files["a.mtl"].replace("wood", "oak")}))


def test_several_models_are_listed_and_limits_hold(cli):
    path = archive("two.zip", {"a/one.obj": TRIANGLE, "two.obj": TRIANGLE.replace("1 0 0", "4 0 0")})
    with pytest.raises(glimt.InputError, match=r'2 models: "a/one\.obj", "two\.obj"'):
        glimt.load(path)
    assert [glimt.load(path, scene=name).info()["area"] for name in ("one.obj", "two.obj", 1)] == [0.5, 2, 2]
    with pytest.raises(glimt.InputError, match="holds no model"):
        glimt.load(archive("none.zip", {"notes.txt": ""}))
    with zipfile.ZipFile("vast.zip", "w") as packed:
        packed.writestr("a.obj", TRIANGLE)
        packed.getinfo("a.obj").file_size = 1 << 31
    with pytest.raises(glimt.InputError, match="unpacks to more than the limit"):
        glimt.load("vast.zip")


@pytest.mark.parametrize(
    ("library", "message"),
    [
        ("import os; os.abort()", "the importer crashed (Aborted)"),
        ("while True: pass", "the importer hung"),
        ("raise ImportError('no ufbx')", f"{sys.executable} -m pip install numpy ufbx"),
    ],
)
def test_a_failing_importer_is_an_error_that_names_the_file(cli, monkeypatch, temporary, library, message):
    cli.write("ufbx.py", library)
    for name, value in (("PYTHONPATH", cli.folder), ("GLIMT_PYTHON", sys.executable), ("GLIMT_IMPORT_SECONDS", 3)):
        monkeypatch.setenv(name, str(value))
    said = cli.run("info", cli.write("a.fbx", "; FBX"), status=1).stderr
    assert said.startswith("a.fbx: error")
    assert message in said
    assert not list(temporary.iterdir())


def test_the_importer_ends_with_the_program_and_runs_nothing_of_the_models(cli, monkeypatch, temporary):
    cli.write("json.py", "raise SystemExit")
    assert cli.ask("info", archive("a.zip", {"a.obj": TRIANGLE}), "--json")["triangles"] == 1
    (cli.folder / "libraries").mkdir()
    cli.write("libraries/ufbx.py", f"open('{cli.folder}/started', 'w').close()\nwhile True: pass")
    monkeypatch.setenv("PYTHONPATH", str(cli.folder / "libraries"))
    with cli.start("info", cli.write("a.fbx", "; FBX")) as process:
        wait_until(Path("started").exists)
        os.kill(process.pid, signal.SIGKILL)
    wait_until(lambda: not list(temporary.iterdir()))
    monkeypatch.setenv("GLIMT_PYTHON", "no-such-python")
    assert "needs Python 3.11" in cli.run("info", "a.fbx", status=1).stderr
