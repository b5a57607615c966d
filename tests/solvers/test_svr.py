"""Support vector regression, against LIBSVM, its KKT conditions and answers worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVR

import marginlab
from marginlab.solvers.fit import fit
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.solution import BOUNDED, FREE, OUTSIDE
from support import references
from support.drawings import model_of


def wave(n):
    random = np.random.default_rng(0)
    X = random.uniform(-1, 1, (n, 1))
    return X, np.sin(3 * X[:, 0]) + 0.2 * random.normal(size=n)


def svr(X, y, start=None, **settings):
    solution = fit(X, y, model_of(task="regress", method="svr", **settings), start)
    assert solution.status == "optimal"
    return solution


@pytest.mark.parametrize(
    ("C", "w", "b", "objective"), [(1, 0.75, 0.5, 1.03125), (0.1, 0.3, 1.05, 2.55)]
)
def test_worked_example(C, w, b, objective):
    found = marginlab.fit([0, 1, 2, 4], [0, 2, 1, 4], method="svr", epsilon=0.5, C=C)
    assert [*found.w, found.b, found.objective] == pytest.approx([w, b, objective])


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("n", "C", "epsilon"), [(40, 10, 0.1), (40, 1, 0), (700, 1, 0.25)])
def test_it_agrees_with_libsvm(kernel, n, C, epsilon):
    X, y = wave(n)
    solution = svr(X, y, kernel=kernel, epsilon=epsilon, strength=1 / C)
    K = references.gram(solution.model, X, X)
    theirs = SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-9).fit(K, y)
    assert_allclose(solution.values, theirs.predict(K), atol=1e-4)
    assert solution.support.tolist() == sorted(theirs.support_)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize(("n", "sigma"), [(60, 0.3), (1500, 0.01)])
def test_it_meets_the_kkt_conditions(kernel, offset, n, sigma):
    X, y = wave(n)
    solution = svr(X, y, kernel=kernel, sigma=sigma, offset=offset, strength=0.5)
    beta, kinds = solution.coefficients, solution.kinds
    residuals = y - references.gram(solution.model, X, X) @ beta - solution.b
    assert (np.abs(residuals[kinds == OUTSIDE]) < 0.1 + 1e-7).all()
    assert_allclose((residuals * np.sign(beta))[kinds == FREE], 0.1, atol=1e-7)
    assert ((residuals * np.sign(beta))[kinds == BOUNDED] > 0.1 - 1e-7).all()
    assert np.abs(beta).max() <= 2
    assert (beta.sum() if offset else solution.b) == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("scale", "shift"), [(2.0**-20, 0), (2.0**20, 0), (1, 2.0**20)])
def test_the_units_of_the_target_do_not_matter(kernel, scale, shift):
    X, y = wave(200)
    moved = svr(X, scale * y + shift, kernel=kernel, epsilon=0.1 * scale, strength=1 / scale)
    assert_allclose((moved.values - shift) / scale, svr(X, y, kernel=kernel).values, atol=1e-7)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_tube_that_holds_every_point_is_flat_and_central(kernel):
    X, y = wave(30)
    solution = svr(X, y, svr(X, y, kernel=kernel), kernel=kernel, epsilon=5)
    assert (solution.objective, len(solution.support)) == (0, 0)
    assert_allclose(solution.values, (y.min() + y.max()) / 2)
