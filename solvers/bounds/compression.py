"""The bound of Campi and Garatti, from the number of points that the SVM depends on."""

import math
from functools import lru_cache

import numpy as np

from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.record import (
    IID,
    Bound,
    BoundValue,
    Inapplicable,
    require_optimum,
    stated_radius,
)


def _eta(facts: BoundInputs) -> float:
    """How far f can be from the exact optimum's, anywhere within R."""
    return stated_radius(facts) * facts.distance_to_optimum


def essential(facts: BoundInputs) -> int:
    """k: the points that are not strictly outside the band for every optimal offset."""
    allowance = 2 * _eta(facts)
    y = facts.y
    if not facts.offset:
        return int(np.count_nonzero(y * facts.values <= 1 + allowance))
    on_edge = y - facts.values  # the change of offset that puts a point on its edge of the band
    positives = int(np.count_nonzero(y > 0))
    lowest, highest = np.sort(on_edge)[positives - 1 : positives + 1]
    reached = np.where(y > 0, on_edge >= lowest - allowance, on_edge <= highest + allowance)
    return int(np.count_nonzero(reached))


@lru_cache(maxsize=4096)
def risk(k: int, n: int, delta: float) -> float:
    """The root ε of δ·P(Bin(n, ε) > k) = n·ε·P(Bin(n, ε) = k)."""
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


def _bound(facts: BoundInputs, delta: float) -> BoundValue:
    if not facts.solution.method.has_support:
        raise Inapplicable("It counts support vectors, which only the l2 SVMs have.")
    require_optimum(facts)
    k = round(essential(facts) * facts.growth)
    share = k / facts.n
    terms = {"complexity": share, "confidence": risk(k, facts.n, delta) - share}
    return BoundValue.of(terms, {"n": facts.n, "δ": delta, "k": k, "η": _eta(facts)})


COMPRESSION = Bound(
    name="compression",
    title="Compression",
    task="classify",
    compute=_bound,
    formula=(
        r"\mathrm{err} \le \varepsilon, \mathrm{\ the\ root\ of}",
        r"\delta \, P(\mathrm{Bin}(n, \varepsilon) > k)",
        r"= n \varepsilon \, P(\mathrm{Bin}(n, \varepsilon) = k)",
    ),
    terms={"complexity": "Leave-one-out estimate k/n", "confidence": "Confidence"},
    assumptions=(
        IID,
        "The method is an SVM, with the kernel and C chosen before the points were seen.",
        "k counts every point on or inside the band, even one whose multiplier is 0.",
        "To allow for rounding, k also counts points with y·f up to 1 + 2η. Large coordinates make "
        "η large, and then k is well above the number of support vectors: scale the points down.",
    ),
    why="Only k of the n points, the support vectors, decide the fit: the others could be removed "
    "and nothing would change. So those others are much like a test that the fit has passed "
    "(Campi and Garatti). k/n alone is the leave-one-out estimate, and is not a confidence bound.",
    fixes_strength=True,
)
