"""The ν-SVM and the one-class SVM, against LIBSVM and answers worked by hand."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import NuSVC, OneClassSVM

from marginlab.solvers.engines import nu as engine
from marginlab.solvers.fit import fit
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.problem import Rescaled
from marginlab.solvers.solution import BOUNDED, FREE
from support import references
from support.drawings import model_of, moons

LINE, LABELS = np.array([[0.0], [1], [2], [4]]), np.array([-1.0, 1, -1, 1])
PEERS = {"nu-svm": NuSVC, "one-class": OneClassSVM}


def optimal(X, y, start=None, weights=None, **settings):
    solution = fit(X, y, model_of(**settings), start, weights=weights)
    assert solution.status == "optimal", solution.message
    return solution


def test_the_worked_nu_svm():
    found = optimal(LINE, LABELS, method="nu-svm", nu=0.75)
    assert [*found.w, found.b, found.rho, found.objective] == pytest.approx([0.5, -1, 2, -0.5])
    assert_allclose(found.multipliers * found.rho, [0.5, 1, 1, 0.5])


@pytest.mark.parametrize(
    ("nu", "a", "rho"),
    [(0.5, [0.703267, 0, 0.593466, 0.703267], 0.783820), (0.8, [1, 0.2, 1, 1], 1.424170)],
)
def test_the_worked_one_class(nu, a, rho):
    found = optimal(LINE, LABELS, method="one-class", nu=nu, kernel="rbf", sigma=1)
    assert [*found.alphas, -found.b] == pytest.approx([*a, rho], abs=1e-6)
    assert (found.y == 1).all()


@pytest.mark.parametrize("method", PEERS)
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(
    ("n", "sigma", "weighted"), [(41, 0.5, False), (301, 0.5, True), (401, 0.08, False)]
)
def test_it_agrees_with_libsvm(method, kernel, n, sigma, weighted):
    X, y = moons(n)
    X, v = X + 1, np.random.default_rng(0).uniform(0.2, 3, n) if weighted else np.ones(n)
    found = optimal(X, y, weights=v, method=method, kernel=kernel, sigma=sigma, nu=0.47)
    K = references.gram(found.model, X, X)
    theirs = PEERS[method](kernel="precomputed", nu=0.47, tol=1e-7).fit(K, y, v)
    size = np.abs(found.values).max()
    assert_allclose(found.values, theirs.decision_function(K), atol=1e-3 * size)
    assert_allclose(found.decision(X), found.values, atol=1e-9 * size)
    assert v[found.kinds == BOUNDED].sum() <= 0.47 * v.sum() <= v[found.support].sum()
    c = found.coefficients * found.reg_lambda
    assert found.objective == pytest.approx(-0.5 * c @ K @ c, rel=1e-7)


@pytest.mark.parametrize("method", PEERS)
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_warm_start_changes_nothing(method, kernel):
    X, y = moons(151)
    X, settings = X + 1, {"method": method, "kernel": kernel, "sigma": 0.5}
    warm = optimal(X, y, **settings)
    for nu, n in ((0.5, 151), (0.5, 149), (0.65, 149), (0.45, 151)):
        X = X.copy()
        X[warm.support[0]] += 0.1
        warm = optimal(X[:n], y[:n], warm, nu=nu, **settings)
        cold = optimal(X[:n], y[:n], nu=nu, **settings)
        assert_allclose(warm.values, cold.values, atol=1e-6 * np.abs(cold.values).max())


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e6, 0), (1, 1e7)])
def test_the_linear_nu_svm_has_no_units(scale, shift):
    X, y = moons(61)
    moved = optimal(scale * X + shift, y, method="nu-svm")
    assert_allclose(moved.values, optimal(X, y, method="nu-svm").values, atol=1e-6)


def test_it_is_the_svm_at_one_over_rho_where_k_has_too_few_digits():
    X, y = moons(61)
    found = optimal(100 * X + 500, y, method="nu-svm", kernel="poly")
    svm = optimal(found.X, y, kernel="poly", strength=found.rho)
    assert_allclose(found.values, svm.values, atol=1e-5)
    assert svm.multipliers.sum() * found.rho == pytest.approx(0.5 * 61)


def test_points_on_the_boundary_are_not_false_alarms():
    X, y = moons(200)
    found = optimal(X, y, method="one-class", kernel="rbf", sigma=0.3, nu=0.2)
    assert np.count_nonzero(found.kinds == FREE) > 10
    for values in (found.values, found.decision(X)):
        assert (found.errs(y, values) == (found.kinds == BOUNDED)).all()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"method": "nu-svm", "nu": 0.5}, "w = 0 and ρ = 0.*larger ν"),
        ({"method": "nu-svm", "nu": 0.6, "class_weights": (1, 3)}, "infeasible.*below 0.5,"),
        ({"method": "nu-svm", "offset": False}, "needs the offset"),
        ({"method": "one-class", "offset": False}, "needs the offset"),
        ({"method": "one-class", "nu": 1}, "ν below 1"),
        ({"method": "one-class", "standardize": True}, "origin.*rbf"),
    ],
)
def test_it_says_why_there_is_no_fit(settings, words):
    found = fit(LINE, LABELS, model_of(**settings))
    assert found.status == "no-optimum"
    assert re.search(words, found.message)


def test_the_certificate_refuses_the_svm_of_another_nu(monkeypatch):
    monkeypatch.setattr(
        engine, "Rescaled", lambda problem, svm, q: Rescaled(problem, svm, 1.001 * q)
    )
    found = fit(*moons(41), model_of(method="nu-svm", kernel="rbf"))
    assert found.status == "inexact"
    assert found.gap > 1e-4
