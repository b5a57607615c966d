"""The PAC-Bayes bound, with a Gaussian prior at 0 and a Gaussian posterior at μ along w:

err ≤ 2·kl⁻¹( mean Φ(−μρᵢ), (μ²/2 + ln(ξ(n)/δ))/n ),   at the best μ.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.bound import FIXED_KERNEL, IID, Bound, BoundValue, beyond_radius
from marginlab.solvers.bounds.inputs import ANY_WEIGHTS, BoundInputs

BINS = 96  # the search for μ sees the margins in this many groups; the bound sees them all
GOLDEN = (math.sqrt(5) - 1) / 2


def kl_inverse(q: float, c: float) -> float:
    """The largest p with kl(q‖p) ≤ c."""
    if q >= 1 or c <= 0:
        return min(q, 1.0)
    # kl is convex in u = −ln(1 − p), so Newton's method from above stays above the root.
    entropy = -(q * math.log(q) if q > 0 else 0.0) - (1 - q) * math.log1p(-q)
    u = (c + entropy) / (1 - q)
    for _ in range(100):
        p = -math.expm1(-u)
        if p <= q:
            break
        step = ((1 - q) * u - q * math.log(p) - entropy - c) / (1 - q / p)
        if step <= 1e-10 * u:
            break
        u -= step
    return max(q, -math.expm1(-u))


@lru_cache(maxsize=256)
def xi(n: int) -> float:
    """Σₖ C(n,k)(k/n)^k (1 − k/n)^(n−k), as the equal and short sum Σₖ n!/((n − k)!·n^k)."""
    significant = min(n, 10 * math.isqrt(n) + 20)
    return 1 + float(np.cumprod(1 - np.arange(significant) / n).sum())


def _cosines(inputs: BoundInputs, a: float) -> Floats:
    """ρ: the cosine between w and each point's y·φ(x), with the offset as one more feature."""
    norm = math.hypot(inputs.solution.norm_w, inputs.b / a if a else 0.0)
    divisor = norm * np.sqrt(inputs.diagonal + a * a)
    cosines = np.zeros(len(divisor))
    return np.divide(inputs.y * inputs.values, divisor, out=cosines, where=divisor > 0)


def _grouped(cosines: Floats) -> tuple[Floats, Floats]:
    """Representative values and their shares."""
    width = float(np.ptp(cosines))
    if len(cosines) <= BINS or not width > 0:
        return cosines, np.full(len(cosines), 1 / len(cosines))
    bins = ((cosines - cosines.min()) / width * BINS).astype(np.intp)
    counts, sums = np.bincount(bins), np.bincount(bins, cosines)
    used = counts > 0
    return sums[used] / counts[used], counts[used] / len(cosines)


def _argmin(function: Callable[[float], float], top: float) -> float:
    """Where in [0, top] a function is least: a coarse scan, then golden sections."""
    scan = [top * (step / 8) ** 2 for step in range(9)]
    heights = [function(place) for place in scan]
    best = heights.index(min(heights))
    near, far = scan[max(best - 1, 0)], scan[min(best + 1, len(scan) - 1)]
    inner = far + GOLDEN * (near - far)
    least = function(inner)
    for _ in range(14):
        trial = near + GOLDEN * (far - near)
        if (value := function(trial)) < least:
            near, inner, least = inner, trial, value
        else:
            near, far = trial, near
    return inner if least < heights[best] else scan[best]


def pac_bayes_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    from scipy.special import ndtr

    n, a = inputs.n, inputs.radius / 2 if inputs.offset else 0.0
    cosines = _cosines(inputs, a)
    values, shares = _grouped(cosines)
    log_term = math.log(xi(n)) - math.log(delta)
    mu = _argmin(
        lambda mu: kl_inverse(float(ndtr(-mu * values) @ shares), (mu * mu / 2 + log_term) / n),
        top=math.sqrt(10 * n),
    )
    randomised = float(ndtr(-mu * cosines).mean())
    without_delta = kl_inverse(randomised, mu * mu / 2 / n)
    total = kl_inverse(randomised, (mu * mu / 2 + log_term) / n)
    terms = {
        "empirical": 2 * randomised,
        "complexity": 2 * (without_delta - randomised),
        "confidence": 2 * (total - without_delta),
    }
    return BoundValue.of(terms, {"n": n, "δ": delta, "μ": mu, "q": randomised, "a": a, "ξ": xi(n)})


PAC_BAYES = Bound(
    name="pac-bayes",
    covers=ANY_WEIGHTS,
    title="PAC-Bayes",
    uses="the margins of a blurred w",
    task="classify",
    why_not=lambda inputs: beyond_radius(inputs) if inputs.offset else None,  # only a needs R
    compute=pac_bayes_bound,
    formula=(
        r"\mathrm{err} \le 2 \, \mathrm{kl}^{-1} (q, c)",
        r"q = \frac{1}{n} \sum_i \Phi (-\mu \rho_i)",
        r"c = \frac{\mu^2 / 2 + \ln (\xi / \delta)}{n}",
    ),
    terms={"empirical": "Randomised error", "complexity": "Complexity", "confidence": "Confidence"},
    assumptions=(
        IID,
        FIXED_KERNEL,
        "ρᵢ is the cosine of the angle between w and yᵢφ(xᵢ). An offset counts as the weight of "
        "one more feature, the constant a = R/2.",
    ),
    why="Blur w into a Gaussian cloud of classifiers, centred μ from the origin. With wide margins "
    "most of the cloud still classifies the sample well, and moving it there costs only μ²/2. "
    "Wherever w errs so does half of the cloud, which gives the factor 2.",
)
