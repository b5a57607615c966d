"""Errors and bounds at every position of one slider."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from marginlab import guarantee, populations, sliders
from marginlab.analysis import Analysis, assess, bound_inputs, fitted, misses, values_at
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.extras import error_on
from marginlab.solvers import messages, monomials
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds import BOUNDS, evaluate_all
from marginlab.solvers.bounds.settings import THETA
from marginlab.solvers.fitting import parameters_of
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.methods import METHODS
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter
from marginlab.solvers.solution import Solution
from marginlab.studies.curves import Curve, Sweep, error_curve
from marginlab.studies.edits import shuffled
from marginlab.studies.noise_dimensions import NOISE_DIMENSIONS, noise_dimensions
from marginlab.studies.thinning import evenly

FOLDS = 5
MOST_FOR_ALL_FOLDS = 5000  # above this, part of one fold is precise enough
MOST_IN_A_FOLD = 2000
FRESH = 10_000
LARGEST_SAMPLE, LARGEST_FOR_WEIGHTS = 2000, 50_000  # that a sweep over n draws
_ERRORS = ("train", "cv", "test", "true")


@dataclass(frozen=True, eq=False)
class _Row:
    errors: tuple[float | None, ...]
    bounds: dict[str, float | None]
    status: str
    weights: Floats | None
    guarantee: bool


def parameters(document: Document) -> tuple[Parameter, ...]:
    """What this document can be swept over."""
    model = document.model
    others = (each for each in parameters_of(model) if each.name not in PARAMETRISATIONS)
    found = [*METHODS[model.method].parametrisations, *others]
    if model.task == "regress":
        return (*found, populations.SIZE)
    return (*found, THETA, populations.SIZE, *([NOISE_DIMENSIONS] if document.provenance else []))


def positions(document: Document, parameter: Parameter) -> tuple[float, ...]:
    stops = sliders.positions(parameter, document)
    if parameter != populations.SIZE:
        return stops
    largest = n = len(document.points)
    if document.provenance is not None:
        # The ridge bound says nothing until there are thousands of points, and its fits are cheap.
        cheap = document.model.task == "regress" and KERNELS[document.model.kernel].explicit
        largest = max(n, LARGEST_FOR_WEIGHTS if cheap else LARGEST_SAMPLE)
    return tuple(sorted({n, *(stop for stop in stops if stop <= largest)}))


def adopt(document: Document, parameter: Parameter, value: float) -> Document:
    """The document at one position of a sweep. For n, a population draws a new sample."""
    if parameter == NOISE_DIMENSIONS:
        return document  # the plane has no room for them
    if parameter != populations.SIZE:
        return guarantee.track(document, sliders.with_value(parameter, document, value))
    if document.provenance is not None:
        return guarantee.draw(document, replace(document.provenance.spec, size=int(value)))
    return replace(document, points=_resized(document, int(value)))


def sweep(document: Document, parameter: Parameter, progress: Progress = unwatched) -> Sweep:
    allowed = parameters(document)
    if parameter not in allowed:
        names = ", ".join(each.option.removeprefix("--") for each in allowed)
        name = parameter.option.removeprefix("--")
        raise ValueError(f"There is no {name} to sweep here. Choose from {names}.")
    if parameter == NOISE_DIMENSIONS:
        return noise_dimensions(document, progress)
    if not len(document.points):
        raise ValueError(messages.NO_POINTS)
    document = sliders.with_sigma(document)
    values = positions(document, parameter)
    # Fits are quickest when they start from a smoother one.
    backwards = parameter.name in ("reg_lambda", "reg_gamma", "sigma")
    order = slice(None, None, -1 if backwards else 1)
    rows = list(_rows(document, parameter, values[order], progress))[order]
    return _gathered(document, parameter, values, rows)


def _rows(
    document: Document, parameter: Parameter, values: tuple[float, ...], progress: Progress
) -> Iterator[_Row]:
    by_size = parameter == populations.SIZE
    scorer, shares = _Scorer(document), _shares(values, by_size)
    deltas = (
        scorer.score(document, subprogress(progress, 0, 0))[0].guarantee_status.deltas
        if by_size
        else {}
    )
    for index, value in enumerate(values):
        stage = subprogress(progress, shares[index], shares[index + 1])
        stage(0.0)
        if by_size:
            at = replace(document, points=_resized(document, int(value)))
        else:
            at = adopt(document, parameter, value)
        analysis, errors = scorer.score(at, stage, refit=parameter != THETA)
        solution, bounds = analysis.solution, analysis.bounds
        if by_size:  # every size gets the document's own split of δ
            bounds = evaluate_all(bound_inputs(at, solution, analysis.scores), deltas)
        yield _Row(
            errors,
            {name: bound.value for name, bound in bounds.items()},
            solution.status,
            solution.w if _shows_weights(solution, parameter) else None,
            analysis.guarantee_status.guarantee,
        )


def _shows_weights(solution: Solution, parameter: Parameter) -> bool:
    """Always for l1; and for l2 on monomials, so that the two paths can be compared."""
    on_monomials = solution.model.features > 1 and parameter.name in PARAMETRISATIONS
    return solution.method.penalty == "l1" or on_monomials


def _shares(values: tuple[float, ...], by_size: bool) -> list[float]:
    """The progress at the start of each row, and at the end."""
    work = np.cumsum([0, *(value + 100 if by_size else 1 for value in values)])
    return [float(done) for done in work / work[-1]]


class _Scorer:
    """Scores documents in turn, with each fit starting from the one before."""

    def __init__(self, document: Document) -> None:
        provenance = document.provenance
        self._fresh = populations.fresh(provenance.spec, FRESH, "truth") if provenance else None
        self._whole: Solution | None = None
        self._folds: dict[int, Solution] = {}
        self._errors: tuple[float | None, ...] = ()

    def score(
        self, document: Document, progress: Progress, refit: bool = True
    ) -> tuple[Analysis, tuple[float | None, ...]]:
        if self._whole is not None and not refit:
            return assess(document, self._whole, lambda _: progress(0.0)), self._errors
        self._whole = fitted(document, document.model, self._whole, subprogress(progress, 0, 0.2))
        analysis = assess(document, self._whole, lambda _: progress(0.2))
        crossed = true = None
        if self._whole.has_fit:
            crossed = self._cross_validated(document, subprogress(progress, 0.2, 0.9))
        if self._whole.has_fit and self._fresh is not None:
            X, y = self._fresh.problem(document.model.task)
            true = error_on(X, y, self._whole, subprogress(progress, 0.9, 1)).value
        self._errors = (analysis.scores.train, crossed, analysis.scores.test, true)
        return analysis, self._errors

    def _cross_validated(self, document: Document, progress: Progress) -> float | None:
        """None if some fold admits no fit."""
        points, task = document.points, document.model.task
        order = shuffled(len(points), "folds")
        if task == "classify":  # deal each class round the folds
            order = order[np.argsort(points.labels[order], kind="stable")]
        count = min(FOLDS, len(points)) if len(points) <= MOST_FOR_ALL_FOLDS else 1
        missed = []
        for fold in range(count):
            stage, held = (
                subprogress(progress, fold / count, (fold + 1) / count),
                order[fold::FOLDS],
            )
            rest = replace(document, points=points.without(held))
            start = self._folds.get(fold, self._whole)
            self._folds[fold] = fit = fitted(rest, rest.model, start, subprogress(stage, 0, 0.9))
            if not fit.has_fit:
                return None
            X, y = points.only(held[evenly(len(held), MOST_IN_A_FOLD)]).problem(task)
            missed.append(misses(task, y, values_at(fit, X, subprogress(stage, 0.9, 1))))
        return float(np.concatenate(missed).mean())


def _resized(document: Document, size: int) -> Dataset:
    """Nested samples: some of the document's points, or all of them and more."""
    points = document.points
    if size <= len(points) or document.provenance is None:
        return points.only(np.sort(shuffled(len(points), "subset")[:size]))
    spec = document.provenance.spec
    return points.joined(populations.fresh(spec, size - len(points), f"more {spec.seed}"))


def _gathered(
    document: Document, parameter: Parameter, values: tuple[float, ...], rows: list[_Row]
) -> Sweep:
    task, by_size = document.model.task, parameter == populations.SIZE
    y = document.points.problem(task)[1]
    return Sweep(
        parameter=parameter,
        values=np.array(values, dtype=np.float64),
        errors=tuple(
            error_curve(kind, task, [row.errors[column] for row in rows])
            for column, kind in enumerate(_ERRORS)
        ),
        bounds=tuple(
            Curve.of(name, bound.title, [row.bounds[name] for row in rows])
            for name, bound in BOUNDS.items()
        ),
        statuses=tuple(row.status for row in rows),
        guarantees=tuple(row.guarantee for row in rows),
        line=float(np.mean(y**2)) if task == "regress" else 1.0,
        weights=_weight_paths(document, rows),
        current=len(y) if by_size else sliders.value_of(parameter, document),
        note=_note(document, by_size, values[-1] if by_size else len(y)),
    )


def _weight_paths(document: Document, rows: list[_Row]) -> tuple[Curve, ...]:
    weights = [() if row.weights is None else row.weights.tolist() for row in rows]
    count, degree = max(map(len, weights)), 1
    dimensions = document.points.problem(document.model.task)[0].shape[1]
    while monomials.count(dimensions, degree) <= count:
        degree += 1
    return tuple(
        Curve.of(f"w{j + 1}", name, [w[j] if j < len(w) else None for w in weights])
        for j, name in enumerate(monomials.names(dimensions, degree)[:count])
    )


def _note(document: Document, by_size: bool, largest: float) -> str:
    note = f"Cross-validation uses {FOLDS} folds."
    if largest > MOST_FOR_ALL_FOLDS:
        note += f" Above {MOST_FOR_ALL_FOLDS:,} points, only part of one fold is scored."
    if document.provenance is None:
        return note
    if by_size:
        return f"{note} Each sample holds the smaller ones; adopting a size draws a new one."
    return f"{note} Each bound is what adopting that value would give, with its share of δ."
