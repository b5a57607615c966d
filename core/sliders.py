"""The fixed positions of every slider.

They are round numbers that do not depend on a population's sample, so that a guarantee can pay
for all of them in advance.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from marginlab import populations
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.settings import SETTINGS
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.methods import METHODS
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter

Positions = tuple[float, ...]

COARSE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
FINE = (1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.25, 2.5, 2.75, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)
Z_SCORE_SPAN = 4.0  # about the range of a standardised column


def positions(parameter: Parameter, document: Document) -> Positions:
    """The values that the parameter's slider stops at, in rising order."""
    return _POSITIONS[parameter.name](document)


def value_of(parameter: Parameter, document: Document) -> float | None:
    """What the document sets a parameter of the model or of the bounds to, if anything."""
    model, name = document.model, parameter.name
    if name in PARAMETRISATIONS:
        return model.strength if name == model.parametrisation else None
    value: float | None = getattr(document.bounds if name in SETTINGS else model, name)
    return value


def with_value(parameter: Parameter, document: Document, value: float) -> Document:
    """The document with such a parameter set. A spelling of the strength becomes the held one."""
    name = parameter.name
    change: dict[str, Any] = {name: parameter.checked(value)}
    if name in SETTINGS:
        return replace(document, bounds=replace(document.bounds, **change))
    if name in PARAMETRISATIONS:
        change = {"parametrisation": name, "strength": change[name]}
    return replace(document, model=replace(document.model, **change))


def default_sigma(document: Document) -> float:
    """A sixth of the longer side of the population's box, else of the points' bounding box."""
    return _span(document) / 6


def with_sigma(document: Document) -> Document:
    """The document with its σ made concrete."""
    if document.model.sigma is not None:
        return document
    return replace(document, model=replace(document.model, sigma=default_sigma(document)))


def input_corners(document: Document) -> Floats | None:
    """The lowest and highest inputs of the document's population, shape (2, d)."""
    if document.provenance is None:
        return None
    box = populations.box(document.provenance.spec)
    corners = Dataset.of([[box.left, box.bottom], [box.right, box.top]])
    return corners.problem(document.model.task)[0]


@cache
def ladder(low: float, high: float, rungs: Positions = COARSE) -> Positions:
    """The rungs of every decade that lie between two limits."""
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (float(f"{rung}e{decade}") for decade in decades for rung in rungs)
    return tuple(value for value in values if low * (1 - 1e-9) <= value <= high * (1 + 1e-9))


def _span(document: Document) -> float:
    """The longer side of the box that the fitted inputs lie in."""
    inputs = document.points.problem(document.model.task)[0]
    corners = input_corners(document)
    if document.model.standardize and len(inputs):
        spread = inputs.std(axis=0)
        inputs = inputs / np.where(spread > 0, spread, 1.0)
    elif corners is not None:
        inputs = corners
    return (float(np.ptp(inputs, axis=0).max()) if len(inputs) else 0.0) or 2.0


def _scale(document: Document) -> float:
    """The power of ten nearest to half the span: a drag seldom changes it."""
    span = Z_SCORE_SPAN if document.model.standardize else _span(document)
    return 10.0 ** round(math.log10(min(max(span / 2, 1e-150), 1e150)))


def _widths(document: Document) -> Positions:
    return ladder(_scale(document) / 100, _scale(document) * 10, FINE)


def _strengths(low: float, high: float) -> Callable[[Document], Positions]:
    def of(document: Document) -> Positions:
        zero = (0.0,) if METHODS[document.model.method].allows_zero else ()
        return zero + ladder(low, high)

    return of


def _thetas(document: Document) -> Positions:
    if document.bounds.norm_bound is not None:
        return ladder(0.01, 10)  # a level of y·f
    scale = _scale(document) if KERNELS[document.model.kernel].explicit else 1.0
    return ladder(scale / 1000, scale * 2)


def _sizes(low: int) -> Positions:
    return tuple(int(size) for size in ladder(low, 100_000) if size.is_integer())


_POSITIONS: dict[str, Callable[[Document], Positions]] = {
    "reg_lambda": _strengths(1e-5, 1e5),
    "reg_gamma": _strengths(1e-7, 1e4),
    "C": lambda _: ladder(1e-5, 1e5),
    "constraint": lambda _: ladder(1e-4, 1e6),
    "sigma": _widths,
    "degree": lambda _: tuple(range(1, 13)),
    "coef0": lambda _: (0.0, *ladder(0.1, 10)),
    "features": lambda _: tuple(range(1, 16)),
    "theta": _thetas,
    "norm_bound": lambda _: ladder(1e-3, 1e4),
    "delta": lambda _: (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5),
    "noise": lambda _: (*(k / 100 for k in range(31)), 0.35, 0.4, 0.45, 0.5),
    "n": lambda _: _sizes(2),
    "test_size": lambda _: (0, *_sizes(10)),
}
