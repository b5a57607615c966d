"""Weights, against repeated points, scikit-learn and answers worked by hand."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import SVC

from marginlab.solvers.fit import METHODS, fit
from marginlab.solvers.model import Model
from marginlab.solvers.solution import BOUNDED
from support.drawings import EVERY_MODEL, label, model_of, moons, problem

LINE, LABELS = np.array([[0.0], [1], [2], [4]]), np.array([-1.0, 1, -1, 1])
WEIGHTED = [
    model
    for model in EVERY_MODEL
    if not METHODS[model.method].hard
    and (model.method, model.kernel) != ("least-squares", "rbf")  # it needs more digits
]


def optimal(X, y, model, start=None, weights=None):
    solution = fit(X, y, model, start, weights=weights)
    assert solution.status == "optimal", solution.message
    return solution


def assert_like_repeats(X, y, model):
    counts = np.random.default_rng(0).integers(1, 5, len(y))
    repeated = optimal(X.repeat(counts, axis=0), y.repeat(counts), model)
    for start in (None, fit(X, y, model)):
        found = optimal(X, y, model, start, counts.astype(float))
        assert found.objective == pytest.approx(repeated.objective, rel=1e-7, abs=1e-9)
        assert_allclose(found.values.repeat(counts), repeated.values, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("model", WEIGHTED, ids=label)
def test_a_whole_weight_is_so_many_copies(model):
    xy, labels = moons(30)
    assert_like_repeats(*problem(model, xy, labels), model)


@pytest.mark.parametrize("method", ["svm", "l1-svm", "logistic", "fisher"])
def test_weights_hold_beside_a_far_point(method):
    X, y = moons(10)
    X[0] = 1e9
    assert_like_repeats(X, y, model_of(method=method, features=2))


def test_a_constraint_on_the_norm_takes_weights():
    X, y = moons(30)
    assert_like_repeats(X, y, Model("regress", "ridge", parametrisation="constraint", strength=0.1))


@pytest.mark.parametrize("sigma", [0.1, 1.0])
@pytest.mark.parametrize("class_weights", [(), (0.5, 3.0), "balanced"])
def test_the_svm_agrees_with_libsvm(sigma, class_weights):
    X, y = moons(400)
    y[:100], v = 1, np.random.default_rng(0).uniform(0.1, 5, 400)
    model = model_of(kernel="rbf", sigma=sigma, strength=1 / 3, class_weights=class_weights)
    named = (
        class_weights
        if class_weights == "balanced"
        else dict(zip((-1, 1), class_weights, strict=False))
    )
    theirs = SVC(C=3, gamma=0.5 / sigma**2, class_weight=named, tol=1e-9).fit(X, y, v)
    found = optimal(X, y, model, weights=v)
    assert_allclose(found.values, theirs.decision_function(X), atol=1e-4)
    at_limit = np.isclose(np.abs(theirs.dual_coef_[0]), 3 * found.weights[theirs.support_])
    assert np.flatnonzero(found.kinds == BOUNDED).tolist() == sorted(theirs.support_[at_limit])


def test_smooth_losses_agree_with_scikit_learn():
    (X, y), v = moons(100), np.geomspace(1e-3, 1e3, 100)
    logistic = LogisticRegression(C=1 / np.log(2), solver="newton-cholesky", tol=1e-12)
    for method, theirs in (("logistic", logistic), ("fisher", Ridge(alpha=0.5))):
        found = optimal(X, y, Model(method=method), weights=v)
        assert_allclose(found.w, theirs.fit(X, y, v).coef_.ravel(), rtol=1e-6)


def test_worked_examples():
    by_point = optimal(LINE, LABELS, Model(), weights=np.array([1.0, 1, 3, 1]))
    assert [*by_point.w, by_point.b, by_point.objective] == pytest.approx([1, -3, 3.5])
    by_class = optimal(LINE, LABELS, Model(class_weights=(1, 3)))
    assert [*by_class.w, by_class.b, by_class.objective] == pytest.approx([0, 1, 4])


def test_class_weights_are_for_soft_classifiers_with_labels():
    X, y = moons(20, noise=0.05)
    for model in (
        Model("regress", "ridge"),
        Model(method="hard-svm", kernel="rbf"),
        Model(method="one-class", kernel="rbf"),
    ):
        assert not optimal(X, y, replace(model, class_weights=(2, 5))).is_weighted


def test_a_weight_must_be_above_zero():
    with pytest.raises(ValueError, match="above 0"):
        fit(LINE, LABELS, Model(), weights=np.array([1.0, 0, 1, 1]))
