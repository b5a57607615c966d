"""The limit of Clopper and Pearson, from e errors on m test points:

err ≤ p,   the root of   P(Bin(m, p) ≤ e) = δ.
"""

from marginlab.solvers.bounds.bound import Bound, BoundValue
from marginlab.solvers.bounds.inputs import BoundInputs


def upper_limit(errors: int, trials: int, delta: float) -> float:
    """The root p: the 1 − δ quantile of Beta(e + 1, m − e)."""
    from scipy.special import betainccinv

    return 1.0 if errors >= trials else float(betainccinv(errors + 1, trials - errors, delta))


def holdout_bound(inputs: BoundInputs, delta: float) -> BoundValue:
    errors, size = (round(each * inputs.growth) for each in (inputs.test_errors, inputs.test_size))
    share = errors / size
    terms = {"empirical": share, "confidence": upper_limit(errors, size, delta) - share}
    return BoundValue.of(terms, {"m": size, "δ": delta, "e": errors})


HOLDOUT = Bound(
    name="holdout",
    title="Held-out points",
    task="classify",
    why_not=lambda inputs: None if inputs.test_size else "It needs test points.",
    compute=holdout_bound,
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
