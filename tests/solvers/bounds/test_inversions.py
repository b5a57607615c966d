"""The roots and minima inside the bounds, against slow and direct calculations."""

import mpmath
import numpy as np
import pytest
from scipy import optimize, special, stats

from marginlab.analysis import analyse
from marginlab.solvers.bounds import BoundValue, rounded_up, statement
from marginlab.solvers.bounds.compression import risk
from marginlab.solvers.bounds.means import error_rate_limit
from marginlab.solvers.bounds.pac_bayes import kl_inverse, xi
from support.scenes import sampled


@pytest.mark.parametrize(("k", "n"), [(0, 5), (3, 50), (20, 200), (199, 200), (400, 3000)])
@pytest.mark.parametrize("delta", [0.5, 0.05, 1e-7])
def test_compression_root_solves_the_polynomial_form(k, n, delta):
    def polynomial(error):
        rest, total, binomial = 1 - mpmath.mpf(error), 0, mpmath.mpf(1)
        for m in range(k, n):  # Σ C(m, k) rest^(m − n), by Horner's rule
            total = (total + binomial) / rest
            binomial = binomial * (m + 1) / (m + 1 - k)
        return delta / n * total / mpmath.binomial(n, k)

    root = risk(k, n, delta)
    step = 1e-3 * min(root, 1 - root)
    assert polynomial(root - step) < 1 < polynomial(root + step)


def test_compression_figures():
    assert [risk(3, 50, 0.05), risk(20, 200, 0.05)] == pytest.approx([0.1966754, 0.1720648])
    assert 0.3 < risk(300_000, 1_000_000, 0.05) < 0.303


@pytest.mark.parametrize(("errors", "trials"), [(0, 1), (3, 20), (96, 1000), (19, 20)])
def test_holdout_limit_leaves_a_binomial_tail_of_delta(errors, trials):
    assert stats.binom.cdf(errors, trials, error_rate_limit(errors, trials, 0.05)) == pytest.approx(
        0.05
    )


def slow_kl_inverse(q, c):
    def excess(p):
        return special.rel_entr(q, p) + special.rel_entr(1 - q, 1 - p) - c

    top = 1 - 1e-15
    return 1.0 if excess(top) < 0 else optimize.brentq(excess, max(q, 1e-300), top, xtol=1e-15)


@pytest.mark.parametrize("q", [0, 1e-200, 1e-6, 0.1, 0.5, 0.999])
@pytest.mark.parametrize("c", [1e-9, 1e-3, 0.5, 40])
def test_kl_inverse(q, c):
    assert kl_inverse(q, c) == pytest.approx(slow_kl_inverse(q, c), rel=1e-7)


def slow_xi(n):
    k = np.arange(n + 1)
    return stats.binom.pmf(k, n, k / n).sum()


@pytest.mark.parametrize("n", [1, 2, 17, 5000])
def test_xi(n):
    assert xi(n) == pytest.approx(slow_xi(n))


@pytest.mark.parametrize("size", [12, 200, 3000])
@pytest.mark.parametrize("offset", [True, False])
def test_pac_bayes_finds_the_best_mu(size, offset):
    analysis = analyse(sampled(size=size, kernel="rbf", sigma=0.3, offset=offset))
    fit, bound = analysis.solution, analysis.bounds["pac-bayes"]
    norm = np.hypot(fit.norm_w, fit.b / 0.5) * np.hypot(1, 0.5 * offset)
    cosines, price = fit.y * fit.values / norm, np.log(slow_xi(size) / 0.025)

    def value(mu):
        return 2 * slow_kl_inverse(stats.norm.sf(mu * cosines).mean(), (mu**2 / 2 + price) / size)

    best = optimize.minimize_scalar(value, bounds=(0, np.sqrt(size)))
    assert bound.value == pytest.approx(best.fun, rel=1e-5)
    assert bound.value == pytest.approx(value(bound.inputs["μ"]), rel=1e-9)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.4121, "0.413"),
        (0.3, "0.3"),
        (0.9991, "1"),
        (57415.6, "57500"),
        (0, "0"),
        (1.231e9, "1.24e+9"),
    ],
)
def test_values_are_shown_rounded_up(value, text):
    assert rounded_up(value) == text


def test_statement_claims_no_more_than_it_may():
    assert statement(BoundValue(0.4121), "classify", 0.05, guarantee=True) == (
        "With 95% confidence, this fit gets at most 41.3% of new points wrong."
    )
    assert statement(BoundValue(0.4121), "classify", 0.001).startswith("If its assumptions")
    assert "99.9%" in statement(BoundValue(0.4121), "classify", 0.001)
    assert "1.37, which says nothing" in statement(
        BoundValue(1.361), "classify", 0.05, guarantee=True
    )
    assert "1, which says nothing" in statement(
        BoundValue(0.9997), "classify", 0.05, guarantee=True
    )
    assert "predicting 0 gives 2" in statement(BoundValue(3.0, line=2.0), "regress", 0.05)
