"""What a method minimises, λ·R(w) + Σ loss, and the ways of writing its strength λ."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from marginlab.solvers.losses import Loss, Penalty
from marginlab.solvers.model import Task
from marginlab.solvers.parameters import CONSTRAINT, REG_C, REG_GAMMA, REG_LAMBDA, Parameter

_PENALTIES: dict[Penalty, str] = {"l2": r"\frac{1}{2}\|w\|^2", "l1": r"\|w\|_1"}


class Terms(NamedTuple):
    """An objective's parts in LaTeX."""

    penalty: str
    loss: str  # of point i
    beside_c: str  # the same in the unit that scikit-learn's C multiplies


@dataclass(frozen=True)
class Objective:
    """All of a method but how it is solved."""

    name: str
    title: str
    help: str
    loss: type[Loss]
    penalty: Penalty
    parametrisations: tuple[Parameter, ...] = ()  # of its strength; none if it has no strength
    tasks: tuple[Task, ...] = ("classify",)  # the default first
    allows_zero: bool = False  # λ = 0
    has_support: bool = False  # only its support vectors have coefficients
    averages_loss: bool = False  # γ stands beside the mean loss, not the sum
    hard: bool = False  # no loss is allowed at all, so weights have no effect
    labelled: bool = True  # False where it learns from the inputs alone
    fits_margin: bool = False  # the margin ρ is a variable, and ν takes the place of a strength

    @property
    def default_task(self) -> Task:
        return self.tasks[0]

    @property
    def takes_kernels(self) -> bool:
        return self.penalty != "l1"

    def to_lambda(self, parametrisation: str, value: float, n: int) -> float | None:
        """λ for n points. None for the constraint, whose λ only a fit can find."""
        if parametrisation == REG_C.name:
            return 1.0 / (value * self.loss.unit) if value else math.inf
        if parametrisation == REG_GAMMA.name:
            return value * self._lambda_per_gamma(n)
        return None if parametrisation == CONSTRAINT.name else value

    def from_lambda(self, parametrisation: str, reg_lambda: float, n: int) -> float | None:
        """The inverse of `to_lambda`."""
        if parametrisation == REG_GAMMA.name:
            return reg_lambda / self._lambda_per_gamma(n)
        return self.to_lambda(parametrisation, reg_lambda, n)

    def formula(
        self,
        parametrisation: str = REG_LAMBDA.name,
        *,
        weighted: bool = False,
        terms: Terms | None = None,
    ) -> str:
        """The objective in LaTeX. A parametrisation that the method lacks gives the λ form."""
        own = _PENALTIES.get(self.penalty), self.loss.formula, self.loss.beside_c
        penalty, loss, beside_c = terms or own
        sum_of = r"\sum_i v_i \," if weighted else r"\sum_i"
        total = f"{sum_of} {loss}"
        if penalty is None:
            return total
        if self.fits_margin and weighted:
            return rf"{penalty} + {sum_of} ({loss} - \nu \rho)"
        if self.fits_margin:
            return rf"{penalty} - \nu n \rho + {total}"
        if self.hard:
            return rf"{penalty} \quad \text{{subject to}} \quad y_i f(x_i) \geq 1"
        mean = r"\frac{1}{n}" if self.averages_loss else ""
        forms = {
            REG_GAMMA: rf"\gamma \|w\|^2 + {mean}{total}",
            REG_C: f"{penalty} + C {sum_of} {beside_c or loss}",
            CONSTRAINT: rf"{total} \quad \text{{subject to}} \quad \|w\|^2 \leq c",
        }
        for parameter in self.parametrisations:
            if parameter.name == parametrisation and parameter in forms:
                return forms[parameter]
        return rf"\lambda \cdot {penalty} + {total}"

    def _lambda_per_gamma(self, n: int) -> float:
        return 2.0 * max(n, 1) if self.averages_loss else 2.0
