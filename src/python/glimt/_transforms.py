"""Cameras from and for a transforms.json, as NeRF, instant-ngp and nerfstudio have it."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Any

from glimt import _core
from glimt._calibration import Camera, lens_keys, read_bytes
from glimt._errors import input_error, warn

# Between OpenCV's camera axes and OpenGL's, which the file has.
_FLIP = (1, -1, -1)
_PINHOLES = ("OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL")
_NERFSTUDIO_ORDER = ("k1", "k2", "k3", "k4", "p1", "p2")
_SYNTHETIC_SIZE = (800, 800)


def read_transforms(path: Path) -> list[Camera]:
    """A camera for each frame, in the file's order."""
    try:
        root = json.loads(read_bytes(path))
    except json.JSONDecodeError as error:
        raise input_error(path, f"this is not JSON: {error.msg}", line=error.lineno) from None
    except UnicodeDecodeError:
        raise input_error(path, "this is not JSON: it is not UTF-8") from None
    if not isinstance(root, dict) or not isinstance(root.get("frames"), list) or not root["frames"]:
        raise input_error(path, 'a transforms.json needs a list of "frames"')
    cameras, guessed, names = [], 0, set()
    for index, frame in enumerate(root["frames"]):
        try:
            keys = {key: value for key, value in (root | frame).items() if value is not None}
            name = str(keys.get("file_path", f"frame{index}")).removeprefix("./")
            size = _size_of(keys, path.parent / name.replace("\\", "/"))
            guessed += size is None
            name = f"{name} (frame {index})" if name in names else name
            names.add(name)
            cameras.append({"name": name, **_lens(keys, size or _SYNTHETIC_SIZE), **_pose(keys["transform_matrix"])})
        except KeyError as error:
            raise input_error(path, f'frame {index} has no "{error.args[0]}"') from None
        except (TypeError, ValueError, ArithmeticError) as error:
            raise input_error(path, f"frame {index}: {error}") from None
    if guessed:
        warn(f'{path}: warning: {guessed} frames have no "w" and "h", and no image, so they get NeRF\'s 800 x 800')
    return cameras


def _size_of(keys: dict[str, Any], image: Path) -> tuple[int, int] | None:
    if "w" in keys or "h" in keys:
        return round(float(keys["w"])), round(float(keys["h"]))
    found = next((file for file in (image, Path(f"{image}.png")) if file.is_file()), None)
    return _core.image_size(found) if found else None


def _lens(keys: dict[str, Any], size: tuple[int, int]) -> Camera:
    keys = dict(zip(_NERFSTUDIO_ORDER, keys.get("distortion_params", ()), strict=False)) | keys
    model = keys.get("camera_model", "OPENCV_FISHEYE" if keys.get("is_fisheye") else "OPENCV")
    if model == "EQUIRECTANGULAR":
        return {"type": "panorama", "size": list(size)}
    if model not in (*_PINHOLES, "OPENCV_FISHEYE"):
        raise ValueError(f"the camera_model {model} is not one of OpenCV's")
    if model in _PINHOLES and keys.get("k4"):
        raise ValueError("k4 is only for the camera_model OPENCV_FISHEYE")

    def focal_length(axis: str, side: int) -> float | None:
        if f"fl_{axis}" in keys:
            return float(keys[f"fl_{axis}"])
        angle = keys.get(f"camera_angle_{axis}")
        return None if angle is None else side / 2 / math.tan(float(angle) / 2)

    x, y = focal_length("x", size[0]), focal_length("y", size[1])
    if not (either := x or y):
        raise ValueError('it has no "fl_x" and no "camera_angle_x"')
    centre = float(keys.get("cx", size[0] / 2)), float(keys.get("cy", size[1] / 2))
    distortion = [float(keys.get(key, 0)) for key in _coefficient_names(model not in _PINHOLES)]
    return lens_keys(size, (x or either, y or either), centre, distortion, model not in _PINHOLES)


def _coefficient_names(is_fisheye: bool) -> tuple[str, ...]:
    return ("k1", "k2", "k3", "k4") if is_fisheye else ("k1", "k2", "p1", "p2", "k3")


def _pose(matrix: list[list[float]]) -> Camera:
    if len(matrix) not in (3, 4) or any(len(row) != 4 for row in matrix):
        raise ValueError('"transform_matrix" must have 4 rows of 4 numbers')
    if len(matrix) == 4 and any(abs(float(number)) > 1e-6 for number in matrix[3][:3]):
        raise ValueError('the last row of "transform_matrix" must be [0, 0, 0, 1]')
    axes = [[float(row[i]) * _FLIP[i] for row in matrix[:3]] for i in range(3)]
    rotation = [[part / math.hypot(*axis) for part in axis] for axis in axes]  # Some files scale the whole matrix.
    return {"R": rotation, "t": [-sum(part * float(matrix[k][3]) for k, part in enumerate(row)) for row in rotation]}


def frame_keys(camera: Camera, width: int, height: int) -> tuple[dict[str, Any], list[list[float]]]:
    """The intrinsics and the "transform_matrix" of one of an image's `cameras`. Raises ValueError if it has none."""
    if "K" not in camera:
        raise ValueError("a transforms.json holds no orthographic camera and no panorama")
    is_fisheye = camera.get("type") == "fisheye"
    (fx, skew, cx), (_, fy, cy), _ = camera["K"]
    names, distortion = _coefficient_names(is_fisheye), camera.get("distortion", [0.0] * 4)
    if skew or any(distortion[len(names) :]):
        raise ValueError(f"a transforms.json holds no skew, and no distortion but {', '.join(names)}")
    lens: dict[str, Any] = {"camera_model": "OPENCV_FISHEYE" if is_fisheye else "OPENCV", "w": width, "h": height}
    lens |= {"camera_angle_x": 2 * math.atan(width / 2 / fx), "fl_x": fx, "fl_y": fy, "cx": cx + 0.5, "cy": cy + 0.5}
    lens |= dict(zip(names, distortion, strict=False))
    rotation, translation = camera["R"], camera["t"]
    rows = [
        [*(rotation[k][i] * _FLIP[k] for k in range(3)), -sum(rotation[k][i] * translation[k] for k in range(3))]
        for i in range(3)
    ]
    return lens, [*rows, [0, 0, 0, 1]]
