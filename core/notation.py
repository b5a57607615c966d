"""The conventions that texts differ on. A notation changes how a number is written, never a fit."""

import re
from dataclasses import dataclass

from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Model
from marginlab.solvers.objective import Objective
from marginlab.solvers.parameters import CONSTRAINT, REG_C, REG_GAMMA, REG_LAMBDA, Parameter
from marginlab.solvers.solution import Solution

_LONE_COUNT = re.compile(r"(?<![A-Za-z\\])[nm](?![A-Za-z_ᵢ′])")


@dataclass(frozen=True)
class Form:
    """One way of writing a fit's objective, with its two parts in words and in numbers."""

    name: str  # such as "γ form"; empty where the method has only one
    penalty_name: str  # empty where there is none
    penalty: float
    loss_name: str
    loss: float

    @property
    def value(self) -> float:
        return self.penalty + self.loss


def objective_form(solution: Solution, parametrisation: str) -> Form:
    """The forms differ by a factor, so they have the same minimiser."""
    method, penalty, loss = solution.method, solution.penalty_term, solution.loss_term
    norm = "‖w‖₁" if method.penalty == "l1" else "½‖w‖²"
    if method.fits_margin:
        return Form("", norm, penalty, "(Σ loss − νnρ)", loss)
    if not method.parametrisations:
        return Form("", norm if method.hard else "", penalty, "Σ loss", loss)
    if parametrisation == CONSTRAINT.name:
        return Form("constrained form", "", 0.0, "Σ loss", loss)
    if parametrisation == REG_C.name:
        factor = solution.strength_as(REG_C.name) * method.loss.unit
        return Form("C form", norm, factor * penalty, "C·Σ loss", factor * loss)
    if parametrisation != REG_GAMMA.name:
        return Form("λ form", f"λ·{norm}", penalty, "Σ loss", loss)
    n, name = (len(solution.y), "mean loss") if method.averages_loss else (1, "Σ loss")
    return Form("γ form", "γ‖w‖²", penalty / n, name, loss / n)


@dataclass(frozen=True)
class Notation:
    name: str  # stored in scenes
    title: str
    count: str = "n"  # the letter for the number of points
    strength: Parameter | None = None  # None: whichever the model holds
    absolute: bool = False  # R̂, with the factor 2 and the absolute value, in place of Rad

    def written(self, text: str) -> str:
        """Our own words or LaTeX, in which a lone n is the number of points, in this notation.

        Where that number is m, the m of test points becomes m′.
        """
        letters = {"n": self.count, "m": "m′" if self.count == "m" else "m"}
        return _LONE_COUNT.sub(lambda found: letters[found[0]], text)

    @property
    def rademacher(self) -> str:
        return "R̂" if self.absolute else "Rad"

    @property
    def ball_factor(self) -> int:
        """What turns a norm ball's Rad into this convention's. It is wrong for a loss class."""
        return 2 if self.absolute else 1

    def parametrisation(self, method: Objective, model: Model) -> str:
        """The name of the form that the objective is written in. A constraint stays one."""
        if self.strength in method.parametrisations and model.parametrisation != CONSTRAINT.name:
            return self.strength.name
        return model.parametrisation

    def multiplier_scale(self, solution: Solution) -> float:
        """What turns an SVM's aᵢ ∈ [0, C] into the multipliers shown: 2γ for αᵢ ∈ [0, 1/n]."""
        if self._averages(solution) and solution.has_fit:
            return solution.reg_lambda / len(solution.y)
        return 1.0

    def multiplier_limit(self, solution: Solution) -> str:
        """The name of a soft margin's largest multiplier."""
        limit = f"1/{self.count}" if self._averages(solution) else "C"
        if solution.method.fits_margin:
            limit = "1/ρ" if solution.method.labelled else "1"
        return f"{limit} times their weight" if solution.is_weighted else limit

    def alphas(self, solution: Solution) -> Floats | None:
        """What is shown as α at each point, (n,)."""
        alphas = solution.alphas
        return None if alphas is None else alphas * self.multiplier_scale(solution)

    def _averages(self, solution: Solution) -> bool:
        return self.strength == REG_GAMMA and solution.method.averages_loss


STANDARD = Notation("standard", "Standard: n points, the strength that is held, α ≤ C, Rad")
COURSE_A = Notation("course-a", "Course A: n points, γ, α ≤ 1/n, R̂", "n", REG_GAMMA, absolute=True)
COURSE_B = Notation("course-b", "Course B: m points, λ, α ≤ C, Rad", "m", REG_LAMBDA)

NOTATIONS = {each.name: each for each in (STANDARD, COURSE_A, COURSE_B)}
