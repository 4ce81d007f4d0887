"""Curves as primitives, and hair."""

import numpy as np
import pytest

from estimates import assert_mean
from support import film, orthographic, sky

ACCELERATORS = ["bvh", "embree", "brute"]


def curves(points, radius=0.1, **keys):
    return {"shape": "curves", "points": points, "radius": radius, **keys}


def tangle(count=60, **keys):
    steps = np.random.default_rng(2).normal(size=(count, 5, 3)) * 0.25
    return curves(steps.cumsum(1), 0.03, **keys)


@pytest.mark.parametrize("accel", ACCELERATORS)
def test_a_straight_strand_is_a_capsule(glimt, accel):
    scene = {"objects": [curves([[[0, 0, 0], [2, 0, 0]]], 0.5, translate=[0, 0, 1])]}
    side, end, beside, within = glimt.trace(
        scene,
        [[1, 0.3, 5, 0, 0, -1], [2.4, 0, 5, 0, 0, -1], [1, 0.51, 5, 0, 0, -1], [1, 0, 1, 0, 1, 0]],
        "--accel",
        accel,
    )
    assert side["t"] == pytest.approx(3.6, abs=1e-12)
    assert side["normal"] == pytest.approx([0, 0.6, 0.8], abs=1e-12)
    assert end["t"] == pytest.approx(3.7, abs=1e-12)
    assert not beside["hit"]
    assert within["t"] == pytest.approx(0.5, abs=1e-12)


def test_a_strand_tapers_and_passes_through_its_points(glimt):
    cone = {"objects": [curves([[[0, 0, 0], [5, 0, 0]]], [3, 0])]}
    assert glimt.trace(cone, [[3, 0, 5, 0, 0, -1]])[0]["t"] == pytest.approx(5 - 2 * 3 / 4)
    points = [[0, 0, 0], [1, 1, 0], [1.2, 3, 0], [4, 0, 0]]
    hits = glimt.trace({"objects": [curves([points], 0.01)]}, [[x, y, 1, 0, 0, -1] for x, y, _ in points])
    assert [hit["t"] for hit in hits] == pytest.approx([0.99] * 4)


@pytest.mark.parametrize("accel", ["bvh", "embree"])
def test_accelerators_see_what_brute_force_sees(glimt, accel):
    scene = {"objects": [tangle(), tangle(scale=[1, -0.5, 2], rotate=30)], "camera": orthographic([1, 2, 5])}
    scene |= {"image": film(48, spp=1), "lights": [sky()]}
    found, expected = (glimt.layers(scene, "--pass", "depth", "--accel", name)["depth"] for name in (accel, "brute"))
    assert np.isfinite(expected).mean() > 0.3
    assert np.isclose(found, expected, rtol=1e-4).mean() >= (1 if accel == "bvh" else 0.998)


def test_check_judges_curves(glimt):
    assert "FAILED" not in glimt.run("check", {"objects": [tangle(rotate=20, scale=2)]}, "--rays", 500).stdout


@pytest.mark.parametrize("material", [{"type": "hair", "melanin": 0}, {"type": "hair", "color": 1}, {"color": 1}])
def test_white_strands_vanish_in_a_furnace(glimt, material):
    scene = {"objects": [tangle(20, material="white")], "materials": {"white": material}, "lights": [sky()]}
    assert_mean(
        glimt.render(scene | {"camera": orthographic([0, 0, 5], height=1), "image": film(16, spp=128)}), 1, 0.003
    )


def test_black_hair_shows_the_mean_fresnel_reflectance_of_its_width(glimt):
    scene = {
        "image": film(16, spp=256),
        "camera": orthographic([0, 0, 5], height=0.2),
        "materials": {"black": {"type": "hair", "color": 0}},
        "objects": [curves([[[-1, 0, 0], [1, 0, 0]]], material="black")],
        "lights": [sky()],
    }
    sine = (np.arange(10000) + 0.5) / 10000
    outer, inner = np.sqrt(1 - sine**2), np.sqrt(1 - (sine / 1.55) ** 2)
    amplitudes = (outer - 1.55 * inner) / (outer + 1.55 * inner), (1.55 * outer - inner) / (1.55 * outer + inner)
    assert glimt.render(scene).mean() == pytest.approx(np.square(amplitudes).mean(), rel=0.01)


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        (curves([]), "is empty"),
        (curves([[0, 0, 0], [1, 0, 0]]), "a point where a strand should be"),
        (curves([[[0, 0, 0]]]), "fewer than 2 points"),
        (curves([[[0, 0, 0], [1, 0, 0]]], [1, 2, 3]), "one for each point"),
        (curves([[[0, 0, 0], [1, 0, 0]]], -1), "radius"),
        (curves([[[0, 0, 0], [9e17, 0, 0]]], 9e17), "limit of 1e18"),
    ],
)
def test_bad_curves_are_refused(glimt, shape, cause):
    assert cause in glimt.run("info", {"objects": [shape]}, status=1).stderr
