"""Bounds as people read them."""

from decimal import Decimal

from marginlab.solvers.bounds.record import BoundValue, rounded_up
from marginlab.solvers.model import Task


def statement(bound: BoundValue, task: Task, delta: float, guarantee: bool = False) -> str:
    """What the bound says, in one sentence. δ is the whole of it, before any split."""
    if bound.value is None:
        return bound.reason or ""
    value = rounded_up(bound.value)
    if bound.vacuous and task == "regress":
        return (
            f"The bound on the mean squared error is {value}, which says nothing: "
            f"always predicting 0 gives {float(f'{bound.line:.3g}'):g}."
        )
    if bound.vacuous:
        return f"The bound on the error is {value}, which says nothing: no error rate is above 1."
    claim = (
        f"the mean squared error on new points is at most {value}"
        if task == "regress"
        else f"this fit gets at most {_percent(Decimal(value))} of new points wrong"
    )
    confidence = f"ith {_percent(1 - Decimal(repr(float(delta))))} confidence"
    if guarantee:
        return f"W{confidence}, {claim}."
    return f"If its assumptions were met, then w{confidence} {claim}."


def _percent(share: Decimal) -> str:
    return f"{(100 * share).normalize():f}%"
