from __future__ import annotations

from typing import TYPE_CHECKING, Any

from glimt._errors import input_error
from glimt._transforms import frame_keys
from glimt.datasets._writer import Writer

if TYPE_CHECKING:
    from glimt._image import Image
    from glimt._options import Path
    from glimt._scene import Scene


class NerfWriter(Writer):
    """Writes transforms.json and the folder views, as nerfstudio and instant-ngp read them."""

    __module__ = "glimt.datasets"

    def __init__(self, folder: Path) -> None:
        super().__init__(folder, ["transforms.json"])
        self._lenses: list[dict[str, Any]] = []
        self._frames: list[dict[str, Any]] = []

    def _add(self, scene: Scene, image: Image, viewing: dict[str, Any]) -> None:
        height, width, _ = image._picture.shape()
        try:
            lens, matrix = frame_keys(image.cameras[0], width, height)
        except ValueError as error:
            raise input_error(self._folder, str(error)) from None
        name = f"views/{self._count:06}.png"
        self._write({name: self._png_of(image)})
        self._lenses.append(lens)
        self._frames.append({"file_path": name, "transform_matrix": matrix})

    def _index(self) -> dict[str, object]:
        # nerfstudio takes a key from the frames only if the top level lacks it.
        common = {
            key: value for key, value in self._lenses[0].items() if all(lens.get(key) == value for lens in self._lenses)
        }
        frames = [
            frame | {key: value for key, value in lens.items() if key not in common}
            for frame, lens in zip(self._frames, self._lenses, strict=True)
        ]
        return {"transforms.json": common | {"frames": frames}}
