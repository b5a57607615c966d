"""Margin bounds: a Rademacher bound on the ramp loss, with θ and the offset paid for."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.rademacher import l1_forms, l2_forms
from marginlab.solvers.bounds.record import (
    FIXED_KERNEL,
    IID,
    Bound,
    BoundValue,
    Inapplicable,
    deviation,
    exceeds,
    stated_radius,
)

OFFSET_CUTS = np.linspace(-1, 1, 65)  # in units of R


@dataclass(frozen=True)
class Ball:
    """One pair of dual norms."""

    symbol: str
    norm: float  # of w
    radius_symbol: str
    radius: float  # of the features
    complexity: float  # a closed-form limit on Rad of the unit ball


def ramp(margins: Floats) -> Floats:
    return np.clip(1 - margins, 0, 1)


def within(margins: Floats) -> Floats:
    return (margins <= 1 + 1e-9).astype(np.float64)


def _l2(facts: BoundInputs) -> Ball:
    return Ball("‖w‖", facts.solution.norm_w, "R", stated_radius(facts), l2_forms(facts).trace)


def _l1(facts: BoundInputs) -> Ball:
    if facts.columns is None:
        raise Inapplicable("It needs explicit features, and so the linear kernel.")
    return Ball(
        "‖w‖₁", facts.solution.norm_w1 or 0.0, "R∞", facts.feature_limit, l1_forms(facts).trace
    )


def _divisor(facts: BoundInputs, ball: Ball) -> float:
    """What w is divided by to bring it into the unit ball."""
    fixed = facts.settings.norm_bound
    if ball.norm == 0:
        raise Inapplicable("With w = 0 there is no margin.")
    if fixed is not None and exceeds(ball.norm, fixed):
        raise Inapplicable(f"{ball.symbol} = {ball.norm:.4g} is above the fixed B = {fixed:.4g}.")
    return fixed or ball.norm


def _thetas(facts: BoundInputs, ball: Ball) -> Floats:
    settings = facts.settings
    if settings.theta is not None:
        return np.array([settings.theta / (settings.norm_bound or 1.0)])
    count = max(1, math.ceil(math.log2(facts.n)))
    return np.asarray(ball.radius * 2.0 ** (-np.arange(count) / 2))


def _margins(facts: BoundInputs, ball: Ball, divisor: float) -> Floats:
    """Normalised margins, each at the worst offset of the cell that holds the fitted one."""
    scores: Floats = (facts.values - facts.b) / divisor
    if not facts.offset:
        return facts.y * scores
    edges = np.concatenate([[-np.inf], ball.radius * OFFSET_CUTS, [np.inf]])
    cell = int(np.searchsorted(edges, facts.b / divisor, side="right"))
    low, high = float(edges[cell - 1]), float(edges[cell])
    return np.where(facts.y > 0, scores + low, -(scores + high))


def _bound(
    facts: BoundInputs,
    delta: float,
    ball: Ball,
    loss: Callable[[Floats], Floats],
    confidence: Callable[[float], float],
) -> BoundValue:
    divisor = _divisor(facts, ball)
    thetas, margins = _thetas(facts, ball), _margins(facts, ball, divisor)
    classes = len(thetas) * (len(OFFSET_CUTS) + 1 if facts.offset else 1)
    empirical = loss(margins / thetas[:, None]).mean(axis=1)
    complexity = 2 * ball.complexity / thetas
    best = int(np.argmin(empirical + complexity))
    terms = {
        "empirical": empirical[best],
        "complexity": complexity[best],
        "confidence": confidence(delta / classes),
    }
    scale = facts.settings.norm_bound or 1.0
    inputs = {
        "n": facts.n,
        "δ": delta,
        ball.symbol: ball.norm,
        "B": scale,
        ball.radius_symbol: ball.radius,
        "θ": float(thetas[best]) * scale,
        "Rad": ball.complexity * scale,
        "N": classes,
    }
    return BoundValue.of(terms, inputs)


def _sharp_l2(facts: BoundInputs, delta: float) -> BoundValue:
    # Where k(x, x) = 1 the trace is not random, and needs no share of the deviation.
    factor = 1 if facts.solution.space.kernel.local else 2
    bound = _bound(facts, delta, _l2(facts), ramp, lambda d: factor * deviation(facts.n, d))
    return replace(bound, inputs={**bound.inputs, "κ": factor})


def _textbook_l2(facts: BoundInputs, delta: float) -> BoundValue:
    return _bound(facts, delta, _l2(facts), within, lambda d: 3 * deviation(facts.n, d / 2))


def _sharp_l1(facts: BoundInputs, delta: float) -> BoundValue:
    return _bound(facts, delta, _l1(facts), ramp, lambda d: 2 * deviation(facts.n, d))


_RAMP_LINE = r"\mathrm{err} \le \frac{1}{n} \sum_i \mathrm{ramp}(m_i / \theta)"
_TRACE_LINE = r"+ \frac{2 B \sqrt{\mathrm{tr}\, K}}{n \theta}"
_RAMP_TERMS = {"empirical": "Ramp loss", "complexity": "Complexity", "confidence": "Confidence"}
_ASSUMPTIONS = (
    IID,
    FIXED_KERNEL,
    "B and θ are fixed beforehand. Otherwise w is scaled to norm B = 1, and θ comes from a grid.",
    "δ is shared among N classes: one for each θ of the grid and each of 66 cells for the offset. "
    "mᵢ is point i's margin at the worst offset of the cell.",
)

MARGIN_L2 = Bound(
    name="margin-l2",
    title="Margin",
    task="classify",
    compute=_sharp_l2,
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
    title="Margin, textbook",
    task="classify",
    compute=_textbook_l2,
    formula=(
        r"\mathrm{err} \le \frac{1}{n} \sum_i [m_i \le \theta]",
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
    title="Margin, l1",
    task="classify",
    compute=_sharp_l1,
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
