"""The labels of the objects in one view."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Box = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Annotation:
    """One object in view. Its masks are of the pixels' centres, as the id pass is."""

    __module__ = "glimt"

    name: str
    id: int
    category: str | int | None
    R: NDArray[np.float64] = field(repr=False)
    """The rotation from the object to OpenCV's camera. The object's scale, and any mirroring along x, are not in it."""
    t: NDArray[np.float64] = field(repr=False)
    box: Box
    """X, y, width and height of `mask`."""
    box_visible: Box | None
    """The same of `mask_visible`; None if that is empty."""
    visible_share: float
    _is_mirrored: bool = field(repr=False)
    _objects: tuple[int, int] = field(repr=False)
    _shape: tuple[int, int] = field(repr=False)
    _pixels: NDArray[np.uint32] = field(repr=False)
    _visible_pixels: NDArray[np.uint32] = field(repr=False)

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Where it would be seen if it were alone."""
        return _mask_of(self._pixels, self._shape)

    @cached_property
    def mask_visible(self) -> NDArray[np.bool_]:
        return _mask_of(self._visible_pixels, self._shape)


def annotations_of(shape: tuple[int, int], camera: NDArray[np.float64], objects: list[Any]) -> list[Annotation]:
    """From what `_core.Scene.annotate` gives."""
    import numpy as np

    annotations = []
    for name, number, category, indices, pose, pixels, visible in objects:
        axes = camera[:3, :3].T @ pose[:3, :3]
        is_mirrored = bool(np.linalg.det(axes) < 0)
        left, _, right = np.linalg.svd(axes * [-1 if is_mirrored else 1, 1, 1])  # For the polar decomposition.
        translation = camera[:3, :3].T @ (pose[:3, 3] - camera[:3, 3])
        boxes = _box_of(pixels, shape), _box_of(visible, shape) if len(visible) else None
        share = len(visible) / len(pixels)
        annotations.append(
            Annotation(
                name,
                number,
                category,
                left @ right,
                translation,
                *boxes,
                share,
                is_mirrored,
                indices,
                shape,
                pixels,
                visible,
            )
        )
    return annotations


def _box_of(pixels: NDArray[np.uint32], shape: tuple[int, int]) -> Box:
    rows, columns = divmod(pixels, shape[1])
    x, y = int(columns.min()), int(rows.min())
    return x, y, int(columns.max()) - x + 1, int(rows.max()) - y + 1


def _mask_of(pixels: NDArray[np.uint32], shape: tuple[int, int]) -> NDArray[np.bool_]:
    import numpy as np

    mask = np.zeros(shape, bool)
    mask.reshape(-1)[pixels] = True
    return mask
