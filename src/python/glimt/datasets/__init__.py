"""Writers of data sets. Each is a context manager, with `add(scene, image)` for each frame.

with glimt.datasets.CocoWriter("set") as coco:
    coco.add(scene, scene.render())
"""

from glimt.datasets._bop import BopWriter
from glimt.datasets._coco import CocoWriter
from glimt.datasets._nerf import NerfWriter

__all__ = ["BopWriter", "CocoWriter", "NerfWriter"]
