"""The conventions that texts differ on. A notation changes how a number is written, never a fit."""

import re
from dataclasses import dataclass

from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Model
from marginlab.solvers.objective import Objective
from marginlab.solvers.parameters import CONSTRAINT, REG_GAMMA, REG_LAMBDA, Parameter
from marginlab.solvers.solution import Solution

_LONE_N = re.compile(r"(?<![A-Za-z\\])n(?![A-Za-z])")


@dataclass(frozen=True)
class Notation:
    name: str  # stored in scenes
    title: str
    count: str = "n"  # the letter for the number of points
    strength: Parameter | None = None  # None: whichever the model holds
    absolute: bool = False  # R̂, with the factor 2 and the absolute value, in place of Rad

    def written(self, text: str) -> str:
        """Our own words or LaTeX, in which a lone n is the number of points, in this notation."""
        return text if self.count == "n" else _LONE_N.sub(self.count, text)

    @property
    def rademacher(self) -> str:
        return "R̂" if self.absolute else "Rad"

    @property
    def rademacher_latex(self) -> str:
        return r"\hat{R}" if self.absolute else r"\mathrm{Rad}"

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
        return f"1/{self.count}" if self._averages(solution) else "C"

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
