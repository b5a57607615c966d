import numpy as np
import pytest
from scipy import stats

import marginlab
from marginlab.analysis import analyse
from marginlab.solvers.bounds.height import on_interval
from marginlab.solvers.bounds.means import mean_limit
from support.scenes import changed, sampled


def test_worked_examples():
    assert mean_limit(np.full(150, 0.01), 3, 0.05) == pytest.approx(0.0691226)
    assert mean_limit(np.array([0, 0.5, 1]), 4, 0.05) == pytest.approx(2.7194208)
    assert mean_limit(np.array([0, 4.0]), 4, 0.05) == 4


@pytest.mark.parametrize("chance", [0.01, 0.09, 0.3])
def test_it_holds_where_all_of_the_loss_hides_in_rare_points(chance):
    """The exact chance of failure, for losses that are 0 or 0.9 of M."""
    limits = np.array([mean_limit(0.9 * (np.arange(30) < k), 1, 0.05) for k in range(31)])
    assert stats.binom.pmf(np.arange(31), 30, chance)[limits < 0.9 * chance].sum() <= 0.05


@pytest.mark.parametrize(
    "model",
    [
        {"features": 1},
        {"features": 12, "strength": 1e-5},
        {"kernel": "poly", "degree": 7, "strength": 1e-3, "standardize": True},
        {"kernel": "rbf", "sigma": 0.02, "strength": 0.01},
        {"kernel": "laplacian", "sigma": 0.1},
    ],
)
def test_h_is_a_close_limit_on_f(model):
    fit = analyse(sampled("step", 25, **model)).solution
    largest = np.abs(fit.decision(np.linspace(-1, 1, 40_001)[:, None])).max()
    assert largest <= on_interval(fit, -1, 1) <= 1.3 * largest


def test_holdout_by_hand():
    fit = marginlab.fit([0, 1], [0, 1], method="least-squares", offset=False)
    found = fit.bounds(radius=2, target_bound=3, test=([1, 2], [2, 2]))["holdout"]
    assert found["value"] == pytest.approx(25 * (1 - (0.05 * (1 - 1 / 25)) ** 0.5))
    assert found["terms"]["empirical"] == pytest.approx(0.5)
    assert "R_y" in fit.bounds(target_bound=1.5, test=([1], [2]))["holdout"]["reason"]


def test_the_setting_picks_the_leading_bound_of_a_regression():
    def leading(size, **more):
        return analyse(sampled("sine", size, **more)).leading

    assert (leading(7), leading(8), leading(8, test_size=10)) == ("ridge", "witness", "holdout")
    assert (
        analyse(changed(sampled("sine", 50, test_size=10))).bounds["holdout"].inputs["δ"] == 0.025
    )
