import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

import marginlab
from marginlab.analysis import analyse
from marginlab.solvers.bounds.growth import limit, log_patterns
from support.scenes import sampled


def patterns(M, d):
    """Choose the j points at which f is 0, and count the sides of the others by Cover's formula."""
    return 1 + sum(
        math.comb(M, j) * 2 * sum(math.comb(M - j - 1, i) for i in range(d - j)) for j in range(d)
    )


def exact_limit(e, n, d, delta):
    M = 21 * n

    def tail(T):
        ways = sum(math.comb(T, k) * math.comb(M - T, n - k) for k in range(e + 1))
        return Fraction(ways, math.comb(M, n))

    allowed = Fraction(delta) / 4 / patterns(M, d)
    T = next((T for T in range(M + 1) if tail(T) <= allowed), M + 1)
    return min(1, max(1, T - 1 - e) / (20 * n))


@pytest.mark.parametrize("d", [1, 2, 3, 4, 9, 30])
def test_the_count_of_patterns(d):
    assert log_patterns(42, d) == pytest.approx(math.log(patterns(42, d)))


def test_lines_make_that_many_patterns_on_points_in_general_position():
    points = np.array([[k, k * k, 1] for k in range(5)])
    through_two = [np.cross(a, b) for a, b in itertools.permutations(points, 2)]
    nudges = np.array([*through_two, np.zeros(3, int)])
    w = 10**8 * nudges[:, None, None] + 10**4 * nudges[:, None] + nudges
    found = np.unique(np.sign(w.reshape(-1, 3) @ points.T), axis=0)
    assert len(found) == round(math.exp(log_patterns(5, 3)))


@pytest.mark.parametrize(
    ("e", "n", "d", "delta"),
    [(0, 20, 1, 0.05), (3, 40, 3, 0.01), (20, 60, 6, 0.3), (9, 10, 3, 0.05), (4, 4, 2, 0.05)],
)
def test_the_limit_against_whole_numbers(e, n, d, delta):
    found = limit(e, n, math.log(delta / 4) - log_patterns(21 * n, d))
    assert found == pytest.approx(exact_limit(e, n, d, delta))


@pytest.mark.parametrize(
    ("e", "n", "value"), [(0, 200, 0.10875), (17, 200, 0.26775), (168, 2000, 0.135375)]
)
def test_worked_examples(e, n, value):
    X = np.repeat([[0.0, 0], [2, 0], [2, 0]], [n // 2 - e, e, n // 2], axis=0)
    fit = marginlab.fit(X, np.repeat([-1, 1], n // 2))
    assert fit.bounds()["growth"]["value"] == pytest.approx(value)


@pytest.mark.parametrize(
    "model",
    [
        {"features": 3},
        {"features": 2, "offset": False},
        {"kernel": "poly", "degree": 3},
        {"kernel": "poly", "degree": 2, "offset": False},
        {"kernel": "poly", "degree": 3, "coef0": 0.0},
    ],
)
def test_d_is_the_rank_of_the_functions_that_can_be_fitted(model):
    analysis = analyse(sampled("checkerboard", 40, **model))
    fit = analysis.solution
    rank = np.linalg.matrix_rank(fit.space.gram(fit.X) + fit.model.offset)
    assert analysis.bounds["growth"].inputs["d"] == rank


def test_added_features_ruin_it_and_leave_the_margin_bound():
    def bounds(features):
        found = analyse(sampled("blobs", 200, features=features, offset=False, theta=0.25)).bounds
        return found["growth"].value, found["margin-l2"].value

    growth, margin = zip(*map(bounds, (1, 5, 15)), strict=True)
    assert growth[0] < 0.1 and growth[1] < margin[1] and growth[2] > 0.95
    assert margin[2] < margin[1] + 0.05 < 0.75
