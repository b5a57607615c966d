"""Reading and setting any slider's value, whether of the model, the bounds or the sample."""

from dataclasses import replace
from typing import Any

from marginlab import guarantee, sliders
from marginlab.analysis import Analysis
from marginlab.document import Document, Layout
from marginlab.populations import NOISE, SIZE, TEST_SIZE
from marginlab.solvers.bounds.settings import DELTA, NORM_BOUND, THETA
from marginlab.solvers.fit import METHODS, parameters_of
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter

SPEC_FIELDS = {SIZE: "size", NOISE: "noise", TEST_SIZE: "test_size"}


def value_of(parameter: Parameter, document: Document, analysis: Analysis | None) -> float | None:
    """The value in force. For one that is not held or fixed, what it comes to."""
    if parameter in SPEC_FIELDS:
        provenance = document.provenance
        return getattr(provenance.spec, SPEC_FIELDS[parameter]) if provenance else None
    if (value := sliders.value_of(parameter, document)) is not None:
        return value
    fit = analysis.solution if analysis and analysis.solution.has_fit else None
    if parameter.name in PARAMETRISATIONS:
        model, n = document.model, len(document.points)
        method = METHODS[model.method]
        held = method.to_lambda(model.parametrisation, model.strength, n)
        value = None if held is None else method.from_lambda(parameter.name, held, n)
        return fit.strength_as(parameter.name) if value is None and fit else value
    if analysis and fit:
        return {THETA: analysis.theta, NORM_BOUND: fit.norm_w}.get(parameter)
    return None


def with_value(parameter: Parameter, document: Document, value: float) -> Document:
    """Raises ValueError for a value that the parameter or the method cannot take."""
    try:
        value = parameter.checked(value)
    except ValueError:
        raise ValueError(f"{parameter.symbol} must be {parameter.allowed}.") from None
    if parameter in SPEC_FIELDS and document.provenance:
        change: dict[str, Any] = {SPEC_FIELDS[parameter]: value}
        return guarantee.draw(document, replace(document.provenance.spec, **change))
    method = METHODS[document.model.method]
    if parameter.name in PARAMETRISATIONS and value == 0 and not method.allows_zero:
        raise ValueError(f"{method.title} needs {parameter.symbol} above 0.")
    return sliders.with_value(parameter, document, value)


def available(document: Document) -> list[Parameter]:
    """The sliders that have an effect, the held strength first."""
    model = document.model
    strengths = (
        [PARAMETRISATIONS[model.parametrisation]] if METHODS[model.method].parametrisations else []
    )
    shapes = [each for each in parameters_of(model) if each.name not in PARAMETRISATIONS]
    margin = [THETA] if model.task == "classify" else []
    sample = [SIZE, NOISE] if document.provenance else []
    return [*strengths, *shapes, *margin, NORM_BOUND, DELTA, *sample]


def current(document: Document, layout: Layout) -> Parameter:
    """The slider that was last used, if it still has an effect."""
    choices = available(document)
    return next((each for each in choices if each.name == layout.slider), choices[0])
