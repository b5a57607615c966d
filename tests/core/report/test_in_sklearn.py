"""The scikit-learn calls are run, and give our fit."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
import sklearn
from packaging.version import Version
from sklearn.linear_model import LogisticRegression

import marginlab
from marginlab import files
from marginlab.analysis import analyse
from marginlab.api.arguments import Arguments
from marginlab.document import Scene
from marginlab.notation import objective_form
from marginlab.report.in_sklearn import NoMatch, differences, matching_call
from marginlab.solvers.fit import switched
from support import commands

RANDOM = np.random.default_rng(3)
X, NEW = (RANDOM.normal(size=(size, 2)) * (1, 2) + (0.5, -1) for size in (60, 200))
SCORE = X[:, 0] + 0.2 * X[:, 1] ** 2 + 0.5 * RANDOM.normal(size=60)
TARGETS = {"two": np.where(SCORE > 2, 1, -1), "three": np.digitize(SCORE, [0.7, 2]), "real": SCORE}
TARGETS |= {"apart": np.where(X[:, 0] > 0.5, 1, -1), "none": None}
WEIGHTS = RANDOM.uniform(0.5, 3, 60)
RBF, POWERS = {"kernel": "rbf", "sigma": 1.2}, {"features": 3, "standardize": True}


def document_of(targets, weights=None, **keywords):
    return Arguments.of(X, TARGETS[targets], weights, keywords).document


@pytest.mark.parametrize(
    ("targets", "keywords"),
    [
        ("two", {"method": "logistic", "reg_lambda": 3}),
        ("two", {"method": "logistic", "reg_lambda": 0}),
        ("two", {"method": "logistic", "C": 5, **POWERS}),
        ("two", {"method": "logistic", "C": 5, **RBF}),
        ("two", {"method": "logistic", "offset": False, **POWERS}),
        ("two", {"method": "logistic", "class_weight": "balanced", "weights": WEIGHTS, **POWERS}),
        ("two", {"method": "l1-logistic", "C": 0.3, "standardize": True}),
        ("three", {"method": "logistic", "C": 2}),
        ("three", {"method": "logistic", "C": 2, "strategy": "one-vs-rest"}),
        ("two", {"method": "fisher", "reg_gamma": 4}),
        ("two", {"method": "fisher", "reg_lambda": 0}),
        ("two", {"method": "fisher", "kernel": "laplacian", "class_weight": {1: 3}}),
        ("two", {"method": "fisher", "kernel": "poly", "degree": 2, "coef0": 3}),
        ("three", {"method": "fisher", "weights": WEIGHTS, "class_weight": "balanced"}),
        ("two", {"reg_gamma": 0.01, **POWERS}),
        ("two", {"C": 3, "class_weight": "balanced", "weights": WEIGHTS, **RBF}),
        ("two", {"kernel": "laplacian", "sigma": 2}),
        ("two", {"kernel": "poly", "degree": 2, "standardize": True}),
        ("two", {"offset": False, **RBF}),
        ("three", {"strategy": "one-vs-rest", **RBF}),
        ("three", {"class_weight": {0: 3}, **RBF}),
        ("apart", {"method": "hard-svm", **RBF}),
        ("two", {"method": "nu-svm", "nu": 0.4, **RBF}),
        ("none", {"method": "one-class", "nu": 0.2, "weights": WEIGHTS, **RBF}),
        ("real", {"method": "svr", "epsilon": 0.3, "C": 2, **POWERS}),
        ("real", {"method": "svr", "offset": False}),
        ("real", {"method": "ridge", "constraint": 0.5, **POWERS}),
        ("real", {"method": "ridge", **RBF}),
        ("real", {"method": "lasso", "reg_lambda": 9, "weights": WEIGHTS, **POWERS}),
        ("real", {"method": "least-squares", **POWERS}),
    ],
    ids=lambda each: each if isinstance(each, str) else "-".join([each.get("method", ""), *each]),
)
def test_the_call_gives_our_fit(targets, keywords):
    if keywords.get("method") == "l1-logistic" and Version(sklearn.__version__) < Version("1.8"):
        pytest.skip("its l1 penalty has another spelling")
    script = matching_call(analyse(document_of(targets, **keywords)).fit).script
    scope = {"X": X, "y": TARGETS[targets], "weights": WEIGHTS}
    exec(script, scope)
    theirs, ours = scope["model"], marginlab.fit(X, TARGETS[targets], **keywords)
    if targets == "three":
        assert np.mean(theirs.predict(NEW) == ours.predict(NEW)) >= 0.99
    else:
        f = theirs.predict(X) if targets == "real" else theirs.decision_function(X)
        share = 1e-2 if "SV" in script else 1e-4  # LIBSVM stops early
        assert np.abs(f - ours.values).max() < share * np.abs(ours.values).max()


@pytest.mark.parametrize(
    "keywords", [{"method": "l1-svm"}, {"method": "nu-svm", "nu": 0.4, "weights": WEIGHTS, **RBF}]
)
def test_it_says_when_there_is_no_such_call(keywords):
    with pytest.raises(NoMatch, match="scikit-learn"):
        matching_call(analyse(document_of("two", **keywords)).fit)


def test_only_what_differs_is_remarked_on():
    def count(**keywords):
        return len(differences(document_of("two", **keywords).model))

    assert count(**RBF) == count(features=3) == 0
    assert count(**POWERS) == count(method="fisher") == 1
    assert count(method="logistic", **POWERS) == 2


def test_logistic_regression_takes_scikit_learns_c(tmp_path):
    document, y = document_of("two", method="logistic", C=0.4), TARGETS["two"]
    theirs = LogisticRegression(C=0.4, tol=1e-10).fit(X, y)
    solution, w = analyse(document).solution, theirs.coef_[0]
    assert solution.w == pytest.approx(w, rel=1e-5)
    objective = w @ w / 2 + 0.4 * np.log1p(np.exp(-y * theirs.decision_function(X))).sum()
    assert objective_form(solution, "C").value == pytest.approx(objective)
    files.save(Scene(document), tmp_path / "points.csv")
    options = "--method", "logistic", "--C", "0.4", "--json"
    run = commands.marginlab("fit", tmp_path / "points.csv", *options)
    assert json.loads(run.out)["w"] == pytest.approx(w, rel=1e-5)


def test_another_method_keeps_lambda_and_not_c():
    model = document_of("two", method="logistic", C=2).model
    for method in ("svm", "hard-svm"):
        there = switched(model, method, 60)
        assert switched(there, "logistic", 60).strength == pytest.approx(1 / (2 * math.log(2)))
    assert switched(model, "l1-logistic", 60) == replace(model, method="l1-logistic")
    assert switched(replace(model, method="svm"), "logistic", 60).strength == 0.5


def test_version_1_cannot_hold_logistic_regression_by_c():
    for strength, version in (("reg_lambda", 1), ("C", 2)):
        document = document_of("two", method="logistic", **{strength: 2})
        text = files.scene_to_text(Scene(document))
        assert json.loads(text)["version"] == version
        assert files.scene_from_text(text).document.model == document.model
