"""Three or more classes, against worked examples and scikit-learn."""

import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from marginlab.options import model_from
from marginlab.solvers import fit as two_class
from marginlab.solvers import multiclass
from marginlab.solvers.engines import softmax_newton

LINE = np.array([[-1.0], [0], [2], [3], [5], [7]]), np.array([0.0, 0, 1, 1, 2, 2])


def fit(X, y, strategy=None, weights=None, class_weights=(), start=None, **keywords):
    model = replace(model_from(keywords), strategy=strategy, class_weights=class_weights)
    return multiclass.fit(X, y, model, start, weights=weights)


def clouds(n=90, classes=4, d=2, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n) % (classes + 1) % classes)
    return rng.normal(size=(classes, d))[y] * 1.5 + rng.normal(size=(n, d)), y.astype(float)


def lines(found):
    return np.array([(part.solution.b, *part.solution.w) for part in found.parts])


@pytest.mark.parametrize(
    ("strategy", "C", "expected"),
    [
        ("one-vs-one", 10, [(1, -1), (1, -0.4), (4, -1)]),
        ("one-vs-one", 0.1, [(0.5, -0.5), (1, -0.4), (1.8, -0.4)]),
        ("one-vs-rest", 10, [(1, -1), (-1, 0), (-4, 1)]),
        ("one-vs-rest", 0.1, [(0.5, -0.5), (-1, 0), (-1.8, 0.4)]),
    ],
)
def test_the_worked_svms(strategy, C, expected):
    found = fit(*LINE, strategy, C=C)
    assert found.status == "optimal"
    assert lines(found) == pytest.approx(np.array(expected), abs=1e-9)


def test_the_worked_softmax():
    found = fit(*LINE, method="logistic")
    expected = [(2.288397, -1.135725), (1.050708, 0.025459), (-3.339105, 1.110266)]
    assert (found.strategy, found.status) == ("softmax", "optimal")
    assert lines(found) == pytest.approx(np.array(expected), abs=1e-6)
    assert found.objective == pytest.approx(3.304984, abs=1e-6)


@pytest.mark.parametrize("class_weights", [(), "balanced"])
def test_pairs_share_the_standardising_and_the_class_weights_as_in_svc(class_weights):
    (X, y), Z = clouds(d=3), clouds(d=3, seed=1)[0] * [1, 100, 1]
    X, v = X * [1, 100, 1], 1.0 + np.arange(len(y)) % 3 * (not class_weights)
    found = fit(X, y, None, v, class_weights, kernel="rbf", rbf_gamma=0.4, C=3, standardize=True)
    scaled = StandardScaler().fit(X).transform
    svc = SVC(C=3, gamma=0.4, tol=1e-9, class_weight=class_weights or None)
    svc.set_params(decision_function_shape="ovo").fit(scaled(X), y, sample_weight=v)
    assert found.decision(Z) == pytest.approx(svc.decision_function(scaled(Z)), abs=1e-4)
    assert found.support.tolist() == sorted(svc.support_)
    assert (found.predictions == svc.predict(scaled(X))).all()


def test_a_gamma_beside_the_mean_loss_gives_every_pair_one_lambda():
    X, y = clouds()
    assert {p.solution.reg_lambda for p in fit(X, y, reg_gamma=0.5).parts} == {len(y)}


def test_one_vs_rest_is_scikit_learns():
    X, y = clouds()
    svc = OneVsRestClassifier(SVC(gamma=0.5, tol=1e-9)).fit(X, y)
    found = fit(X, y, "one-vs-rest", kernel="rbf", sigma=1)
    assert found.values == pytest.approx(svc.decision_function(X), abs=1e-4)
    ridge = RidgeClassifier(alpha=2).fit(X, y)
    assert fit(X, y, method="fisher", reg_gamma=2).values == pytest.approx(
        ridge.decision_function(X)
    )


@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize("reg_lambda", [0, 1e-4, 1, 100])
def test_softmax_on_features_is_scikit_learns(reg_lambda, offset):
    X, y = clouds(seed=3)
    v = 1.0 + np.arange(len(y)) % 3
    found = fit(X, y, weights=v, method="logistic", reg_lambda=reg_lambda, offset=offset)
    C = 1 / (reg_lambda * math.log(2)) if reg_lambda else np.inf
    peer = LogisticRegression(C=C, fit_intercept=offset, solver="newton-cg", tol=1e-12)
    assert found.status == "optimal"
    theirs = peer.fit(X, y, v).decision_function(X)
    theirs -= theirs.mean(axis=1, keepdims=True)  # a shift of every class's score changes nothing
    assert found.values == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize("reg_lambda", [1e-4, 0.1, 30])
@pytest.mark.parametrize("kernel", ["rbf", "laplacian"])
def test_softmax_through_a_kernel_is_softmax_on_its_features(kernel, reg_lambda, offset):
    X, y = clouds(60)
    settings = {"method": "logistic", "reg_lambda": reg_lambda, "offset": offset}
    found = fit(X, y, kernel=kernel, sigma=1.5, **settings)
    sizes, directions = np.linalg.eigh(found.space.gram(X))
    features = fit(directions * np.sqrt(np.maximum(sizes, 0)), y, **settings)
    assert found.status == features.status == "optimal"
    assert found.objective == pytest.approx(features.objective, rel=1e-8)
    assert found.decision(X) == pytest.approx(features.values, abs=1e-5)


@pytest.mark.parametrize("settings", [{"kernel": "rbf"}, {"kernel": "poly"}, {"standardize": True}])
def test_softmax_on_two_classes_is_logistic_at_half_the_strength(settings):
    X, y = clouds(classes=2)
    first, second = (p.solution for p in fit(X, y, method="logistic", **settings).parts)
    model = model_from({"method": "logistic", "reg_lambda": 0.5, **settings})
    binary = two_class.fit(X, 2 * y - 1, model)
    assert second.values - first.values == pytest.approx(binary.values, abs=1e-6)
    assert (2 * second.b, 2 * second.norm_w) == pytest.approx((binary.b, binary.norm_w), abs=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_softmax_that_is_stopped_early_is_inexact_and_its_gap_covers_its_excess(
    kernel, monkeypatch
):
    X, y = clouds()
    best = fit(X, y, method="logistic", kernel=kernel)
    monkeypatch.setattr(softmax_newton, "_GOOD_ENOUGH", 1e-3)
    early = fit(X, y, method="logistic", kernel=kernel)
    assert early.status == "inexact"
    assert 0 < early.objective - best.objective <= early.gap * early.objective < math.inf


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_softmax_has_no_optimum_at_zero_if_one_class_can_be_cut_off(kernel):
    X, y = np.array([[0.0], [1], [2], [3], [9], [10]]), np.array([0.0, 1, 0, 1, 2, 2])
    assert fit(X, y, method="logistic", kernel=kernel, reg_lambda=0).status == "no-optimum"


@pytest.mark.parametrize("method", ["svm", "logistic"])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_warm_start_changes_nothing(method, kernel):
    X, y = clouds()
    earlier = fit(X, y, method=method, kernel=kernel)
    X = X + (np.arange(len(y)) == 3)[:, None]
    warm, cold = (fit(X, y, start=s, method=method, kernel=kernel) for s in (earlier, None))
    assert warm.values == pytest.approx(cold.values, abs=1e-6)


def test_a_class_without_points_is_never_predicted_and_one_class_is_not_enough():
    X, y = LINE
    assert fit(X, 2 * y, C=10).predictions.tolist() == [0, 0, 2, 2, 4, 4]
    assert fit(X, 0 * y).status == "needs-points"


def test_the_pair_that_has_no_fit_is_named():
    found = fit(LINE[0], np.array([0.0, 0, 1, 2, 1, 2]), method="hard-svm")
    assert (found.status, found.has_fit) == ("not-separable", False)
    assert (found.culprit.positive, found.culprit.negative) == (1, 2)
