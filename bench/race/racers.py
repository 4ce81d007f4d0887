"""The renderers in a race."""

import shlex
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from images import Array, read_pfm

HERE = Path(__file__).parent
PEERS: dict[str, tuple[str, list[str | Path]]] = {
    "blender": ("Cycles", ["blender", "-b", "--python-exit-code", "1", "-P", HERE / "cycles_peer.py", "--"]),
    "bpy": ("Cycles", [sys.executable, "-W", "ignore::DeprecationWarning", HERE / "cycles_peer.py"]),
    "mitsuba": ("Mitsuba", [sys.executable, HERE / "mitsuba_peer.py"]),
}


class Racer(ABC):
    name: str
    # The ways in which it can be set up. The race takes the best for each scene.
    settings: list[str]

    def render(self, setting: str, spp: int, seed: int) -> tuple[Array, float]:
        """The picture, and the seconds that count."""
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "image.pfm"
            seconds = self.write(setting, spp, seed, out)
            return read_pfm(out), seconds

    @abstractmethod
    def write(self, setting: str, spp: int, seed: int, out: Path) -> float: ...


class Glimt(Racer):
    """Timed as a whole process: loading and learning count."""

    def __init__(self, name: str, command: list[str], scene: Path) -> None:
        self.name, self.settings, self.command = name, ["default"], [*command, str(scene), "--quiet"]

    def write(self, setting: str, spp: int, seed: int, out: Path) -> float:
        start = time.perf_counter()
        subprocess.run([*self.command, "--spp", str(spp), "--seed", str(seed), "-o", out], check=True)
        return time.perf_counter() - start


class Peer(Racer):
    """Timed with its scene loaded. See serving.py."""

    def __init__(self, title: str, server: "subprocess.Popen[str]") -> None:
        self.server = server
        version, *self.settings = self.answer()
        self.name = f"{title} {version}"

    def answer(self) -> list[str]:
        for line in self.server.stdout or ():
            if line.startswith("ANSWER "):
                return line.split()[1:]
        sys.exit(f"{self.server.args!r} ended without an answer")

    def write(self, setting: str, spp: int, seed: int, out: Path) -> float:
        print(setting, spp, seed, out, file=self.server.stdin, flush=True)
        return float(self.answer()[0])


def racers(program: Path, rivals: list[str], peers: list[str], scene: Path) -> Iterator[Racer]:
    """One at a time, glimt first."""
    yield Glimt("glimt", [str(program)], scene)
    yield from (Glimt(rival, shlex.split(rival), scene) for rival in rivals)
    for title, command in map(PEERS.__getitem__, peers):
        with subprocess.Popen([*command, scene], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            yield Peer(title, server)
