"""The arrays that go into and come out of trace, pick and project."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Hits:
    """What each ray meets first. On a miss `t` is infinite, the other floats are NaN, indices are -1 and `id` is 0."""

    hit: NDArray[np.bool_]
    t: NDArray[np.float64]
    """In lengths of the direction as it was given."""
    position: NDArray[np.float64]
    normal: NDArray[np.float64]
    """The geometric one, on the front side."""
    front: NDArray[np.bool_]
    barycentric: NDArray[np.float64]
    uv: NDArray[np.float64]
    object: NDArray[np.int32]
    """An index into `Scene.objects`."""
    id: NDArray[np.uint32]
    """As the id pass has it."""
    primitive: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Sightings:
    """Where the camera sees each point."""

    pixel: NDArray[np.float64]
    """The image point (x, y); NaN behind the camera."""
    depth: NDArray[np.float64]
    in_frame: NDArray[np.bool_]
    visible: NDArray[np.bool_]


Answers = TypeVar("Answers", Hits, Sightings)


def empty_hits(count: int) -> Hits:
    return Hits(*_empty(count, "?", "f8", "3f8", "3f8", "?", "3f8", "2f8", "i4", "u4", "i8"))


def empty_sightings(count: int) -> Sightings:
    return Sightings(*_empty(count, "2f8", "f8", "?", "?"))


def _empty(count: int, *types: str) -> list[NDArray[Any]]:
    import numpy as np

    return [np.empty(count, kind) for kind in types]


def as_rows(**named: tuple[ArrayLike, tuple[int, ...]]) -> tuple[tuple[int, ...], list[NDArray[np.float64]]]:
    """Broadcasts arrays, each of items of the shape beside it. Gives their common shape, and their items."""
    import numpy as np

    arrays = [(np.asarray(values, np.float64), item) for values, item in named.values()]
    for name, (array, item) in zip(named, arrays, strict=True):
        if item and array.shape[-1:] != item:
            raise ValueError(f"{name} must have {item[0]} numbers along its last axis, but its shape is {array.shape}")
    shape = np.broadcast_shapes(*(array.shape[: array.ndim - len(item)] for array, item in arrays))
    return shape, [np.broadcast_to(array, shape + item).reshape(-1, *item) for array, item in arrays]


def shaped(answers: Answers, shape: tuple[int, ...]) -> Answers:
    return type(answers)(*(array.reshape(shape + array.shape[1:]) for array in vars(answers).values()))
