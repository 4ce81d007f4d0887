"""How race.py talks to a peer, which keeps its scene loaded between renders."""

import sys
from collections.abc import Callable
from pathlib import Path

from images import Array, write_pfm


def serve(
    version: str, converting: float, settings: list[str], render: Callable[[str, int, int], tuple[Array, float]]
) -> None:
    """Answers each line 'SETTING SPP SEED OUT.pfm' with the seconds that `render` counted.

    `converting` is the seconds that it took to read the scene and hand it to the peer.
    """
    print("ANSWER", version, converting, *settings, flush=True)
    for line in sys.stdin:
        setting, spp, seed, out = line.rstrip("\n").split(" ", 3)
        image, seconds = render(setting, int(spp), int(seed))
        write_pfm(Path(out), image)
        print("ANSWER", seconds, flush=True)
