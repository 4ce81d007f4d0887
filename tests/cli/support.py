"""Runs the program as a user would, and builds small scenes for it. Images are rows x columns x 3, top row first."""

import ctypes.util
import json
import os
import re
import shutil
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("GLIMT", ROOT / "build/glimt")).resolve()
SHARED = Path(os.environ.get("GLIMT_SHARED_DIR", ROOT.parent / "shared")).resolve()
# The address sanitizer reserves terabytes, so neither QEMU nor a cap on the address space can hold it.
IS_SANITIZED = "GLIMT_SANITIZED" in os.environ
HAS_SYSTEM_DENOISER = ctypes.util.find_library("OpenImageDenoise") is not None
needs_denoiser = pytest.mark.skipif(
    not HAS_SYSTEM_DENOISER and not (PROGRAM.parent / "denoiser").exists(), reason="needs Open Image Denoise"
)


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

    def copy_examples(self):
        """The folders that the manual names. They are not linked, since a test may write in them."""
        for name in ("examples", "scenes"):
            shutil.copytree(ROOT / name, self.folder / name)

    def command(self, *arguments):
        """The words of a command line. A dict among the arguments is saved as scene.json."""
        return [str(PROGRAM), *(self.write("scene.json", a) if isinstance(a, dict) else str(a) for a in arguments)]

    def run(self, *arguments, status=0, stdin="", timeout=120):
        """The finished process, which must have ended with `status`."""
        done = subprocess.run(
            self.command(*arguments), cwd=self.folder, input=stdin, capture_output=True, text=True, timeout=timeout
        )
        self.keep_seeds(stdin)
        assert done.returncode == status, done.stderr
        return done

    def keep_seeds(self, rays=""):
        """For scripts/fuzz: the small files that have been read or written."""
        if not (seeds := os.environ.get("GLIMT_SEEDS")):
            return
        small = [path for path in self.folder.iterdir() if os.path.isfile(path) and path.stat().st_size < 1 << 14]
        for suffix, content in [(".rays", rays[:2000].encode()), *((path.suffix, path.read_bytes()) for path in small)]:
            kind = ".image" if suffix in {".png", ".jpg", ".tga", ".hdr", ".pfm", ".exr", ".tif"} else suffix
            Path(seeds, f"{zlib.crc32(content)}{kind}").write_bytes(content)

    def render(self, scene, *flags, warns=False):
        """The linear image. A warning fails unless it is expected, or explains an image that is indeed black."""
        done = self.run("render", scene, "-o", "image.pfm", "--quiet", *flags)
        image = read_pfm(self.folder / "image.pfm")
        explanation = r".*: warning: the picture is black: .*\n(  fix: .*\n)?"
        assert bool(done.stderr if image.any() else re.sub(explanation, "", done.stderr)) == warns, done.stderr
        return image

    def layers(self, scene, *flags):
        """The colour and the passes by name, as rows x columns x channels. Their file is left as image.exr."""
        assert self.run("render", scene, "-o", "image.exr", "--quiet", *flags).stderr == ""
        layers = {}
        for name, values in sorted(
            read_exr(self.folder / "image.exr").items(), key=lambda c: "RGBAUVXYZD".index(c[0][-1])
        ):
            if name != "Z":  # A copy of depth.Z.
                layers.setdefault(name.rpartition(".")[0] or "color", []).append(values)
        return {name: np.stack(channels, 2) for name, channels in layers.items()}

    def start(self, *arguments):
        """The running process. Its standard error is a pipe."""
        return subprocess.Popen(self.command(*arguments), cwd=self.folder, stderr=subprocess.PIPE, text=True)

    def bytes_of(self, name):
        return (self.folder / name).read_bytes()

    def ask(self, *arguments):
        """The one line of JSON that a command prints."""
        return json.loads(self.run(*arguments).stdout)

    def trace(self, scene, rays, *flags):
        """The answer to each ray, which is a list of 6 or 8 numbers."""
        lines = "".join(" ".join(repr(float(number)) for number in ray) + "\n" for ray in rays)
        return [json.loads(line) for line in self.run("trace", scene, *flags, stdin=lines).stdout.splitlines()]


def wait_until(condition, seconds=60):
    """Returns the condition's value once it is true."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)
    return value


def read_pfm(path):
    with open(path, "rb") as file:
        channels = {b"PF\n": 3, b"Pf\n": 1}[file.readline()]
        width, height = map(int, file.readline().split())
        order = "<" if float(file.readline()) < 0 else ">"
        return np.fromfile(file, order + "f4").reshape(height, width, channels)[::-1].astype(float)


def blocks(page, kinds):
    """The fenced blocks of a page of the manual, in the languages that the pattern matches."""
    return re.findall(rf"^```(?:{kinds})\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def code_of(page, kind):
    return "".join(blocks(page, kind))


def read_exr_header(path):
    """The attributes as bytes, and all that follows them, by the format's specification."""
    data = path.read_bytes()
    assert data[:8] == b"v/1\x01\x02\0\0\0"
    header, rest = {}, data[8:]
    while rest[0]:
        name, _, rest = rest.split(b"\0", 2)
        size = int.from_bytes(rest[:4], "little")
        header[name.decode()], rest = rest[4 : 4 + size], rest[4 + size :]
    return header, rest[1:]


def read_exr(path):
    """The channels of a ZIP-compressed file of scanlines, each of floats or unsigned integers."""
    header, rest = read_exr_header(path)
    assert header["compression"] == b"\3"
    channels = re.findall(rb"([\w.]+)\0([\0\2])\0\0\0.{12}", header["channels"], re.DOTALL)
    left, first, right, bottom = struct.unpack("<4i", header["dataWindow"])
    width, height = right - left + 1, bottom - first + 1
    rest, data = rest[8 * ((height + 15) // 16) :], b""
    while rest:
        top, size = struct.unpack("<2i", rest[:8])
        block, rest = rest[8 : 8 + size], rest[8 + size :]
        if size < 4 * len(channels) * width * min(16, bottom + 1 - top):
            deltas = np.frombuffer(zlib.decompress(block), np.uint8)
            block = (np.cumsum(deltas.astype(int) - 128) + 128).astype(np.uint8).reshape(2, -1).T.tobytes()
        data += block
    lines = np.frombuffer(data, "<u4").reshape(height, len(channels), width)
    return {name.decode(): lines[:, i].view("<f4" if kind[0] else "<u4") for i, (name, kind) in enumerate(channels)}


def png_of(width, height, rows, color_type=0, is_interlaced=False):
    """A file of 8 bits a channel, whether or not the filtered rows fill it."""
    header = struct.pack(">IIBBBBB", width, height, 8, color_type, 0, 0, is_interlaced)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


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


def keys(name, *values, step=1):
    """Keyframes that give `name` these values, `step` seconds apart."""
    return [{"time": i * step, name: value} for i, value in enumerate(values)]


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


def lit_room(width=32, height=32, spp=64):
    """A diffuse box, open towards the camera, with a ball and a lamp in it."""
    walls = [([0, -1, 0], FACING_UP), ([0, 1, 0], FACING_DOWN), ([0, 0, -1], 0), ([-1, 0, 0], 90), ([1, 0, 0], -90)]
    return {
        "image": {"width": width, "height": height, "spp": spp, "seed": 3},
        "camera": {"position": [0, 0, 3.4]},
        "materials": {"lamp": lamp(8), "clay": {"color": [0.8, 0.3, 0.2]}},
        "objects": [
            *(quad(center, rotate=rotate) for center, rotate in walls),
            sphere([0.2, -0.6, 0], 0.4, material="clay"),
            quad([0, 0.99, 0], 0.3, rotate=FACING_DOWN, material="lamp"),
        ],
    }
