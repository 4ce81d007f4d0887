"""Measurements of one renderer with one setting and sample count."""

from dataclasses import dataclass, field
from statistics import geometric_mean, mean, median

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
    """How many times sooner one run reaches equal error than another."""

    loaded: float
    whole: float
    of_seeds: list[float]
    """The loaded lead. Two seeds share each noise figure, so their range is mostly that of the times."""

    def __str__(self) -> str:
        return f"{self.loaded:.2f} ({min(self.of_seeds):.2f} to {max(self.of_seeds):.2f})\t{self.whole:.2f}"


def lead_over(theirs: Run, ours: Run) -> Lead:
    """A whole process loads once, however long it renders to reach our error."""
    their_costs, our_costs = (
        [each * seconds.loaded for each, seconds in zip(run.noises, run.times, strict=True)] for run in (theirs, ours)
    )
    their_whole = theirs.seconds.whole - theirs.seconds.loaded + theirs.cost / ours.noise
    of_seeds = [a / b for a, b in zip(their_costs, our_costs, strict=True)]
    return Lead(theirs.cost / ours.cost, their_whole / ours.seconds.whole, of_seeds)


def mean_of(leads: list[Lead]) -> Lead:
    of_seeds = [geometric_mean(each) for each in zip(*(lead.of_seeds for lead in leads), strict=True)]
    return Lead(geometric_mean(lead.loaded for lead in leads), geometric_mean(lead.whole for lead in leads), of_seeds)
