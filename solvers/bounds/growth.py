"""The growth-function bound, for every f with d weights that makes e errors on n points:

    err ≤ max(1, T − 1 − e)/20n,   for the least T with Hyp(e; T) ≤ δ/4τ.

The sample and a ghost sample of 20n make M = 21n points, on which the space has at most τ patterns
of signs. Hyp(e; T) is the chance that at most e of T marked points fall in the sample.
"""

import math
from bisect import bisect_left
from functools import lru_cache

import numpy as np

from marginlab.solvers.bounds.bound import FIXED_KERNEL, IID, Bound, BoundValue
from marginlab.solvers.bounds.inputs import ANY_WEIGHTS, BoundInputs
from marginlab.solvers.kernels import Linear, Polynomial

GHOSTS = 20  # for each point of the sample


def growth_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    n, d = inputs.n, dimension(inputs)
    e = round(np.count_nonzero(~(inputs.y * inputs.values > 0)) * inputs.growth)
    log_tau = log_patterns((GHOSTS + 1) * n, d)
    alone = limit(e, n, math.log(delta / 4))  # if there were but one f
    terms = {
        "empirical": e / n,
        "complexity": limit(e, n, math.log(delta / 4) - log_tau) - alone,
        "confidence": alone - e / n,
    }
    return BoundValue.of(terms, {"n": n, "δ": delta, "e": e, "d": d, "ln τ": log_tau})


def dimension(inputs: BoundInputs) -> int:
    """How many weights f has, the offset included."""
    kernel, columns = inputs.solution.space.kernel, inputs.solution.X.shape[1]
    assert isinstance(kernel, Linear | Polynomial)
    every = math.comb(columns + kernel.degree, columns)  # monomials, the constant included
    if isinstance(kernel, Linear):
        return every - 1 + inputs.offset
    if kernel.coef0:
        return every
    return math.comb(columns + kernel.degree - 1, kernel.degree) + inputs.offset


@lru_cache(maxsize=64)
def log_patterns(points: int, d: int) -> float:
    """ln τ, for τ = 1 + Σ 2ᵏ·C(M, k − 1) over k = d, d − 2, …: the patterns of −, 0 and +."""
    if d >= points:
        return points * math.log(3)
    logs = [k * math.log(2) + _log_choose(points, k - 1) for k in range(d, 0, -2)]
    return float(np.logaddexp.reduce([0.0, *logs]))


@lru_cache(maxsize=4096)
def limit(e: int, n: int, log_chance: float) -> float:
    """max(1, T − 1 − e)/20n, for the least T with ln Hyp(e; T) ≤ `log_chance`."""
    ghosts = GHOSTS * n
    # Below the range Hyp is above a half, and just beyond it Hyp is 0.
    marked = range((GHOSTS + 1) * e + 1, ghosts + e + 1)
    T = marked.start + bisect_left(marked, True, key=lambda T: _log_tail(e, n, T) <= log_chance)
    return max(1, T - 1 - e) / ghosts


def _log_tail(e: int, n: int, T: int) -> float:
    """ln Hyp(e; T), for e below the mean. Terms ten deviations further out are lost in rounding."""
    M = (GHOSTS + 1) * n
    last = _log_choose(T, e) + _log_choose(M - T, n - e) - _log_choose(M, n)
    k = np.arange(e, max(0, n - M + T, e - 40 - 10 * math.isqrt(e)), -1, dtype=np.float64)
    ratios = k * (M - T - n + k) / ((T - k + 1) * (n - k + 1))  # P(k − 1)/P(k)
    return last + math.log1p(np.cumprod(ratios).sum())


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _why_not(inputs: BoundInputs) -> str | None:
    if isinstance(inputs.solution.space.kernel, Linear | Polynomial):
        return None
    return "It counts dimensions, and this kernel has infinitely many. Choose linear or polynomial."


GROWTH = Bound(
    name="growth",
    covers=ANY_WEIGHTS,
    title="Growth function",
    uses="the number of weights in f",
    task="classify",
    why_not=_why_not,
    compute=growth_bound,
    formula=(
        r"\mathrm{err} \le \frac{\max (1, T - 1 - e)}{20 n}",
        r"\text{for the least } T \text{ with}",
        r"\mathrm{Hyp}(e; T) \le \delta / (4 \tau)",
    ),
    terms={"empirical": "Training error", "complexity": "Patterns", "confidence": "Confidence"},
    assumptions=(
        IID,
        FIXED_KERNEL,
        "f has d weights, the offset included, and makes e training errors.",
        "Hyp(e; T) is the chance that at most e of T marked points, among 21n, are in the sample.",
    ),
    why="Imagine 20n more points. With d weights, f can sort all 21n in only τ ways. A way that "
    "makes T errors is unlikely to have as few as e of them in the sample, so unlikely that none "
    "of the τ does. It ignores the margin: every added feature costs something, however small its "
    "weight, where the margin bound pays only for ‖w‖ and R.",
)
