"""glimt, a CPU path tracer.

scene = glimt.load("scene.json")
image = scene.render(spp=64, size=(320, 180), passes=["depth"])
image.save("scene.png")
"""

# NumPy and Dask are imported where they are first needed, so that the command starts without them.
from glimt import datasets
from glimt._annotations import Annotation
from glimt._cameras import read_cameras
from glimt._cluster import render_as_completed, render_distributed
from glimt._core import version as __version__
from glimt._errors import ClusterError, Error, FileError, InputError, MissingFileError, SceneWarning
from glimt._flow import Flow, optical_flow
from glimt._image import Image
from glimt._options import Options, Viewing
from glimt._queries import Crossings, Hits, NearestPoints, Sightings
from glimt._scene import Scene, load

__all__ = [
    "Annotation",
    "ClusterError",
    "Crossings",
    "Error",
    "FileError",
    "Flow",
    "Hits",
    "Image",
    "InputError",
    "MissingFileError",
    "NearestPoints",
    "Options",
    "Scene",
    "SceneWarning",
    "Sightings",
    "Viewing",
    "__version__",
    "datasets",
    "load",
    "optical_flow",
    "read_cameras",
    "render_as_completed",
    "render_distributed",
]
