"""The margin and ridge theorems as they are taught: round limits, and the sum worked by hand."""

import math
from dataclasses import dataclass, replace

import numpy as np

from marginlab.solvers.bounds.bound import Bound, BoundValue
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.margin import MARGIN_L2_TEXTBOOK, margin_bound
from marginlab.solvers.bounds.ridge import RIDGE_TEXTBOOK
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.model import Task
from marginlab.solvers.parameters import ladder

THEOREMS: dict[Task, Bound] = {"classify": MARGIN_L2_TEXTBOOK, "regress": RIDGE_TEXTBOOK}


def fixed(inputs: BoundInputs) -> BoundSettings:
    """Round values of B and R, and of θ or R_y, that hold this fit and its population."""
    solution, R = inputs.solution, round_above(inputs.default_radius)
    stated = None if solution.space.kernel.local else R  # there R is 1 by itself
    settings = BoundSettings(inputs.settings.delta, stated, textbook=True)
    if solution.model.task == "regress":
        B = round_above(math.hypot(solution.norm_w, inputs.b / R))
        return replace(
            settings, norm_bound=B, target_bound=round_above(inputs.default_target_bound)
        )
    norm = solution.norm_w1 if solution.method.penalty == "l1" else solution.norm_w
    settings = replace(settings, norm_bound=round_above(norm or 0.0))

    def bound_at(theta: float) -> float:
        trial = replace(inputs, settings=replace(settings, theta=theta))
        return margin_bound(trial, settings.delta, textbook=True).value or 0.0

    # A θ that takes in most of the points may give less, but then the bound is vacuous anyway.
    middle = float(np.median(np.abs(inputs.values))) * (1 + 1e-6)
    thetas = ladder(middle / 100, middle) if 1e-100 < middle < 1e100 else (1.0,)
    return replace(settings, theta=min(thetas, key=bound_at))


def freed(settings: BoundSettings) -> BoundSettings:
    return BoundSettings(settings.delta)


def round_above(value: float) -> float:
    """The next of 1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6 and 8, times a power of ten."""
    return ladder(value * (1 + 1e-10), 2 * value)[0] if 1e-300 < value < 1e300 else 1.0


@dataclass(frozen=True)
class Line:
    """One term of the sum."""

    latex: str
    numbers: str  # the same with this fit's numbers, as one would write it by hand
    value: float


def working(bound: BoundValue, task: Task) -> list[Line]:
    """The terms of a textbook bound that applies. They add up to its value."""
    given = {symbol: _figure(value) for symbol, value in bound.inputs.items()}
    n, classes = given["n"], "" if bound.inputs["N"] == 1 else f"·{given['N']}"
    deviation = rf"\sqrt{{\ln (2 {'N' if classes else ''} / \delta) / (2 n)}}"
    deviation_in_numbers = f"√(ln(2{classes}/{given['δ']})/(2·{n}))"
    empirical, complexity, confidence = bound.terms.values()
    if task == "classify":
        return [
            Line(r"\frac{1}{n} \sum [t_i \le \theta]", f"{given['within θ']}/{n}", empirical),
            Line(
                r"2 B \sqrt{\mathrm{tr}\, K} / (n \theta)",
                f"2·{given['B']}·√{given['tr K']}/({n}·{given['θ']})",
                complexity,
            ),
            Line(f"3 {deviation}", f"3·{deviation_in_numbers}", confidence),
        ]
    c, size = bound.inputs["c"], bound.inputs["n"]
    return [
        Line(r"\frac{1}{n} \sum (y_i - f_i)^2", f"{_figure(empirical * size)}/{n}", empirical),
        Line(
            r"2 c \sqrt{\Sigma K_{ii}^2} / n",
            f"2·{given['c']}·√{given['ΣK²']}/{n}",
            2 * c * math.sqrt(bound.inputs["ΣK²"]) / size,
        ),
        Line(
            r"4 \sqrt{c \, \Sigma y_i^2 K_{ii}} / n",
            f"4·√({given['c']}·{given['Σy²K']})/{n}",
            4 * math.sqrt(c * bound.inputs["Σy²K"]) / size,
        ),
        Line(
            r"2 \sqrt{\Sigma y_i^4} / n",
            f"2·√{given['Σy⁴']}/{n}",
            2 * math.sqrt(bound.inputs["Σy⁴"]) / size,
        ),
        Line(f"3 M {deviation}", f"3·{given['M']}·{deviation_in_numbers}", confidence),
    ]


def remarks(bound: BoundValue, task: Task, offset: bool) -> list[str]:
    """Where the numbers of `working` come from, and where it departs from the theorem as taught."""
    given = {symbol: _figure(value) for symbol, value in bound.inputs.items()}
    if task == "regress":
        largest = f"(√{given['c']}·{given['R']} + {given['R_y']})² = {given['M']}"
        lines = [
            f"c = {given['c']} is a round limit on ‖w‖², R one on √k(x, x), and R_y one on |y|. "
            f"M = (√c·R + R_y)² = {largest}."
        ]
        with_offset = "The offset is the weight of one more feature: R and each Kᵢᵢ include it."
    else:
        B, R, theta, n = (bound.inputs[symbol] for symbol in ("B", "R", "θ", "n"))
        worst = f"2·{given['B']}·{given['R']}/({given['θ']}·√{given['n']})"
        lines = [
            f"B = {given['B']} limits ‖w‖, and θ = {given['θ']}. With R = {given['R']}, the middle "
            f"term is at most 2BR/(θ√n) = {worst} = {_figure(2 * B * R / theta / math.sqrt(n), 4)}."
        ]
        with_offset = (
            f"The theorem has no offset, so the range of b is cut into N = {given['N']} intervals "
            "that share δ, and tᵢ is yᵢf(xᵢ) at the worst b of this fit's interval. Untick "
            "Offset b for the theorem as it is taught."
        )
        lines += [] if offset else ["tᵢ is yᵢf(xᵢ)."]
    others = "The other bounds now use these limits and the whole δ too, so they have changed."
    return [*lines, *[with_offset] * offset, others]


def _figure(value: float, digits: int = 5) -> str:
    return str(int(value)) if value % 1 == 0 and value < 1e15 else f"{value:.{digits}g}"
