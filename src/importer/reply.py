"""A request, and the reply to it: a line of JSON, and then the bytes of the arrays and paths that it refers to."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

Json = dict[str, Any]


class BadFile(Exception):
    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause)
        self.cause, self.fix = cause, fix


@dataclass
class Request:
    path: Path
    folder: Path
    """A temporary one. It lasts until glimt has read the model."""
    extensions: list[str]
    """Of all the models that glimt reads."""
    choices: dict[str, str]
    """Those of "scene", "variant" and "animation" that are given. A reader takes out the ones that it uses."""
    warnings: dict[str, list[str]] = field(default_factory=dict)

    def warn(self, cause: str, subject: str = "") -> None:
        """Each cause is reported once, with the things that it applies to."""
        subjects = self.warnings.setdefault(cause, [])
        if subject and subject not in subjects[-4:]:
            subjects.append(subject)

    def messages(self) -> list[str]:
        return [f"{cause}: {listed(names, 3)}" if names else cause for cause, names in self.warnings.items()]


def listed(names: list[str], most: int = 20) -> str:
    shown = ", ".join(f'"{name}"' for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def index_of(wanted: str, names: list[str], noun: str) -> int:
    """By its name, or else its number from 0."""
    if wanted in names:
        return names.index(wanted)
    if wanted.isdecimal() and int(wanted) < len(names):
        return int(wanted)
    raise BadFile(f'the file has no {noun} "{wanted}"', f"choose from {listed(names)}" if names else "it has none")


def write_reply(reply: Json, file: BinaryIO) -> None:
    blocks: list[Any] = []
    size = 0

    def stored(value: Any) -> list[int]:
        nonlocal size
        if isinstance(value, Path):
            value = os.fsencode(value)
        blocks.append(value if isinstance(value, bytes) else value.ravel().view("u1").data)
        size += len(blocks[-1])
        return [size - len(blocks[-1]), len(blocks[-1])]

    try:
        text = json.dumps(reply, ensure_ascii=False, allow_nan=False, default=stored)
        text = f'{{"size": {size}, {text[1:]}'
    except ValueError:
        raise BadFile("a material, camera or light has a number that is not finite") from None
    file.write(text.encode(errors="replace") + b"\n")
    file.writelines(blocks)
