from __future__ import annotations

import errno
import pathlib
from typing import TYPE_CHECKING, Any

from glimt._colmap import read_model
from glimt._errors import input_error
from glimt._transforms import read_transforms

if TYPE_CHECKING:
    from glimt._options import Path


def read_cameras(path: Path) -> list[dict[str, Any]]:
    """The cameras of a COLMAP model or of a transforms.json, for a scene's "cameras" or for `set_camera`.

    The path is that file, one of the model's, or a folder that holds either. Each camera is named for its image, and
    has that image's size. The world's axes stay as they are.
    """
    path = pathlib.Path(path)
    if not path.exists():
        raise input_error(path, "there is no such file or folder", system_error=errno.ENOENT)
    if not path.is_dir():
        return read_model(path.parent, path.suffix) if path.suffix in (".bin", ".txt") else read_transforms(path)
    models = [
        f"{folder}cameras{suffix}" for folder in ("", "0/", "sparse/", "sparse/0/") for suffix in (".bin", ".txt")
    ]
    for name in ("transforms.json", "transforms_train.json", *models):
        if (path / name).is_file():
            return read_cameras(path / name)
    raise input_error(path, "the folder has no transforms.json and no COLMAP model", "name the file itself")
