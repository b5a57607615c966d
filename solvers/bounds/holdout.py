"""The bound from m test points that had no part in the fit.

classifier, with e errors   err ≤ p,   the root of   P(Bin(m, p) ≤ e) = δ
regression                  MSE ≤ M·(1 − (δ·Π(1 − (yⱼ − fⱼ)²/M))^(1/m)),   with M = (H + R_y)²
"""

from dataclasses import replace

import numpy as np

from marginlab.solvers.bounds.bound import Bound, BoundValue, beyond_radius, exceeds
from marginlab.solvers.bounds.height import height
from marginlab.solvers.bounds.inputs import ANY_WEIGHTS, BoundInputs, Variant
from marginlab.solvers.bounds.means import error_rate_limit, mean_limit


def holdout_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    wrong = inputs.fit.errs(inputs.test_y, inputs.test_values)
    errors, size = (round(each * inputs.growth) for each in (int(wrong.sum()), len(wrong)))
    share = errors / size
    terms = {"empirical": share, "confidence": error_rate_limit(errors, size, delta) - share}
    value = BoundValue.of(terms, {"m": size, "δ": delta, "e": errors})
    return value if inputs.fit.method.labelled else replace(value, event="are false alarms")


def holdout_mse_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    losses = np.square(inputs.test_y - inputs.test_values)
    H, R_y = height(inputs, inputs.test_values), max(inputs.target_bound, _largest_y(inputs))
    M, mse = (H + R_y) ** 2, float(losses.mean())
    terms = {"empirical": mse, "confidence": mean_limit(losses, M, delta, inputs.growth) - mse}
    symbols = {"m": round(len(losses) * inputs.growth), "δ": delta, "H": H, "R_y": R_y, "M": M}
    return BoundValue.of(terms, symbols, line=inputs.vacuous_from)


def _largest_y(inputs: BoundInputs) -> float:
    return float(np.abs(np.concatenate([inputs.y, inputs.test_y])).max())


def _why_not(inputs: BoundInputs) -> str | None:
    return None if len(inputs.test_y) else "It needs test points."


def _why_not_mse(inputs: BoundInputs) -> str | None:
    largest, R_y = _largest_y(inputs), inputs.settings.target_bound
    if len(inputs.test_y) and R_y and exceeds(largest, R_y):
        return f"A point has |y| = {largest:.4g}, above the stated R_y = {R_y:.4g}."
    return _why_not(inputs) or beyond_radius(inputs)


HOLDOUT = Bound(
    name="holdout",
    title="Held-out points",
    uses="the errors on the test points",
    task="classify",
    why_not=_why_not,
    compute=holdout_bound,
    covers=ANY_WEIGHTS | {Variant.ONE_CLASS},
    formula=(
        r"\mathrm{err} \le p, \mathrm{\ the\ root\ of}",
        r"P(\mathrm{Bin}(m, p) \le e) = \delta",
    ),
    terms={"empirical": "Test error", "confidence": "Confidence"},
    assumptions=(
        "The m test points are drawn independently from the population.",
        "They played no part in the fit, nor in the choice of its settings.",
    ),
    why="Each test point is a coin toss that comes up wrong with the true error as its chance. "
    "With a true error above the bound, as few as e mistakes would have a chance below δ "
    "(Clopper and Pearson).",
    fixes_strength=True,
)

_FOR_REGRESSION = replace(
    HOLDOUT,
    task="regress",
    why_not=_why_not_mse,
    compute=holdout_mse_bound,
    formula=(
        r"\mathrm{true\ MSE} \le M (1 - (\delta P)^{1/m})",
        r"P = \prod_j (1 - (y_j - f_j)^2 / M)",
        r"M = (H + R_y)^2",
    ),
    terms={"empirical": "Test MSE", "confidence": "Confidence"},
    assumptions=(
        *HOLDOUT.assumptions,
        "Over the whole population, |f| ≤ H and |y| ≤ R_y.",
    ),
    why="No squared error exceeds M, so each factor of P lies between 0 and 1, and P has the mean "
    "(1 − true MSE/M)^m. By Markov's inequality P is seldom more than 1/δ times its mean. Even "
    "with no error it gives about M·ln(1/δ)/m: that much could hide where no test point fell.",
)

OTHER_FORMS = _FOR_REGRESSION, replace(HOLDOUT, task="multiclass")
