"""The numbers that a user can set, each with its meaning, range, default and slider."""

import math
import sys
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal

Positions = tuple[float, ...]

COARSE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
FINE = (1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.25, 2.5, 2.75, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)


@dataclass(frozen=True)
class Parameter:
    """Released slider positions never change: a stored guarantee has paid for exactly those."""

    name: str  # the Python keyword; with hyphens, the command-line option
    symbol: str
    help: str
    positions: Positions = field(default=(), compare=False, repr=False)  # for data of size 1
    unit: Literal["input", "target"] | None = None  # the data whose size scales the positions
    default: float | None = None
    allows_zero: bool = False
    integer: bool = False
    maximum: float = math.inf
    word: str = ""  # what a slider says beside the symbol

    @property
    def title(self) -> str:
        return f"{self.symbol} {self.word}".strip()

    @property
    def option(self) -> str:
        return "--" + self.name.replace("_", "-")

    def checked(self, value: Any) -> float:
        """The value as a number, or a ValueError that says what is allowed."""
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if is_number and abs(value) <= sys.float_info.max:
            number = float(value)
            in_range = (number > 0 or (self.allows_zero and number == 0)) and number <= self.maximum
            if in_range and (not self.integer or number.is_integer()):
                return int(number) if self.integer else number
        raise ValueError(f"{self.name} must be {self.allowed}, not {value!r}")

    @property
    def allowed(self) -> str:
        kind = "a whole number" if self.integer else "a number"
        lowest = "of 0 or more" if self.allows_zero else "above 0"
        highest = f" and at most {self.maximum:,.10g}" if math.isfinite(self.maximum) else ""
        return f"{kind} {lowest}{highest}"


def ladder(low: float, high: float, rungs: Positions = COARSE) -> Positions:
    """Round numbers between two limits: the rungs of every decade."""
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (float(f"{rung}e{decade}") for decade in decades for rung in rungs)
    return tuple(value for value in values if low * (1 - 1e-9) <= value <= high * (1 + 1e-9))


# The one strength of the regularisation, in the four ways that texts write it.
# fmt: off
REG_LAMBDA = Parameter("reg_lambda", "λ", "Weight of the penalty on w",
                       ladder(1e-5, 1e5), allows_zero=True, word="penalty")
REG_GAMMA = Parameter("reg_gamma", "γ", "Weight of ‖w‖² beside the loss; not scikit-learn's gamma",
                      ladder(1e-7, 1e4), allows_zero=True, word="penalty")
REG_C = Parameter("C", "C", "Weight of the loss: 1/λ, or 1/(λ ln 2) for logistic regression",
                  ladder(1e-5, 1e5), word="cost")
CONSTRAINT = Parameter("constraint", "c", "Least squares subject to ‖w‖² ≤ c",
                       ladder(1e-4, 1e6), word="limit")
# fmt: on

NU = Parameter(
    "nu",
    "ν",
    "At most this share of the points is past the margin, and at least this share supports it",
    (0.01, 0.02, 0.03, 0.04, *(step / 20 for step in range(1, 20))),
    default=0.5,
    maximum=1.0,
    word="share",
)

PARAMETRISATIONS = {each.name: each for each in (REG_LAMBDA, REG_GAMMA, REG_C, CONSTRAINT)}
