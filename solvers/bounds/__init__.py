"""The table of bounds."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.bounds.compression import COMPRESSION
from marginlab.solvers.bounds.holdout import HOLDOUT
from marginlab.solvers.bounds.inputs import BoundInputs, gather
from marginlab.solvers.bounds.margin import MARGIN_L1, MARGIN_L2, MARGIN_L2_TEXTBOOK
from marginlab.solvers.bounds.pac_bayes import PAC_BAYES
from marginlab.solvers.bounds.record import TERMS, Bound, BoundValue, Inapplicable, rounded_up
from marginlab.solvers.bounds.ridge import RIDGE, RIDGE_TEXTBOOK
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.bounds.stability import STABILITY
from marginlab.solvers.bounds.words import statement
from marginlab.solvers.methods import METHODS
from marginlab.solvers.model import Model
from marginlab.solvers.solution import Solution

__all__ = [
    "BOUNDS",
    "TERMS",
    "Bound",
    "BoundValue",
    "evaluate",
    "evaluate_all",
    "leading",
    "points_needed",
    "rounded_up",
    "statement",
]

BOUNDS = {
    theorem.name: theorem
    for theorem in (
        MARGIN_L2,
        MARGIN_L2_TEXTBOOK,
        MARGIN_L1,
        RIDGE,
        RIDGE_TEXTBOOK,
        COMPRESSION,
        PAC_BAYES,
        STABILITY,
        HOLDOUT,
    )
}

MOST_POINTS = 1e10  # beyond this, no number of points is said to help
_SUBJECTS = {"classify": "classification", "regress": "regression"}
_NO_FIT = BoundValue(reason="There is no fit.")


def evaluate(
    solution: Solution,
    settings: BoundSettings,
    test_values: Floats | None = None,
    test_y: Floats | None = None,
) -> dict[str, BoundValue]:
    """Every bound on a fit to points of unknown origin, each with the whole δ."""
    facts = gather(solution, settings) if solution.has_fit else None
    if facts and test_values is not None and test_y is not None:
        right = int(np.count_nonzero(test_y * test_values > 0))
        facts = replace(facts, test_errors=len(test_y) - right, test_size=len(test_y))
    return evaluate_all(facts, {})


def evaluate_all(facts: BoundInputs | None, deltas: Mapping[str, float]) -> dict[str, BoundValue]:
    """Every bound by id. `deltas` holds the δ of those that get less than the whole."""
    if facts is None or not facts.solution.has_fit:
        return dict.fromkeys(BOUNDS, _NO_FIT)
    return {
        name: _attempt(theorem, facts, deltas.get(name, facts.settings.delta))
        for name, theorem in BOUNDS.items()
    }


def leading(model: Model, has_test: bool) -> str:
    """The bound to quote. The setting picks it: the least of several would not hold at δ."""
    if model.task == "regress":
        return RIDGE.name
    if has_test:
        return HOLDOUT.name
    return COMPRESSION.name if METHODS[model.method].has_support else PAC_BAYES.name


def points_needed(
    theorem: Bound, facts: BoundInputs, delta: float, progress: Progress = unwatched
) -> int | None:
    """About how many points, spread like these and with this fit, would make a bound say something.

    None if no number would.
    """

    def suffices(count: float) -> bool:
        progress(0.0)
        bound = _attempt(theorem, replace(facts, growth=count / facts.n), delta)
        return bound.value is not None and not bound.vacuous

    low, high = float(facts.n), 4.0 * facts.n
    while not suffices(high):
        low, high = high, 4 * high
        if low > MOST_POINTS:
            return None
    while high > 1.02 * low:
        middle = (low * high) ** 0.5
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return int(float(rounded_up(np.ceil(high), digits=2)))


def _attempt(theorem: Bound, facts: BoundInputs, delta: float) -> BoundValue:
    if theorem.task != facts.task:
        return BoundValue(reason=f"It is a bound for {_SUBJECTS[theorem.task]}.")
    try:
        with np.errstate(all="ignore"):
            return theorem.compute(facts, delta)
    except Inapplicable as refusal:
        return BoundValue(reason=str(refusal))
    except ArithmeticError:
        return BoundValue(
            reason="Its numbers are too large or too small to compute. Rescale the points."
        )
