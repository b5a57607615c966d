"""The ridge bound. With probability 1 − δ, for every w with ‖w‖² ≤ c, the true MSE is at most

    ridge            MSE + (2c/n)√ΣKᵢᵢ² + (4√c/n)√Σyᵢ²Kᵢᵢ               + 2M·dev(δ/N)
    ridge-textbook   MSE + (2c/n)√ΣKᵢᵢ² + (4√c/n)√Σyᵢ²Kᵢᵢ + (2/n)√Σyᵢ⁴  + 3M·dev(δ/2N)

where M = (√c·R + R_y)² is the largest loss. The middle terms are 2·Rad and R̂ of the squared losses.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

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
from marginlab.solvers.bounds.rademacher import SquaredClass, squared_forms


def ridge_bound(inputs: BoundInputs, delta: float, textbook: bool = False) -> BoundValue:
    losses, N = loss_class(inputs)
    n, c, R, R_y = inputs.n, losses.c, losses.radius, losses.target_bound
    M = (math.sqrt(c) * R + R_y) ** 2
    rad, r_hat = squared_forms(inputs, losses)
    dev = 3 * deviation(n, delta / N / 2) if textbook else 2 * deviation(n, delta / N)
    terms = {
        "empirical": float(np.mean((inputs.y - inputs.values) ** 2)),
        "complexity": r_hat.trace if textbook else 2 * rad.trace,
        "confidence": M * dev,
    }
    symbols = {"n": n, "δ": delta, "c": c, "R": R, "R_y": R_y, "M": M, "N": N}
    if textbook:
        K, y2 = inputs.diagonal + losses.constant**2, inputs.y**2
        symbols |= {
            "ΣK²": n * np.mean(K**2),
            "Σy²K": n * np.mean(y2 * K),
            "Σy⁴": n * np.mean(y2**2),
        }
    return BoundValue.of(terms, symbols, line=inputs.vacuous_from)


def loss_class(inputs: BoundInputs) -> tuple[SquaredClass, int]:
    """The class that holds the fit, and N: its c is B², or one of a grid that gets δ/N."""
    constant = inputs.radius if inputs.offset else 0.0  # the offset is the weight of this feature
    R, R_y = math.hypot(inputs.radius, constant), inputs.target_bound
    if (B := inputs.settings.norm_bound) is not None:
        return SquaredClass(B**2, constant, R, R_y), 1
    size, first = _squared_norm(inputs), (R_y / R) ** 2 / 16
    j = math.ceil(2 * math.log2(size / first) - 1e-9) if size > first else 0
    return SquaredClass(first * 2 ** (j / 2), constant, R, R_y), (j + 1) * (j + 2)


def _squared_norm(inputs: BoundInputs) -> float:
    return inputs.solution.norm_w**2 + (inputs.b / inputs.radius) ** 2


def _why_not(inputs: BoundInputs) -> str | None:
    if reason := beyond_radius(inputs):
        return reason
    largest, R_y, B = float(np.abs(inputs.y).max()), inputs.target_bound, inputs.settings.norm_bound
    if exceeds(largest, R_y):
        return f"A point has |y| = {largest:.4g}, above the stated R_y = {R_y:.4g}."
    if inputs.radius == 0 or R_y == 0:
        return "Every x or every y is 0, so there is nothing to bound."
    if B is not None and exceeds(size := _squared_norm(inputs), B**2):
        symbol = "√(‖w‖² + b²/R²)" if inputs.offset else "‖w‖"
        return f"{symbol} = {size**0.5:.4g} is above the fixed B = {B:.4g}."
    return None


_LINES = (
    r"\mathrm{true\ MSE} \le \mathrm{MSE} + \frac{2 c}{n} \sqrt{\sum K_{ii}^2}",
    r"+ \frac{4 \sqrt{c}}{n} \sqrt{\sum y_i^2 K_{ii}}",
)
_LARGEST_LOSS = r"M = (\sqrt{c} R + R_y)^2"

RIDGE = Bound(
    name="ridge",
    covers=ANY_WEIGHTS,
    title="Ridge",
    uses="‖w‖, and the range of x and y",
    task="regress",
    why_not=_why_not,
    compute=ridge_bound,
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
    uses="fixed limits on ‖w‖, x and y",
    compute=partial(ridge_bound, textbook=True),
    formula=(
        *_LINES,
        r"+ \frac{2}{n} \sqrt{\sum y_i^4}",
        r"+ 3 M \sqrt{\frac{\ln (2 N / \delta)}{2 n}}",
        _LARGEST_LOSS,
    ),
    why="The ridge bound as it is usually taught. It takes the complexity with absolute values, "
    "which adds the term in y⁴, and uses McDiarmid's inequality twice.",
)
