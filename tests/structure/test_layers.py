"""All headers share one include path, so nothing but this holds a layer to what its CMake target USES."""

import re

import pytest

from facts import ROOT, facts

FRONT_ENDS = {"cli", "api", "python"}
USES = {layer: [name.removeprefix("glimt_") for name in names] for layer, names in facts("uses").items()}


def folder_of(layer):
    return ROOT / "src" / (layer if layer in FRONT_ENDS else f"glimt/{layer}")


def within_reach(layer):
    return {layer}.union(*map(within_reach, USES[layer]))


def includes(source):
    """The project's files that it names, wherever the compiler would find them."""
    for name in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', source.read_text(), re.MULTILINE):
        places = (folder / name for folder in (source.parent, ROOT / "src", ROOT / "src/api"))
        yield from (place.resolve() for place in places if place.is_file())


@pytest.mark.parametrize("layer", USES)
def test_a_layer_includes_only_the_layers_that_it_uses(layer):
    sources = [path for path in folder_of(layer).rglob("*") if path.suffix in {".h", ".cpp"}]
    allowed = {folder_of(name) for name in within_reach(layer)}
    strays = [
        f"{source.relative_to(ROOT)} includes {header}"
        for source in sources
        for header in includes(source)
        if allowed.isdisjoint(header.parents)
    ]
    assert sources
    assert not strays, "\n".join(strays)


def test_the_design_lists_every_layer_below_those_that_it_uses():
    table = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    order = [name for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE) for name in re.findall(r"\w+", cell)]
    assert sorted(order) == sorted(USES.keys() - FRONT_ENDS)
    assert [(layer, used) for i, layer in enumerate(order) for used in USES[layer] if used not in order[:i]] == []
