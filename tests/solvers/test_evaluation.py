"""Every route to f, and every piece of linear algebra, against the plain formula."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from marginlab.solvers.arrays import unwatched
from marginlab.solvers.engines.boxqp import elimination, step
from marginlab.solvers.fit import fit
from marginlab.solvers.kernels import KERNELS, SIGMA
from marginlab.solvers.model import Model
from marginlab.solvers.numerics import linalg, sums
from marginlab.solvers.space import Space
from support import references
from support.drawings import model_of, moons


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("n", "standardize"), [(30, True), (1200, False)])
def test_the_grid_is_the_decision_function(kernel, n, standardize):
    X, y = moons(n)
    model = model_of(method="fisher", kernel=kernel, features=3, standardize=standardize)
    solution = fit(X * [1, 3] + [0, 50], y, model)
    xs, ys = np.linspace(-9, 3, 70), np.linspace(45, 54, 50)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    assert_allclose(solution.grid(xs, ys).ravel(), solution.decision(points), 1e-9, 1e-10)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_terms_add_up_to_f(kernel):
    solution = fit(*moons(20), model_of(kernel=kernel, features=2, standardize=True))
    xs, ys = np.linspace(-1, 1, 4), np.linspace(0, 1, 3)
    total = sum(solution.term(index).grid(xs, ys) for index in range(20))
    assert_allclose(total + solution.fitted_b, solution.grid(xs, ys), atol=1e-10)


@pytest.mark.parametrize("kernel", ["rbf", "laplacian"])
@pytest.mark.parametrize("sigma", [0.04, 0.7, 40.0])
@pytest.mark.parametrize(
    ("dimensions", "shift", "grain"), [(2, 0, 1e-9), (2, 1e9, 0.25), (1, 5, 0.01)]
)
def test_fast_sums_are_exact_to_rounding(kernel, sigma, dimensions, shift, grain):
    X = np.round(moons(1103)[0][:, :dimensions] / grain) * grain + shift
    Z, c = X[:200] * 3 - 2 * shift, np.random.default_rng(0).normal(size=len(X))
    model, rounding = model_of(kernel=kernel, sigma=sigma), 1e-15 * np.abs(c).sum()
    fast_sum = sums.fast_sum(KERNELS[kernel](sigma), X)
    assert_allclose(fast_sum.times(c), references.gram(model, X, X) @ c, 0, rounding)
    assert_allclose(fast_sum.at(c, Z), references.gram(model, Z, X) @ c, 0, rounding)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_low_rank_factor_reports_what_it_leaves_out(kernel):
    X = moons(300)[0]
    space = Space.of(X, Model(kernel=kernel))
    K = references.gram(space.model, X, X)
    for rank in (5, 300):
        L, rest = space.factor(X, rank)
        assert L.shape[1] <= rank
        assert_allclose(rest, np.diag(K - L @ L.T), atol=1e-10)
    assert_allclose(L @ L.T, K, atol=1e-10 * K.max())


def test_the_default_width_follows_the_points():
    X, model = np.array([[0.0, 0.0], [3.0, 12.0]]), Model(kernel="rbf")
    assert Space.of(X, model).model.value(SIGMA) == 2
    assert Space.of(X, replace(model, standardize=True)).model.value(SIGMA) == 2 / 6
    assert Space.of(X[:1], model).model.value(SIGMA) == 1


def test_a_large_cholesky_factor_reports_progress():
    X, shares = moons(1700)[0], []
    K = references.gram(model_of(kernel="laplacian", sigma=1.0), X, X) + np.eye(len(X))
    factor = linalg.cholesky(K.copy(), shares.append)
    assert_allclose(K @ linalg.solve(factor, X), X, atol=1e-10)
    assert len(shares) > 5


@pytest.mark.parametrize("total", [None, 0.3])
@pytest.mark.parametrize(("size", "push"), [(60, 0.3), (220, 3.0)])
def test_elimination_gives_the_step_of_quadprog_alone(total, size, push):
    random, X = np.random.default_rng(1), moons(size)[0]
    H = references.gram(model_of(kernel="laplacian", sigma=0.5), X, X)
    totals, limits = np.array([] if total is None else [total]), np.ones(size)
    sums = np.ones((len(totals), size)), totals
    sub = step.Subproblem(H, push * random.normal(size=size), -limits, limits, *sums)
    whole = step.best_step(sub)
    assert_allclose(
        elimination.step(sub, size - 10, unwatched), whole, atol=0.05 if size > 99 else 1e-9
    )
