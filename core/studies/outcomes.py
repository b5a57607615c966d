"""What a fit says of each of some points, and what follows: the confusion matrix and the ROC."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from marginlab.dataset import Dataset
from marginlab.evaluation import auc, confusion, point_errors, predicted, r_squared
from marginlab.solvers.arrays import Floats, Indices, Mask
from marginlab.solvers.multiclass import ONE_VS_ONE, Fitted, Multiclass

_JUST_ABOVE_0 = 1e-300


class Roc(NamedTuple):
    """The rates when all that is above each threshold counts as positive. The thresholds fall."""

    false_rates: Floats
    true_rates: Floats
    thresholds: Floats  # midway between the scores, and a little beyond at both ends
    area: float


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Of m points. Every point counts once, whatever its weight in the fit."""

    rows: Indices  # their places in their Dataset
    truth: Floats  # (m,): the classes, counted from 0, or the targets
    errors: Floats  # (m,): 1 for each error, or each squared error
    values: Floats  # f, (m,); for three or more classes the `leads`, (m, classes)
    class_scores: Floats  # (m, classes): the largest is predicted. A regression has no columns

    @staticmethod
    def of(fit: Fitted, points: Dataset, values: Floats, rows: Indices | None = None) -> "Outcomes":
        """`values` are the fit's at the points, which are the `rows` of a larger Dataset."""
        rows = np.arange(len(points)) if rows is None else rows
        y = points.problem(fit.model.task)[1]
        errors = point_errors(fit, y, values)
        if fit.model.task == "regress":
            return Outcomes(rows, y, errors, values, np.empty((len(y), 0)))
        if isinstance(fit, Multiclass):
            class_scores = np.full((len(y), len(points.classes)), -np.inf)
            class_scores[:, fit.classes] = fit.scores(values)
            return Outcomes(rows, y, errors, leads(fit, values, len(points.classes)), class_scores)
        f = _on_its_side(values, predicted(fit, values) == 1)
        truth = (y > 0).astype(np.float64) if fit.method.labelled else np.ones(len(y))
        return Outcomes(rows, truth, errors, f, np.column_stack([0 * errors, f]))

    @staticmethod
    def joined(parts: Sequence["Outcomes"]) -> "Outcomes":
        fields = zip(*(vars(part).values() for part in parts), strict=True)
        return Outcomes(*map(np.concatenate, fields))

    @property
    def error(self) -> float:
        """The error rate, or the MSE."""
        return float(self.errors.mean())

    @property
    def balanced_error(self) -> float:
        """The mean of the classes' own error rates, in which a rare class counts in full."""
        return float(np.mean([self.errors[self.truth == c].mean() for c in np.unique(self.truth)]))

    @property
    def r_squared(self) -> float | None:
        return r_squared(self.truth, self.values)

    def scores(self, label: int) -> Floats:
        """What is compared with the threshold. Of two classes it is f, and `label` is 1."""
        return self.values[:, label] if self.values.ndim == 2 else self.values

    def predictions(self, label: int = 1, threshold: float = 0.0) -> Indices:
        """`label` where its score is above the threshold, and elsewhere the best other class."""
        others = self.class_scores.copy()
        others[:, label] = -np.inf
        return np.where(self.scores(label) > threshold, label, others.argmax(axis=1))

    def confusion(self, label: int = 1, threshold: float = 0.0) -> Indices:
        """A row for each true class, and a column for each predicted one."""
        classes = self.class_scores.shape[1]
        return confusion(self.truth.astype(np.intp), self.predictions(label, threshold), classes)

    def roc(self, label: int = 1) -> Roc | None:
        """Of one class against the rest. None unless both have points."""
        scores, signs = self.scores(label), np.where(self.truth == label, 1.0, -1.0)
        levels = np.unique(scores[np.isfinite(scores)])[::-1]
        if not len(levels) or (area := auc(signs, scores)) is None:
            return None
        beyond = 0.02 * float(np.ptp(levels)) or 1.0
        thresholds = np.r_[levels[0] + beyond, (levels[1:] + levels[:-1]) / 2, levels[-1] - beyond]

        def rates(own: Floats) -> Floats:
            reached = len(own) - np.sort(own).searchsorted(levels, "left")
            return np.append(0.0, reached / len(own))

        return Roc(rates(scores[signs < 0]), rates(scores[signs > 0]), thresholds, area)


def leads(fit: Multiclass, values: Floats, classes: int) -> Floats:
    """How far each class is ahead of its strongest rival, (m, classes): above 0 where it wins.

    For one-vs-one that is its worst duel, min f. Otherwise it is its f less the largest other.
    """
    own = np.full((len(fit.classes), len(values)), np.inf)
    for duel, (first, second) in enumerate(combinations(range(len(own)), 2)):
        is_duel = fit.strategy == ONE_VS_ONE
        ahead = values[:, duel] if is_duel else values[:, first] - values[:, second]
        own[first], own[second] = np.minimum(own[first], ahead), np.minimum(own[second], -ahead)
    found = np.full((len(values), classes), -np.inf)
    found[:, fit.classes] = _on_its_side(own.T, fit.winners(values)[:, None] == fit.classes)
    return found


def precision_and_recall(counts: Indices) -> tuple[Floats, Floats]:
    """For each class of a confusion matrix, TP/(TP + FP) and TP/(TP + FN). NaN for 0/0."""
    with np.errstate(invalid="ignore"):
        return counts.diagonal() / counts.sum(axis=0), counts.diagonal() / counts.sum(axis=1)


def _on_its_side(scores: Floats, chosen: Mask) -> Floats:
    """Ties are settled as the fit settles them, so that threshold 0 gives its own predictions."""
    return np.where(chosen, np.maximum(scores, _JUST_ABOVE_0), np.minimum(scores, 0.0))
