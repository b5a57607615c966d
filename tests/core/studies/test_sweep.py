from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_score

from marginlab import sliders
from marginlab.analysis import analyse
from marginlab.extras import extras
from marginlab.populations import SIZE
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.settings import THETA
from marginlab.solvers.kernels import DEGREE, FEATURES, SIGMA
from marginlab.solvers.parameters import REG_C, REG_GAMMA, REG_LAMBDA
from marginlab.studies.noise_dimensions import NOISE_DIMENSIONS
from marginlab.studies.sweep import adopt, parameters, sweep
from marginlab.witnessing import witnessed
from support.scenes import Cancelled, cancel_after, drawn, sampled


@pytest.mark.parametrize(
    ("parameter", "kernel"), [(SIGMA, "rbf"), (REG_C, "linear"), (DEGREE, "poly"), (THETA, "rbf")]
)
def test_a_row_is_what_adopting_its_value_gives(parameter, kernel):
    document = sampled(size=30, test_size=20, kernel=kernel, C=10)
    found = sweep(document, parameter)
    assert tuple(found.values) == sliders.positions(parameter, document)
    for row in range(0, len(found.values), 9):
        analysis = witnessed(analyse(adopt(document, parameter, found.values[row])))
        assert found.guarantees[row] == analysis.guarantee_status.guarantee == (parameter != THETA)
        assert found.curve("train_error").values[row] == analysis.scores.train
        assert found.curve("test_error").values[row] == analysis.scores.test
        true = extras(analysis).true_error.value
        assert found.curve("true_error").values[row] == pytest.approx(true, abs=0.02)
        for name, bound in analysis.bounds.items():
            value = np.nan if bound.value is None else bound.value
            assert found.curve(name).values[row] == pytest.approx(value, rel=1e-4, nan_ok=True)


def test_cross_validation_of_five_points_is_leave_one_out():
    document = replace(sampled("sine", 5), provenance=None)
    found = sweep(document, REG_GAMMA)
    X, y = document.points.problem("regress")
    for row in (40, 70, 90):
        scores = cross_val_score(
            Ridge(found.values[row]), X, y, cv=LeaveOneOut(), scoring="neg_mean_squared_error"
        )
        assert found.curve("cv_mse").values[row] == pytest.approx(-scores.mean())
    assert found.curve("true_mse").empty


def test_the_lasso_path():
    document = sampled("sine", 30, task="regress", method="lasso", features=3)
    found = sweep(document, REG_LAMBDA)
    X, y = document.points.problem("regress")
    assert [curve.title for curve in found.weights] == ["x", "x²", "x³"]
    for row in (40, 50, 100):
        reference = Lasso(found.values[row] / 60, tol=1e-12, max_iter=10**5).fit(X ** [1, 2, 3], y)
        weights = [curve.values[row] for curve in found.weights]
        assert weights == pytest.approx(reference.coef_, abs=1e-6)


def test_a_sweep_over_n_passes_through_the_document():
    document = sampled("blobs", 33)
    found = sweep(document, SIZE)
    row, curve = list(found.values).index(33), found.curve("compression").values
    assert curve[row] == pytest.approx(analyse(document).bounds["compression"].value)
    assert curve[-1] < curve[row] / 5
    assert analyse(adopt(document, SIZE, 200)).guarantee_status.guarantee
    by_hand = replace(document, provenance=None)
    assert sweep(by_hand, SIZE).values[-1] == 33
    assert len(adopt(by_hand, SIZE, 10).points) == 10


@pytest.mark.parametrize("name", ["blobs", "moons"])
def test_the_l1_bound_overtakes_the_l2_bound_as_noise_is_added(name):
    found = sweep(sampled(name), NOISE_DIMENSIONS)
    l2, l1 = found.curve("margin-l2").values, found.curve("margin-l1").values
    assert l2[0] < l1[0]
    assert l1[-1] < min(1, l2[-1] - 0.2)


def test_the_table_has_every_column_and_gaps_where_there_is_no_fit():
    xor = drawn(
        [[-1, -1, 1], [1, 1, 1], [-1, 1, -1], [1, -1, -1]], method="hard-svm", kernel="poly"
    )
    header, rows = sweep(xor, DEGREE).table()
    errors = ["train_error", "cv_error", "test_error", "true_error"]
    assert header == ["degree", *errors, *BOUNDS, "status", "standing"]
    assert rows[0] == [1, *[None] * 15, "not-separable", "illustrative"]
    assert rows[1][:2] == [2, 0.0]


def test_a_parameter_without_effect_is_refused():
    assert parameters(sampled("line")) == (
        *analyse(sampled("line")).solution.method.parametrisations,
        FEATURES,
        SIZE,
    )
    with pytest.raises(ValueError, match=r"no sigma to sweep.*reg-lambda"):
        sweep(sampled(), SIGMA)


@pytest.mark.parametrize("parameter", [REG_C, SIZE, NOISE_DIMENSIONS])
def test_a_sweep_can_be_cancelled(parameter):
    with pytest.raises(Cancelled):
        sweep(sampled(), parameter, cancel_after(20))
