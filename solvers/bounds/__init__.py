"""The table of bounds."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.bounds import compression, holdout, witness
from marginlab.solvers.bounds.argmax_margin import ARGMAX_MARGIN
from marginlab.solvers.bounds.bound import TERMS, Bound, BoundValue, rounded_up, statement
from marginlab.solvers.bounds.compression import COMPRESSION, UNION_COMPRESSION
from marginlab.solvers.bounds.growth import GROWTH
from marginlab.solvers.bounds.holdout import HOLDOUT
from marginlab.solvers.bounds.inputs import BoundInputs, Setting, gather
from marginlab.solvers.bounds.margin import MARGIN_L1, MARGIN_L2, MARGIN_L2_TEXTBOOK
from marginlab.solvers.bounds.pac_bayes import PAC_BAYES
from marginlab.solvers.bounds.ridge import RIDGE, RIDGE_TEXTBOOK
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.bounds.stability import STABILITY
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import Fitted

__all__ = ["BOUNDS", "TERMS", "Bound", "BoundValue", "rounded_up", "statement"]

RADEMACHER_BOUNDS = (MARGIN_L2, MARGIN_L2_TEXTBOOK, MARGIN_L1, RIDGE, RIDGE_TEXTBOOK)
_OTHERS = (COMPRESSION, PAC_BAYES, STABILITY, HOLDOUT, GROWTH, WITNESS)
BOUNDS = {each.name: each for each in (*RADEMACHER_BOUNDS, *_OTHERS)}
_FORMS = {
    (each.name, each.task): each
    for each in (ARGMAX_MARGIN, UNION_COMPRESSION, *holdout.OTHER_FORMS, *witness.OTHER_FORMS)
}

MOST_POINTS = 1e10  # beyond this, no number of points is said to help


def form_of(name: str, setting: Setting) -> Bound:
    """The bound in its form for this setting, if it has one."""
    return _FORMS.get((name, setting), BOUNDS[name])


def bounds_for(setting: Setting) -> dict[str, Bound]:
    """The bounds that have a form for the setting, in that form."""
    forms = (form_of(name, setting) for name in BOUNDS)
    return {bound.name: bound for bound in forms if bound.task == setting}


def evaluate(
    solution: Fitted,
    settings: BoundSettings,
    test_values: Floats | None = None,
    test_y: Floats | None = None,
) -> dict[str, BoundValue]:
    """Every bound on a fit to points of unknown origin, each with the whole δ."""
    inputs = gather(solution, settings) if solution.has_fit else None
    if inputs and test_values is not None and test_y is not None:
        inputs = replace(inputs, test_y=test_y, test_values=test_values)
    return evaluate_all(inputs, {})


def evaluate_all(inputs: BoundInputs | None, deltas: Mapping[str, float]) -> dict[str, BoundValue]:
    """Every bound by id. `deltas` holds the δ of those that get less than the whole."""
    if inputs is None or not inputs.fit.has_fit:
        return dict.fromkeys(BOUNDS, BoundValue(reason="There is no fit."))
    return {
        name: form_of(name, inputs.setting).evaluate(
            inputs, deltas.get(name, inputs.settings.delta)
        )
        for name in BOUNDS
    }


def leading(
    model: Model,
    has_test: bool,
    has_witness: bool = False,
    is_multiclass: bool = False,
    has_point_weights: bool = False,
) -> str:
    """The bound to quote. The setting picks it: the least of several would not hold at δ."""
    if has_test:
        return HOLDOUT.name
    if model.task == "regress":
        return WITNESS.name if has_witness else RIDGE.name
    if compression.leads(model, is_multiclass, has_point_weights):
        return COMPRESSION.name
    return MARGIN_L2.name if is_multiclass else PAC_BAYES.name


def points_needed(
    bound: Bound, inputs: BoundInputs, delta: float, progress: Progress = unwatched
) -> int | None:
    """About how many points, spread like these and with this fit, would make a bound say something.

    None if no number would.
    """

    def suffices(count: float) -> bool:
        progress(0.0)
        found = bound.evaluate(replace(inputs, growth=count / inputs.n), delta)
        return found.value is not None and not found.vacuous

    low, high = float(inputs.n), 4.0 * inputs.n
    while not suffices(high):
        low, high = high, 4 * high
        if low > MOST_POINTS:
            return None
    while high > 1.02 * low:
        middle = (low * high) ** 0.5
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return int(float(rounded_up(np.ceil(high), digits=2)))
