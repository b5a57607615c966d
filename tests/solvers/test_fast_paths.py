"""The fast paths give what the plain formulas give."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import marginlab
from marginlab.solvers.arrays import EPS, unwatched
from marginlab.solvers.kernels import Gaussian, Laplacian
from marginlab.solvers.numerics import sums
from marginlab.solvers.numerics.kept_factor import KeptFactor
from marginlab.solvers.numerics.markov_grid import MarkovGrid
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


@pytest.mark.parametrize("columns", [1, 2])
def test_the_markov_grid_is_the_exact_inverse_for_points_on_its_nodes(columns):
    rng = np.random.default_rng(0)
    X = rng.choice([-2.0, -1.9, 0.0, 0.5, 3.0], (200, columns))
    diagonal, right = rng.uniform(0.01, 1, 200), rng.normal(size=200)
    grid = MarkovGrid(0.7, X)
    grid.adapt(diagonal, unwatched)
    exact = np.linalg.solve(Laplacian(0.7)(X, X) + np.diag(diagonal), right)
    assert_allclose(grid(right), exact, atol=1e-9)


@pytest.mark.parametrize(("sigma", "far"), [(0.7, 0), (0.7, 1e9), (1e-9, 0), (1e9, 0)])
def test_the_markov_grid_leaves_a_small_condition_number(sigma, far):
    X = moons(400)[0].copy()
    X[0] += far
    grid, system = MarkovGrid(sigma, X), Laplacian(sigma)(X, X) + np.eye(400)
    grid.adapt(np.ones(400), unwatched)
    eigenvalues = np.linalg.eigvals([grid(column) for column in system]).real
    assert 0.5 < eigenvalues.min() <= eigenvalues.max() < 3


def test_a_kept_factor_follows_points_that_come_and_go():
    rng, factor = np.random.default_rng(0), KeptFactor()
    X, is_in, sizes = rng.normal(size=(300, 2)), np.arange(300) < 150, set()
    for _ in range(30):
        is_in[rng.choice(300, rng.integers(5), replace=False)] ^= True
        points, right = rng.permutation(np.flatnonzero(is_in)), rng.normal(size=(is_in.sum(), 5))
        K = Laplacian(1.0)(X[points], X[points])
        assert factor.take_up(K, points, 1e-3, unwatched)
        exact = np.linalg.solve(K + 1e-3 * np.eye(len(K)), right)
        assert_allclose(factor.solve(right), exact, atol=1e-9)
        sizes.add(len(factor.points) > len(points))
    assert sizes == {True, False}  # it was both mended and renewed


@pytest.mark.parametrize("method", ["svm", "svr"])
def test_a_drag_among_hundreds_of_free_support_vectors_ends_at_the_cold_fit(method):
    (X, y), keywords = moons(900), {"method": method, "kernel": "laplacian", "sigma": 0.05, "C": 9}
    fit = marginlab.fit(X, y, **keywords)
    assert np.count_nonzero(fit._solution.kinds == 1) > 500
    for index in fit.support[:5]:
        X = X.copy()
        X[index] += 0.05
        fit = marginlab.fit(X, y, start=fit, **keywords)
    assert fit.status == "optimal"
    assert_allclose(fit.values, marginlab.fit(X, y, **keywords).values, atol=1e-7)
