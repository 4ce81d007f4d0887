"""An object's silhouette, with the part that the frame cuts off."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from glimt._annotations import Annotation
    from glimt._scene import Scene


def silhouette_of(
    scene: Scene, viewing: dict[str, Any], camera: dict[str, Any], seen: Annotation, vertices: NDArray[np.float64]
) -> NDArray[np.int64]:
    """The (x, y) of its pixels, up to a frame away on each side as in BOP. `vertices` are in the camera's space."""
    import numpy as np

    size, lens = np.array(seen._shape[::-1]), np.array(camera["K"])
    low, high = -size, 2 * size
    if len(vertices) and vertices[:, 2].min() > 0:
        corners = (vertices / vertices[:, 2:] @ lens.T)[:, :2]
        margin = 1 + 0.01 * np.ptp(corners, axis=0)  # Round shapes bulge out of their meshes.
        low, high = np.clip([corners.min(axis=0) - margin, corners.max(axis=0) + margin + 1], low, high).astype(int)
    pixels = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T
    beyond = pixels[((pixels < 0) | (pixels >= size)).any(axis=1)]
    to_world = np.transpose(camera["R"])
    directions = np.c_[beyond, np.ones(len(beyond))] @ (to_world @ np.linalg.inv(lens)).T
    hits = scene.trace_all(-to_world @ camera["t"], directions, **viewing)
    first, end = seen._objects
    cut_off = beyond[np.unique(hits.ray[(hits.object >= first) & (hits.object < end)])]
    return np.concatenate([np.argwhere(seen.mask)[:, ::-1], cut_off])
