import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import hinge_loss

from marginlab.analysis import analyse
from marginlab.studies.dual import normal_equations
from marginlab.studies.weight_space import landscape, weights_at
from support.scenes import sampled


def seen(document, loss="own", penalty=True, path=False):
    return landscape(analyse(document), loss, penalty, path)


@pytest.mark.parametrize("method", ["svm", "l1-svm", "fisher", "logistic", "l1-logistic"])
@pytest.mark.parametrize("strength", [0.5, 9.0])
def test_the_gradient_vanishes_at_the_fit_and_is_the_slope_elsewhere(method, strength):
    found = seen(sampled("overlapping-blobs", 30, method=method, strength=strength))
    assert found.gradient == pytest.approx([0, 0], abs=1e-5)
    v, step, at = found.fit + np.array([0.31, -0.47]), 1e-6 * np.eye(2), found.objective.at
    assert found.objective.gradient(v) == pytest.approx((at(v + step) - at(v - step)) / 2e-6, 1e-5)
    assert at(found.fit[None]) == pytest.approx(found.solution.objective)


def test_a_contour_keeps_one_mean_hinge_loss_and_touches_the_disc_at_the_fit():
    found = seen(sampled("overlapping-blobs", 30, strength=3.0), penalty=False)
    fit, contour = found.solution, np.vstack(found.touching)
    means = [hinge_loss(fit.y, fit.X @ w + fit.b) for w in contour[::5]]
    assert means == pytest.approx([hinge_loss(fit.y, fit.values)] * len(means), rel=0.01)
    assert np.hypot(*contour.T).min() == pytest.approx(np.hypot(*fit.w), rel=0.01)


def test_the_zero_one_loss_is_flat_along_rays_and_not_convex():
    document = sampled("overlapping-blobs", 30, offset=False)
    found = seen(document, "zero-one")
    X, y, w = found.solution.X, found.solution.y, found.fit
    errors = np.sum(np.sign(X @ w) != y)
    assert found.objective.at(np.outer([0.1, 1, 7], w)).tolist() == [errors] * 3
    _, values, chord = found.objective.between(w, -w)
    assert (values - chord).max() > 5
    for loss in ("squared", "hinge", "logistic"):
        _, values, chord = seen(document, loss).objective.between(w, -w)
        assert np.all(values[1:-1] < chord[1:-1])


@pytest.mark.parametrize("offset", [True, False])
def test_the_hard_margin_is_the_feasible_point_nearest_to_zero(offset):
    found = seen(sampled("blobs", 30, method="hard-svm", offset=offset))
    fit, corners = found.solution, found.feasible
    edge = np.vstack(np.linspace(corners, np.roll(corners, 1, axis=0), 2001))
    assert (fit.y * (edge @ fit.X.T + fit.b)).min() == pytest.approx(1)
    assert edge[np.hypot(*edge.T).argmin()] == pytest.approx(fit.w, abs=5e-3)


def test_the_lasso_path_runs_along_an_axis_and_through_scikit_learns_fit():
    found = seen(sampled("line", 30, method="lasso", features=2, strength=2.0), path=True)
    x, y = found.solution.X, found.solution.y
    reference = Lasso(alpha=2 / 60, tol=1e-12).fit(np.hstack([x, x**2]), y).coef_
    assert np.hypot(*(found.path - reference).T).min() < 1e-6
    assert not found.path[0].any() and reference[1] == 0 and found.path[-1].all()


def test_the_normal_equations_give_ridges_line():
    found = seen(sampled("line", 12, method="ridge", strength=3.0))
    system, fit = normal_equations(found.solution), found.solution
    reference = Ridge(alpha=1.5).fit(fit.X, fit.y)
    solved = np.linalg.solve(system.matrix, system.targets)
    assert solved == pytest.approx([*reference.coef_, reference.intercept_])
    v = np.array([0.3, -2.0])
    assert found.objective.gradient(v) == pytest.approx(2 * (system.matrix @ v - system.targets))


def test_a_place_is_a_line_in_the_points_own_units():
    found = seen(sampled("blobs", 12, standardize=True))
    w, b = weights_at(found.solution, found.fit)
    assert found.solution.X @ w + b == pytest.approx(found.solution.values)


@pytest.mark.parametrize(
    ("document", "advice"),
    [
        (sampled(kernel="rbf"), "Linear kernel"),
        (sampled(features=2), "Set D to 1"),
        (sampled("line", method="ridge", offset=False), "offset b on"),
    ],
)
def test_it_says_what_to_change(document, advice):
    with pytest.raises(ValueError, match=advice):
        seen(document)
