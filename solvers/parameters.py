"""The numbers that a user can set, each with its name, meaning and range."""

import math
import sys
from dataclasses import dataclass
from numbers import Real
from typing import Any


@dataclass(frozen=True)
class Parameter:
    name: str  # the Python keyword; with hyphens, the command-line option
    symbol: str
    help: str
    allows_zero: bool = False
    integer: bool = False
    maximum: float = math.inf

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


SIGMA = Parameter("sigma", "σ", "Width of the kernel, in the units of the points")
DEGREE = Parameter("degree", "P", "Degree of the polynomial kernel", integer=True, maximum=30)
COEF0 = Parameter("coef0", "A", "Constant of the polynomial kernel", allows_zero=True)
FEATURES = Parameter(
    "features", "D", "Use the monomials of degree 1 to D as features", integer=True, maximum=30
)

REG_LAMBDA = Parameter("reg_lambda", "λ", "Weight of the penalty on w", allows_zero=True)
REG_GAMMA = Parameter("reg_gamma", "γ", "Weight of ‖w‖² beside the loss", allows_zero=True)
C = Parameter("C", "C", "Weight of the loss beside the penalty: 1/λ")
CONSTRAINT = Parameter("constraint", "c", "Least squares subject to ‖w‖² ≤ c")

PARAMETRISATIONS = {
    parametrisation.name: parametrisation
    for parametrisation in (REG_LAMBDA, REG_GAMMA, C, CONSTRAINT)
}
