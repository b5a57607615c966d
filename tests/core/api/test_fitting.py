"""The public Python interface, and the options that it shares with the command line."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

import marginlab
from marginlab import options
from marginlab.solvers.kernels import SIGMA
from support.drawings import model_of, moons

X, Y = moons(40)


def test_importing_loads_nothing_heavy(tmp_path):
    script = "import sys, marginlab; print({'numpy', 'PySide6'} & set(sys.modules))"
    script += "; marginlab.fit([[0], [1]], [-1, 1]).bounds(); "
    script += "print({'PySide6', 'sklearn'} & set(sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.split() == ["set()", "set()"]


def test_the_public_names():
    public = ["Fit", "Tuning", "__version__", "draw", "fit", "load", "show", "tune"]
    assert sorted(marginlab.__all__) == public
    assert marginlab.__version__[0].isdigit()
    assert not hasattr(marginlab, "fits")
    assert " ".join(name for name in dir(marginlab.Fit) if name[0] != "_") == (
        "alpha b bounds classes decision fits gap grid margin message norm_w objective plot "
        "predict sigma slack status support values w"
    )


@pytest.mark.parametrize(
    ("keywords", "says"),
    [
        ({"gamma": 1}, "rbf_gamma.*reg_gamma"),
        ({"method": "tree"}, "one of svm"),
        ({"kernel": ["rbf"]}, "one of linear"),
        ({"c": 1}, "no keyword 'c'"),
        ({"C": 0}, "above 0"),
        ({"C": "1"}, "a number"),
        ({"reg_lambda": 0}, "above 0"),
        ({"sigma": float("nan")}, "sigma"),
        ({"degree": 2.5}, "whole number"),
        ({"offset": "no"}, "True or False"),
        ({"C": 1, "reg_lambda": 1}, "only one"),
        ({"sigma": 1, "rbf_gamma": 1}, "only one"),
        ({"method": "ridge", "C": 1}, "use reg_lambda or"),
        ({"method": "hard-svm", "C": 1}, "no regularisation"),
        ({"method": "lasso", "kernel": "rbf"}, "explicit features"),
        ({"kernel": "rbf", "features": 2}, "linear kernel only"),
        ({"task": "regress"}, "cannot regress"),
        ({"delta": 1}, "delta"),
        ({"start": 3}, "earlier Fit"),
    ],
)
def test_bad_keywords(keywords, says):
    with pytest.raises(ValueError, match=says):
        marginlab.fit(X, Y, **keywords)


@pytest.mark.parametrize(
    ("points", "labels", "says"),
    [
        ([0, 1], [-1, 1], "one row a point"),
        ([[0], [1, 2]], [-1, 1], "rectangular"),
        ([["a"], ["b"]], [-1, 1], "real numbers"),
        ([[1j], [2]], [-1, 1], "real numbers"),
        ([[0], [np.nan]], [-1, 1], "row 1"),
        ([[0], [1]], [-1, None], "row 1"),
        ([[0], [1]], [1], "1 values for 2"),
        ([[0], [1]], [0, 0.5], "not a label"),
    ],
)
def test_bad_points(points, labels, says):
    with pytest.raises(ValueError, match=says):
        marginlab.fit(points, labels)


def test_bad_evaluation():
    fit = marginlab.fit(np.column_stack([X, Y]), Y)
    with pytest.raises(ValueError, match="3 columns"):
        fit.decision(X)
    with pytest.raises(ValueError, match="2 columns"):
        fit.grid([0], [0])
    with pytest.raises(ValueError, match="no points"):
        marginlab.fit(np.empty((0, 2)), []).decision(X)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_empty_requests_and_lattices(kernel):
    fit = marginlab.fit(X, Y, kernel=kernel)
    assert fit.decision([]).shape == (0,)
    assert fit.grid([], [0, 1]).shape == (2, 0)
    assert fit.grid([0, 1, 2], [0, 5])[1, 2] == pytest.approx(fit.decision([[2, 5]])[0])


def test_a_fit_shares_nothing_with_its_caller():
    points = X.copy()
    fit = marginlab.fit(points, Y, kernel="rbf", sigma=0.5)
    expected = fit.decision(X)
    points[fit.support[0]] += 1
    fit.values[:] = 0
    moved = marginlab.fit(points, Y, kernel="rbf", sigma=0.5, start=fit)
    assert_allclose(
        moved.values, marginlab.fit(points, Y, kernel="rbf", sigma=0.5).values, atol=1e-9
    )
    assert_allclose(pickle.loads(pickle.dumps(fit)).values, expected, atol=1e-12)


def test_bounds():
    fit = marginlab.fit(X, Y, delta=0.2)
    bounds = fit.bounds()
    assert set(bounds["compression"]) == {"value", "terms", "reason"}
    assert bounds["compression"]["value"] < fit.bounds(delta=0.05)["compression"]["value"]
    assert bounds["holdout"]["value"] is None
    right = Y * fit.values > 0
    held_out = fit.bounds(test=(X[right], Y[right]))["holdout"]["value"]
    assert held_out == pytest.approx(1 - 0.2 ** (1 / right.sum()))
    with pytest.raises(ValueError, match="no keyword"):
        fit.bounds(sigma=1)


def test_options_lie_over_a_stored_model():
    stored = model_of(kernel="rbf", sigma=2.0, parametrisation="C", strength=4.0)
    model = options.model_from({"method": "logistic", "rbf_gamma": 2, "C": None}, stored)
    assert (model.kernel, model.parametrisation, model.strength) == ("rbf", "reg_lambda", 0.25)
    assert model.value(SIGMA) == 0.5
    assert options.ignored({"degree": 2, "rbf_gamma": 2, "coef0": None}, model) == ["degree"]
    assert options.model_from({"method": "ridge"}).task == "regress"
