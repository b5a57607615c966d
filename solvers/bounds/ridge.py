"""Bounds on the mean squared error, from the Rademacher complexity of the squared loss."""

import math
from dataclasses import replace

import numpy as np

from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.rademacher import SquaredClass, squared_forms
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


def class_of(facts: BoundInputs) -> tuple[SquaredClass, float]:
    """The class of losses that holds the fit, and the share of δ that it is given."""
    radius, target = stated_radius(facts), facts.target_bound
    largest = float(np.abs(facts.y).max())
    if exceeds(largest, target):
        raise Inapplicable(f"A point has |y| = {largest:.4g}, above the stated R_y = {target:.4g}.")
    if radius == 0 or target == 0:
        raise Inapplicable("Every x or every y is 0, so there is nothing to bound.")
    constant = radius if facts.offset else 0.0  # the offset is the weight of this extra feature
    size = facts.solution.norm_w**2 + (facts.b / radius) ** 2
    found = SquaredClass(size, constant, math.hypot(radius, constant), target)
    if (fixed := facts.settings.norm_bound) is not None:
        if exceeds(size, fixed**2):
            symbol = "√(‖w‖² + b²/R²)" if facts.offset else "‖w‖"
            raise Inapplicable(f"{symbol} = {size**0.5:.4g} is above the fixed B = {fixed:.4g}.")
        return replace(found, c=fixed**2), 1.0
    first = (target / found.radius) ** 2 / 16
    j = math.ceil(2 * math.log2(size / first) - 1e-9) if size > first else 0
    return replace(found, c=first * 2 ** (j / 2)), 1 / ((j + 1) * (j + 2))


def _bound(facts: BoundInputs, delta: float, textbook: bool) -> BoundValue:
    losses, share = class_of(facts)
    largest = (math.sqrt(losses.c) * losses.radius + losses.target_bound) ** 2
    plain, absolute = squared_forms(facts, losses)
    factor, chance = (3, share * delta / 2) if textbook else (2, share * delta)
    terms = {
        "empirical": float(np.mean((facts.y - facts.values) ** 2)),
        "complexity": absolute.trace if textbook else 2 * plain.trace,
        "confidence": factor * largest * deviation(facts.n, chance),
    }
    inputs = {
        "n": facts.n,
        "δ": delta,
        "c": losses.c,
        "R": losses.radius,
        "R_y": losses.target_bound,
        "M": largest,
        "N": round(1 / share),
    }
    return BoundValue.of(terms, inputs, line=float(np.mean(facts.y**2)))


_LINES = (
    r"\mathrm{true\ MSE} \le \mathrm{MSE} + \frac{2 c}{n} \sqrt{\sum K_{ii}^2}",
    r"+ \frac{4 \sqrt{c}}{n} \sqrt{\sum y_i^2 K_{ii}}",
)
_LARGEST_LOSS = r"M = (\sqrt{c} R + R_y)^2"

RIDGE = Bound(
    name="ridge",
    title="Ridge",
    task="regress",
    compute=lambda facts, delta: _bound(facts, delta, textbook=False),
    formula=(*_LINES, r"+ 2 M \sqrt{\frac{\ln (N / \delta)}{2 n}}", _LARGEST_LOSS),
    terms={"empirical": "Training MSE", "complexity": "Complexity", "confidence": "Confidence"},
    assumptions=(
        IID,
        FIXED_KERNEL,
        "Over the whole population, √k(x, x) ≤ R and |y| ≤ R_y.",
        "‖w‖² ≤ c, where c is B² or else comes from a grid and gets 1/N of δ.",
        "An offset counts as the weight of one more feature, which is constant.",
    ),
    why="While ‖w‖² ≤ c no squared error exceeds M, and the class of squared errors can fit random "
    "signs only so well. That limits how far the training error falls below the true one, for "
    "every such w at once.",
)

RIDGE_TEXTBOOK = replace(
    RIDGE,
    name="ridge-textbook",
    title="Ridge, textbook",
    compute=lambda facts, delta: _bound(facts, delta, textbook=True),
    formula=(
        *_LINES,
        r"+ \frac{2}{n} \sqrt{\sum y_i^4}",
        r"+ 3 M \sqrt{\frac{\ln (2 N / \delta)}{2 n}}",
        _LARGEST_LOSS,
    ),
    why="The ridge bound as it is usually taught. It takes the complexity with absolute values, "
    "which adds the term in y⁴, and uses McDiarmid's inequality twice.",
)
