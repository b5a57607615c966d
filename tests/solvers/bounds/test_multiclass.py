"""The bounds for three or more classes."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from marginlab.options import model_from
from marginlab.solvers import bounds, multiclass
from marginlab.solvers.bounds import witnesses
from marginlab.solvers.bounds.compression import risk
from marginlab.solvers.bounds.inputs import gather
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.bounds.witness import witness_bound

CENTRES = np.array([[0, 0.6], [-0.6, -0.4], [0.6, -0.4]])


def sample(n, seed=0, noise=0.3):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n)
    return np.clip(CENTRES[y] + noise * rng.normal(size=(n, 2)), -2, 2), y.astype(float)


def fit(X, y, weights=None, **keywords):
    changes = {k: keywords.pop(k) for k in ("strategy", "class_weights") if k in keywords}
    return multiclass.fit(X, y, replace(model_from(keywords), **changes), weights=weights)


def evaluated(found, *test):
    return bounds.evaluate(found, BoundSettings(), *test)


def test_compression_counts_the_union_of_the_support_vectors():
    line = np.array([[-1.0], [0], [2], [3], [5], [7]]), np.array([0.0, 0, 1, 1, 2, 2])
    assert evaluated(fit(*line, C=10))["compression"].inputs["k"] == 4
    X, y = sample(150)
    k = len(SVC(gamma=2, tol=1e-9).fit(X, y).support_)
    found = evaluated(fit(X, y, kernel="rbf", sigma=0.5))["compression"]
    assert found.value == pytest.approx(risk(k, 150, 0.05))


def test_the_margin_bound_is_its_formula_on_scikit_learns_softmax():
    X, y = sample(4000, noise=0.1)
    peer = LogisticRegression(C=1 / math.log(2), tol=1e-12, solver="newton-cg").fit(X, y)
    n, R, f = len(y), np.hypot(*X.T).max(), peer.decision_function(X)
    leads = [row[int(c)] - np.delete(row, int(c)).max() for row, c in zip(f, y, strict=True)]
    m = leads / np.sqrt((peer.coef_**2).sum() + ((peer.intercept_ / (R / 2)) ** 2).sum())
    trace, thetas = (X**2).sum() + n * R**2 / 4, R / np.sqrt(2) ** np.arange(12)
    least = min(np.clip(1 - m / t, 0, 1).mean() + 4 * math.sqrt(3 * trace) / n / t for t in thetas)
    expected = least + 2 * math.sqrt(math.log(12 / 0.05) / (2 * n))
    assert evaluated(fit(X, y, method="logistic"))["margin-l2"].value == pytest.approx(expected)
    assert expected < 0.5


def test_holdout_counts_the_wrong_classes():
    (X, y), (Z, labels) = sample(60), sample(200, 1)
    errors = np.count_nonzero(SVC(kernel="linear", tol=1e-9).fit(X, y).predict(Z) != labels)
    found = fit(X, y)
    value = evaluated(found, found.decision(Z), labels)["holdout"].value
    assert errors and value == pytest.approx(beta.ppf(0.95, errors + 1, 200 - errors))


def test_the_witness_lies_a_little_above_the_true_error():
    (X, y), (Z, labels), box = sample(200), sample(20_000, 1), np.array([[-2.0, -2], [2, 2]])
    found = fit(X, y)
    classes, rivals = found.winners(found.decision(Z)), witnesses.for_many_classes(X, y, box, Z)
    value = witness_bound(gather(found, BoundSettings(), box), 0.05, list(rivals), classes).value
    assert 0 < value - np.mean(classes != labels) < 0.15


@pytest.mark.parametrize(
    ("keywords", "name", "says"),
    [
        ({}, "pac-bayes", "two classes only"),
        ({}, "stability", "two classes only"),
        ({}, "growth", "two classes only"),
        ({}, "margin-l1", "two classes only"),
        ({}, "margin-l2", "takes a vote"),
        ({"method": "fisher"}, "compression", "soft and hard margin only"),
        ({"class_weights": "balanced"}, "compression", "weights"),
        ({"weights": np.arange(1.0, 31)}, "compression", "weights"),
    ],
)
def test_what_is_not_proved_gives_no_number(keywords, name, says):
    found = evaluated(fit(*sample(30), **keywords))[name]
    assert found.value is None and says in found.reason


def test_the_margin_bound_needs_every_class():
    inputs = replace(gather(fit(*sample(30), method="logistic"), BoundSettings()), class_count=4)
    assert "no points" in bounds.evaluate_all(inputs, {})["margin-l2"].reason


def test_with_no_offset_compression_needs_every_class():
    # A lone point of the absent class could lie outside every band, and yet be misclassified.
    for offset in (True, False):
        inputs = replace(gather(fit(*sample(30), offset=offset), BoundSettings()), class_count=4)
        assert (bounds.evaluate_all(inputs, {})["compression"].value is not None) == offset
