"""Measurements of one renderer with one setting and sample count."""

from dataclasses import dataclass, field
from statistics import mean, median

from images import Array, noise
from racers import Racer, Seconds


@dataclass
class Run:
    """It has an image and a time for each seed, and needs two for its noise."""

    racer: Racer
    setting: str
    spp: int
    reference: Array
    images: list[Array] = field(default_factory=list)
    times: list[Seconds] = field(default_factory=list)

    def add_seed(self) -> "Run":
        image, seconds = self.racer.render(self.setting, self.spp, len(self.images) + 1)
        self.images.append(image)
        self.times.append(seconds)
        return self

    @property
    def noises(self) -> list[float]:
        """Each seed's, against the one before."""
        return [noise(image, self.images[i - 1], self.reference) for i, image in enumerate(self.images)]

    @property
    def noise(self) -> float:
        return mean(self.noises)

    @property
    def seconds(self) -> Seconds:
        return Seconds(*map(median, zip(*self.times, strict=True)))

    @property
    def cost(self) -> float:
        """Proportional to the time that a given error takes."""
        return self.noise * self.seconds.loaded


@dataclass
class Lead:
    """How many times sooner one run reaches equal error than another. The range is that of the seeds."""

    loaded: float
    least: float
    most: float
    whole: float

    def __str__(self) -> str:
        return f"{self.loaded:.2f} ({self.least:.2f} to {self.most:.2f})\t{self.whole:.2f}"


def lead_over(theirs: Run, ours: Run) -> Lead:
    their_costs, our_costs = (
        [each * seconds.loaded for each, seconds in zip(run.noises, run.times, strict=True)] for run in (theirs, ours)
    )
    of_seeds = [a / b for a, b in zip(their_costs, our_costs, strict=True)]
    whole = theirs.noise * theirs.seconds.whole / (ours.noise * ours.seconds.whole)
    return Lead(theirs.cost / ours.cost, min(of_seeds), max(of_seeds), whole)
