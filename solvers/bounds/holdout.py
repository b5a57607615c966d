"""The exact binomial limit of Clopper and Pearson, from errors on test points."""

from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.record import Bound, BoundValue, Inapplicable


def upper_limit(errors: int, trials: int, delta: float) -> float:
    """The largest rate at which so few errors still have a chance of δ."""
    from scipy.special import betainccinv

    return 1.0 if errors >= trials else float(betainccinv(errors + 1, trials - errors, delta))


def _bound(facts: BoundInputs, delta: float) -> BoundValue:
    if not facts.test_size:
        raise Inapplicable("It needs test points.")
    errors, size = (round(each * facts.growth) for each in (facts.test_errors, facts.test_size))
    share = errors / size
    terms = {"empirical": share, "confidence": upper_limit(errors, size, delta) - share}
    return BoundValue.of(terms, {"m": size, "δ": delta, "e": errors})


HOLDOUT = Bound(
    name="holdout",
    title="Held-out points",
    task="classify",
    compute=_bound,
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
