import numpy as np
import pytest

from support import FACING_DOWN, FACING_UP, film, floor, lamp, lit_room, quad, sky, sphere

BULB = {"type": "point", "name": "bulb", "position": [0, 3, 0]}


def scene(*objects, **keys):
    return {
        "image": film(16, spp=2),
        "camera": {"position": [0, 2, 5], "target": [0, 0, 0]},
        "materials": {"lamp": lamp(), "soot": {"color": 0}},
        "objects": list(objects),
    } | keys


def findings(glimt, scene, *flags):
    message = glimt.run(scene, "-o", "a.png", "--quiet", *flags).stderr
    assert (glimt.folder / "a.png").exists()
    return message.replace('"', "'")


CASES = {
    "the scene has no light": scene(sphere()),
    "the scene's lights give no light": scene(sphere(), lights=[sky(0)]),
    "is inside the object 'dome'": scene(sphere(radius=9, name="dome"), lights=[sky()]),
    "is inside the object 'crate'": scene({"shape": "box", "scale": 9, "name": "crate"}, lights=[sky()]),
    "the camera faces away from everything": scene(sphere([0, 2, 9]), lights=[sky()]),
    "the emitter 'panel' faces away": scene(floor(), quad([0, 4, 0], rotate=FACING_UP, material="lamp", name="panel")),
    "the light 'bulb' is inside the object 'shade'": scene(
        floor(), sphere([0, 3, 0], 0.2, name="shade"), lights=[BULB]
    ),
    "no light leaves what the camera sees, such as 'coal'": scene(floor(material="soot", name="coal"), lights=[BULB]),
}


@pytest.mark.parametrize("cause", CASES)
def test_a_black_or_blank_picture_is_explained(glimt, cause):
    message = findings(glimt, CASES[cause])
    assert cause in message
    assert message.count("warning: the picture is") == 1
    assert "fix: " in message


@pytest.mark.parametrize(
    ("sound", "flags"),
    [
        (scene(floor(), quad([0, 4, 0], rotate=FACING_DOWN, material="lamp")), ()),
        (scene(sphere(radius=9), lights=[BULB]), ()),
        (scene(lights=[sky()]), ()),
        (lit_room(64, 16, spp=2), ("--crop", "0,0,4,4")),
    ],
    ids=["a lamp", "a lit room", "a sky", "a black corner"],
)
def test_a_sound_picture_gets_no_warning(glimt, sound, flags):
    assert findings(glimt, sound, *flags) == ""


def test_strict_fails_on_a_black_picture(glimt):
    assert "error: the picture is black" in glimt.run(scene(sphere()), "--strict", status=1).stderr


def test_samples_that_are_not_finite_are_blamed_on_their_material(glimt):
    nova = {"emission": {"texture": glimt.write("nova.pfm", np.full((2, 2, 3), 3e38))}}
    broken = scene(
        floor(material="clay"), sphere(material="nova"), materials={"clay": {}, "nova": nova}, lights=[sky()]
    )
    assert "not finite, and were left out: the material 'nova' made them" in findings(glimt, broken)
    assert np.isfinite(glimt.render(broken, warns=True)).all()
