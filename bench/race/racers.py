"""The renderers in a race."""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from images import Array, read_pfm

HERE = Path(__file__).parent
PEERS: dict[str, tuple[str, list[str | Path]]] = {
    "blender": ("Cycles", ["blender", "-b", "--python-exit-code", "1", "-P", HERE / "cycles_peer.py", "--"]),
    "bpy": ("Cycles", [sys.executable, "-W", "ignore::DeprecationWarning", HERE / "cycles_peer.py"]),
    "mitsuba": ("Mitsuba", [sys.executable, HERE / "mitsuba_peer.py"]),
}
DENOISED = "+denoised"
"""It may follow any setting of glimt or of Cycles 5."""


class Seconds(NamedTuple):
    loaded: float
    """With the scene read, its BVH built and any kernels compiled. Training and writing count."""
    whole: float


def timed(*command: str | Path | float) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


class Racer(ABC):
    name: str
    # The ways in which it can be set up. The race takes the best for each scene.
    settings: list[str]

    def render(self, setting: str, spp: int, seed: int) -> tuple[Array, Seconds]:
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "image.pfm"
            seconds = self.write(setting, spp, seed, out)
            return read_pfm(out), seconds

    @abstractmethod
    def write(self, setting: str, spp: int, seed: int, out: Path) -> Seconds: ...


class Glimt(Racer):
    def __init__(self, name: str, command: list[str], scene: Path) -> None:
        self.name, self.settings, self.command = name, ["default"], [*command, str(scene), "--quiet"]

    def write(self, setting: str, spp: int, seed: int, out: Path) -> Seconds:
        stats, flags = out.with_suffix(".json"), ["--denoise"] if setting.endswith(DENOISED) else []
        whole = timed(*self.command, *flags, "--spp", spp, "--seed", seed, "-o", out, "--stats", stats)
        seconds = json.loads(stats.read_text())["seconds"]
        return Seconds(sum(seconds[step] for step in ("render", "develop", "denoise", "write")), whole)


class Pbrt(Racer):
    """With the file's own integrator and sampler. Its loading takes as long as a render of one pixel."""

    def __init__(self, program: Path, scene: Path) -> None:
        self.name, self.settings, self.command = "pbrt-v4", ["default"], [str(program), str(scene), "--quiet"]
        with tempfile.TemporaryDirectory() as folder:
            flags = ["--spp", "1", "--pixelbounds", "0,1,0,1", "--outfile", f"{folder}/pixel.pfm"]
            self.loading = min(timed(*self.command, *flags) for _ in range(2))

    def write(self, setting: str, spp: int, seed: int, out: Path) -> Seconds:
        whole = timed(*self.command, "--spp", spp, "--seed", seed, "--outfile", out)
        return Seconds(whole - self.loading, whole)


class Peer(Racer):
    """A server that keeps its scene loaded: see serving.py.

    Its loading is what its first render takes beyond a later one, from the start of its process. The time that our
    scripts take to read and convert the scene for it is left out, since its own formats may load sooner.
    """

    def __init__(self, title: str, server: "subprocess.Popen[str]") -> None:
        start = time.perf_counter()
        self.server, self.loading = server, 0.0
        version, converting, *self.settings = self.answer()
        self.name = f"{title} {version}"
        self.render(self.settings[0], 1, 0)
        first = time.perf_counter()
        self.render(self.settings[0], 1, 0)
        self.loading = first - start - float(converting) - (time.perf_counter() - first)

    def answer(self) -> list[str]:
        for line in self.server.stdout or ():
            if line.startswith("ANSWER "):
                return line.split()[1:]
        sys.exit(f"{self.server.args!r} ended without an answer")

    def write(self, setting: str, spp: int, seed: int, out: Path) -> Seconds:
        print(setting, spp, seed, out, file=self.server.stdin, flush=True)
        loaded = float(self.answer()[0])
        return Seconds(loaded, loaded + self.loading)


@contextmanager
def served(title: str, command: list[str | Path], scene: Path) -> Iterator[Peer]:
    with subprocess.Popen([*command, scene], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        yield Peer(title, server)


@contextmanager
def racers(program: Path, rivals: list[str], peers: list[str], pbrt: Path | None, scene: Path) -> Iterator[list[Racer]]:
    """Glimt is the first. All are ready at once, so that they can take turns."""
    with ExitStack() as servers:
        yield [
            Glimt("glimt", [str(program)], scene),
            *(Glimt(rival, shlex.split(rival), scene) for rival in rivals),
            *(servers.enter_context(served(*PEERS[peer], scene)) for peer in peers),
            *([Pbrt(pbrt, scene)] if pbrt else []),
        ]
