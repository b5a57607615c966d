"""The check can fail, limits are stated, and long work can be cancelled."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from marginlab.solvers.engines import boxqp, kernel_newton, precise
from marginlab.solvers.engines.boxqp import working_set
from marginlab.solvers.fit import METHODS, effective, fit, parameters_of, switched
from marginlab.solvers.model import Model
from support.drawings import EVERY_MODEL, label, model_of, moons, problem
from support.scenes import Cancelled, cancel_after


@pytest.mark.parametrize("model", [m for m in EVERY_MODEL if m.kernel == "linear"], ids=label)
def test_spoiled_weights_are_not_called_optimal(model, monkeypatch):
    xy, labels = moons(40)
    xy[:, 1] += 1.2 * labels
    X, y = problem(model, xy, labels)
    best, method = fit(X, y, model), METHODS[model.method]

    def spoil(found):
        if method.fits_margin:
            return replace(found, svm=replace(found.svm, z=1.01 * found.svm.z))
        return replace(found, z=1.01 * found.z)

    def spoiling(problem):
        return map(spoil, method.solve(problem))

    monkeypatch.setitem(METHODS, model.method, replace(method, solve=spoiling))
    monkeypatch.setattr(precise, "_BUDGET", 0.5)  # or it would mend the fit
    spoiled = fit(X, y, model)
    assert (best.status, spoiled.status) == ("optimal", "inexact")
    if spoiled.gap is not None:
        assert (
            spoiled.dual_objective
            <= best.objective + 1e-12 * abs(best.objective)
            < spoiled.objective
        )


@pytest.mark.parametrize("method", ["svm", "hard-svm", "logistic"])
def test_a_solver_that_stops_early_is_not_called_optimal(method, monkeypatch):
    (X, y), model = moons(80), Model(method=method, kernel="laplacian")
    best = fit(X, y, model)
    monkeypatch.setattr(kernel_newton, "_MAX_STEPS", 1)
    monkeypatch.setattr(boxqp, "optimise", lambda point, _, p: working_set.optimise(point, 2, p))
    early = fit(X, y, model)
    assert early.status == "inexact"
    assert early.dual_objective <= best.objective


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"method": "least-squares", "kernel": "rbf", "sigma": 2.0}, "ridge"),
        ({"method": "hard-svm", "kernel": "rbf", "sigma": 3.0}, "soft-margin"),
    ],
)
def test_a_problem_beyond_float64_is_inexact(settings, advice):
    solution = fit(*moons(150, noise=0.5), model_of(**settings))
    assert solution.status == "inexact"
    assert advice in solution.message
    assert "smaller σ" in solution.message


def test_a_kernel_too_large_for_memory_is_refused():
    X = np.random.default_rng(0).uniform(size=(30_000, 3))
    model = model_of(task="regress", method="ridge", kernel="laplacian", sigma=0.05, strength=1e-6)
    solution = fit(X, X[:, 0], model)
    assert (solution.status, solution.has_fit) == ("inexact", False)
    assert "larger σ" in solution.message


def test_a_narrow_svm_is_refused_before_the_fit_is_tried():
    shares = []
    solution = fit(*moons(30_000), model_of(kernel="rbf", sigma=0.005), progress=shares.append)
    assert (solution.status, solution.has_fit) == ("inexact", False)
    assert "larger σ" in solution.message and max(shares) == 0


@pytest.mark.parametrize("method", ["ridge", "logistic"])
def test_no_square_matrix_is_made(method):
    X, y = moons(9000)
    tracemalloc.start()
    solution = fit(X, y, Model(method=method, kernel="rbf"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert solution.status == "optimal"
    assert peak < len(y) ** 2  # an eighth of one


@pytest.mark.parametrize("model", [m for m in EVERY_MODEL if m.offset], ids=label)
def test_progress_rises_and_can_cancel(model):
    X, y = problem(model, *moons(150))
    shares = []
    solution = fit(X, y, model, progress=shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] <= 1
    assert len(pickle.dumps(solution)) < 40_000
    for last in {0, len(shares) // 2, len(shares) - 1}:
        with pytest.raises(Cancelled):
            fit(X, y, model, progress=cancel_after(last))


def test_the_callers_thread_limit_is_restored():
    def counts():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    during = set()
    with threadpool_limits(2):
        before = counts()
        fit(*moons(10), Model(), progress=lambda _: during.update(counts()))
        assert counts() == before
    assert during <= {1}


def test_unused_settings_have_no_effect():
    X, y = moons(30)
    plain = fit(X, y, Model(method="l1-svm"))
    cluttered = model_of(
        method="l1-svm", kernel="rbf", sigma=9.0, parametrisation="constraint", strength=5.0
    )
    assert np.array_equal(fit(X, y, cluttered).values, plain.values)
    assert [p.name for p in parameters_of(cluttered)] == ["features", "reg_lambda"]
    assert [p.name for p in parameters_of(Model(method="hard-svm", kernel="rbf"))] == ["sigma"]


def test_parametrisations_name_one_strength():
    solution = fit(*moons(20), Model(parametrisation="C", strength=4.0))
    assert [solution.strength_as(name) for name in ("reg_lambda", "reg_gamma")] == [0.25, 0.25 / 40]
    ridge = switched(solution.model, "ridge", 20)
    assert (ridge.parametrisation, ridge.strength) == ("reg_lambda", 0.25)
    assert effective(replace(ridge, method="svm", strength=0.0)).strength == 1


@pytest.mark.parametrize("scale", [1e-7, 1, 1e4])
def test_a_point_that_only_touches_the_margin_is_no_support_vector(scale):
    X, y = scale * np.array([[0, 0], [0, 1], [2, 0.0]]), np.array([-1, -1, 1.0])
    for model in (Model(method="hard-svm"), Model(strength=1e-3 * scale**2)):
        assert fit(X, y, model).support.tolist() == [0, 2]


def test_a_tiny_multiplier_far_out_is_a_support_vector():
    X, y = np.array([[1, 0], [0, -1e7]]), np.array([1, -1.0])
    assert fit(X, y, Model(method="hard-svm", offset=False)).support.tolist() == [0, 1]
