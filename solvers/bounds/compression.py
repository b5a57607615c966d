"""The compression bound of Campi and Garatti, for an SVM that depends on k of its n points:

err ≤ ε,   the root of   δ·P(Bin(n, ε) > k) = n·ε·P(Bin(n, ε) = k).
"""

import math
from functools import lru_cache

import numpy as np

from marginlab.solvers.bounds.bound import IID, Bound, BoundValue, beyond_radius, inexact
from marginlab.solvers.bounds.inputs import BoundInputs

SVMS = ("svm", "hard-svm")  # the methods that it is proved for
LEAST_GAP = 1e-12  # of the objective: a smaller duality gap is not believed


def compression_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    n, eta = inputs.n, _eta(inputs)
    k = round(_in_band(inputs, 2 * eta) * inputs.growth)
    terms = {"complexity": k / n, "confidence": risk(k, n, delta) - k / n}
    return BoundValue.of(terms, {"n": n, "δ": delta, "k": k, "η": eta})


def _eta(inputs: BoundInputs) -> float:
    """η = R·√(2·gap): by strong convexity, f is within η of the exact optimum's."""
    fit = inputs.solution
    gap = max(fit.absolute_gap or 0.0, LEAST_GAP * fit.objective)
    return inputs.radius * math.sqrt(2 * gap / (fit.reg_lambda or 1.0))


def _in_band(inputs: BoundInputs, allowance: float) -> int:
    """k: the points that are not strictly outside the band for every optimal offset."""
    y = inputs.y
    if not inputs.offset:
        return int(np.count_nonzero(y * inputs.values <= 1 + allowance))
    on_edge = y - inputs.values  # the change of offset that puts a point on its edge of the band
    positives = int(np.count_nonzero(y > 0))
    lowest, highest = np.sort(on_edge)[positives - 1 : positives + 1]
    reached = np.where(y > 0, on_edge >= lowest - allowance, on_edge <= highest + allowance)
    return int(np.count_nonzero(reached))


@lru_cache(maxsize=4096)
def risk(k: int, n: int, delta: float) -> float:
    """The root ε, by bisection."""
    from scipy.special import betainc

    if k >= n:
        return 1.0
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    def is_beyond(error: float) -> bool:
        if error >= 1:
            return True
        exactly = math.exp(ways + k * math.log(error) + (n - k) * math.log1p(-error))
        return delta * float(betainc(k + 1, n - k, error)) > n * error * exactly

    low, high = k / n, 1.0
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (low, middle) if is_beyond(middle) else (middle, high)
    return high


def _why_not(inputs: BoundInputs) -> str | None:
    if inputs.solution.model.method not in SVMS:
        return "It counts support vectors, which only the l2 SVMs have."
    return inexact(inputs) or beyond_radius(inputs) or _too_uncertain(inputs)


def _too_uncertain(inputs: BoundInputs) -> str | None:
    """Unless 2η ≤ 1, a point that f gets wrong may lie outside the exact optimum's band."""
    if 2 * (eta := _eta(inputs)) <= 1:
        return None
    return (
        f"Rounding leaves f uncertain by η = {eta:.3g}, and the proof needs 2η ≤ 1. "
        "Scale the points down, or lower C or the kernel's degree."
    )


COMPRESSION = Bound(
    name="compression",
    title="Compression",
    uses="the number of support vectors",
    task="classify",
    why_not=_why_not,
    compute=compression_bound,
    formula=(
        r"\mathrm{err} \le \varepsilon, \mathrm{\ the\ root\ of}",
        r"\delta \, P(\mathrm{Bin}(n, \varepsilon) > k)",
        r"= n \varepsilon \, P(\mathrm{Bin}(n, \varepsilon) = k)",
    ),
    terms={"complexity": "Leave-one-out limit k/n", "confidence": "Confidence"},
    assumptions=(
        IID,
        "The method is an SVM, with the kernel and C chosen before the points were seen.",
        "k counts every point on or inside the band, even one whose multiplier is 0.",
        "To allow for rounding, k also counts points with y·f up to 1 + 2η. Large coordinates make "
        "η large, and then k is well above the number of support vectors: scale the points down.",
        "2η ≤ 1, so that every point that the fit gets wrong is in the exact optimum's band.",
    ),
    why="Only k of the n points, the support vectors, decide the fit: the others could be removed "
    "and nothing would change. So those others are much like a test that the fit has passed "
    "(Campi and Garatti). k/n alone is an upper limit on the leave-one-out error, and is not a "
    "confidence bound.",
    fixes_strength=True,
)
