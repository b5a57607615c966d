"""What a bound is, what evaluating one gives, and how that is put in words."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context, Decimal

import numpy as np

from marginlab.solvers.bounds.inputs import BoundInputs, Setting, Variant
from marginlab.solvers.model import Task

TERMS = ("empirical", "complexity", "confidence")  # every bound's terms are among these
IID = "The points are drawn independently from one distribution."
FIXED_KERNEL = "The kernel or features were chosen before the points were seen."
_SUBJECTS = {"classify": "classification", "regress": "regression"}
OUT_OF_RANGE = "Its numbers are too large or too small to compute. Rescale the points."


@dataclass(frozen=True)
class BoundValue:
    """One bound on one fit. The value is the sum of the terms, and is never clipped."""

    value: float | None = None
    terms: Mapping[str, float] = field(default_factory=dict)
    reason: str | None = None  # why there is no value
    inputs: Mapping[str, float] = field(default_factory=dict)  # by symbol
    line: float = 1.0  # from here on it says nothing
    pending: bool = False  # it applies, and its value follows the fit
    event: str = ""  # what it limits the chance of, where that is not a wrong label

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
    """A limit on the true error that holds with probability 1 − δ."""

    name: str
    title: str
    task: Setting
    why_not: Callable[[BoundInputs], str | None]  # the refusal of a fit that it is not proved for
    compute: Callable[[BoundInputs, float], BoundValue]  # at a given δ, unless it was refused
    formula: tuple[str, ...]  # short lines of LaTeX
    terms: Mapping[str, str]  # what each term is called in this bound
    assumptions: tuple[str, ...]
    why: str
    fixes_strength: bool = False  # whether λ must be chosen beforehand, or be paid for
    uses: str = ""  # what it rests on, in a few words
    covers: frozenset[Variant] = frozenset()  # it refuses every other

    @property
    def full_title(self) -> str:
        """Such as "Margin bound, l1"."""
        kind, comma, variant = self.title.partition(",")
        return f"{kind} bound{comma}{variant}"

    def evaluate(self, inputs: BoundInputs, delta: float) -> BoundValue:
        if (self.task, inputs.setting) == ("classify", "multiclass"):
            return BoundValue(reason="It is proved for two classes only.")
        if self.task != inputs.setting:
            return BoundValue(reason=f"It is a bound for {_SUBJECTS[self.task]}.")
        if unproved := [each for each in inputs.variants if each not in self.covers]:
            return BoundValue(reason=f"It is not proved for {unproved[0].value}.")
        try:
            with np.errstate(all="ignore"):
                reason = self.why_not(inputs)
                return BoundValue(reason=reason) if reason else self.compute(inputs, delta)
        except ArithmeticError:
            return BoundValue(reason=OUT_OF_RANGE)


def rounded_up(value: float, digits: int = 3) -> str:
    """The value to so many significant digits, and never less than it is."""
    rounded = Context(prec=digits, rounding=ROUND_CEILING).create_decimal(repr(float(value)))
    if rounded and not -5 < rounded.adjusted() < 6:
        return f"{rounded.normalize():e}"
    return f"{rounded.normalize() + Decimal(0):f}"


def deviation(n: int, delta: float) -> float:
    """dev(δ) = √(ln(1/δ)/2n): Hoeffding's deviation of a mean of n numbers in [0, 1]."""
    return math.sqrt(-math.log(delta) / (2 * n))


def beyond_radius(inputs: BoundInputs) -> str | None:
    """Why a bound that uses R does not apply, if the sample exceeds it."""
    if not exceeds(inputs.sample_radius, inputs.radius):
        return None
    return (
        f"A point lies at {inputs.sample_radius:.4g} from the origin of feature space, "
        f"beyond the stated R = {inputs.radius:.4g}."
    )


def exceeds(value: float, limit: float) -> bool:
    """Whether a limit is broken by more than rounding."""
    return value > limit * (1 + 1e-9)


def inexact(inputs: BoundInputs) -> str | None:
    """Why a bound on the exact optimum does not apply, if the fit is not certified."""
    reason = "It is a statement about the exact optimum, and this fit is inexact."
    return None if inputs.solution.status == "optimal" else reason


def statement(
    bound: BoundValue, task: Task, delta: float, guarantee: bool = False, proviso: str = ""
) -> str:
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
    if bound.event:
        claim = f"at most {_percent(Decimal(value))} of new points {bound.event}"
    confidence = f"ith {_percent(1 - Decimal(repr(float(delta))))} confidence"
    if guarantee:
        return f"W{confidence}, {claim}{', ' if proviso else ''}{proviso}."
    return f"If its assumptions were met, then w{confidence} {claim}."


def _percent(share: Decimal) -> str:
    return f"{(100 * share).normalize():f}%"
