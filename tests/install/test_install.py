"""What `cmake --install` and `cpack` make, used from where they were not built."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import ROOT, code_of, read_codes

BUILD = Path(os.environ["GLIMT_BUILD"])


def run(*words, status=0, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved since")


@pytest.fixture(scope="module")
def examples(prefix):
    folder = prefix.parent / "examples"
    run("cmake", "-S", prefix / "share/glimt/examples", "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    return folder


def test_the_geometry_library_needs_no_other(examples):
    assert run(examples / "geometry").stdout == (
        "turret at 8 5 1\nin Unreal at 800 -500 100\npixel 400 300, depth 8\nhit at depth 7.5\n"
    )
    assert not re.search("glimt|embree|tbb|fmt", run("readelf", "-d", examples / "geometry").stdout)


def test_a_routine_of_ones_own_is_held_against_ours(examples):
    right, excused = map(int, re.findall(r"\d+", run(examples / "ray_triangle").stdout))
    assert right + excused == 15_000
    assert 0 < excused < right / 5  # Those are the rays at silhouettes.
    for fault in ([], ["crack"], ["epsilon"], ["fma"]):
        report = run(examples / "ray_triangle", "--plant-fault", *fault, status=1).stdout
        assert re.match(r"a leak: .*\nray .*\ntriangle ", report)


def test_the_render_library_gives_the_commands_bits(examples, prefix, glimt):
    table = prefix / "share/glimt/examples/table.json"
    lines = run(examples / "render", table, cwd=glimt.folder).stdout.splitlines()
    assert float(lines[0].split()[-1]) == pytest.approx(4.5, abs=1e-3)
    assert lines[1] == "ball at a distance of 4.5"
    glimt.run(table, "--size", "160x120", "--spp", 16, "--pass", "depth", "-o", "command.exr")
    assert glimt.bytes_of("before.exr") == glimt.bytes_of("command.exr")
    assert run(examples / "render", "no.json", status=1).stderr.startswith("no.json: error: cannot read")


def test_the_manuals_snippets_run(prefix, tmp_path):
    include, geometry = code_of("docs/geometry.md", "cpp").split("\n", 1)
    body = f"{geometry}{code_of('docs/cpp.md', 'cpp')}return t == 2 && depth > 0 ? 0 : 1;"
    (tmp_path / "a.cpp").write_text(f"{include}\n#include <glimt/render.h>\nint main() {{\n{body}\n}}\n")
    library = next(prefix.rglob("libglimt.so"))
    run("c++", "-std=c++20", f"-I{prefix}/include", "a.cpp", library, f"-Wl,-rpath,{library.parent}", cwd=tmp_path)
    shutil.copy(ROOT / "examples/table.json", tmp_path)
    run("./a.out", cwd=tmp_path)
    assert (tmp_path / "table.exr").exists()


def test_nothing_internal_is_installed_or_exported(prefix):
    headers = prefix / "include/glimt"
    assert {path.name for path in headers.iterdir()} == {"base", "geometry", "math", "render.h"}
    assert [path.name for path in (headers / "base").iterdir()] == ["error.h"]
    listing = run("nm", "--dynamic", "--defined-only", "--demangle", next(prefix.rglob("libglimt.so"))).stdout
    names = [line.split(maxsplit=2)[2] for line in listing.splitlines()]
    public = r"(.* for )?glimt::(render::(?!Scene::Contents)|Error|to_string)"
    assert "glimt::render::version()" in names
    assert [name for name in names if not re.match(public, name)] == []


def test_the_manual_page_has_every_flag(prefix, glimt):
    source = run("gzip", "-dc", prefix / "share/man/man1/glimt.1.gz").stdout
    page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", input=source)
    assert page.stderr == ""
    for command in ("render", "info", "trace", "pick", "project", "merge", "diff", "check", "bench"):
        assert f"glimt {command} [OPTIONS]" in page.stdout
        assert set(re.findall(r"--[a-z-]+", glimt.run(command, "--help").stdout)) <= set(
            re.findall(r"--[a-z-]+", page.stdout)
        )


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("glimt me", ["merge"]),
        ("glimt a.json --tr", ["--transparent"]),
        ("glimt diff --max", ["--max-error"]),
        ("glimt render a.json --tonemap a", ["agx", "aces"]),
        ("glimt render a.json --frames a", []),
        ("glimt render sc", []),
    ],
)
def test_bash_completes(prefix, tmp_path, line, offered):
    script = 'source "$1"; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _glimt; echo "${COMPREPLY[@]}"'
    completion = prefix / "share/bash-completion/completions/glimt"
    assert run("bash", "-c", script, "bash", completion, line, cwd=tmp_path).stdout.split() == offered


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's dpkg-dev")
def test_the_debian_package_renders_when_unpacked_elsewhere(tmp_path):
    run("cpack", "-G", "DEB", "-B", tmp_path, cwd=BUILD)
    (package,) = tmp_path.glob("glimt_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in depends for name in ("libembree", "libtbb", "libopenexr", "libc6"))
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    for name in ("man/man1/glimt.1.gz", "bash-completion/completions/glimt", "doc/glimt/copyright"):
        assert (usr / "share" / name).stat().st_size > 1000
    for scene in (ROOT / "scenes").glob("*.json"):
        run(
            usr / "bin/glimt",
            usr / "share/glimt/scenes" / scene.name,
            "--size",
            "32x16",
            "--spp",
            4,
            "--strict",
            cwd=tmp_path,
        )
        assert np.ptp(read_codes(tmp_path / f"{scene.stem}.png")) > 100


def test_missing_libraries_are_named_together_before_anything_is_built(tmp_path):
    hidden = [
        f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
        for name in re.findall(
            r"glimt_find(?:_library|_header)?\(\S+ (\w+)[ )]", (ROOT / "cmake/dependencies.cmake").read_text()
        )
    ]
    complaint = run("cmake", "-S", ROOT, "-B", tmp_path, "-DGLIMT_MODULE=ON", *hidden, status=1).stderr
    named = set(re.search(r"sudo apt-get install (.*)", complaint)[1].split())
    listed = run("bash", "-c", 'source scripts/packages.sh; echo "${build_packages[@]}"', cwd=ROOT).stdout.split()
    assert named == {*listed, "python3-dev"} - {"g++", "cmake", "ninja-build"}
