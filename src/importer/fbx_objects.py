"""ufbx 0.0.5 crashes if one of its Python objects is freed, so each that is reached is kept."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from importer.model import Array

_kept: list[object] = []


class KeepAlive:
    def __init__(self, target: Any) -> None:
        self.target = target
        _kept.append(target)

    def __getattr__(self, name: str) -> Any:
        return _wrapped(getattr(self.target, name))

    def __getitem__(self, index: int) -> Any:
        return _wrapped(self.target[index])

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.target)

    def __iter__(self) -> Iterator[Any]:
        return (self[i] for i in range(len(self)))

    def array(self) -> Array:
        """Of a list of numbers or vectors."""
        return np.array([self.target[i] for i in range(len(self))])


def _wrapped(value: Any) -> Any:
    return value if value is None or isinstance(value, int | float | str | bytes | tuple) else KeepAlive(value)
