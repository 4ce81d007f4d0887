"""Cameras from a COLMAP model, in text or binary (https://colmap.github.io/format.html)."""

from __future__ import annotations

import io
import math
import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from glimt._calibration import Camera, lens_keys, read_bytes
from glimt._errors import input_error

T = TypeVar("T")


class Model(NamedTuple):
    number: int
    focal_lengths: int
    coefficients: int


# Their parameters are the focal lengths, the principal point, and the first of OpenCV's distortion coefficients.
MODELS = {
    "SIMPLE_PINHOLE": Model(0, 1, 0),
    "PINHOLE": Model(1, 2, 0),
    "SIMPLE_RADIAL": Model(2, 1, 1),
    "RADIAL": Model(3, 1, 2),
    "OPENCV": Model(4, 2, 4),
    "OPENCV_FISHEYE": Model(5, 2, 4),
    "FULL_OPENCV": Model(6, 2, 8),
    "SIMPLE_RADIAL_FISHEYE": Model(8, 1, 1),
    "RADIAL_FISHEYE": Model(9, 1, 2),
    "SIMPLE_FISHEYE": Model(14, 1, 0),
    "FISHEYE": Model(15, 2, 0),
}


def read_model(folder: Path, suffix: str) -> list[Camera]:
    """A camera for each of its images, in the order of their names."""
    cameras, images = folder / f"cameras{suffix}", folder / f"images{suffix}"
    if suffix == ".bin":
        lenses = dict(_records(cameras, _binary_lens))
        views = _records(images, lambda file: _binary_view(file, lenses))
    else:
        lenses = dict(_parsed_lines(cameras, _text_lens))
        views = [view for view in _parsed_lines(images, lambda line: _text_view(line, lenses)) if view]
    if not views:
        raise input_error(images, "the model has no images")
    return sorted(views, key=lambda view: str(view["name"]))


def _model_named(name: str) -> Model:
    if name not in MODELS:
        raise ValueError(f"the camera model {name} is not one of OpenCV's: undistort the images with COLMAP first")
    return MODELS[name]


def _lens(name: str, width: int, height: int, numbers: Sequence[float]) -> Camera:
    _, count, coefficients = _model_named(name)
    if len(numbers) != count + 2 + coefficients or not all(map(math.isfinite, numbers)):
        raise ValueError(f"a {name} camera needs {count + 2 + coefficients} finite parameters, not {list(numbers)}")
    focal = numbers[0], numbers[count - 1]
    return lens_keys((width, height), focal, numbers[count : count + 2], numbers[count + 2 :], "FISHEYE" in name)


def _view(name: str, pose: Sequence[float], lens: int, lenses: dict[int, Camera]) -> Camera:
    if lens not in lenses:
        raise ValueError(f"the image {name!r} has the camera {lens}, which the model lacks")
    norm = math.hypot(*pose[:4])
    if not (norm > 0 and all(map(math.isfinite, pose))):
        raise ValueError(f"the pose of the image {name!r} is not a rotation and a translation")
    w, x, y, z = (part / norm for part in pose[:4])
    rotation = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
    ]
    return {"name": name, **lenses[lens], "R": rotation, "t": list(pose[4:])}


def _parsed_lines(path: Path, parse: Callable[[str], T]) -> Iterator[T]:
    for number, line in enumerate(read_bytes(path).decode("utf-8-sig", "surrogateescape").splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                yield parse(line.strip())
            except ValueError as error:
                raise input_error(path, str(error), line=number) from None


def _text_lens(line: str) -> tuple[int, Camera]:
    words = line.split()
    if len(words) < 4:
        raise ValueError("a camera must be CAMERA_ID MODEL WIDTH HEIGHT PARAMS")
    return int(words[0]), _lens(words[1], int(words[2]), int(words[3]), [float(word) for word in words[4:]])


def _text_view(line: str, lenses: dict[int, Camera]) -> Camera | None:
    """None for a line of points, which comes after each image's, but is often left out."""
    words = line.split()
    if len(words) % 3 == 0 and all(word.lstrip("-").isdecimal() for word in words[2::3]):
        return None
    if len(words) < 10:
        raise ValueError("an image must be IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME")
    return _view(line.split(maxsplit=9)[9], [float(word) for word in words[1:8]], int(words[8]), lenses)


def _unpack(file: io.BytesIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(f"<{layout}", file.read(struct.calcsize(f"<{layout}")))


def _records(path: Path, read: Callable[[io.BytesIO], T]) -> list[T]:
    data = read_bytes(path)
    file = io.BytesIO(data)
    try:
        records = [read(file) for _ in range(_unpack(file, "Q")[0])]
    except (struct.error, OverflowError):
        raise input_error(path, "the file is cut short") from None
    except ValueError as error:
        raise input_error(path, str(error)) from None
    if file.tell() != len(data):
        raise input_error(
            path, "the file is cut short" if file.tell() > len(data) else "the file goes on after its records"
        )
    return records


def _binary_lens(file: io.BytesIO) -> tuple[int, Camera]:
    lens, number, width, height = _unpack(file, "IiQQ")
    name = next((name for name, model in MODELS.items() if model.number == number), f"number {number}")
    _, count, coefficients = _model_named(name)
    return lens, _lens(name, width, height, _unpack(file, f"{count + 2 + coefficients}d"))


def _binary_view(file: io.BytesIO, lenses: dict[int, Camera]) -> Camera:
    _, *pose, lens = _unpack(file, "I7dI")
    name = b"".join(iter(lambda: _unpack(file, "c")[0], b"\0")).decode(errors="surrogateescape")
    file.seek(_unpack(file, "Q")[0] * struct.calcsize("<2dQ"), io.SEEK_CUR)
    return _view(name, pose, lens, lenses)
