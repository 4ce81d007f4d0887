from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from glimt import _core
from glimt.datasets._writer import Labelled, LabelWriter

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from glimt._image import Image
    from glimt._options import Path
    from glimt._scene import Scene


class CocoWriter(LabelWriter):
    """Writes annotations.json and the folder images, for instance segmentation and detection.

    `categories` are names that are numbered from 1 in that order, so that several sets agree.
    """

    __module__ = "glimt.datasets"

    def __init__(self, folder: Path, *, categories: Sequence[str] = ()) -> None:
        super().__init__(folder, ["annotations.json"], categories)
        self._images: list[dict[str, Any]] = []
        self._annotations: list[dict[str, Any]] = []

    def _add_labelled(self, scene: Scene, image: Image, viewing: dict[str, Any], labelled: Labelled) -> None:
        height, width, _ = image._picture.shape()
        name = f"images/{self._count:06}.png"
        self._write({name: self._png_of(image)})
        self._images.append({"id": self._count + 1, "file_name": name, "width": width, "height": height})
        for category, seen in labelled:
            if seen.box_visible:
                self._annotations.append(
                    {
                        "id": len(self._annotations) + 1,
                        "image_id": self._count + 1,
                        "category_id": category,
                        "segmentation": {
                            "size": [height, width],
                            "counts": _compressed(_run_lengths(seen.mask_visible)),
                        },
                        "area": len(seen._visible_pixels),
                        "bbox": seen.box_visible,
                        "iscrowd": 0,
                    }
                )

    def _index(self) -> dict[str, object]:
        categories = [{"id": number, "name": str(name), "supercategory": ""} for name, number in self._numbers.items()]
        contents = {
            "info": {"description": f"rendered by glimt {_core.version}"},
            "licenses": [],
            "categories": categories,
        }
        return {"annotations.json": contents | {"images": self._images, "annotations": self._annotations}}


def _run_lengths(mask: NDArray[np.bool_]) -> list[int]:
    """Down the columns, starting with a run of zeros."""
    import numpy as np

    changes = np.flatnonzero(np.diff(mask.ravel(order="F"), prepend=False))
    return list(np.diff([0, *changes, mask.size]).tolist())


def _compressed(runs: list[int]) -> str:
    """COCO's string: from the fourth on, each run less the one two before; as signed LEB128 in digits of five bits."""
    digits = []
    for i, run in enumerate(runs):
        value = run - runs[i - 2] if i > 2 else run
        while not -16 <= value < 16:
            digits.append(value & 31 | 32)
            value >>= 5
        digits.append(value & 31)
    return "".join(chr(ord("0") + digit) for digit in digits)
