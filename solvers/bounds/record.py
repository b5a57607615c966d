"""What a bound is, and what evaluating one gives."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context, Decimal

from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.model import Task

TERMS = ("empirical", "complexity", "confidence")  # every bound's terms are among these
IID = "The points are drawn independently from one distribution."
FIXED_KERNEL = "The kernel or features were chosen before the points were seen."


class Inapplicable(Exception):
    """Raised with the sentence that says why a bound does not apply."""


@dataclass(frozen=True)
class BoundValue:
    """One bound on one fit. The value is the sum of the terms, and is never clipped."""

    value: float | None = None
    terms: Mapping[str, float] = field(default_factory=dict)
    reason: str | None = None  # why there is no value
    inputs: Mapping[str, float] = field(default_factory=dict)  # by symbol
    line: float = 1.0  # from here on it says nothing

    @staticmethod
    def of(
        terms: Mapping[str, float], inputs: Mapping[str, float], line: float = 1.0
    ) -> "BoundValue":
        value = math.fsum(terms.values())
        if not math.isfinite(value):
            raise OverflowError
        return BoundValue(
            value, {name: float(term) for name, term in terms.items()}, None, inputs, line
        )

    @property
    def vacuous(self) -> bool:
        """Judged on the value as it is shown, so that "at most 100%" is never a claim."""
        return self.value is not None and float(rounded_up(self.value)) >= self.line

    def as_json(self) -> dict[str, object]:
        terms = None if self.value is None else dict(self.terms)
        return {"value": self.value, "terms": terms, "reason": self.reason}


@dataclass(frozen=True)
class Bound:
    name: str
    title: str
    task: Task
    compute: Callable[[BoundInputs, float], BoundValue]  # at a given δ
    formula: tuple[str, ...]  # short lines of LaTeX
    terms: Mapping[str, str]  # what each term is called in this bound
    assumptions: tuple[str, ...]
    why: str
    fixes_strength: bool = False  # whether λ must be chosen beforehand, or be paid for


def rounded_up(value: float, digits: int = 3) -> str:
    """The value to so many significant digits, and never less than it is."""
    rounded = Context(prec=digits, rounding=ROUND_CEILING).create_decimal(repr(float(value)))
    if rounded and not -5 < rounded.adjusted() < 6:
        return f"{rounded.normalize():e}"
    return f"{rounded.normalize() + Decimal(0):f}"


def deviation(n: int, delta: float) -> float:
    """√(ln(1/δ)/2n): how far a mean of n numbers in [0, 1] strays, but for a chance of δ."""
    return math.sqrt(-math.log(delta) / (2 * n))


def stated_radius(facts: BoundInputs) -> float:
    """R, unless the sample exceeds it."""
    if exceeds(facts.reach, facts.radius):
        raise Inapplicable(
            f"A point lies at {facts.reach:.4g} from the origin of feature space, "
            f"beyond the stated R = {facts.radius:.4g}."
        )
    return facts.radius


def exceeds(value: float, limit: float) -> bool:
    """Whether a limit is broken by more than rounding."""
    return value > limit * (1 + 1e-9)


def require_optimum(facts: BoundInputs) -> None:
    if facts.solution.status != "optimal":
        raise Inapplicable("It is a statement about the exact optimum, and this fit is inexact.")
