import numpy as np

from support import film, orthographic, quad, sky


def test_an_automatic_id_is_never_a_given_one(glimt):
    given = [None, 1, None, 6, 1]
    scene = {
        "image": film(5, 1, spp=1),
        "camera": orthographic([2, 0, 1], [2, 0, 0], height=1),
        "lights": [sky()],
        "objects": [quad([x, 0, 0], 0.4, **({"id": label} if label else {})) for x, label in enumerate(given)],
    }
    # The first gets the lowest id that is neither an object's number nor given.
    ids = [7, 1, 3, 6, 1]
    assert [thing["id"] for thing in glimt.ask("info", scene, "--json")["objects"]] == ids
    assert np.ravel(glimt.layers(scene, "--pass", "id")["id"]).tolist() == ids
