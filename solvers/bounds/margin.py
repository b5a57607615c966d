"""The margin bound. With probability 1 − δ, for every w at once,

    margin-l2            err ≤ mean ramp(tᵢ/θ) + 2√(tr K)/(nθ) + κ·dev(δ/N)
    margin-l2-textbook   err ≤ share of tᵢ ≤ θ + 2√(tr K)/(nθ) + 3·dev(δ/(2N))
    margin-l1            err ≤ mean ramp(tᵢ/θ) + 2r₁/θ         + 2·dev(δ/N)

where tᵢ = yᵢfᵢ/‖w‖, dev(δ) = √(ln(1/δ)/2n), r₁ bounds the Rademacher complexity of the unit l1
ball, and κ is 1 where k(x, x) = 1 and else 2. The theorem fixes θ beforehand and has no offset, so
a union bound over N classes of functions pays for a grid of θ and for the cell that holds b/‖w‖.
Where a limit B on ‖w‖ is fixed beforehand, it stands for ‖w‖, and θ/B for θ.
"""

import math
from functools import partial

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.bound import (
    FIXED_KERNEL,
    IID,
    Bound,
    BoundValue,
    beyond_radius,
    deviation,
    exceeds,
)
from marginlab.solvers.bounds.inputs import ANY_WEIGHTS, BoundInputs
from marginlab.solvers.bounds.rademacher import l1_forms, l2_forms

OFFSET_CUTS = np.linspace(-1, 1, 65)  # in units of R


def ramp(t: Floats) -> Floats:
    """1 up to t = 0, then straight down to 0 at t = 1."""
    return np.clip(1 - t, 0, 1)


def within(t: Floats) -> Floats:
    """The indicator of t ≤ 1, with room for rounding."""
    return (t <= 1 + 1e-9).astype(np.float64)


def margin_bound(
    inputs: BoundInputs, delta: float, l1: bool = False, textbook: bool = False
) -> BoundValue:
    """The bound above, at the best θ of the grid. `l1` puts ‖w‖₁ and R∞ for ‖w‖ and R."""
    n, settings, norm = inputs.n, inputs.settings, _norm(inputs, l1)
    R = inputs.feature_limit if l1 else inputs.radius
    rad = (l1_forms if l1 else l2_forms)(inputs).trace  # of the unit ball
    B = settings.norm_bound or 1.0
    thetas = theta_grid(inputs, R)
    N = len(thetas) * (len(OFFSET_CUTS) + 1 if inputs.offset else 1)
    # Where k(x, x) = 1 the trace is not random, and needs no share of the deviation.
    kappa = 1 if inputs.solution.space.kernel.local else 2

    t = _margins(inputs, R, settings.norm_bound or norm)
    empirical = (within if textbook else ramp)(t / thetas[:, None]).mean(axis=1)
    complexity = 2 * rad / thetas
    confidence = 3 * deviation(n, delta / N / 2) if textbook else kappa * deviation(n, delta / N)

    j = int(np.argmin(empirical + complexity))
    terms = {"empirical": empirical[j], "complexity": complexity[j], "confidence": confidence}
    symbols = {"n": n, "δ": delta, "‖w‖₁" if l1 else "‖w‖": norm, "B": B, "R∞" if l1 else "R": R}
    symbols |= {"θ": float(thetas[j]) * B, "Rad": rad * B, "N": N}
    if textbook:
        symbols |= {"within θ": round(n * empirical[j]), "tr K": n * float(inputs.diagonal.mean())}
    return BoundValue.of(terms, symbols if l1 or textbook else symbols | {"κ": kappa})


def theta_grid(inputs: BoundInputs, R: float) -> Floats:
    """For the unit ball: the fixed θ, or else R, R/√2, R/2, … down to about R/√n."""
    if theta := inputs.settings.theta:
        return np.array([theta / (inputs.settings.norm_bound or 1.0)])
    return R * 2.0 ** (-np.arange(max(1, math.ceil(math.log2(inputs.n)))) / 2)


def _norm(inputs: BoundInputs, l1: bool) -> float:
    return (inputs.solution.norm_w1 or 0.0) if l1 else inputs.solution.norm_w


def _margins(inputs: BoundInputs, R: float, norm: float) -> Floats:
    """tᵢ, each at the worst offset of the cell that holds the fitted one."""
    g: Floats = (inputs.values - inputs.b) / norm
    if not inputs.offset:
        return inputs.y * g
    edges = np.concatenate([[-np.inf], R * OFFSET_CUTS, [np.inf]])
    cell = int(np.searchsorted(edges, inputs.b / norm, side="right"))
    low, high = float(edges[cell - 1]), float(edges[cell])
    return np.where(inputs.y > 0, g + low, -(g + high))


def _why_not(inputs: BoundInputs, l1: bool = False) -> str | None:
    if l1 and inputs.feature_squares is None:
        return "It needs explicit features, and so the linear kernel."
    if not l1 and (reason := beyond_radius(inputs)):
        return reason
    return outside_ball(inputs, _norm(inputs, l1), "‖w‖₁" if l1 else "‖w‖")


def outside_ball(inputs: BoundInputs, norm: float, symbol: str) -> str | None:
    if (B := inputs.settings.norm_bound) is not None and exceeds(norm, B):
        return f"{symbol} = {norm:.4g} is above the fixed B = {B:.4g}."
    return "With w = 0 there is no margin." if norm == 0 else None


_RAMP_LINE = r"\mathrm{err} \le \frac{1}{n} \sum_i \mathrm{ramp}(t_i / \theta)"
_TRACE_LINE = r"+ \frac{2 B \sqrt{\mathrm{tr}\, K}}{n \theta}"
_RAMP_TERMS = {"empirical": "Ramp loss", "complexity": "Complexity", "confidence": "Confidence"}
_ASSUMPTIONS = (
    IID,
    FIXED_KERNEL,
    "B and θ are fixed beforehand. Otherwise w is scaled to norm B = 1, and θ comes from a grid.",
    "δ is shared among N classes: one for each θ of the grid and, with an offset, each of 66 "
    "cells for it. tᵢ is point i's margin at the worst offset of the cell.",
)

MARGIN_L2 = Bound(
    name="margin-l2",
    covers=ANY_WEIGHTS,
    title="Margin",
    uses="each point's margin, and ‖w‖",
    task="classify",
    why_not=_why_not,
    compute=margin_bound,
    formula=(_RAMP_LINE, _TRACE_LINE, r"+ \kappa \sqrt{\frac{\ln (N / \delta)}{2 n}}"),
    terms=_RAMP_TERMS,
    assumptions=(*_ASSUMPTIONS, "κ is 1 for the rbf and Laplacian kernels, and otherwise 2."),
    why="The ramp loss is never below the error, and its slope is at most 1/θ. So it can fit "
    "random signs at most 1/θ times as well as the ball of functions can, and that limits how far "
    "its mean on the sample falls below its true mean. This holds for every w at once, and so for "
    "any method and any λ.",
)

MARGIN_L2_TEXTBOOK = Bound(
    name="margin-l2-textbook",
    covers=ANY_WEIGHTS,
    title="Margin, textbook",
    uses="a fixed margin θ and ‖w‖ ≤ B",
    task="classify",
    why_not=_why_not,
    compute=partial(margin_bound, textbook=True),
    formula=(
        r"\mathrm{err} \le \frac{1}{n} \sum_i [t_i \le \theta]",
        _TRACE_LINE,
        r"+ 3 \sqrt{\frac{\ln (2 N / \delta)}{2 n}}",
    ),
    terms={**_RAMP_TERMS, "empirical": "Share within θ"},
    assumptions=_ASSUMPTIONS,
    why="The margin bound as it is usually taught. It counts every point within θ as a whole "
    "error, and uses McDiarmid's inequality twice: once for the largest gap between true and "
    "sample loss, and once for the Rademacher complexity of the sample.",
)

MARGIN_L1 = Bound(
    name="margin-l1",
    covers=ANY_WEIGHTS,
    title="Margin, l1",
    uses="each point's margin, and ‖w‖₁",
    task="classify",
    why_not=partial(_why_not, l1=True),
    compute=partial(margin_bound, l1=True),
    formula=(
        _RAMP_LINE,
        r"+ \frac{2 B r_1}{\theta} + 2 \sqrt{\frac{\ln (N / \delta)}{2 n}}",
        r"r_1 \le R_\infty \sqrt{2 \ln (2 d) / n}",
    ),
    terms=_RAMP_TERMS,
    assumptions=(*_ASSUMPTIONS, "The d features are explicit, and w is measured by ‖w‖₁."),
    why="The margin bound for the l1 ball. The best fit to random signs lies at one of the ball's "
    "2d corners, so the complexity grows only like √ln d. It wins when few of many features "
    "matter.",
)
