"""The fixed positions of every slider.

They are round numbers that do not depend on a population's sample, so that a guarantee can pay
for all of them in advance.
"""

import math
from dataclasses import replace
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np

from marginlab import populations
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.settings import SETTINGS, THETA
from marginlab.solvers.fit import METHODS, parameters_of
from marginlab.solvers.kernels import KERNELS, SIGMA
from marginlab.solvers.parameters import (
    PARAMETRISATIONS,
    REG_C,
    REG_LAMBDA,
    Parameter,
    Positions,
    ladder,
)
from marginlab.solvers.svr import EPSILON

Z_SCORE_SPAN = 4.0  # about the range of a standardised column


def positions(parameter: Parameter, document: Document) -> Positions:
    """The values that the parameter's slider stops at, in rising order."""
    model, own, power = document.model, parameter.positions, 0
    if parameter.name in PARAMETRISATIONS and parameter.allows_zero:
        return (0.0,) * METHODS[model.method].allows_zero + own
    if parameter == THETA and document.bounds.norm_bound is not None:
        return ladder(0.01, 10)  # a level of y·f
    if parameter.unit == "input" and (parameter != THETA or KERNELS[model.kernel].explicit):
        power = _power_of_ten(Z_SCORE_SPAN if model.standardize else _span(document))
    elif parameter.unit == "target":
        power = _power_of_ten(_target_span(document))
    return _shifted(own, power) if power else own


def value_of(parameter: Parameter, document: Document) -> float | None:
    """What the document sets a parameter of the model or of the bounds to, if anything."""
    model, name = document.model, parameter.name
    if name in PARAMETRISATIONS:
        return model.strength if name == model.parametrisation else None
    value: float | None = (
        getattr(document.bounds, name) if name in SETTINGS else model.value(parameter)
    )
    return value


def with_value(parameter: Parameter, document: Document, value: float) -> Document:
    """The document with such a parameter set. A strength becomes the one that is held."""
    name, model, value = parameter.name, document.model, parameter.checked(value)
    if name in SETTINGS:
        change: dict[str, Any] = {name: value}
        return replace(document, bounds=replace(document.bounds, **change))
    if name in PARAMETRISATIONS:
        return replace(document, model=replace(model, parametrisation=name, strength=value))
    return replace(document, model=model.with_value(parameter, value))


def default_sigma(document: Document) -> float:
    """A sixth of the longer side of the population's box, else of the points' bounding box."""
    return _span(document) / 6


def with_sigma(document: Document) -> Document:
    """The document with its σ made concrete."""
    if document.model.value(SIGMA) is not None:
        return document
    return replace(document, model=document.model.with_value(SIGMA, default_sigma(document)))


def with_tube_to_scale(document: Document) -> Document:
    """SVR's default ε and C suit targets of about 1. For others, both take the targets' scale.

    Multiplying y, ε and C by one number multiplies the fit by it. Chosen values stay.
    """
    model, power = document.model, _power_of_ten(_target_span(document))
    is_default = EPSILON in parameters_of(model) and EPSILON.name not in model.params
    if not (is_default and power) or document.provenance:
        return document
    epsilon, cost = _shifted((model.value(EPSILON), 1.0), power)
    if model.strength == 1 and model.parametrisation in (REG_LAMBDA.name, REG_C.name):
        model = replace(model, parametrisation=REG_C.name, strength=cost)
    return replace(document, model=model.with_value(EPSILON, epsilon))


def input_corners(document: Document) -> Floats | None:
    """The lowest and highest inputs of the document's population, shape (2, d)."""
    if document.provenance is None:
        return None
    box = populations.box(document.provenance.spec)
    corners = Dataset.of([[box.left, box.bottom], [box.right, box.top]])
    return corners.problem(document.model.task)[0]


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


def _target_span(document: Document) -> float:
    if document.provenance is not None:
        return populations.box(document.provenance.spec).height
    targets = document.points.problem("regress")[1]
    return (float(np.ptp(targets)) if len(targets) else 0.0) or 2.0


def _power_of_ten(span: float) -> int:
    """The one nearest to half the span: a drag seldom changes it."""
    return round(math.log10(min(max(span / 2, 1e-150), 1e150)))


@cache
def _shifted(positions: Positions, power: int) -> Positions:
    """Times 10 to the power, in decimal, so that they stay round."""
    return tuple(float(Decimal(repr(position)).scaleb(power)) for position in positions)
