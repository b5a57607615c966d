import numpy as np
import pytest
from numpy.linalg import norm

from marginlab.studies.proofs import balls


def embedded(plane, d):
    a, b = np.atleast_2d(plane).T
    return np.column_stack([a, *[b / np.sqrt(d - 1)] * (d - 1)])


@pytest.mark.parametrize("d", [2, 3, 50])
def test_the_outlines_are_true_cuts_and_differ_by_root_d(d):
    for outline, order in ((balls.l1_ball(d), 1), (balls.max_ball(d), np.inf)):
        edge = np.linspace(outline[:-1], outline[1:], 7).reshape(-1, 2)
        assert norm(embedded(edge, d), order, axis=1) == pytest.approx(1)
    assert norm(embedded(balls.l2_ball(), d), axis=1) == pytest.approx(1)
    assert embedded(balls.diagonal(d), d) == pytest.approx(1 / np.sqrt(d))
    w = np.random.default_rng(d).normal(size=d)
    placed = embedded(balls.in_plane(w), d)[0]
    assert (norm(placed, 1), norm(placed)) == pytest.approx((norm(w, 1), norm(w)))


def test_the_l1_formula_wins_in_its_own_setting_from_five_features_up():
    d = np.arange(2.0, 40)
    prices = balls.prices(d)
    assert d[prices.l1_own < prices.l1_borrowed].min() == 5
    assert prices.l2_borrowed / prices.l1_own == pytest.approx(prices.l1_borrowed / prices.l2_own)
    corners = np.random.default_rng(0).choice([-1, 1], (500, 100, 39))  # Σ sᵢxᵢ, 500 times
    assert 0.7 < np.abs(corners.sum(axis=1)).max(axis=1).mean() / 10 / prices.l1_own[-1] < 1
