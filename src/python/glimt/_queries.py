"""The answers of the queries."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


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
class Crossings(Hits):
    """A hit for each crossing of a surface, in order of ray and t."""

    ray: NDArray[np.int64]
    """The index of its ray, counted in C order."""


@dataclass(frozen=True, eq=False)
class NearestPoints:
    """The point of any surface that is nearest to each point. In an empty scene the distance is infinite."""

    distance: NDArray[np.float64]
    position: NDArray[np.float64]
    object: NDArray[np.int32]
    """An index into `Scene.objects`."""
    primitive: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Sightings:
    """Where the camera sees each point."""

    pixel: NDArray[np.float64]
    """The image point (x, y); NaN behind the camera."""
    depth: NDArray[np.float64]
    in_frame: NDArray[np.bool_]
    visible: NDArray[np.bool_]
