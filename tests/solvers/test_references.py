"""Every method against an independent solver or its own optimality conditions."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.svm import SVC

from marginlab.solvers.fit import fit
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.solution import BOUNDED, FREE, OUTSIDE
from support import references
from support.drawings import model_of, moons

each_kernel = pytest.mark.parametrize("kernel", KERNELS)
each_offset = pytest.mark.parametrize("offset", [True, False])


def optimal(X, y, **settings):
    solution = fit(X, y, model_of(**settings))
    assert solution.status == "optimal"
    return solution


@each_kernel
@each_offset
@pytest.mark.parametrize("upper", [0.05, 100.0, None])
def test_svm_agrees_with_clarabel(kernel, offset, upper):
    X, y = moons(60)
    if upper is None:
        X[:, 1] += 1.2 * y
    strength = {"parametrisation": "C", "strength": upper} if upper else {"method": "hard-svm"}
    solution = optimal(X, y, kernel=kernel, offset=offset, **strength)
    K = references.gram(solution.model, X, X)
    expected = references.svm_dual_value(K, y, upper, offset)
    assert solution.objective * (upper or 1) == pytest.approx(expected, rel=1e-7)


@each_offset
@pytest.mark.parametrize(
    ("n", "kernel", "sigma", "upper"),
    [
        (300, "linear", None, 1e3),
        (700, "poly", None, 10),
        (700, "rbf", 0.7, 1e3),
        (700, "rbf", 0.13, 1),
        (1500, "rbf", 0.2, 1),
        (1500, "laplacian", 0.7, 10),
    ],
)
def test_svm_meets_the_kkt_conditions(n, kernel, sigma, upper, offset):
    X, y = moons(n)
    solution = optimal(X, y, kernel=kernel, sigma=sigma, offset=offset, strength=1 / upper)
    a, kinds = solution.multipliers, solution.kinds
    margins = y * (references.gram(solution.model, X, X) @ (a * y) + solution.b)
    assert_allclose(margins, y * solution.values, atol=1e-7)
    assert (margins[kinds == OUTSIDE] > 1 - 1e-7).all()
    assert (margins[kinds == BOUNDED] < 1 + 1e-7).all()
    assert_allclose(margins[kinds == FREE], 1, atol=1e-7)
    assert a.max() <= 1 / solution.reg_lambda
    assert (a @ y if offset else solution.b) == pytest.approx(0, abs=1e-8)


def test_svm_agrees_with_libsvm():
    X, y = moons(200)
    solution = optimal(X, y, kernel="rbf", sigma=0.5, parametrisation="C", strength=3)
    theirs = SVC(C=3, gamma=2, tol=1e-10).fit(X, y)
    assert_allclose(solution.values, theirs.decision_function(X), atol=1e-5)
    assert solution.support.tolist() == sorted(theirs.support_)


@each_kernel
@each_offset
@pytest.mark.parametrize(("n", "gamma"), [(40, 0.3), (900, 0.3), (900, 1e-4)])
def test_ridge_solves_its_dual_system(kernel, offset, n, gamma):
    X, y = moons(n)
    settings = {
        "kernel": kernel,
        "offset": offset,
        "parametrisation": "reg_gamma",
        "strength": gamma,
    }
    solution = optimal(X, y, method="ridge", **settings)
    K, ones = references.gram(solution.model, X, X), np.full((n, 1), float(offset))
    system = np.block([[K + gamma * np.eye(n), ones], [ones.T, np.full((1, 1), 1.0 - offset)]])
    *alpha, b = np.linalg.solve(system, np.append(y, 0))
    assert_allclose(solution.values, K @ alpha + b, atol=1e-6)
    assert_allclose(solution.coefficients, alpha, atol=1e-6 / gamma)
    assert solution.b == pytest.approx(b, abs=1e-5)


@each_kernel
@each_offset
@pytest.mark.parametrize("n", [40, 600])
def test_logistic_is_stationary(kernel, offset, n):
    X, y = moons(n)
    solution = optimal(X, y, method="logistic", kernel=kernel, offset=offset, strength=0.1)
    c = y / (1 + np.exp(y * solution.values)) / np.log(2) / 0.1
    assert_allclose(
        references.gram(solution.model, X, X) @ c + solution.b, solution.values, atol=1e-5
    )
    assert (c.sum() if offset else solution.b) == pytest.approx(0, abs=1e-6)


@each_offset
@pytest.mark.parametrize(
    ("method", "theirs"),
    [
        ("least-squares", LinearRegression()),
        ("fisher", RidgeClassifier(alpha=2.0)),
        ("lasso", Lasso(alpha=4 / 160, tol=1e-14, max_iter=100_000)),
        ("logistic", LogisticRegression(C=0.25 / np.log(2), solver="newton-cholesky", tol=1e-12)),
        (
            "l1-logistic",
            LogisticRegression(
                C=0.25 / np.log(2),
                l1_ratio=1,
                solver="saga",
                tol=1e-10,
                max_iter=20_000,
                random_state=0,
            ),
        ),
    ],
)
def test_weights_agree_with_scikit_learn(method, theirs, offset):
    X, y = moons(80)
    solution = optimal(X, y, method=method, features=3, strength=4.0, offset=offset)
    theirs.set_params(fit_intercept=offset).fit(references.features(X, 3), y)
    assert_allclose(solution.w, np.ravel(theirs.coef_), atol=1e-6)
    assert_allclose(solution.b, theirs.intercept_, atol=1e-6)
    assert np.array_equal(solution.w == 0, np.ravel(theirs.coef_) == 0)


@each_offset
@pytest.mark.parametrize("features", [1, 5])
@pytest.mark.parametrize("strength", [0.01, 3.0, 1e3])
def test_l1_svm_agrees_with_a_linear_program(features, strength, offset):
    X, y = moons(90)
    solution = optimal(X, y, method="l1-svm", features=features, strength=strength, offset=offset)
    expected = references.l1_svm_value(references.features(X, features), y, strength, offset)
    assert solution.objective == pytest.approx(expected, rel=1e-8)


@each_offset
@pytest.mark.parametrize("method", ["svm", "fisher", "logistic"])
def test_explicit_features_equal_the_matching_kernel(method, offset):
    X, y = moons(50)
    x, z, root = *X.T, np.sqrt(2)
    written_out = np.column_stack([np.ones(50), root * x, root * z, x * x, root * x * z, z * z])
    by_kernel = optimal(X, y, method=method, kernel="poly", degree=2, offset=offset)
    by_features = optimal(written_out, y, method=method, offset=offset)
    assert_allclose(by_kernel.values, by_features.values, atol=1e-8)
    assert by_kernel.norm_w == pytest.approx(by_features.norm_w)


@each_offset
@pytest.mark.parametrize(
    ("scale", "centre", "degree"), [(150, 300, 3), (150, 300, 8), (1, 1e6, 4), (3600, 1.7e9, 3)]
)
def test_a_polynomial_kernel_keeps_its_digits_anywhere(scale, centre, degree, offset):
    X, y = moons(24)
    X = scale * X + centre * np.array([1, 0.7])
    solution = optimal(X, y, method="ridge", kernel="poly", degree=degree, offset=offset)
    values, norm = references.exact_polynomial_ridge(X, y, degree, 0.5, offset)
    assert_allclose(solution.values, values, atol=1e-6)
    assert solution.norm_w == pytest.approx(norm, rel=1e-6)


@pytest.mark.parametrize("method", ["svm", "hard-svm", "fisher", "logistic"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("dimensions", [5, 600])
def test_any_number_of_columns(method, kernel, dimensions):
    X = np.random.default_rng(0).normal(size=(40, dimensions)) / np.sqrt(dimensions)
    y = np.sign(X[:, 0])
    solution = optimal(X, y, method=method, kernel=kernel, sigma=1.0)
    sums = references.gram(solution.model, X, X) @ solution.coefficients
    assert_allclose(sums + solution.b, solution.values, atol=1e-7)
    assert_allclose(solution.decision(X), solution.values, atol=1e-9)
    assert solution.norm_w**2 == pytest.approx(sums @ solution.coefficients)


@each_kernel
@pytest.mark.parametrize("limit", [1e-3, 0.3])
def test_the_constraint_is_ridge_at_some_strength(kernel, limit):
    X, y = moons(50)
    solution = optimal(
        X, y, method="ridge", kernel=kernel, parametrisation="constraint", strength=limit
    )
    assert solution.norm_w**2 == pytest.approx(limit, rel=1e-9)
    same = replace(
        solution.model, parametrisation="reg_gamma", strength=solution.strength_as("reg_gamma")
    )
    assert_allclose(fit(X, y, same).values, solution.values, atol=1e-9)


@each_offset
@pytest.mark.parametrize("features", [1, 3])
def test_standardised_weights_are_in_the_users_units(features, offset):
    X, y = moons(60)
    X = X * [10, 2e4] + [40, 7e4]
    solution = optimal(X, y, features=features, offset=offset, standardize=True)
    scores = (X - offset * X.mean(axis=0)) / X.std(axis=0)
    plain = optimal(scores, y, features=features, offset=offset)
    assert_allclose(
        references.features(X, features) @ solution.w + solution.b, plain.values, atol=1e-7
    )
    assert solution.margin == pytest.approx(plain.margin)
