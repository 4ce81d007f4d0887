"""All headers share one include path, so nothing but this holds a layer to what its CMake target USES."""

import re

import pytest

from facts import ROOT, facts

USES = {layer: [name.removeprefix("glimt_") for name in names] for layer, names in facts("uses").items()}


def folder_of(layer):
    return ROOT / "src" / ("cli" if layer == "cli" else f"glimt/{layer}")


def within_reach(layer):
    return {layer}.union(*map(within_reach, USES[layer]))


def includes(source):
    """The project's files that it names, as <glimt/...> or in quotes."""
    for rooted, beside in re.findall(r'^\s*#\s*include\s*(?:<(glimt/.+?)>|"(.+?)")', source.read_text(), re.MULTILINE):
        is_beside = beside and not beside.startswith("glimt/")
        yield (source.parent / beside if is_beside else ROOT / "src" / (rooted or beside)).resolve()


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
