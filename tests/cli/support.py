"""Runs the program as a user would, and builds small scenes for it. Images are rows x columns x 3, top row first."""

import json
import os
import re
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("GLIMT", ROOT / "build/glimt")).resolve()
SHARED = Path(os.environ.get("GLIMT_SHARED_DIR", ROOT.parent / "shared")).resolve()


class Glimt:
    """The program, working in a folder of its own. A scene is a dict in the scene file's form, or a file's path."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        """Saves text, a dict as JSON or an array as PFM, and returns the name."""
        if isinstance(content, np.ndarray):
            write_pfm(self.folder / name, content)
        else:
            text = content if isinstance(content, str) else json.dumps(content, default=lambda array: array.tolist())
            (self.folder / name).write_text(text)
        return name

    def command(self, *arguments):
        """The words of a command line. A dict among the arguments is saved as scene.json."""
        return [str(PROGRAM), *(self.write("scene.json", a) if isinstance(a, dict) else str(a) for a in arguments)]

    def run(self, *arguments, status=0, stdin="", timeout=120):
        """The finished process, which must have ended with `status`."""
        done = subprocess.run(
            self.command(*arguments), cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=timeout
        )
        assert done.returncode == status, done.stderr
        return done

    def render(self, scene, *flags, warns=False):
        """The linear image. A warning fails unless it is expected, or explains an image that is indeed black."""
        done = self.run("render", scene, "-o", "image.pfm", "--quiet", *flags)
        image = read_pfm(self.folder / "image.pfm")
        explanation = r".*: warning: the picture is black: .*\n(  fix: .*\n)?"
        assert bool(done.stderr if image.any() else re.sub(explanation, "", done.stderr)) == warns, done.stderr
        return image

    def ask(self, *arguments):
        """The one line of JSON that a command prints."""
        return json.loads(self.run(*arguments).stdout)

    def trace(self, scene, rays, *flags):
        """The answer to each ray, which is a list of 6 or 8 numbers."""
        lines = "".join(" ".join(repr(float(number)) for number in ray) + "\n" for ray in rays)
        return [json.loads(line) for line in self.run("trace", scene, *flags, stdin=lines).stdout.splitlines()]


def read_pfm(path):
    with open(path, "rb") as file:
        channels = {b"PF\n": 3, b"Pf\n": 1}[file.readline()]
        width, height = map(int, file.readline().split())
        order = "<" if float(file.readline()) < 0 else ">"
        return np.fromfile(file, order + "f4").reshape(height, width, channels)[::-1].astype(float)


def read_exr(path):
    """The channels of a ZIP-compressed file of one block of float scanlines, by the format's specification."""
    data = path.read_bytes()
    assert data[:8] == b"v/1\x01\x02\0\0\0"
    header, at = {}, 8
    while data[at]:
        name, _, rest = data[at:].split(b"\0", 2)
        size = int.from_bytes(rest[:4], "little")
        header[name], at = rest[4 : 4 + size], len(data) - len(rest) + 4 + size
    assert header[b"compression"] == b"\3"
    names = re.findall(rb"([\w.]+)\0\x02\0\0\0.{12}", header[b"channels"], re.DOTALL)
    _, _, right, bottom = struct.unpack("<4i", header[b"dataWindow"])
    deltas = np.frombuffer(zlib.decompress(data[at + 1 + 8 + 8 :]), np.uint8)
    halves = (np.cumsum(deltas.astype(int) - 128) + 128).astype(np.uint8).reshape(2, -1)
    lines = np.frombuffer(halves.T.tobytes(), "<f4").reshape(bottom + 1, len(names), right + 1)
    return {name.decode(): lines[:, i] for i, name in enumerate(names)}


def read_codes(path):
    """The 8-bit values of a PNG or JPEG file."""
    with Image.open(path) as image:
        return np.asarray(image).astype(int)


def srgb_codes(linear):
    """Before rounding."""
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def write_pfm(path, image):
    rows, columns, _ = image.shape
    path.write_bytes(b"PF\n%d %d\n-1\n" % (columns, rows) + image[::-1].astype("<f4").tobytes())


def centroid(image):
    """The image point at the centre of an image's light."""
    weights = image.sum(axis=2)
    rows, columns = np.indices(weights.shape) + 0.5
    return [np.average(columns, weights=weights), np.average(rows, weights=weights)]


def turn(axis, degrees):
    return {"axis": axis, "degrees": degrees}


FACING_UP = turn([1, 0, 0], -90)
FACING_DOWN = turn([1, 0, 0], 90)


def quad(center=(0, 0, 0), half_side=1, **keys):
    """A square that faces +z, unless it is given a `rotate`."""
    return {"shape": "quad", "translate": center, "scale": half_side, **keys}


def sphere(center=(0, 0, 0), radius=1, **keys):
    return {"shape": "sphere", "translate": center, "radius": radius, **keys}


def floor(**keys):
    """The unbounded plane y = 0, facing up. Its albedo is 0.5 unless it is given a `material`."""
    return {"shape": "plane", "rotate": FACING_UP, **keys}


def lamp(radiance=1):
    """A material that emits and does not reflect."""
    return {"color": 0, "emission": radiance}


def sky(radiance=1):
    return {"type": "environment", "radiance": radiance}


def film(width, height=None, *, spp, **keys):
    """Image settings with a box filter, so that each pixel shows its own square and no more."""
    return {"width": width, "height": height or width, "spp": spp, "filter": "box", **keys}


def orthographic(position, target=(0, 0, 0), height=2, **keys):
    return {"type": "orthographic", "position": position, "target": target, "height": height, **keys}


def calibrated(fx, fy, cx, cy, **keys):
    return {"K": [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], **keys}


def from_above(altitude, height=2):
    """An orthographic camera over the origin. The image's right is +x and its bottom is +z."""
    return orthographic([0, altitude, 0], height=height, up=[0, 0, -1])
