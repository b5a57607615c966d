"""The ramp lies between two indicators, and stretches no distance by more than 1/θ:

1[t ≤ 0] ≤ ramp(t/θ) ≤ 1[t ≤ θ],        Rad(ramp(y⟨w, x⟩/θ)) ≤ Rad(⟨w, x⟩)/θ
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from marginlab.analysis import Analysis
from marginlab.solvers import messages
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.bounds import rademacher
from marginlab.solvers.bounds.margin import MARGIN_L2, ramp, within

FLIPS = 1000
MOST_POINTS = 300  # that get coins
STEP = 0.02  # of the lattice of w, as a share of the ball's radius


@dataclass(frozen=True, eq=False)
class Suprema:
    """For each flip, the best agreement (1/n) Σ sᵢg(zᵢ) in two classes."""

    n: int
    ramps: Floats  # the best on a lattice of w, less the mean of s, whose own mean is 0
    allowance: float  # the best of all w is at most this much more
    ball: Floats  # of y⟨w, x⟩/θ, which is exact


@dataclass(frozen=True, eq=False)
class Contraction:
    theta: float
    margins: Floats  # t at each point
    normalised: bool  # t is y·f/‖w‖, and else y·f
    suprema: Suprema | None  # only for lines in the plane

    @property
    def ramps(self) -> Floats:
        return ramp(self.margins / self.theta)

    @property
    def sandwich(self) -> tuple[float, float, float]:
        """The means of 1[t ≤ 0], of the ramp and of 1[t ≤ θ]."""
        above = within(self.margins / self.theta)
        return float(np.mean(self.margins <= 0)), float(self.ramps.mean()), float(above.mean())

    @property
    def stretch(self) -> float:
        """The most that the ramp multiplies the distance between two of the margins by."""
        order = np.argsort(self.margins)
        apart, after = np.diff(self.margins[order]), -np.diff(self.ramps[order])
        distinct = apart > 1e-9 * self.theta
        return float(np.max(after[distinct] / apart[distinct], initial=0.0))


def contraction(
    analysis: Analysis, with_coins: bool = False, progress: Progress = unwatched
) -> Contraction:
    """With the margin bound's θ. The ball has radius B where that is fixed, and else 1."""
    solution, settings = analysis.solution, analysis.document.bounds
    if solution.model.task != "classify":
        raise ValueError("Margins belong to classification. Set the task to Classification.")
    if not solution.method.labelled:
        raise ValueError(messages.NO_LABELS)
    if not solution.has_fit:
        raise ValueError(solution.message)
    theta, normalised = settings.theta or analysis.theta, settings.norm_bound is None
    if theta is None or solution.margin is None:
        raise ValueError(analysis.bounds[MARGIN_L2.name].reason or "With w = 0 there is no margin.")
    margins = solution.y * solution.values / (solution.norm_w if normalised else 1.0)
    features, found = solution.space.features(solution.X[:MOST_POINTS]), None
    if with_coins and features is not None and features.shape[1] == 2:
        signed = (settings.norm_bound or 1.0) * solution.y[:MOST_POINTS, None] * features
        found = suprema(signed / theta, rademacher.signs(len(signed), 0, FLIPS))
    return Contraction(theta, margins, normalised, found)


def suprema(signed: Floats, signs: Floats) -> Suprema:
    """Over the unit disc, given the rows yᵢxᵢ/θ, (n, 2), and the flips, (count, n)."""
    n = len(signed)
    lowered = (ramp(signed @ _disc().T) - 1).astype(np.float32)
    blocks = np.array_split(signs.astype(np.float32), len(signs) // 250 + 1)
    best = np.concatenate([(each @ lowered).max(axis=1) for each in blocks]).astype(np.float64)
    allowance = STEP / math.sqrt(2) * float(np.linalg.norm(signed, axis=1).mean())
    return Suprema(n, best / n, allowance, np.linalg.norm(signs @ signed, axis=1) / n)


@cache
def _disc() -> Floats:
    """Every w of the unit disc is within STEP/√2 of one of these, which all lie in it."""
    reach = round(1 / STEP) + 1
    ticks = STEP * np.arange(-reach, reach + 1)
    lattice = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    lengths = np.linalg.norm(lattice, axis=1, keepdims=True)
    return np.asarray((lattice / np.maximum(lengths, 1))[lengths[:, 0] <= 1 + STEP / math.sqrt(2)])
