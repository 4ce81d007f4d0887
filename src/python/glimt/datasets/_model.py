"""An object's mesh in its own axes, as BOP stores it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Model(NamedTuple):
    positions: NDArray[np.float64]
    triangles: NDArray[np.int64]


def is_same(model: Model, other: Model) -> bool:
    import numpy as np

    tolerance = 1e-5 * np.ptp(other.positions, axis=0).max()
    return model.positions.shape == other.positions.shape and np.allclose(
        model.positions, other.positions, 0, tolerance
    )


def info_of(model: Model) -> dict[str, float]:
    low, high = model.positions.min(axis=0), model.positions.max(axis=0)
    info = {"diameter": _diameter(model.positions)}
    for axis, least, most in zip("xyz", low, high, strict=True):
        info |= {f"min_{axis}": float(least), f"size_{axis}": float(most - least)}
    return info


def ply_of(model: Model) -> bytes:
    """With normals, which BOP's renderers shade by."""
    import numpy as np

    positions, triangles = model
    corners = positions[triangles]
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    faces = np.empty(len(triangles), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, triangles
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(positions)}"]
    header += [f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")]
    header += [f"element face {len(triangles)}", "property list uchar int vertex_indices", "end_header", ""]
    return "\n".join(header).encode() + np.hstack([positions, normals]).astype("<f4").tobytes() + faces.tobytes()


def _diameter(points: NDArray[np.float64]) -> float:
    """The greatest distance between two of them. Only clusters whose bounding spheres could hold it are compared."""
    import numpy as np

    clusters = [points - points.mean(axis=0)]
    while len(clusters[0]) > 256:
        ordered = [each[np.argsort(each[:, np.ptp(each, axis=0).argmax()])] for each in clusters]
        clusters = [half for each in ordered for half in np.array_split(each, 2)]
    centres = np.array([each.mean(axis=0) for each in clusters])
    radii = np.array(
        [np.linalg.norm(each - centre, axis=1).max() for each, centre in zip(clusters, centres, strict=True)]
    )
    best = 0.0
    for i, own in enumerate(clusters):
        bounds = np.linalg.norm(centres[i:] - centres[i], axis=1) + radii[i:] + radii[i]
        for k in np.argsort(-bounds):
            if bounds[k] <= best:
                break
            other = clusters[i + k]
            squares = (own**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * own @ other.T
            best = max(best, float(squares.max()) ** 0.5)
    return best
