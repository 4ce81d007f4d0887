"""One measurement of one renderer."""

from dataclasses import dataclass

from images import Array, noise
from racers import Racer


@dataclass
class Run:
    setting: str
    spp: int
    seconds: float
    noise: float
    images: tuple[Array, Array]

    @property
    def cost(self) -> float:
        """Proportional to the time that a given error takes."""
        return self.noise * self.seconds


def run_twice(racer: Racer, setting: str, spp: int, reference: Array) -> Run:
    (first, seconds), (second, seconds_again) = (racer.render(setting, spp, seed) for seed in (1, 2))
    return Run(setting, spp, min(seconds, seconds_again), noise(first, second, reference), (first, second))
