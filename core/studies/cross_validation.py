"""Cross-validation: each point is predicted by the fit to the folds that it is not in.

A fold's fit is made from its own training points alone, and so are its standardising and its
balanced class weights.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from marginlab import sliders
from marginlab.analysis import Analysis, fitted
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.evaluation import values_at
from marginlab.solvers.arrays import Indices, Progress, subprogress, unwatched
from marginlab.solvers.model import Model, Task
from marginlab.solvers.multiclass import Fitted, Multiclass
from marginlab.solvers.solution import BOUNDED
from marginlab.studies import evenly, shuffled, stages
from marginlab.studies.outcomes import Outcomes

MOST_FOR_ALL_FOLDS = 5000  # points; above this, a part of them is precise enough
_LEAST_SCORED, _MOST_IN_A_FOLD = 1000, 2000


@dataclass(frozen=True)
class Folds:
    """How the points are dealt. With as many folds as points, each is left out in turn."""

    count: int = 5
    seed: int = 0

    def held_out(self, points: Dataset, task: Task) -> list[Indices]:
        """The points of each fold. Each class is dealt round the folds, so they are stratified."""
        order = shuffled(len(points), f"folds {self.seed}" if self.seed else "folds")
        if task == "classify":
            order = order[np.argsort(points.labels[order], kind="stable")]
        return [order[fold :: self.count] for fold in range(min(self.count, len(points)))]

    def note(self, size: float) -> str:
        note = f"Cross-validation uses {self.count} folds."
        if size > MOST_FOR_ALL_FOLDS:
            note += f" Above {MOST_FOR_ALL_FOLDS:,} points, only 1,000 to 2,000 of them are scored."
        return note


USUAL_FOLDS = Folds()


class CrossValidation:
    """The folds of a document's points. Each keeps a fit, for the next to start from."""

    def __init__(self, folds: Folds = USUAL_FOLDS) -> None:
        self._folds = folds
        self._starts: dict[int, Fitted] = {}

    def of(self, document: Document, whole: Fitted, progress: Progress) -> Outcomes | None:
        """For the document's own model, whose fit to all the points is `whole`."""
        if not whole.has_fit:
            return None
        return self.along(document, [sliders.with_sigma(document).model], progress, whole)[0]

    def along(
        self,
        document: Document,
        models: Sequence[Model],
        progress: Progress = unwatched,
        start: Fitted | None = None,
    ) -> list[Outcomes | None]:
        """For each model; None where a fold has no fit. It is quickest with the smoothest first.

        One fold goes through all the models before the next, so that its kernel values last.
        """
        points, task = document.points, document.model.task
        is_large = len(points) > MOST_FOR_ALL_FOLDS
        folds = self._folds.held_out(points, task)
        if is_large:
            folds = folds[: math.ceil(_LEAST_SCORED / len(folds[0]))]
        parts: list[list[Outcomes]] = [[] for _ in models]
        for (fold, held), stage in zip(enumerate(folds), stages(progress, len(folds)), strict=True):
            rest = replace(document, points=points.without(held))
            rows = held[evenly(len(held), _MOST_IN_A_FOLD)] if is_large else held
            scored, found, last = points.only(rows), None, None
            fits = _path(rest, models, self._starts.get(fold, start), stage)
            for place, (fit, step) in enumerate(fits):
                if not place:
                    self._starts[fold] = fit
                if fit is not last and fit.has_fit:
                    values = values_at(fit, scored.problem(task)[0], step)
                    found, last = Outcomes.of(fit, scored, values, rows), fit
                if found and fit.has_fit:
                    parts[place].append(found)
        return [Outcomes.joined(each) if len(each) == len(folds) > 0 else None for each in parts]


def cross_validated(analysis: Analysis, progress: Progress = unwatched) -> Outcomes | None:
    """For the analysed document, on the usual folds."""
    return CrossValidation().of(analysis.document, analysis.fit, progress)


def _path(
    document: Document, models: Sequence[Model], start: Fitted | None, progress: Progress
) -> Iterator[tuple[Fitted, Progress]]:
    """Each model's fit, begun at the one before, with the progress that is left for its use."""
    fit, before = start, None
    for model, stage in zip(models, stages(progress, len(models)), strict=True):
        if not (fit and before and _stays_optimal(fit, before, model)):
            fit = fitted(document, model, fit, subprogress(stage, 0, 0.9))
        before = model
        yield fit, subprogress(stage, 0.9, 1)


def _stays_optimal(fit: Fitted, before: Model, after: Model) -> bool:
    """Where no multiplier has reached C, a larger C meets the same KKT conditions."""
    if not fit.method.parametrisations or replace(after, strength=before.strength) != before:
        return False
    old, new = (fit.method.to_lambda(m.parametrisation, m.strength, 1) for m in (before, after))
    if fit.status != "optimal" or not (old and new and new < old):
        return False
    solutions = [part.solution for part in fit.parts] if isinstance(fit, Multiclass) else [fit]
    return all(each.kinds is not None and BOUNDED not in each.kinds for each in solutions)
