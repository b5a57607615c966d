"""The three kinds of population (a pattern, a curve or a drawing, with noise) and the patterns.

Each turns rows u of independent uniforms into points, a point from its own row alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import SampleSpec
from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Task

Labelled = tuple[Floats, Floats]  # points in [−1, 1]², (n, 2), and their labels: ±1, or 0, 1, …

DECIMALS = 6  # rounding hides the last bits, in which platforms' sines and logarithms differ
CUTOFF = 3.0  # noise is cut off at this many times its level
AMPLITUDE = 0.7  # the largest |y| of a regression curve
BLOB_CENTRE = np.array([0.45, 0.35])
BLOB_RADIUS = 0.5  # less than the centre's distance from the origin, so a gap remains


@dataclass(frozen=True)
class Population(ABC):
    name: str
    title: str
    help: str
    noise: float  # the level that suits it
    task: ClassVar[Task | None] = None  # None: it serves either

    @abstractmethod
    def box(self, spec: SampleSpec) -> Box:
        """Limits that no draw exceeds. They depend on neither the seed nor the size."""

    @abstractmethod
    def points(self, spec: SampleSpec, u: Floats) -> Dataset:
        """From uniforms (n, 4): two for the place and two for the noise."""


@dataclass(frozen=True)
class Pattern(Population):
    """Classes in [−1, 1]². Noise that would leave the square is reflected at its edge."""

    shape: Callable[[Floats], Labelled]
    noise_limit: float = np.inf
    classes: int = 2
    task = "classify"

    def box(self, spec: SampleSpec) -> Box:
        return Box(-1.0, 1.0, -1.0, 1.0)

    def points(self, spec: SampleSpec, u: Floats) -> Dataset:
        xy, y = self.shape(u[:, :2])
        noisy = xy + gaussian_noise(u[:, 2:], spec.noise, self.noise_limit)
        reflected = np.abs((noisy - 1) % 4 - 2) - 1
        return self.labelled(reflected.round(DECIMALS), y)

    def labelled(self, xy: Floats, y: Floats) -> Dataset:
        """With every class, also one that no point happens to have."""
        return replace(Dataset.of(xy, np.maximum(y, 0)), classes=(None,) * self.classes)


@dataclass(frozen=True)
class Curve(Population):
    """y = AMPLITUDE·f(x) + noise of mean zero, for x uniform in [−1, 1] and |f| ≤ 1."""

    f: Callable[[Floats], Floats]
    task = "regress"

    def box(self, spec: SampleSpec) -> Box:
        top = float(np.round(AMPLITUDE + CUTOFF * spec.noise, DECIMALS))
        return Box(-1.0, 1.0, -top, top)

    def points(self, spec: SampleSpec, u: Floats) -> Dataset:
        x = 2 * u[:, 0] - 1
        y = AMPLITUDE * self.f(x) + gaussian_noise(u[:, 2:], spec.noise)[:, 1]
        return Dataset.of(np.column_stack([x, y]).round(DECIMALS))


class Drawing(Population):
    """One of the drawn points, moved a little. Noise is in units of half the drawing's extent."""

    def box(self, spec: SampleSpec) -> Box:
        drawn, half = self.drawn(spec)
        reach = np.round(CUTOFF * spec.noise, DECIMALS) * half
        return Box.around(np.vstack([drawn.values - reach, drawn.values + reach]))

    def points(self, spec: SampleSpec, u: Floats) -> Dataset:
        drawn, half = self.drawn(spec)
        picked = drawn.only((u[:, 0] * len(drawn)).astype(np.intp))
        moves = gaussian_noise(u[:, 2:], spec.noise).round(DECIMALS) * half
        return replace(picked, values=picked.values + moves)

    def drawn(self, spec: SampleSpec) -> tuple[Dataset, Floats]:
        """The drawing, and half its extent along each axis."""
        if spec.drawing is None or not len(spec.drawing):
            raise ValueError("Draw some points first: this population is made from a drawing.")
        if spec.drawing.is_multiclass:
            raise ValueError("Only a drawing of two classes can be a population. Remove the rest.")
        if spec.drawing.is_weighted:
            raise ValueError("A population has no weights. Reset the points' weights first.")
        half = np.ptp(spec.drawing.values, axis=0) / 2
        return spec.drawing, np.where(half > 0, half, half.max() or 1.0)


def on_circle(turns: Floats) -> Floats:
    """Unit vectors, shape (n, 2), at angles given in whole turns."""
    angle = 2 * np.pi * turns
    return np.column_stack([np.cos(angle), np.sin(angle)])


def gaussian_noise(u: Floats, level: float, limit: float = np.inf) -> Floats:
    """Noise in the plane, (n, 2), by Box and Muller's method, cut off at a radius."""
    if level == 0:
        return np.zeros((len(u), 2))
    inside = -np.expm1(-(min(CUTOFF, limit / level) ** 2) / 2)
    radius = level * np.sqrt(-2 * np.log1p(-inside * u[:, 0]))
    return np.asarray(radius[:, None] * on_circle(u[:, 1]))


def _labels(u: Floats, positive: float = 0.5) -> Floats:
    return np.where(u[:, 0] < positive, 1.0, -1.0)


def blobs(u: Floats) -> Labelled:
    y = _labels(u)
    return y[:, None] * BLOB_CENTRE, y


def close_blobs(u: Floats) -> Labelled:
    xy, y = blobs(u)
    return 0.6 * xy, y


def unbalanced(u: Floats) -> Labelled:
    y = _labels(u, positive=0.15)
    return np.where(y[:, None] > 0, [0.45, 0.35], [-0.2, -0.15]), y


def three_blobs(u: Floats) -> Labelled:
    y = np.floor(3 * u[:, 0])
    return 0.5 * on_circle(0.25 + y / 3) - (0, 0.1), y


def pinwheel(u: Floats) -> Labelled:
    y, along = np.floor(5 * u[:, 0]), 0.2 + 0.7 * u[:, 1]
    return along[:, None] * on_circle(y / 5 + 0.4 * along), y


def moons(u: Floats) -> Labelled:
    y = _labels(u)
    arc = (on_circle(u[:, 1] / 2) - [0.5, 0.25]) * [0.55, 0.7]
    return y[:, None] * arc, y


def rings(u: Floats) -> Labelled:
    y = _labels(u)
    return np.where(y > 0, 0.3, 0.75)[:, None] * on_circle(u[:, 1]), y


def xor(u: Floats) -> Labelled:
    corners = np.where(u < 0.5, -1.0, 1.0)
    return 0.5 * corners, corners[:, 0] * corners[:, 1]


def spirals(u: Floats) -> Labelled:
    y = _labels(u)
    along = np.sqrt(0.02 + 0.98 * u[:, 1])  # the root spreads points evenly along the arm
    return (0.9 * y * along)[:, None] * on_circle(1.5 * along), y


def checkerboard(u: Floats) -> Labelled:
    squares = np.floor(4 * u).sum(axis=1)
    return 2 * u - 1, np.where(squares % 2 == 0, 1.0, -1.0)
