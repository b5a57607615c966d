"""Bounds whose values were worked out apart from this code."""

import math
from dataclasses import replace

import numpy as np
import pytest

import marginlab
from marginlab.analysis import analyse
from marginlab.dataset import Dataset
from marginlab.extras import unit_ball
from support.data import public_data
from support.scenes import drawn, sampled

TWO_SPOTS = [[1, 0, 1], [-1, 0, -1]] * 100
SIX = [
    *([0.9, 0.1, 1], [0.7, -0.3, 1], [0.8, 0.5, 1]),
    *([-0.2, 0.1, -1], [-0.6, 0.4, -1], [-0.5, -0.7, -1]),
]
THROUGH_ORIGIN = {"method": "hard-svm", "offset": False, "radius": 1}

EXAMPLES = {
    "B and θ fixed": (
        drawn(TWO_SPOTS, **THROUGH_ORIGIN, norm_bound=1.000001, theta=0.999999),
        {"margin-l2": 0.3145035, "margin-l2-textbook": 0.4295185},
    ),
    "the θ grid": (
        drawn(TWO_SPOTS, **THROUGH_ORIGIN),
        {
            "margin-l2": 0.3667028,
            "margin-l1": 0.3667028,
            "margin-l2-textbook": 0.5602599,
            "compression": 1.0,
        },
    ),
    "the offset's cells": (
        drawn(SIX, C=10, radius=1.5),
        {"margin-l2": 2.6979423, "margin-l2-textbook": 4.0164125, "stability": None},
    ),
    "k above the number of positive multipliers": (
        drawn([[-1, 0, -1], [1, 0, 1], [3, 0, 1]], C=0.1),
        {"compression": 1.0},
    ),
    "three support vectors in twenty": (
        drawn([[0, 1, -1], [0, -1, -1], [2, 0, 1], *[[5, 0, 1]] * 17], method="hard-svm"),
        {"compression": 0.4350935},
    ),
    "ridge with c fixed": (
        drawn(
            [[1, 1], [-1, -1]] * 100,
            method="least-squares",
            offset=False,
            radius=1,
            target_bound=1,
            norm_bound=1.000001,
        ),
        {"ridge": 1.1165927, "ridge-textbook": 1.718074, "margin-l2": None},
    ),
}


@pytest.mark.parametrize(("document", "expected"), EXAMPLES.values(), ids=EXAMPLES)
def test_value(document, expected):
    bounds = analyse(document).bounds
    for name, value in expected.items():
        assert bounds[name].value == (value and pytest.approx(value, rel=1e-6))


def test_ripley():
    train, test = (np.loadtxt(public_data(name), skiprows=1) for name in ("synth.tr", "synth.te"))
    document = drawn(train * [1, 1, 2] - [0, 0, 1], kernel="rbf", sigma=8**-0.5)
    bounds = analyse(
        replace(document, test=Dataset.from_signs(test[:, :2], 2 * test[:, 2] - 1))
    ).bounds
    expected = {
        "margin-l2": 0.856609,
        "margin-l2-textbook": 1.413336,
        "pac-bayes": 0.745024,
        "compression": 0.481643,
        "holdout": 0.112721,
    }
    assert {name: bounds[name].value for name in expected} == pytest.approx(expected, rel=1e-4)


def test_exact_rademacher_chain():
    chain = unit_ball(analyse(drawn([[1, 0, 1], [0, 1, -1], [1, 1, 1]], offset=False)))
    assert chain.exact
    found = chain.empirical, chain.trace, chain.worst_case
    assert found == pytest.approx((0.5690356, 0.6666667, 0.8164966), rel=1e-6)


def test_stability_by_hand():
    # w = (0.5, 0), so every ramp loss is ½, and β = 1/400.
    bound = analyse(drawn(TWO_SPOTS, strength=400, offset=False)).bounds["stability"]
    assert bound.value == pytest.approx(0.5 + 2 / 400 + 3 * np.sqrt(np.log(20) / 400))


def test_ridge_grid_and_offset_by_hand():
    # w = 1, b = ½, R = 1 and R_y = 1.5, so ‖w‖² + b²/R² = 1.25 and c₀ = 2.25/32: j = 9.
    bound = analyse(drawn([[1, 1.5], [-1, -0.5]] * 50, method="least-squares")).bounds["ridge"]
    c = 2.25 / 32 * 2**4.5
    complexity = (2 * c * 2 + 4 * np.sqrt(c * 1.25 * 2)) / 10
    confidence = 2 * (np.sqrt(2 * c) + 1.5) ** 2 * np.sqrt(np.log(110 / 0.05) / 200)
    assert bound.value == pytest.approx(complexity + confidence)
    assert bound.line == pytest.approx(1.25)


def test_no_errors_on_test_points():
    test = Dataset.of([[2, 0]] * 30)
    analysis = analyse(replace(drawn(TWO_SPOTS), test=test))
    assert analysis.leading == "holdout"
    assert analysis.bounds["holdout"].value == pytest.approx(1 - 0.05 ** (1 / 30))


@pytest.mark.parametrize(
    ("document", "name", "says"),
    [
        (drawn(SIX, radius=0.5), "margin-l2", "stated R"),
        (drawn(SIX, C=10, norm_bound=0.1, theta=1), "margin-l2", "fixed B"),
        (drawn(SIX, kernel="rbf"), "margin-l1", "explicit features"),
        (drawn(SIX, method="logistic"), "compression", "support vectors"),
        (drawn(SIX, method="fisher", offset=False), "stability", "only"),
        (drawn(SIX), "holdout", "test points"),
        (drawn([[1, 1, 1], [1, 1, -1]]), "margin-l2", "w = 0"),
        (drawn([[1, 1, 1]]), "pac-bayes", "no fit"),
        (drawn([[1, 2], [2, 5]], target_bound=3), "ridge", "R_y"),
        (drawn([[1, 2], [2, 5]], norm_bound=0.01), "ridge", "fixed B"),
    ],
)
def test_a_bound_that_does_not_apply_says_why(document, name, says):
    bound = analyse(document).bounds[name]
    assert bound.value is None
    assert says in bound.reason


def test_pac_bayes_needs_the_radius_only_for_an_offset():
    rows = [[-1, 0, -1], [2, 0, 1]]
    assert "beyond the stated R" in analyse(drawn(rows, radius=0.1)).bounds["pac-bayes"].reason
    stated, free = (analyse(drawn(rows, offset=False, radius=R)).bounds for R in (0.1, None))
    assert stated["pac-bayes"].value == free["pac-bayes"].value > 0


def test_python_interface_in_many_dimensions():
    X = np.vstack([np.eye(1, 40), -np.eye(1, 40)] * 100)
    fit = marginlab.fit(X, X[:, 0], method="hard-svm", offset=False)
    assert fit.bounds()["margin-l1"]["value"] == pytest.approx(0.3667028)


@pytest.mark.parametrize(("C", "applies"), [(1e2, True), (1e4, False)])
def test_compression_needs_f_to_be_known_to_within_a_half(C, applies):
    document = sampled("overlapping-blobs", 200, kernel="poly", degree=6, coef0=10.0, C=C)
    analysis = analyse(document)
    fit, bound = analysis.solution, analysis.bounds["compression"]
    assert fit.status == "optimal"
    radius = (2 + 10) ** 3  # √k(x, x) at a corner of the box
    eta = radius * math.sqrt(2 * C * max(fit.absolute_gap, 1e-12 * fit.objective))
    assert (2 * eta <= 1) == applies == (bound.value is not None)
    if not applies:
        assert f"η = {eta:.3g}" in bound.reason == analysis.statement()
