"""Errors and bounds at every position of one slider."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marginlab import guarantee, populations, sliders
from marginlab.analysis import analyse, assess, bound_inputs, fitted
from marginlab.document import Document
from marginlab.extras import error_on
from marginlab.solvers import messages, monomials
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds import BOUNDS, BoundValue, evaluate_all
from marginlab.solvers.bounds.settings import THETA
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.kernels import FEATURES, KERNELS
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter
from marginlab.solvers.solution import Solution
from marginlab.studies import shuffled, tuning
from marginlab.studies.cross_validation import USUAL_FOLDS, CrossValidation, Folds
from marginlab.studies.curves import Curve, Sweep
from marginlab.studies.noise_dimensions import NOISE_DIMENSIONS, noise_dimensions
from marginlab.witnessing import witnessed

LARGEST_SAMPLE, LARGEST_FOR_WEIGHTS = 2000, 50_000  # that a sweep over n draws
_ERRORS = "train", "cv", "test", "true"


class _Row(NamedTuple):
    """What is kept of one position."""

    errors: tuple[float | None, ...]  # in the order of _ERRORS
    bounds: dict[str, BoundValue]
    status: str
    weights: Floats | None
    guarantee: bool


def parameters(document: Document) -> tuple[Parameter, ...]:
    """What this document can be swept over."""
    model, found = document.model, tuning.tunable(document)
    if model.task == "regress":
        return (*found, populations.SIZE)
    can_add_noise = document.provenance is not None and not document.points.is_multiclass
    return (*found, THETA, populations.SIZE, *[NOISE_DIMENSIONS] * can_add_noise)


def positions(document: Document, parameter: Parameter) -> tuple[float, ...]:
    """The slider's positions; for n, as far as there are points or it is quick to draw them."""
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
        return tuning.adopt(document, {parameter: value})
    if document.provenance is not None:
        return guarantee.draw(document, replace(document.provenance.spec, size=int(value)))
    return _resized(document, int(value))


def sweep(
    document: Document,
    parameter: Parameter,
    progress: Progress = unwatched,
    folds: Folds = USUAL_FOLDS,
) -> Sweep:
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
    rows = list(_rows(document, parameter, values[order], folds, progress))[order]
    return _gathered(document, parameter, values, rows, folds)


def _rows(
    document: Document,
    parameter: Parameter,
    values: tuple[float, ...],
    folds: Folds,
    progress: Progress,
) -> Iterator[_Row]:
    """Each fit starts from the one before, and so does each fold's."""
    by_size, provenance = parameter == populations.SIZE, document.provenance
    fresh = populations.fresh(provenance.spec, tuning.FRESH, "truth") if provenance else None
    work = np.cumsum([0, *(value + 100 if by_size else 1 for value in values)])
    own = analyse(replace(document, pinned=None), None, lambda _: progress(0)) if by_size else None
    fit, cv, true = own.fit if own else None, None, None
    validation = CrossValidation(folds)
    witness: BoundValue | None = None
    for value, (start, end) in zip(values, pairwise((work / work[-1]).tolist()), strict=True):
        stage = subprogress(progress, start, end)
        stage(0.0)
        at = _resized(document, int(value)) if by_size else adopt(document, parameter, value)
        if fit is None or parameter != THETA:  # θ changes only the margin bounds
            witness = None
            fit = fitted(at, at.model, fit, subprogress(stage, 0, 0.2))
            cv = validation.of(at, fit, subprogress(stage, 0.2, 0.7))
            true = None
            if fresh and fit.has_fit:
                X, y = fresh.problem(at.model.task)
                true = error_on(X, y, fit, subprogress(stage, 0.7, 0.8)).value
        analysis = assess(at, fit, subprogress(stage, 0.8, 0.8)).with_witness(witness)
        if document.shows(WITNESS.name):  # it takes most of the time
            analysis = witnessed(analysis, subprogress(stage, 0.8, 1))
        witness = analysis.bounds[WITNESS.name]
        scores, bounds = analysis.scores, analysis.bounds
        if own:  # every size gets the document's own split of δ
            bounds = evaluate_all(bound_inputs(at, fit, scores), own.guarantee_status.deltas)
        bounds = bounds | {WITNESS.name: witness}
        weights = fit.w if isinstance(fit, Solution) and _shows_weights(fit, parameter) else None
        errors = scores.train, cv.error if cv else None, scores.test, true
        yield _Row(errors, bounds, fit.status, weights, analysis.guarantee_status.guarantee)


def _shows_weights(solution: Solution, parameter: Parameter) -> bool:
    """Always for l1; and for l2 on monomials, so that the two paths can be compared."""
    on_monomials = solution.model.value(FEATURES) > 1 and parameter.name in PARAMETRISATIONS
    return solution.method.penalty == "l1" or on_monomials


def _resized(document: Document, size: int) -> Document:
    """Nested samples: some of the document's points, or all of them and more."""
    points, provenance = document.points, document.provenance
    if size <= len(points) or provenance is None:
        kept = np.sort(shuffled(len(points), "subset")[:size])
        return replace(document, points=points.only(kept))
    more = populations.fresh(provenance.spec, size - len(points), f"more {provenance.spec.seed}")
    return replace(document, points=points.joined(more))


def _gathered(
    document: Document,
    parameter: Parameter,
    values: tuple[float, ...],
    rows: list[_Row],
    folds: Folds,
) -> Sweep:
    task, by_size = document.model.task, parameter == populations.SIZE
    y = document.points.problem(task)[1]
    errors = zip(_ERRORS, zip(*(row.errors for row in rows), strict=True), strict=True)
    return Sweep(
        parameter=parameter,
        values=np.array(values, dtype=np.float64),
        errors=tuple(
            Curve.of(tuning.key_of(key, task), tuning.title_of(key, document.model), column)
            for key, column in errors
        ),
        bounds=tuple(
            Curve.of(name, bound.title, [row.bounds[name].value for row in rows])
            for name, bound in BOUNDS.items()
        ),
        statuses=tuple(row.status for row in rows),
        guarantees=tuple(row.guarantee for row in rows),
        line=float(np.mean(y**2)) if task == "regress" else 1.0,
        weights=_weight_paths(document, rows),
        current=len(y) if by_size else sliders.value_of(parameter, document),
        note=_note(document, by_size, folds.note(values[-1] if by_size else len(y))),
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


def _note(document: Document, by_size: bool, note: str) -> str:
    if document.provenance is None:
        return note
    if by_size:
        return f"{note} Each sample holds the smaller ones; adopting a size draws a new one."
    return f"{note} Each bound is what adopting that value would give, with its share of δ."
