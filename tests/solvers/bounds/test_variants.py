"""Bounds for weights, the ν-SVM and one class: what is proved, and no number for the rest."""

from dataclasses import replace

import numpy as np
import pytest

from marginlab import guarantee, sliders
from marginlab.analysis import analyse
from marginlab.solvers import bounds
from marginlab.solvers.bounds.compression import risk
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.fit import fit
from marginlab.solvers.parameters import NU
from support.drawings import model_of, moons
from support.scenes import changed, sampled

X, Y = moons(61)
UNIFORM = {"margin-l2", "margin-l2-textbook", "margin-l1", "pac-bayes", "growth"}
PAINT = np.linspace(0.5, 2, 61)


def bounds_of(weights=None, **settings):
    solution = fit(X + 1, Y, model_of(**settings), weights=weights)
    assert solution.status == "optimal"
    return solution, bounds.evaluate(solution, BoundSettings(), solution.values, Y)


@pytest.mark.parametrize(
    ("settings", "proved"),
    [
        ({"offset": False, "class_weights": (1, 3)}, UNIFORM | {"compression", "stability"}),
        ({"offset": False, "class_weights": "balanced"}, UNIFORM | {"compression"}),
        ({"offset": False, "weights": PAINT}, UNIFORM),
        ({"method": "nu-svm"}, UNIFORM | {"compression"}),
        ({"method": "nu-svm", "class_weights": (1, 1.2)}, UNIFORM),
        ({"method": "one-class"}, {"compression"}),
        ({"method": "one-class", "weights": PAINT}, set()),
    ],
)
def test_only_what_is_proved_has_a_number(settings, proved):
    found = bounds_of(**settings)[1]
    assert {name for name, each in found.items() if not each.reason} == proved | {"holdout"}


def test_stability_pays_for_the_larger_class_weight():
    plain, weighted = (
        bounds_of(offset=False, class_weights=each)[1]["stability"] for each in ((), (0.5, 3))
    )
    assert weighted.inputs["β"] == pytest.approx(3 * plain.inputs["β"])


def test_balanced_weights_take_the_worse_class_at_half_of_delta():
    solution, found = bounds_of(kernel="rbf", class_weights="balanced")
    counts = [(np.count_nonzero(solution.kinds[c == Y]), np.count_nonzero(c == Y)) for c in (-1, 1)]
    assert found["compression"].value == pytest.approx(max(risk(*each, 0.025) for each in counts))


@pytest.mark.parametrize(
    "settings", [{"class_weights": (1, 3)}, {"method": "nu-svm"}, {"method": "one-class"}]
)
def test_compression_counts_the_support_vectors(settings):
    solution, found = bounds_of(kernel="rbf", **settings)
    assert found["compression"].value == pytest.approx(risk(len(solution.support), 61, 0.05))


def test_compression_counts_the_points_that_end_an_interval_of_offsets():
    line = np.array([[1.0], [2], [3], [4]])
    solution = fit(line, np.ones(4), model_of(method="one-class"))  # w = 3, and ρ is in [6, 9]
    assert (solution.rho, solution.support.tolist()) == (pytest.approx(7.5), [0, 1])
    assert bounds.evaluate(solution, BoundSettings())["compression"].inputs["k"] == 3


def test_moving_nu_is_paid_for():
    first = sampled(method="one-class", kernel="rbf", sigma=0.3)
    moved = analyse(guarantee.track(first, changed(first, nu=0.1)))
    assert moved.bounds["compression"].inputs["δ"] < 0.025 / len(sliders.positions(NU, first))
    assert moved.statement().startswith("With 95%") and "false alarms" in moved.statement()
    assert not analyse(guarantee.track(first, changed(first, nu=0.123))).guarantee_status.guarantee


def test_class_weights_must_be_fixed_before_the_sample():
    first = sampled(kernel="rbf", sigma=0.3)
    later = guarantee.track(first, replace(first, model=replace(first.model, class_weights=(1, 2))))
    status = analyse(later).guarantee_status
    assert not any(status.of(name).guarantee for name in bounds.BOUNDS)
    status = analyse(guarantee.resample(later)).guarantee_status
    assert all(status.of(name).guarantee for name in bounds.BOUNDS)


def test_painted_weights_leave_only_the_bounds_on_every_w():
    first = sampled(test_size=20)
    points = replace(first.points, weights=np.linspace(1, 2, len(first.points)))
    found = analyse(guarantee.track(first, replace(first, points=points)))
    shown = (name for name, each in found.bounds.items() if each.value is not None)
    assert {name for name in shown if found.guarantee_status.of(name).guarantee} == UNIFORM
