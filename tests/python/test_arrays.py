"""Meshes, textures and numbers from NumPy."""

import numpy as np
import pytest
from PIL import Image as Png

import glimt
from support import film, orthographic, quad, sky

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
FACES = np.array([[0, 1, 2], [0, 2, 3]])


def showing(texture, width=4, height=3, **keys):
    """A glowing card that fills the picture with a texel in each pixel."""
    return {
        "image": film(width, height, spp=1),
        "camera": orthographic([0, 0, 1]),
        "materials": {"card": {"color": 0, "emission": {"texture": texture, "filter": "nearest", **keys}}},
        "objects": [quad(half_side=[width / height, 1, 1], material="card")],
    }


@pytest.mark.parametrize(
    "dress", [np.float32, np.float64, np.asfortranarray, lambda a: np.repeat(a, 2, 0)[::2], lambda a: a.astype(">f8")]
)
@pytest.mark.parametrize("index_type", [np.uint8, np.int32, np.uint64])
def test_a_mesh_of_arrays_is_the_mesh_of_lists(dress, index_type):
    def render(**mesh):
        scene = {"image": film(8, spp=4), "objects": [{"shape": "mesh", **mesh}], "lights": [sky()]}
        image = glimt.load(scene).render(passes=["uv", "normal"])
        return np.dstack([image.color, image["uv"], image["normal"]])

    random = np.random.default_rng(1)
    mesh = {
        "positions": SQUARE,
        "uvs": random.random((4, 2)),
        "normals": np.add(SQUARE, [0, 0, 4]),
        "colors": random.random((4, 3)),
    }
    mesh = {key: array.astype(np.float32).astype(float) for key, array in mesh.items()}
    of_lists = render(triangles=FACES.tolist(), **{key: array.tolist() for key, array in mesh.items()})
    assert np.array_equal(
        render(triangles=FACES.astype(index_type), **{key: dress(a) for key, a in mesh.items()}), of_lists
    )


def test_floats_are_linear_and_the_first_row_is_the_top():
    texels = np.random.default_rng(2).random((3, 4, 3)) * 5
    np.testing.assert_allclose(glimt.load(showing(texels)).render().color, texels, rtol=1e-5)
    np.testing.assert_allclose(glimt.load(showing(texels[..., 0])).render().color[..., 2], texels[..., 0], rtol=1e-5)


def test_bytes_are_read_as_a_file_of_them_is(cli):
    texels = np.random.default_rng(3).integers(0, 256, (3, 4, 3), np.uint8)
    Png.fromarray(texels).save("texels.png")
    expected = cli.render(showing("texels.png"))
    for same in (texels, Png.fromarray(texels), cli.folder / "texels.png"):
        assert np.array_equal(glimt.load(showing(same)).render().color, expected)
    np.testing.assert_allclose(glimt.load(showing(texels.astype(np.uint16) * 257)).render().color, expected, atol=1e-5)


def test_an_environment_may_be_an_array():
    blue = np.broadcast_to([0.0, 0.5, 2], (4, 8, 3))
    bare = {"image": film(2, spp=1), "camera": {}}
    for image in (
        glimt.load(bare).render(env=blue),
        glimt.load({**bare, "lights": [{"type": "environment", "file": blue}]}).render(),
    ):
        np.testing.assert_allclose(image.color, blue[:2, :2], rtol=1e-6)


def test_any_number_or_list_may_be_numpys_and_later_changes_do_not_reach_the_scene():
    matrix = np.eye(4)
    matrix[2, 3] = -3
    scene = glimt.load(
        {
            "objects": (
                {"shape": "sphere", "radius": np.float32(0.5), "id": np.int64(4), "matrix": matrix, "name": None},
            )
        }
    )
    matrix[2, 3] = -9
    hits = scene.trace([0, 0, 0], [0, 0, -1])
    assert (hits.t, hits.id) == (2.5, 4)


def holding_itself():
    group = {}
    group["children"] = [group]
    return group


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        (
            {"positions": SQUARE * [1, np.nan, 1]},
            r'scene.objects\[1\]: error: an item in row 0 of "positions" is not a number',
        ),
        ({"positions": SQUARE[:, :2]}, 'row 0 of "positions" must be a list of 3 numbers, not of 2'),
        ({"positions": SQUARE.ravel()}, "must be a list of 3 numbers, not a number"),
        ({"triangles": np.add(FACES, [0, 0, 1])}, 'an item in row 1 of "triangles" is the index 4, but'),
        ({"triangles": FACES - 1}, "must be at least 0, not -1"),
        ({"triangles": FACES / 2}, "must be a whole number"),
        ({"uvs": np.zeros((3, 2))}, "one for each position"),
        ({"rotate": {"axis": np.zeros(3)}}, r'scene.objects\[1\].rotate: error: "axis" must not be zero'),
        ({"scale": float("inf")}, "beyond the limit"),
        ({"scale": 1j}, r"scene.objects\[1\].scale: error: this complex is not"),
        ({3: 4}, "a key must be a string, not 3"),
        ({"children": [holding_itself()]}, "holds itself"),
    ],
)
def test_a_fault_in_a_dict_is_found_by_its_path(thing, message):
    with pytest.raises(glimt.InputError, match=message):
        glimt.load({"objects": [quad(), {"shape": "mesh", "positions": SQUARE, "triangles": FACES, **thing}]})


@pytest.mark.parametrize(
    ("texels", "message"),
    [
        (np.zeros((3, 8, 8)), "1 to 4 channels, not 3 x 8 x 8"),
        (np.zeros(5), "1 to 4 channels, not 5"),
        (np.zeros((0, 4, 3)), "4 x 0"),
        (np.zeros((2, 2, 3), int), "must hold uint8, uint16 or floating-point numbers"),
        (np.array([[0, 0], [1e300, 0]]), r"pixel \(0, 1\) is not a finite number"),
    ],
)
def test_a_bad_texture_is_refused(texels, message):
    with pytest.raises(glimt.InputError, match=message):
        glimt.load(showing(texels))
