from __future__ import annotations

import json
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, Unpack

from glimt import _core
from glimt._errors import keyword_error, warn
from glimt._image import Image, rendered
from glimt._progress import Listener, listening
from glimt._queries import Hits, Sightings, as_rows, empty_hits, empty_sightings, shaped

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from glimt._options import Options, Path, Viewing


def load(
    source: Path | dict[str, Any],
    *,
    size: Sequence[int] | None = None,
    up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None,
    smooth: float | None = None,
    scene: str | int | None = None,
    variant: str | int | None = None,
    animation: str | int | None = None,
) -> Scene:
    """Reads any file that the command does, or a dict in the scene file's form, which may hold arrays.

    The keywords mean what the flags of their names do. `size` is the image for which cameras that are set later
    give their K and viewport.
    """
    options = {"size": size, "up": up, "smooth": smooth, "scene": scene, "variant": variant, "animation": animation}
    return Scene(_core.Scene.load(source, options, warn))


class Scene:
    """A loaded scene, to render, to ask about and to change. Threads that share one take turns.

    It can be copied and pickled, with all its assets, for the same version of glimt.
    """

    __module__ = "glimt"

    def __init__(self, core: _core.Scene) -> None:
        self._core = core
        self._lock = threading.RLock()
        self._is_busy = False

    def render(
        self,
        *,
        progress: bool | Listener = True,
        preview: Callable[[Image], object] | Literal[False] | None = None,
        **options: Unpack[Options],
    ) -> Image:
        """The picture that the command makes with the flags of these names, to the bit.

        After a second it shows a bar, unless `progress` is False or a function to call with the share that is done.
        `preview` is called with the picture so far. Whatever stops a render, its `checkpoint` is saved first.
        """
        if not (callable(preview) or preview is None or preview is False):
            raise keyword_error("preview", preview, "a function that takes an Image")
        show = (lambda frame: preview(Image(frame))) if callable(preview) else None
        with self._turn() as core, listening(progress) as listener:
            return rendered(core.render(core.options("render()", options, warn), warn, listener, show))

    def trace(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        t_min: ArrayLike = 0.0,
        t_max: ArrayLike = math.inf,
        *,
        cull_backfaces: bool = False,
        **options: Unpack[Viewing],
    ) -> Hits:
        """The nearest hit of each ray, for t in (t_min, t_max]. The arrays are N x 3, or any shapes that broadcast."""
        shape, rays = as_rows(
            origins=(origins, (3,)), directions=(directions, (3,)), t_min=(t_min, ()), t_max=(t_max, ())
        )
        hits = empty_hits(math.prod(shape))
        with self._turn() as core:
            core.trace(
                core.options("trace()", options, warn), rays[0], rays[1], rays[2], rays[3], bool(cull_backfaces), hits
            )
        return shaped(hits, shape)

    def pick(self, points: ArrayLike, *, cull_backfaces: bool = False, **options: Unpack[Viewing]) -> Hits:
        """What is seen at each image point (x, y). The top left pixel's centre is (0.5, 0.5), and t is the distance."""
        shape, (rows,) = as_rows(points=(points, (2,)))
        hits = empty_hits(len(rows))
        with self._turn() as core:
            core.pick(core.options("pick()", options, warn), rows, bool(cull_backfaces), hits)
        return shaped(hits, shape)

    def project(self, points: ArrayLike, **options: Unpack[Viewing]) -> Sightings:
        """Where each point of the world appears in the image, and whether anything hides it."""
        shape, (rows,) = as_rows(points=(points, (3,)))
        sightings = empty_sightings(len(rows))
        with self._turn() as core:
            core.project(core.options("project()", options, warn), rows, *vars(sightings).values())
        return shaped(sightings, shape)

    def info(self, **options: Unpack[Viewing]) -> dict[str, Any]:
        """What `glimt info --json` prints: bounds, objects, materials, lights, and cameras with their matrices."""
        with self._turn() as core:
            return dict(json.loads(core.info(core.options("info()", options, warn))))

    @property
    def objects(self) -> list[str]:
        """The name of each placed shape."""
        with self._turn() as core:
            return core.objects()

    @property
    def materials(self) -> list[str]:
        with self._turn() as core:
            return core.materials()

    @property
    def cameras(self) -> list[str]:
        with self._turn() as core:
            return core.cameras()

    def set_camera(self, name: str | None = None, **camera: Any) -> None:
        """Replaces the camera of that name, or adds it; without a name, the first. The keys are a scene file's."""
        with self._turn() as core:
            core.set_camera({"name": name, **camera}, warn)

    def move_camera(self, name: str | None = None, **pose: Any) -> None:
        """Gives a camera a `position`, an aim (`target` and `up`, `rotate`, angles, or `R` and `t`) or both."""
        with self._turn() as core:
            core.move_camera({"name": name, **pose}, warn)

    def move_object(self, name: str, **placement: Any) -> None:
        """Replaces an object's or a group's `translate`, `rotate`, `scale` or `matrix`, as editing its file would."""
        with self._turn() as core:
            core.move_object(name, placement)

    def set_material(self, name: str, **material: Any) -> None:
        """Replaces the material of that name as a whole. The keys are a scene file's."""
        with self._turn() as core:
            core.set_material(name, material, warn)

    @contextmanager
    def _turn(self) -> Iterator[_core.Scene]:
        with self._lock:
            if self._is_busy:
                raise RuntimeError("a scene cannot be used from within its own progress function or warning handler")
            try:
                self._is_busy = True
                yield self._core
            finally:
                self._is_busy = False

    def __reduce__(self) -> tuple[Any, ...]:
        with self._turn() as core:
            return _unpack_scene, (core.pack(),)

    def __repr__(self) -> str:
        return f"<glimt.Scene objects={len(self.objects)} cameras={len(self.cameras)}>"


def _unpack_scene(chunks: list[bytes]) -> Scene:
    return Scene(_core.Scene.unpack(chunks))
