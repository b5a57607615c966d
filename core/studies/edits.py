"""The edits that demonstrations need. Each takes the test points along."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from marginlab.analysis import Analysis
from marginlab.dataset import Dataset, Roles
from marginlab.document import Document
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import Fitted
from marginlab.solvers.parameters import NU, REG_GAMMA, REG_LAMBDA
from marginlab.solvers.solution import Solution
from marginlab.studies import shuffled


def only_support_vectors(analysis: Analysis) -> Document:
    """The analysed document without the points that its fit does not depend on."""
    document, solution = analysis.document, analysis.fit
    if solution.support is None or not len(solution.support):
        raise ValueError("Only a fitted SVM has support vectors. Choose an l2 SVM or SVR.")
    model, points = with_fixed_lambda(solution), document.points
    if model.class_weights == "balanced" and uses_labels(model):
        model = replace(model, class_weights=class_weights(document))
    if solution.method.fits_margin:  # νn must stay as it is
        if not isinstance(solution, Solution):
            raise ValueError("Without the other points, each of the fits would need its own ν.")
        v = solution.weights
        share = float(model.value(NU) * v.sum() / v[solution.support].sum())
        model = model.with_value(NU, min(share, 1.0))
    return replace(document, points=points.only(solution.support), model=model)


def class_weights(document: Document) -> tuple[float, ...]:
    """What each class's loss is multiplied by now. A class with no points has 1, if balanced."""
    points, stated = document.points, document.model.class_weights
    weights = np.ones(len(points.classes))
    if stated == "balanced":
        weights[points.labels] = document.model.weights_for(points.labels, np.ones(len(points)))
    else:
        weights[: len(stated)] = stated[: len(weights)]
    return tuple(weights.tolist())


def with_fixed_lambda(solution: Fitted) -> Model:
    """The fitted model, parametrised so that removing points changes neither σ nor λ."""
    model = solution.model
    if model.parametrisation == REG_GAMMA.name and solution.method.averages_loss:
        one = solution if isinstance(solution, Solution) else solution.parts[0].solution
        return replace(model, parametrisation=REG_LAMBDA.name, strength=one.reg_lambda)
    return model


def centred(document: Document) -> Document:
    """With the mean of the points at the origin, in every column that is plotted or fitted."""
    points = document.points
    if not len(points):
        return document
    columns = sorted({*points.roles.plotted, *points.roles.inputs_for(document.model.task)})
    return _mapped(document, columns, (1.0,) * len(columns), -points.values.mean(axis=0)[columns])


def shifted(document: Document, dx: float, dy: float = 0.0) -> Document:
    return _mapped(document, document.points.roles.plotted, (1.0, 1.0), (dx, dy))


def scaled(document: Document, factor: float, y_factor: float | None = None) -> Document:
    """Stretched about the origin: both axes alike, unless y has a factor of its own."""
    factors = (factor, factor if y_factor is None else y_factor)
    if 0 in factors:
        raise ValueError("Scaling by 0 would put the points on top of each other.")
    return _mapped(document, document.points.roles.plotted, factors, (0.0, 0.0))


def only_plotted(document: Document) -> Document:
    """Without the columns that are not plotted."""

    def narrowed(points: Dataset) -> Dataset:
        kept = points.roles.plotted
        return replace(
            points,
            values=points.values.take(kept, axis=1),
            columns=tuple(points.columns[k] for k in kept),
            dated=tuple(place for place, k in enumerate(kept) if k in points.dated),
            roles=Roles(up=1 if len(kept) == 2 else None),
        )

    return replace(document, points=narrowed(document.points), test=narrowed(document.test))


def split(document: Document, share: float, seed: int = 0) -> Document:
    """With a share of all the points, chosen by the seed alone, held out for testing.

    A population then draws that many test points with each new sample.
    """
    pool = document.points.joined(document.test)
    if not 0 <= share < 1:
        raise ValueError(f"The share of test points must be at least 0 and below 1, not {share:g}.")
    if len(pool) < 2:
        raise ValueError("It takes at least two points to hold some out.")
    count = min(math.ceil(share * len(pool) - 1e-9), len(pool) - 1)
    if not count and not len(document.test):
        return document
    held = np.sort(shuffled(len(pool), f"split {seed}")[:count])
    document = replace(document, points=pool.without(held), test=pool.only(held))
    if (provenance := document.provenance) is None:
        return document
    spec = replace(provenance.spec, size=len(document.points), test_size=count)
    spoiled = "The split was made after the sample was seen."
    return replace(document, provenance=replace(provenance, spec=spec, spoiled=spoiled))


def _mapped(
    document: Document, columns: Sequence[int], factors: ArrayLike, shifts: ArrayLike
) -> Document:
    """Each of these columns, times its factor and plus its shift."""

    def mapped(points: Dataset) -> Dataset:
        values = points.values.copy()
        with np.errstate(over="ignore", invalid="ignore"):
            for k, factor, shift in zip(columns, np.ravel(factors), np.ravel(shifts), strict=False):
                values[:, k] = values[:, k] * factor + shift
        if not np.isfinite(values).all():
            raise ValueError("That would move points beyond the largest number there is room for.")
        return replace(points, values=values)

    return replace(document, points=mapped(document.points), test=mapped(document.test))
