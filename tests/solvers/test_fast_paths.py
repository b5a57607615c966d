"""The fast paths give what the plain formulas give."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import marginlab
from marginlab.solvers.arrays import EPS
from marginlab.solvers.kernels import Gaussian
from marginlab.solvers.numerics import sums
from support.drawings import moons


@pytest.mark.parametrize("sigma", [0.05, 3.0])
@pytest.mark.parametrize(("shift", "far"), [(0, 0), (1e9, 0), (0, 40), (0, 1e7), (0, 1e80)])
def test_a_wide_gaussian_keeps_its_digits_among_far_points(sigma, shift, far):
    X = np.random.default_rng(0).normal(size=(16, 8)) + shift
    X[:6] = X[0] + far + sigma * np.random.default_rng(1).normal(size=(6, 8)) / 4
    with mpmath.workdps(200):
        rows = [mpmath.matrix(row) for row in X.tolist()]
        squares = [
            [mpmath.norm(x - z) ** 2 / (2 * mpmath.mpf(sigma) ** 2) for z in rows] for x in rows
        ]
        exact = [[float(mpmath.exp(-min(each, 1000))) for each in row] for row in squares]
    assert_allclose(sums.symmetric(Gaussian(sigma), X), exact, rtol=0, atol=16 * EPS)


def test_an_svm_on_thirty_columns_is_svcs():
    X, y = load_breast_cancer(return_X_y=True)
    X = scale(X)
    fit, svc = marginlab.fit(X, y, kernel="rbf", rbf_gamma=1 / 30), SVC(tol=1e-9).fit(X, y)
    assert fit.status == "optimal"
    assert_allclose(fit.decision(X), svc.decision_function(X), atol=1e-5)


@pytest.mark.parametrize("kernel", ["rbf", "laplacian"])
@pytest.mark.parametrize("method", ["fisher", "logistic", "svm"])
def test_a_long_drag_of_many_points_in_turn_ends_at_the_cold_fit(method, kernel):
    (X, y), keywords = moons(1500), {"method": method, "kernel": kernel, "sigma": 0.5}
    fit, rng = marginlab.fit(X, y, **keywords), np.random.default_rng(0)
    for step in range(16):  # more points than a fast sum follows
        X, y = X.copy(), y.copy()
        X[step] += rng.normal(size=2) * (10 if step == 3 else 0.2)
        y[step] *= -1 if step == 5 else 1
        fit = marginlab.fit(X, y, start=fit, **keywords)
        assert fit.status == "optimal"
    assert_allclose(fit.values, marginlab.fit(X, y, **keywords).values, atol=1e-7)
    assert_allclose(fit.values, fit.decision(X), atol=1e-9)
