"""Upper limits on a true mean, from independent draws. Each fails with chance at most δ."""

import math

import numpy as np

from marginlab.solvers.arrays import Floats


def error_rate_limit(errors: int, trials: int, delta: float) -> float:
    """Clopper and Pearson's root p of P(Bin(trials, p) ≤ errors) = δ: a quantile of a beta."""
    from scipy.special import betainccinv

    return 1.0 if errors >= trials else float(betainccinv(errors + 1, trials - errors, delta))


def mean_limit(values: Floats, M: float, delta: float, growth: float = 1.0) -> float:
    """U = M·(1 − (δ·Π(1 − vᵢ/M))^(1/m)), for m values in [0, M], or `growth` times as many.

    The product has mean (1 − r/M)^m, where r is the true mean, so Markov's inequality applies.
    """
    if M == 0:
        return 0.0
    with np.errstate(divide="ignore"):
        mean_log = float(np.log1p(-np.minimum(values / M, 1)).mean())
    return -M * math.expm1(mean_log + math.log(delta) / (len(values) * growth))
