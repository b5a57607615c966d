"""The three ways in which a population is made: a pattern, a curve or a drawing, with noise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

import numpy as np

from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import SampleSpec
from marginlab.populations.chance import DECIMALS, REACH, jitter
from marginlab.populations.shapes import AMPLITUDE, Shape
from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Task

UNIFORMS = 4  # for each point: two for the shape and two for the noise


class Kind(Protocol):
    task: ClassVar[Task | None]  # None: it serves either

    def box(self, spec: SampleSpec) -> Box:
        """Limits that no draw exceeds. They depend on neither the seed nor the size."""

    def points(self, spec: SampleSpec, chance: Floats) -> Dataset:
        """One point for each row of uniforms, and from that row alone."""


@dataclass(frozen=True)
class Pattern:
    """Two classes in [−1, 1]². Noise that would leave the square is reflected at its edge."""

    shape: Callable[[Floats], Shape]
    noise_limit: float = np.inf
    task: ClassVar[Task | None] = "classify"

    def box(self, spec: SampleSpec) -> Box:
        return Box(-1.0, 1.0, -1.0, 1.0)

    def points(self, spec: SampleSpec, chance: Floats) -> Dataset:
        places, labels = self.shape(chance[:, :2])
        noisy = places + jitter(chance[:, 2:], spec.noise, self.noise_limit)
        reflected = np.abs((noisy - 1) % 4 - 2) - 1
        return Dataset.from_signs(reflected.round(DECIMALS), labels)


@dataclass(frozen=True)
class Curve:
    """y as a function of x in [−1, 1], with noise of mean zero on y."""

    shape: Callable[[Floats], Shape]
    task: ClassVar[Task | None] = "regress"

    def box(self, spec: SampleSpec) -> Box:
        top = float(np.round(AMPLITUDE + REACH * spec.noise, DECIMALS))
        return Box(-1.0, 1.0, -top, top)

    def points(self, spec: SampleSpec, chance: Floats) -> Dataset:
        places, labels = self.shape(chance[:, :2])
        noisy = places + jitter(chance[:, 2:], spec.noise) * [0.0, 1.0]
        return Dataset.from_signs(noisy.round(DECIMALS), labels)


@dataclass(frozen=True)
class Drawing:
    """One of the drawn points, moved a little. Noise is in units of half the drawing's extent."""

    task: ClassVar[Task | None] = None

    def box(self, spec: SampleSpec) -> Box:
        drawn = _drawn(spec).values
        reach = np.round(REACH * spec.noise, DECIMALS) * _half_extent(drawn)
        return Box.around(np.vstack([drawn.min(axis=0) - reach, drawn.max(axis=0) + reach]))

    def points(self, spec: SampleSpec, chance: Floats) -> Dataset:
        drawn = _drawn(spec)
        picked = drawn.only((chance[:, 0] * len(drawn)).astype(np.intp))
        moves = jitter(chance[:, 2:], spec.noise).round(DECIMALS) * _half_extent(drawn.values)
        return replace(picked, values=picked.values + moves)


def _drawn(spec: SampleSpec) -> Dataset:
    if spec.drawing is None or not len(spec.drawing):
        raise ValueError("Draw some points first: this population is made from a drawing.")
    return spec.drawing


def _half_extent(xy: Floats) -> Floats:
    half = np.ptp(xy, axis=0) / 2
    return np.where(half > 0, half, half.max() or 1.0)
