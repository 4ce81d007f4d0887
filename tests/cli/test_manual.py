"""The manual's commands and examples run as they are written, but for the size of their pictures."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

from gltf_files import triangle
from samples import SAMPLES
from support import IS_SANITIZED, PROGRAM, ROOT, blocks, code_of, lit_room, needs_denoiser
from volume_files import grid_of, save_grids

PAGES = {str(path.relative_to(ROOT)): path.read_text() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]}
COMMANDS = ("render", "info", "trace", "pick", "project", "merge", "diff", "check", "bench")


def run_script(glimt, script, size=None):
    """What it prints. `glimt` in it is the program, at that size of picture."""
    glimt.copy_examples()
    resize = f'case $1 in merge | diff) ;; *) set -- "$@" --size {size} ;; esac' if size else ""
    program = f'glimt() {{ {resize}\n{shlex.quote(str(PROGRAM))} "$@" --quiet --strict; }}'
    words = ["bash", "-e", "-o", "pipefail", "-c", f"{program}\n{script}"]
    done = subprocess.run(words, cwd=glimt.folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("page", "size", "last_file"),
    [
        ("docs/tutorial.md", "24x15", "straight.exr"),
        pytest.param("docs/guides/product-shot.md", "24x18", "ring.mp4", marks=needs_denoiser),
        ("docs/guides/views.md", "24x18", "views/side.id.png"),
        pytest.param("docs/guides/long-render.md", "16x12", "merged.exr", marks=needs_denoiser),
        ("docs/guides/regression-test.md", "200x200", "heat.png"),
    ],
)
def test_a_guide_runs(glimt, page, size, last_file):
    for name, content in re.findall(r"Save this as `(.*?)`:\n\n```json\n(.*?)```", PAGES[page], re.DOTALL):
        glimt.write(name, content)
    run_script(glimt, code_of(page, "sh"), size)
    assert (glimt.folder / last_file).exists()


def test_the_readmes_commands_run(glimt):
    (glimt.folder / "chair.glb").write_bytes(triangle().binary())
    glimt.write("part.stl", SAMPLES["stl"]())
    glimt.write("kitchen.pbrt", SAMPLES["pbrt"]())
    glimt.write("scene.json", lit_room())
    lines = [line for line in code_of("README.md", "sh").splitlines() if line.startswith("glimt ")]
    # The first two would run for hours, and the others have tests of their own.
    lines = [line for line in lines if not re.search("--time|--preview|glimt check|glimt bench", line)]
    run_script(glimt, "\n".join(lines), "8x6")
    assert all((glimt.folder / name).exists() for name in ("part.png", "kitchen.exr", "x.exr", "chair.mp4"))


def test_the_queries_print_what_their_page_shows(glimt):
    glimt.write("scene.json", blocks("docs/queries.md", "json")[0])
    lines = code_of("docs/queries.md", "console").splitlines()
    printed = run_script(glimt, "\n".join(line[2:] for line in lines if line.startswith("$ ")))
    assert printed.splitlines() == [line for line in lines if not line.startswith("$ ")]


def scene_around(example):
    """The pages also show one object, the "lights" or "materials" key, or some materials."""
    if example.startswith('{"file"'):
        return f'{{"objects": [{example}], "materials": {{"leather": {{}}}}}}'
    if example.startswith("{"):
        return example
    return f"{{{example}}}" if example.startswith(('"materials"', '"lights"')) else f'{{"materials": {{{example}}}}}'


@pytest.mark.parametrize(
    "example",
    [pytest.param(text, id=f"{page}-{i}") for page in PAGES for i, text in enumerate(blocks(page, "jsonc?"))],
)
def test_an_example_of_a_scene_loads(glimt, example):
    glimt.copy_examples()
    for name in re.findall(r'"texture": "(?!scenes/)(.*?)"', example):
        shutil.copy(ROOT / "scenes/assets/checker.png", glimt.folder / name)
    if "smoke.vdb" in example:
        if IS_SANITIZED:
            pytest.skip("that build has no glimt-vdb")
        save_grids(glimt, grid_of("density", [[[1]]]), name="smoke.vdb")
    glimt.write("from-unreal.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    chair = triangle()
    chair["materials"] = [{"name": "fabric"}]
    chair["meshes"][0]["primitives"][0]["material"] = 0
    for name in ("chair.glb", "sofa.glb"):
        (glimt.folder / name).write_bytes(chair.binary())
    done = glimt.run("info", glimt.write("scene.json", scene_around(example)), "--json", "--strict")
    assert "cameras" in json.loads(done.stdout)


def test_the_manual_and_the_program_have_the_same_flags(glimt):
    helps = glimt.run("--help").stdout + "".join(glimt.run(command, "--help").stdout for command in COMMANDS)
    real = set(re.findall(r"--[a-z-]+", helps))
    manual = "\n".join(PAGES.values())
    assert real - set(re.findall(r"--[a-z-]+", manual)) == set()
    commands = " ".join(re.findall(r"(?:^|`|\| |\$ )glimt ([^`|#\n]*)", manual, re.MULTILINE))
    assert set(re.findall(r"--[a-z-]+", commands)) - real == set()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / link if link else ROOT / page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], link


def test_the_readme_leads_to_every_page():
    assert [page for page in PAGES if page != "README.md" and f"]({page}" not in PAGES["README.md"]] == []
