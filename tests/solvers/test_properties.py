"""Degenerate drawings, extreme scales and the ends of every slider."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from marginlab.solvers.fit import METHODS, fit
from marginlab.solvers.kernels import FEATURES
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import NU
from support import references
from support.drawings import (
    DEGENERATE,
    EVERY_MODEL,
    drawings,
    label,
    model_of,
    moons,
    problem,
    slider_ends,
)
from support.effort import cases

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=cases(12, 40))
each_model = pytest.mark.parametrize("model", EVERY_MODEL, ids=label)


def size_of(solution):
    """Of f. For one class it is a difference from ρ, which has the units of the kernel."""
    return np.abs(solution.y).max() if solution.method.labelled else 1e-3 * solution.rho


def assert_same(warm, cold):
    assert warm.status == cold.status
    if cold.status != "optimal":
        return
    floor = 1e-14 * (cold.y @ cold.y) * (cold.method.loss.title == "Squared")
    if cold.space.kernel.local and cold.coefficients is not None:  # the rounding of c'Kc
        floor += 2e-16 * (cold.reg_lambda or 1.0) * np.abs(cold.coefficients).sum() ** 2
    assert warm.objective == pytest.approx(cold.objective, rel=1e-7, abs=floor)
    if cold.method.penalty != "l1":
        assert_allclose(warm.values, cold.values, rtol=1e-6, atol=1e-6 * size_of(cold))


def recomputed_objective(solution):
    """From the kernel's formula and the reported weights or coefficients alone."""
    X, y, model = solution.X, solution.y, solution.model
    if solution.w is not None:
        values, squared_norm = X @ solution.w + solution.b, solution.w @ solution.w
    else:
        sums = references.gram(model, X, X) @ solution.coefficients
        values, squared_norm = sums + solution.b, sums @ solution.coefficients
    if solution.method.hard:
        assert (y * values).min() > 1 - 1e-7
        return squared_norm / 2
    if solution.method.fits_margin:
        unit, q = solution.reg_lambda, model.value(NU) * len(y)  # the ν-SVM gives f/ρ
        return unit**2 * squared_norm / 2 - q * solution.rho + unit * solution.loss(y, values).sum()
    penalty = np.abs(solution.w).sum() if solution.method.penalty == "l1" else squared_norm / 2
    return solution.reg_lambda * penalty + solution.loss(y, values).sum()


@each_model
def test_degenerate_drawings(model):
    for name, drawing in DEGENERATE.items():
        X, y = problem(model, *drawing)
        solution = fit(X, y, model)
        if solution.method.hard:
            K = references.gram(solution.model, X, X)
            if not references.is_separable(K, y, model.offset):
                assert solution.status == "not-separable", name
                continue
        if model.method == "nu-svm" and not solution.has_fit:  # then w = 0 is the dual's optimum
            assert references.nu_svm_dual_value(references.gram(solution.model, X, X), y) > -1e-7
            continue
        assert solution.status == "optimal", name
        assert_allclose(solution.decision(X), solution.values, atol=1e-9, err_msg=name)
        if solution.method.penalty:
            assert solution.objective == pytest.approx(recomputed_objective(solution), abs=1e-7)


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
@seeded
@given(drawing=drawings(), data=st.data())
def test_a_verified_optimum_or_a_true_message(method, drawing, data):
    X, y = problem(Model(task=method.default_task), *drawing)
    # At degree 10, one fit of these two can take many seconds in many digits.
    highest_degree = cases(5, 10) if method.name in ("lasso", "fisher") else 10
    model = data.draw(slider_ends(method, np.ptp(X, axis=0).max() or 1.0, highest_degree))
    cold = fit(X, y, model)
    if cold.status == "optimal":
        assert cold.gap is None or cold.gap <= 1e-8
        assert_allclose(cold.decision(X), cold.values, rtol=1e-5, atol=1e-5 * size_of(cold))
        at_zero = 0.0 if method.fits_margin else cold.loss(y, 0 * y).sum()
        assert method.hard or cold.objective <= at_zero * (1 + 1e-8)
    elif method.fits_margin and cold.status == "no-optimum":
        assert any(words in cold.message for words in ("offset", "infeasible", "w = 0"))
    elif cold.status == "inexact":
        assert "try " in cold.message or "choose " in cold.message
        assert cold.model.kernel != "linear" or model.value(FEATURES) > 1 or np.abs(X).max() > 1e5
    elif cold.status == "not-separable":
        assert method.hard
        soft = fit(X, y, replace(model, method="svm", strength=1e-6))
        assert soft.status != "optimal" or (y * soft.values).min() < 1e-6
    else:
        assert (cold.status, method.name, model.strength) == ("no-optimum", "logistic", 0)
    earlier = fit(X[1:], y[1:], replace(model, strength=3 * model.strength))
    assert_same(fit(X, y, model, earlier), cold)


def edits(X, y, model):
    moved, relabelled = X.copy(), y.copy()
    moved[:2] += 0.3
    relabelled[5] *= -1
    yield moved, y, model
    yield X, relabelled, model
    yield np.vstack([X, X[:3] + 0.1]), np.append(y, y[:3]), model
    yield X[7:], y[7:], model
    yield X[::-1], y[::-1], model
    yield X, y, replace(model, strength=0.3)
    yield X, y, model_of(model, sigma=0.4, degree=2, features=2)
    yield X, y, replace(model, offset=not model.offset, standardize=True)


@each_model
def test_a_warm_start_gives_the_cold_answer_and_stays_valid(model):
    xy, labels = moons(60)
    if model.method == "hard-svm":
        xy[:, 1] += 1.2 * labels
    X, y = problem(model, xy, labels)
    model = model_of(model, sigma=0.6)
    start = fit(X, y, model)
    before = pickle.dumps(start)
    for edit in edits(X, y, model):
        assert_same(fit(*edit, start), fit(*edit))
    assert_same(start, pickle.loads(before))
    assert_same(fit(X, y, model, start), start)


@pytest.mark.parametrize("model", EVERY_MODEL[::5], ids=label)
def test_any_other_fit_may_be_the_start(model):
    xy, labels = moons(30)
    X, y = problem(model, xy, labels)
    cold = fit(X, y, model)
    for other in EVERY_MODEL[::3]:
        assert_same(fit(X, y, model, fit(*problem(other, xy, labels), other)), cold)


@pytest.mark.parametrize("kernel", ["poly", "rbf", "laplacian"])
def test_a_long_drag_does_not_drift(kernel):
    (X, y), model = moons(350), model_of(kernel=kernel, sigma=0.3, strength=0.01)
    solution = fit(X, y, model)
    for step in range(120):
        X = X.copy()
        X[step // 40] += 0.05 * np.cos([step / 9, step / 5])
        solution = fit(X, y, model, solution)
        assert solution.status == "optimal"
    assert_allclose(solution.decision(X), solution.values, atol=1e-9)
    assert_same(solution, fit(X, y, model))


@pytest.mark.parametrize("method", ["svm", "fisher", "logistic"])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "laplacian"])
@pytest.mark.parametrize(("scale", "shift"), [(2.0**-20, 0), (2.0**20, 0), (1, 2.0**30)])
def test_units_and_position_do_not_matter(method, kernel, scale, shift):
    X, y = moons(400)
    X = np.round(X * 1024) / 1024  # so that the shift is exact
    model = Model(method=method, kernel=kernel)
    rescaled = replace(model, strength=scale**2 if kernel == "linear" else 1.0)
    assert_allclose(fit(scale * X + shift, y, rescaled).values, fit(X, y, model).values, atol=1e-8)


@pytest.mark.parametrize("upper", [0.1, 10.0, 1e6])
def test_a_wide_kernel_does_not_stall_on_a_corner_of_the_box(upper):
    for seed in range(25):
        model = model_of(kernel="rbf", sigma=10.0, strength=1 / upper)
        assert fit(*moons(30, seed=seed), model).status == "optimal"


@pytest.mark.parametrize("slope", [0, 0.3])
def test_points_on_a_line_far_from_the_origin_are_fitted_as_they_were_given(slope):
    X = 1e6 + np.outer([0, 0, 0, 1, 2], [-1, slope])
    model = Model(method="l1-svm", params={"features": 2}, strength=1e-6)
    solution = fit(X, np.array([-1.0, 1, -1, -1, 1]), model)
    assert solution.status == "optimal"
    assert_allclose(solution.decision(X), [-1, -1, -1, -1, 1], atol=1e-9)
