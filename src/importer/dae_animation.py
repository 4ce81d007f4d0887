"""The transforms of COLLADA's nodes, and the channels that animate them."""

import math
import re
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from importer.model import Array, Model, Place, frames_between, from_rows, from_trs, scaling

MEMBERS = {"X": 0, "Y": 1, "Z": 2, "ANGLE": 3}
KINDS = ("matrix", "translate", "rotate", "scale", "lookat")


class Curve(NamedTuple):
    times: Array
    values: Array
    """A row for each key."""
    kinds: list[str]
    handles: tuple[Array, Array] | None
    """Bézier control points before and after each key: keys x values x (time, value)."""
    first: int
    """Which of its transform's numbers it begins at."""

    def key_times(self) -> list[float]:
        """With one just before the end of each step."""
        ends = self.times[1:].tolist()
        return [
            *self.times.tolist(),
            *(end - 1e-6 for end, kind in zip(ends, self.kinds, strict=False) if kind == "STEP"),
        ]

    def at(self, time: float) -> Array:
        i = int(np.searchsorted(self.times, time, "right")) - 1
        if i < 0 or i == len(self.times) - 1 or self.kinds[i] == "STEP":
            return np.array(self.values[max(i, 0)])
        (start, end), (low, high) = self.times[i : i + 2], self.values[i : i + 2]
        if self.kinds[i] != "BEZIER" or self.handles is None:
            return np.array(low + (high - low) * (time - start) / (end - start))
        s = np.linspace(0, 1, 65)[:, None, None]
        ends = np.stack([np.full_like(low, start), low], -1), np.stack([np.full_like(low, end), high], -1)
        points = (1 - s) ** 3 * ends[0] + s**3 * ends[1]
        points += 3 * s * (1 - s) * ((1 - s) * self.handles[1][i] + s * self.handles[0][i + 1])
        return np.array([np.interp(time, *points[:, k].T) for k in range(len(low))])


class Transforms:
    def __init__(self, root: Any, model: Model) -> None:
        self._model = model
        self._curves: dict[tuple[str, str], list[Curve]] = defaultdict(list)
        self._unused: set[tuple[str, str]] = set()
        by_id = {f"#{each.get('id')}": each for each in root.iterfind("{*}library_animations//*[@id]")}
        for channel in root.iterfind("{*}library_animations//{*}channel"):
            target = re.fullmatch(r"([^/]*)/([^.(]*)(?:\.(\w+)|\((\d+)\)(?:\((\d+)\))?)?", channel.get("target", ""))
            if not target or channel.get("source") not in by_id:
                model.warn("some channels of animation are not played", channel.get("target", ""))
                continue
            node, sid, member, column, row = target.groups()
            first = MEMBERS.get(member, 0) if column is None else int(column) + 4 * int(row or 0)
            if curve := _read_curve(by_id[channel.get("source")], by_id, first):
                self._curves[node, sid].append(curve)
                self._unused.add((node, sid))

    def place(self, node: Any, parent: Place) -> Place:
        """Of a <node> element."""
        steps = []
        for each in node:
            if (kind := str(each.tag).rpartition("}")[2]) in KINDS:
                key = node.get("id"), each.get("sid")
                self._unused.discard(key)
                steps.append((kind, np.array(each.text.split(), float), self._curves.get(key, [])))

        def local(time: float | None) -> Array:
            matrix = np.eye(4)
            for kind, rest, curves in steps:
                numbers = rest.copy()
                for curve in curves if time is not None else ():
                    part = numbers[curve.first : curve.first + curve.values.shape[1]]
                    part[:] = curve.at(time or 0)[: len(part)]
                matrix = matrix @ _matrix(kind, numbers)
            return matrix

        keys = sorted({time for _, _, curves in steps for curve in curves for time in curve.key_times()})
        if not keys:
            return parent.child(local(None))
        is_baked = all(kind == "matrix" for kind, _, curves in steps if curves)  # Whole matrices are not mixed.
        times = keys if is_baked else frames_between(keys[0], keys[-1], 30, keys)
        return self._model.animate(parent, times, [local(time) for time in times], local(None))

    def warn_of_unused(self) -> None:
        for node, sid in sorted(self._unused):
            self._model.warn("some channels of animation are not played", f"{node}/{sid}")


def _read_curve(sampler: Any, by_id: dict[str, Any], first: int) -> Curve | None:
    words = {
        each.get("semantic"): (by_id[each.get("source")].findtext("{*}float_array") or "").split()
        or (by_id[each.get("source")].findtext("{*}Name_array") or "").split()
        for each in sampler.iterfind("{*}input")
        if each.get("source") in by_id
    }
    times, values = (np.array(words.get(key, []), float) for key in ("INPUT", "OUTPUT"))
    if not len(times) or not len(values) or len(values) % len(times):
        return None
    values = values.reshape(len(times), -1)
    before, after = (np.array(words.get(key, []), float) for key in ("IN_TANGENT", "OUT_TANGENT"))
    shape = (*values.shape, 2)
    handles = (before.reshape(shape), after.reshape(shape)) if len(before) == len(after) == 2 * values.size else None
    return Curve(times, values, words.get("INTERPOLATION", []) + ["LINEAR"] * len(times), handles, first)


def _matrix(kind: str, numbers: Array) -> Array:
    if kind == "matrix":
        return numbers.reshape(4, 4)
    if kind == "scale":
        return scaling(numbers)
    if kind == "translate":
        return from_trs(numbers.tolist(), (0, 0, 0, 1), (1, 1, 1))
    if kind == "rotate":
        half, axis = math.radians(numbers[3]) / 2, numbers[:3] / (np.linalg.norm(numbers[:3]) or 1)
        return from_trs((0, 0, 0), (*(axis * math.sin(half)), math.cos(half)), (1, 1, 1))
    eye, target, up = numbers.reshape(3, 3)
    right = np.cross(target - eye, up)
    axes = [each / np.linalg.norm(each) for each in (right, np.cross(right, target - eye), eye - target)]
    return from_rows([*axes, eye])
