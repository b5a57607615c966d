"""The points dropped onto a unit vector ŵ, as tᵢ = ⟨ŵ, xᵢ⟩, and two scores of its direction.

    smallest margin   max over b of minᵢ yᵢ(tᵢ + b)            its peak is the hard-margin SVM
    Fisher's ratio    (μ₊ − μ₋)² / (Σ (tᵢ − μ_yᵢ)² + γ)        its peak is Fisher's discriminant

Without an offset b = 0, and the ratio that least squares maximises is (Σ yᵢtᵢ)² / (Σ tᵢ² + γ).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.solvers import messages
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.losses import Squared

ANGLES = np.linspace(-180, 180, 361)  # degrees from the first axis


def direction(degrees: float) -> Floats:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


@dataclass(frozen=True, eq=False)
class Sample:
    X: Floats  # (n, 2)
    y: Floats
    offset: bool
    gamma: float

    def along(self, degrees: float) -> Floats:
        return self.X @ direction(degrees)

    def threshold(self, degrees: float) -> float:
        """The −b that makes the smallest margin largest: halfway between the classes."""
        t = self.along(degrees)
        return float(t[self.y > 0].min() + t[self.y < 0].max()) / 2 if self.offset else 0.0

    def smallest_margin(self, degrees: float) -> float:
        return float((self.y * (self.along(degrees) - self.threshold(degrees))).min())

    def fisher_ratio(self, degrees: float) -> float:
        t = self.along(degrees)
        if self.offset:
            plus, minus = t[self.y > 0], t[self.y < 0]
            between = plus.mean() - minus.mean()
            within = plus.var() * len(plus) + minus.var() * len(minus)
        else:
            between, within = self.y @ t, t @ t
        return float(between**2 / (within + self.gamma + 1e-12 * between**2 or 1.0))

    def least_squares(self, degrees: float) -> Floats:
        """The values f = a·t + b, (n,), that come nearest to the labels along this direction."""
        t, mean = self.along(degrees), self.y.mean() * self.offset
        t = t - t.mean() * self.offset
        return np.asarray(mean + t * (t @ self.y) / (t @ t + self.gamma or 1.0))


@dataclass(frozen=True, eq=False)
class Score:
    values: Floats  # at each of ANGLES
    peak: float  # degrees


@dataclass(frozen=True, eq=False)
class Projection:
    document: Document
    sample: Sample
    margin: Score
    fisher: Score
    fitted: float | None  # the angle of the fit's w, if its boundary is straight


def projection(analysis: Analysis, progress: Progress = unwatched) -> Projection:
    solution = analysis.solution
    if solution.model.task != "classify":
        raise ValueError("A projection compares two classes. Switch to Classify.")
    if not solution.method.labelled:
        raise ValueError(messages.NO_LABELS)
    if solution.model.standardize:
        raise ValueError("A projection uses the points' own units. Turn standardising off.")
    if len(np.unique(solution.y)) < 2:
        raise ValueError(messages.ONE_CLASS if len(solution.y) else messages.NO_POINTS)
    if not np.abs(solution.X).max() < 1e100:
        raise ValueError(messages.OVERFLOW)
    is_ridge = isinstance(solution.loss, Squared) and solution.method.penalty == "l2"
    gamma = solution.reg_lambda / 2 if is_ridge and solution.has_fit else 0.0
    sample = Sample(solution.X, solution.y, solution.model.offset, gamma)
    margin = _scan(sample.smallest_margin)
    progress(0.5)
    fisher = _scan(sample.fisher_ratio)
    centred = sample.y - sample.y.mean() * sample.offset
    if centred @ sample.along(fisher.peak) < 0:  # of its two equal peaks, take that towards +1
        fisher = Score(fisher.values, fisher.peak % 360 - 180)
    w = solution.w
    is_straight = w is not None and len(w) == 2 and w.any()
    fitted = float(np.degrees(np.arctan2(w[1], w[0]))) if w is not None and is_straight else None
    return Projection(analysis.document, sample, margin, fisher, fitted)


def _scan(score: Callable[[float], float]) -> Score:
    values = np.array([score(each) for each in ANGLES])
    peak = float(ANGLES[values.argmax()])
    for step in (0.1, 0.01, 0.001):
        peak = max((peak + step * np.arange(-10, 11)).tolist(), key=score)
    return Score(values, (peak + 180) % 360 - 180)
