"""Three or more classes, from several real functions.

    one-vs-one    a fit for each pair of classes, on their points alone; the most votes win
    one-vs-rest   a fit for each class against all the others; the largest f wins
    softmax       a function for each class, fitted together (softmax.py); the largest f wins

Ties go to the first class. All the fits share one σ, one standardising and one strength.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from marginlab.solvers import messages, softmax
from marginlab.solvers.arrays import Floats, Indices, Mask, Progress, subprogress, unwatched
from marginlab.solvers.fit import METHODS, effective
from marginlab.solvers.fit import fit as fit_two
from marginlab.solvers.logistic import LOGISTIC_REGRESSION
from marginlab.solvers.losses import Hinge
from marginlab.solvers.model import Model
from marginlab.solvers.objective import Objective
from marginlab.solvers.parameters import REG_GAMMA, REG_LAMBDA
from marginlab.solvers.solution import Solution, Status
from marginlab.solvers.space import Space

ONE_VS_ONE, ONE_VS_REST, SOFTMAX = STRATEGIES = "one-vs-one", "one-vs-rest", "softmax"


@dataclass(frozen=True, eq=False)
class Part:
    """One of the functions. It is above 0 for the class `positive`."""

    positive: int
    negative: int | None  # None for all the other classes
    rows: Indices  # of the points that it was fitted to
    solution: Solution

    def summary(self, names: Sequence[object]) -> dict[str, Any]:
        """Its entry in the public `fits`, given the classes' names."""
        found, negative = self.solution, None if self.negative is None else names[self.negative]
        return {
            "classes": [negative, names[self.positive]],
            "status": found.status,
            "w": None if found.w is None else found.w.copy(),
            "b": found.b,
            "norm_w": found.norm_w,
            "support": None if found.support is None else self.rows[found.support],
        }


@dataclass(frozen=True, eq=False)
class Multiclass:
    """Classes are numbered from 0. One that has no points has no part, and is never predicted."""

    method: Objective
    space: Space
    strategy: str
    X: Floats  # (n, d)
    y: Floats  # (n,): 0, 1, 2, …
    status: Status
    message: str
    parts: tuple[Part, ...] = ()
    objective: float = math.nan  # the sum over the fits
    gap: float | None = None  # the worst
    point_weights: Floats | None = None  # as `fit` was given them
    culprit: Part | None = None  # whose status this is, unless all are optimal

    @property
    def model(self) -> Model:
        return self.space.model

    @property
    def has_fit(self) -> bool:
        return bool(self.parts) and all(part.solution.has_fit for part in self.parts)

    @cached_property
    def classes(self) -> Indices:
        """Those that have points."""
        return np.unique(self.y).astype(np.intp)

    @cached_property
    def support(self) -> Indices | None:
        """The points that are a support vector of any fit."""
        each = [(part.rows, part.solution.support) for part in self.parts]
        found = [rows[support] for rows, support in each if support is not None]
        return np.unique(np.concatenate(found)) if found and self.has_fit else None

    @cached_property
    def values(self) -> Floats:
        """Each function at each point, (n, parts)."""
        values = np.empty((len(self.y), len(self.parts)))
        for column, part in zip(values.T, self.parts, strict=True):
            others = np.delete(np.arange(len(self.y)), part.rows)
            column[part.rows] = part.solution.values
            column[others] = part.solution.decision(self.X[others])
        return values

    @cached_property
    def predictions(self) -> Indices:
        return self.winners(self.values)

    def decision(self, Z: Floats) -> Floats:
        """Each function at each row of Z, (m, parts)."""
        return np.column_stack([each.decision(Z) for each in self._solutions()])

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """Each function on a lattice in the plane, (len(ys), len(xs), parts)."""
        return np.stack([each.grid(xs, ys) for each in self._solutions()], axis=-1)

    def scores(self, values: Floats) -> Floats:
        """From the functions' values (…, parts), the votes or the f of each of `classes`."""
        if self.strategy != ONE_VS_ONE:
            return values
        votes = np.zeros((*values.shape[:-1], len(self.classes)))
        for index, (first, second) in enumerate(combinations(range(len(self.classes)), 2)):
            wins = values[..., index] >= 0
            votes[..., first] += wins
            votes[..., second] += ~wins
        return votes

    def winners(self, values: Floats) -> Indices:
        """The class that the functions' values (…, parts) predict."""
        found: Indices = self.classes[self.scores(values).argmax(axis=-1)]
        return found

    def errs(self, y: Floats, values: Floats) -> Mask:
        """Which points with these classes and values are errors."""
        wrong: Mask = self.winners(values) != y
        return wrong

    def _solutions(self) -> list[Solution]:
        if not self.has_fit:
            raise ValueError(f"There is no fit to evaluate. {self.message}")
        return [part.solution for part in self.parts]


Fitted = Solution | Multiclass


def single(found: Fitted) -> Solution:
    """The fit as one real function. With three or more classes it has no fit, and says why."""
    if isinstance(found, Solution):
        return found
    ones, why = np.ones(len(found.y)), "This is for two classes, and the points have more."
    return Solution(found.method, found.space, found.X, ones, ones, "needs-points", why)


def strategies(method: str) -> tuple[str, ...]:
    """Those that the method can use, its default first."""
    if method == LOGISTIC_REGRESSION.name:
        return SOFTMAX, ONE_VS_REST, ONE_VS_ONE
    is_svm = issubclass(METHODS[method].loss, Hinge)
    return (ONE_VS_ONE, ONE_VS_REST) if is_svm else (ONE_VS_REST, ONE_VS_ONE)


def strategy_of(model: Model) -> str:
    offered = strategies(model.method)
    return model.strategy if model.strategy in offered else offered[0]


def fit(
    X: Floats,
    y: Floats,
    model: Model,
    start: Multiclass | None = None,
    progress: Progress = unwatched,
    weights: Floats | None = None,
) -> Multiclass:
    """Fit X (n, d) to the classes y (n,). `start` changes only the time taken."""
    method, strategy = METHODS[model.method], strategy_of(model)
    with np.errstate(all="ignore"):
        space = Space.of(X, effective(model, len(y)))
    message = messages.ONE_CLASS if len(y) else messages.NO_POINTS
    whole = Multiclass(
        method, space, strategy, X, y, "needs-points", message, point_weights=weights
    )
    if len(whole.classes) < 2:
        return whole
    weights = model.weights_for(y.astype(np.intp), np.ones(len(y)) if weights is None else weights)
    earlier = {(p.positive, p.negative): p.solution for p in start.parts} if start else {}
    if strategy == SOFTMAX:
        return _together(whole, weights, earlier, progress)
    classes, parts, shared = whole.classes.tolist(), [], _shared(space, len(y))
    duels = [*combinations(classes, 2)] if strategy == ONE_VS_ONE else [(c, None) for c in classes]
    for count, (positive, negative) in enumerate(duels):
        rows = np.flatnonzero((y == positive) | (y == negative) | (negative is None))
        signs, warm = np.where(y[rows] == positive, 1.0, -1.0), earlier.get((positive, negative))
        stage = subprogress(progress, count / len(duels), (count + 1) / len(duels))
        if warm is None or not _is_same(warm, shared, X[rows], signs, weights[rows]):
            warm = fit_two(X[rows], signs, shared.model, warm, stage, weights[rows], shared)
        parts.append(Part(positive, negative, rows, warm))
    return _joined(whole, tuple(parts))


def _shared(space: Space, n: int) -> Space:
    """The model of each fit. A γ beside the mean loss becomes λ, or it would depend on the pair."""
    model = replace(space.model, class_weights=())
    if model.parametrisation == REG_GAMMA.name:
        reg_lambda = METHODS[model.method].to_lambda(REG_GAMMA.name, model.strength, n)
        model = replace(model, parametrisation=REG_LAMBDA.name, strength=reg_lambda or 0.0)
    return replace(space, model=model)


def _is_same(earlier: Solution, space: Space, X: Floats, y: Floats, weights: Floats) -> bool:
    """A drag leaves most pairs as they were."""
    old = earlier.X, earlier.y, earlier.point_weights, earlier.space.centre, earlier.space.scale
    new = X, y, weights, space.centre, space.scale
    return earlier.model == space.model and all(map(np.array_equal, old, new))  # type: ignore[arg-type]


def _joined(whole: Multiclass, parts: tuple[Part, ...]) -> Multiclass:
    worst = min(parts, key=lambda part: (part.solution.has_fit, part.solution.status == "optimal"))
    gaps = [part.solution.gap for part in parts if part.solution.gap is not None]
    return replace(
        whole,
        status=worst.solution.status,
        message=worst.solution.message,
        parts=parts,
        objective=math.fsum(part.solution.objective for part in parts),
        gap=max(gaps) if len(gaps) == len(parts) else None,
        culprit=None if worst.solution.status == "optimal" else worst,
    )


def _together(
    whole: Multiclass,
    weights: Floats,
    earlier: dict[tuple[int, int | None], Solution],
    progress: Progress,
) -> Multiclass:
    classes, rows = whole.classes.tolist(), np.arange(len(whole.y))
    start = [earlier[c, None] for c in classes if (c, None) in earlier]
    Y = whole.y[:, None] == whole.classes
    solutions, objective = softmax.fit(whole.space, whole.X, Y, weights, start, progress)
    parts = tuple(Part(c, None, rows, each) for c, each in zip(classes, solutions, strict=True))
    return replace(_joined(whole, parts), objective=objective, culprit=None)
