"""The classes of functions whose complexity is shown, with their words."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Progress, subprogress
from marginlab.solvers.bounds import rademacher
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.solvers.bounds.ridge import RIDGE, loss_class

# The two definitions in use, by the field of Complexity that holds each: its name and its LaTeX.
CONVENTIONS = {
    "plain": ("Rad", r"\mathrm{Rad} = E \; \sup_g \; \frac{1}{n} \sum_i s_i g(z_i)"),
    "absolute": ("R̂", r"\hat{R} = E \; \sup_g \; \Big| \frac{2}{n} \sum_i s_i g(z_i) \Big|"),
}

_L2 = {
    "plain": (r"\frac{B}{n} E \sqrt{s' K s}", r"B \sqrt{\mathrm{tr}\, K} / n", r"B R / \sqrt{n}"),
    "absolute": (
        r"\frac{2 B}{n} E \sqrt{s' K s}",
        r"2 B \sqrt{\mathrm{tr}\, K} / n",
        r"2 B R / \sqrt{n}",
    ),
}
_L1 = {
    "plain": (r"\frac{B}{n} E \|X' s\|_\infty", r"B r_1", r"B R_\infty \sqrt{2 \ln (2 d) / n}"),
    "absolute": (
        r"\frac{2 B}{n} E \|X' s\|_\infty",
        r"2 B r_1",
        r"2 B R_\infty \sqrt{2 \ln (2 d) / n}",
    ),
}
_SQUARED = {
    "plain": (
        r"\frac{1}{n} E \; \sup_w \; \sum s_i (y_i - f_i)^2",
        r"\frac{c}{n} \sqrt{\sum K_{ii}^2} + \frac{2}{n} \sqrt{c \sum y_i^2 K_{ii}}",
        r"(c R^2 + 2 \sqrt{c} R R_y) / \sqrt{n}",
    ),
    "absolute": (
        r"\frac{2}{n} E \; \sup_w \; \Big| \sum s_i (y_i - f_i)^2 \Big|",
        r"2 \cdot \text{that of Rad} + \frac{2}{n} \sqrt{\sum y_i^4}",
        r"2 (\sqrt{c} R + R_y)^2 / \sqrt{n}",
    ),
}


@dataclass(frozen=True)
class Complexity:
    title: str
    condition: str  # which functions belong to the class
    formulas: Mapping[str, tuple[str, ...]]  # LaTeX of each chain's three links, as in CONVENTIONS
    plain: Chain
    absolute: Chain


@dataclass(frozen=True)
class NormPair:
    """The worst-case Rad of the smallest ball that holds the fit, in one pair of dual norms."""

    title: str
    norm: float  # B
    radius: float  # R or R∞
    own: float  # by the formula made for this pair
    borrowed: float  # by the other pair's formula, at its price of √d
    own_formula: str  # LaTeX
    borrowed_formula: str


def complexities(inputs: BoundInputs, progress: Progress) -> Iterator[Complexity]:
    """The balls have radius B where that is fixed, and else 1, as in the margin bounds."""
    radius, fit = inputs.settings.norm_bound or 1.0, inputs.solution
    factor = rademacher.gram_factor(inputs, subprogress(progress, 0, 0.3))
    l2 = rademacher.l2_ball(inputs, subprogress(progress, 0.3, 0.5), factor).times(radius)
    yield Complexity("l2 ball", f"‖w‖₂ ≤ {radius:g}", _L2, l2, l2.times(2))
    if inputs.feature_squares is not None:
        l1 = rademacher.l1_ball(inputs, subprogress(progress, 0.5, 0.6)).times(radius)
        yield Complexity("l1 ball", f"‖w‖₁ ≤ {radius:g}", _L1, l1, l1.times(2))
    with suppress(ArithmeticError, np.linalg.LinAlgError):  # the ridge bound gives the reason
        if fit.has_fit and fit.model.task == RIDGE.task and not RIDGE.why_not(inputs):
            losses = loss_class(inputs)[0]
            chains = rademacher.squared_class(inputs, losses, factor, subprogress(progress, 0.6, 1))
            size = "‖w‖² + b²/R²" if inputs.offset else "‖w‖²"
            yield Complexity("Squared loss", f"{size} ≤ {losses.c:.3g}", _SQUARED, *chains)


def norm_pairs(inputs: BoundInputs) -> tuple[NormPair, ...]:
    """l2/l2 and l1/l∞, for a fit with explicit features."""
    if inputs.feature_squares is None or (l1_norm := inputs.solution.norm_w1) is None:
        return ()
    d, root, l2_norm = len(inputs.feature_squares), math.sqrt(inputs.n), inputs.solution.norm_w
    radius, largest = max(inputs.radius, inputs.sample_radius), inputs.feature_limit
    price, corners = math.sqrt(d), math.sqrt(2 * math.log(2 * d))
    l2_pair = NormPair(
        "l2/l2",
        l2_norm,
        radius,
        own=l2_norm * radius / root,
        borrowed=price * l2_norm * radius * corners / root,
        own_formula=r"B_2 R_2 / \sqrt{n}",
        borrowed_formula=r"\sqrt{d} \, B_2 R_2 \sqrt{2 \ln (2 d) / n}",
    )
    l1_pair = NormPair(
        "l1/l∞",
        l1_norm,
        largest,
        own=l1_norm * largest * corners / root,
        borrowed=l1_norm * price * largest / root,
        own_formula=r"B_1 R_\infty \sqrt{2 \ln (2 d) / n}",
        borrowed_formula=r"B_1 \sqrt{d} \, R_\infty / \sqrt{n}",
    )
    return l2_pair, l1_pair
