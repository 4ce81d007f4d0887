"""What the readers of cameras share."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from glimt._errors import input_error

Camera = dict[str, Any]


def lens_keys(
    size: Sequence[int], focal: Sequence[float], centre: Sequence[float], distortion: Sequence[float], is_fisheye: bool
) -> Camera:
    """`centre` is from the image's corner, as in COLMAP and nerfstudio. `distortion` is in OpenCV's order."""
    keys: Camera = {"type": "fisheye"} if is_fisheye else {}
    keys |= {"size": list(size), "K": [[focal[0], 0, centre[0] - 0.5], [0, focal[1], centre[1] - 0.5], [0, 0, 1]]}
    if is_fisheye or any(distortion):
        # These are fitted where there were features, and often fold back in the corners.
        keys |= {"distortion": [*distortion, *[0.0] * (4 - len(distortion))], "allow_fold": True}
    return keys


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise input_error(path, f"cannot read the file: {error.strerror}", system_error=error.errno or 0) from None
