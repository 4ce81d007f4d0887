"""Khronos's sample assets. Many are charts that show whether they pass."""

import numpy as np
import pytest

from support import film, orthographic, sky

WHITE_SKY = sky()

# Triangles and bounds as trimesh 5.2 reads them. It knows no fans, instances, morph targets or sparse data, so those
# four rows are worked out from the files.
MEASURES = {
    "AlphaBlendModeTest": (61, [-4.3, -0.1, -0.75, 4.3, 2.29953, 0.55]),
    "AnimatedMorphCube": (12, [-1, -1, -1, 1, 1, 1]),
    "AttenuationTest": (292, [-10, -10, -2, 10, 10, 2]),
    "Box": (12, [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5]),
    "Box With Spaces": (12, [-1, -1, -1, 1, 1, 1]),
    "BoxInterleaved": (12, [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5]),
    "Cameras": (2, [0, 0, -0.70759, 1, 0.706623, 0]),
    "ClearCoatTest": (37116, [-7.3578, -6.25, -0.06, 3.1, 6.85452, 1.05]),
    "EmissiveStrengthTest": (90, [-8.00261, -6.00107, -2, 8.00111, 4.0094, 1.99893]),
    "Fox": (576, [-12.5927, -0.121745, -88.095, 12.5927, 78.9072, 66.6249]),
    "GlamVelvetSofa": (4196, [-1.11397, 0.00005, -0.6277, 1.07447, 0.787587, 0.395128]),
    "InterpolationTest": (110, [-4.38678, -2.15946, -1, 4.34834, 7.95891, 1.00894]),
    "LightsPunctualLamp": (6000, [-0.312009, 0.0110623, -0.361917, 0.814978, 1.87462, 0.359687]),
    "MeshPrimitiveModes": (16, [-2.866, -4, 0, 2.866, -2, 0]),
    "MetalRoughSpheresNoTextures": (1040409, [-0.000924, -0.001011, -0.00335, 0.006477, 0.006494, 0.00035]),
    "MorphPrimitivesTest": (32, [-0.5, 0, -0.5, 0.5, 0.1, 0.5]),
    "MultiUVTest": (12, [-1, -1, -1, 1, 1, 1]),
    "MultipleScenes": (2, [0, 0, 0, 1, 1, 0]),
    "NegativeScaleTest": (7724, [-5.16167, -4.45354, -0.5, 5.16167, 4.45354, 0.5]),
    "NormalTangentMirrorTest": (5240, [-1.42463, -1.2, -0.01, 1.41388, 1.04675, 0.0805]),
    "NormalTangentTest": (7774, [-1.11, -1.2, -0.01, 1.11, 0.95, 0.0805]),
    "OrientationTest": (524, [-5.33065, -5.33065, -5.33065, 5.33065, 5.33065, 5.33065]),
    "SheenChair": (39936, [-0.414022, -0.00007, -0.276725, 0.412536, 0.686177, 0.29354]),
    "SimpleInstancing": (1500, [-1.66667, -1.66667, -1.66667, 12.7317, 12.7317, 12.7317]),
    "SimpleSkin": (8, [-0.5, 0, 0, 0.5, 2, 0]),
    "SimpleSparseAccessor": (12, [0, 0, 0, 6, 4, 0]),
    "SpecularTest": (44828, [-0.750846, -0.38, -0.05, 0.375, 0.38, 0.05]),
    "TextureCoordinateTest": (10, [-1.2, -1.2, -0.0525912, 1.2, 1.2, 0]),
    "TextureSettingsTest": (72, [-5.16167, -5.61856, -0.15, 5.16167, 4.45354, 0.1]),
    "TextureTransformTest": (24, [-1.6, -1.14127, 0, 1.6, 1.05, 0.01]),
    "ToyCar": (108936, [-0.0349951, -0.0162063, -0.0369812, 0.0384478, 0.0126166, 0.0369811]),
    "TransmissionRoughnessTest": (77792, [-1, -0.45, -0.15, 1, 0.45, 0.35]),
    "TransmissionTest": (128775, [-0.976367, -0.4, -0.521006, 0.826243, 0.620546, 1.36801]),
    "TriangleWithoutIndices": (1, [0, 0, 0, 1, 1, 0]),
    "Unicode❤♻Test": (2, [0, 0, 0, 1, 1, 0]),
    "UnlitTest": (88, [-2.2, -1, -1, 2.2, 1, 1]),
    "VertexColorTest": (36, [-1, -1, -0.0127411, 1, 1, 0.0613663]),
}


@pytest.fixture
def encodings(shared):
    return lambda name: sorted(shared(f"data/gltf/{name}").glob("*/*.gl*"))


class Chart:
    """An asset from the front, without perspective, under a white sky unless other `lights` are given."""

    def __init__(self, glimt, path, size=128, spp=16, lights=(WHITE_SKY,), **image):
        low, high = np.reshape(MEASURES[path.parts[-3]][1], (2, 3))
        self.middle, self.pixel = (low + high) / 2, max(high - low) / size
        camera = orthographic(np.add(self.middle, [0, 0, 20]), self.middle, size * self.pixel)
        scene = {"image": film(size, spp=spp, **image), "camera": camera, "lights": lights}
        self.image = glimt.render(scene | {"objects": [{"file": str(path)}]})

    def around(self, x, y, radius):
        """The mean colour of a square about that point of the asset."""
        column, row = len(self.image) / 2 + (np.array([x, y]) - self.middle[:2]) * [1, -1] / self.pixel
        reach = radius / self.pixel
        block = self.image[round(row - reach) : round(row + reach), round(column - reach) : round(column + reach)]
        return block.mean(axis=(0, 1))


@pytest.mark.parametrize("name", MEASURES)
def test_every_encoding_has_the_assets_triangles_and_bounds_and_renders(glimt, encodings, name):
    triangles, bounds = MEASURES[name]
    assert encodings(name)
    for path in encodings(name):
        info = glimt.ask("info", path, "--json")
        assert info["triangles"] == triangles
        assert info["bounds"]["min"] + info["bounds"]["max"] == pytest.approx(bounds, abs=2e-4 * np.ptp(bounds))
        image = glimt.render(path, "--size", "24x24", "--spp", 2, warns=name == "MeshPrimitiveModes")
        assert np.isfinite(image).all()
        assert image.max() > 0


def test_all_five_encodings_of_a_chart_look_alike(glimt, encodings):
    first, *others = (Chart(glimt, path, 32).image for path in encodings("TextureCoordinateTest"))
    assert len(others) == 4
    for image in others:
        assert np.abs(image - first).mean() < 0.005


@pytest.mark.parametrize("name", ["NegativeScaleTest", "TextureSettingsTest"])
def test_a_chart_shows_green_and_no_red_cross(glimt, encodings, name):
    # Direct light alone, since a cross that faces away from the camera still reflects on what is behind it.
    r, g, b = Chart(glimt, encodings(name)[0], 256, spp=8, max_depth=1).image.transpose(2, 0, 1)
    assert np.count_nonzero(g > 3 * np.maximum(r, b) + 0.02) > 100
    assert np.count_nonzero(r > 3 * np.maximum(g, b) + 0.02) == 0


def test_each_alpha_mode_ends_its_panel_where_the_chart_says(glimt, encodings):
    chart = Chart(glimt, encodings("AlphaBlendModeTest")[0], spp=32)

    def is_green(x, y):
        r, g, _ = chart.around(x, y, 0.15)
        return g > 1.15 * r

    # Alpha falls from 1 to 0 up each panel: opaque, then masks cut at 0.25, 0.5 and 0.75.
    for x, quarters in [(-3, 4), (0, 3), (1.5, 2), (3, 1)]:
        assert [is_green(x, 0.32 + 0.5 * i) for i in range(4)] == [i < quarters for i in range(4)]


def test_vertex_colours_mask_the_charts_crosses(glimt, encodings):
    channels = np.sort(Chart(glimt, encodings("VertexColorTest")[0]).image, axis=2)
    is_cyan_magenta_or_yellow = (channels[..., 1] > 0.5) & (channels[..., 0] < 0.1)
    assert not is_cyan_magenta_or_yellow.any()


def test_unlit_shapes_have_their_flat_colours(glimt, encodings):
    chart = Chart(glimt, encodings("UnlitTest")[0], 32)
    assert chart.around(-1.2, 0, 0.6) == pytest.approx([1, 0.217638, 0], abs=1e-4)
    assert chart.around(1.2, 0, 0.6) == pytest.approx([0, 0.217638, 1], abs=1e-4)


def test_each_emissive_cube_is_twice_as_bright_as_the_last(glimt, encodings):
    chart = Chart(glimt, encodings("EmissiveStrengthTest")[0], 64, lights=[], max_depth=0)
    for i in range(5):
        assert chart.around(3 * i - 6, 0, 0.25) == pytest.approx(np.array([0.1, 0.5, 0.9]) * 2**i, rel=1e-3)


def test_specular_textures_match_their_factors(glimt, encodings):
    chart = Chart(glimt, encodings("SpecularTest")[0], spp=64)
    rows = np.array([[chart.around(0.11 * x - 0.115, 0.11 * y, 0.015) for x in range(5)] for y in range(3, -3, -1)])
    assert rows[1::2] == pytest.approx(rows[::2], abs=0.002)
    assert rows[0, 0] == pytest.approx(0)
    assert rows[0, 4] == pytest.approx(0.04, abs=0.002)


def test_attenuation_follows_thickness_however_it_is_given(glimt, encodings):
    chart = Chart(glimt, encodings("AttenuationTest")[0], spp=64)
    for x, thickness in [(0, 1), (2.5, 1.5), (6, 2)]:
        for y in [3, 0, -3, -6]:
            _, g, b = chart.around(x, y, 0.3)
            # Light crosses the block on its way from the wall, which the block also tints a little.
            assert g / b == pytest.approx((0.5 / 0.9) ** thickness, abs=0.06), (x, y)


@pytest.mark.parametrize(
    ("name", "columns"),
    [("NormalTangentTest", [-0.155, 0.155]), ("NormalTangentMirrorTest", [-1.27, -0.955, -0.63, -0.295])],
)
def test_normal_maps_are_lit_from_the_same_side_as_the_geometry(glimt, encodings, name, columns):
    """The first column has real domes. The others have maps of them, turned and mirrored in various ways."""
    sun = {"type": "sun", "direction": [0.7, -0.35, -0.6], "irradiance": 3}
    chart = Chart(glimt, encodings(name)[0], 256, spp=4, lights=[sun], max_depth=1)

    def brighter_side(x, y):
        steps = 0.05 * np.array([1, 1j, -1, -1j])
        return sum(step * chart.around(x + step.real, y + step.imag, 0.02).mean() for step in steps)

    for y in [0.8, 0.4, 0, -0.4, -0.8]:
        real, *mapped = (brighter_side(x, y) for x in columns)
        assert np.angle(np.array(mapped) / real, deg=True) == pytest.approx(0, abs=10)
