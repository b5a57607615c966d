"""A verdict is true of the user's own numbers, also beside a far point or far from the origin."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import marginlab
from marginlab.solvers.engines import precise
from marginlab.solvers.fit import METHODS
from support import exact
from support.effort import cases

YEARS = "2003 1999 -1, 2000 2001 -1, 2005 1999 1, 2000 2003 -1, 1995 2005 1, 200300000 1999 1"
LINE = "0 .1, 1 .9, 2 2.2, 3 2.8, 4 4.1, 5 5.2, 1e9 1.1e9"
UNPENALISED = {"method": "logistic", "reg_lambda": 0}


def fitted(text, **keywords):
    table = np.array([row.split() for row in text.split(",")], dtype=float)
    return marginlab.fit(table[:, :-1], table[:, -1], **keywords)


@pytest.fixture
def float64_alone(monkeypatch):
    monkeypatch.setattr(precise, "_BUDGET", 0.5)


@pytest.mark.parametrize("name", [name for name in METHODS if not METHODS[name].fits_margin])
def test_every_verdict_agrees_with_a_reference_in_250_digits(name, monkeypatch):
    method, random = METHODS[name], np.random.default_rng(list(name.encode()))
    for trial in cases((0, 2, 4), range(6)):
        X, y = exact.far_problem(random, method.default_task == "regress")
        degree, offset = 1 + trial % (2 if name == "l1-logistic" else 3), trial != 4
        strength = 1.0 if method.parametrisations or method.hard else 0.0
        best = exact.optimum(X, y, name, degree, offset, strength)
        fit = marginlab.fit(X, y, method=name, features=degree, offset=offset)
        assert fit.status == ("not-separable" if best is None else "optimal")
        if best is not None:
            assert fit.objective == pytest.approx(best, rel=1e-7)
            assert_allclose(fit.decision(X), fit.values, rtol=1e-5, atol=1e-5)
        with monkeypatch.context() as patch:  # the proof in float64 may fail, but never errs
            patch.setattr(precise, "_BUDGET", 0.5)
            quick = marginlab.fit(X, y, method=name, features=degree, offset=offset)
        assert quick.status in (fit.status, "inexact")
        if quick.status == "optimal":
            assert quick.objective == pytest.approx(best, rel=1e-7)


@pytest.mark.parametrize(
    ("text", "keywords", "objective"),
    [
        ("0 0 -1, 2 0 1, 1e20 0 1", {}, 0.5),
        ("0 0 -1, 2 0 1, 1e20 0 1", {"standardize": True, "method": "hard-svm"}, 1e40 / 9),
        ("0 0 -1, 2 0 1, 1e15 0 1", {"method": "l1-svm"}, 1.0),
        ("0 0 -1, .0001 0 1, 1e9 0 1", {"method": "hard-svm"}, 2e8),
        ("0 0 -1, 1 0 1, 2 0 -1, 3 0 1, 1e15 0 1", UNPENALISED, 3.38670718),
        (YEARS, {"method": "hard-svm", "features": 2}, 0.00540360826),
        (LINE, {"method": "lasso", "features": 2}, 1.13371429),
    ],
)
def test_a_far_point_does_not_hide_the_others(text, keywords, objective):
    fit = fitted(text, **keywords)
    assert (fit.status, fit.objective) == ("optimal", pytest.approx(objective, rel=1e-8))
    again = pickle.loads(pickle.dumps(fit._solution))
    assert_allclose(again.decision(again.X), fit.values, rtol=1e-9, atol=1e-9)


def test_the_polynomial_kernel_and_the_constraint_survive_a_far_point():
    rows = "1998 1998 -1, 1997 2003 1, 1997 2002 -1, 2002 2004 1, 1995 2002 -1, 1996 1998 1"
    fit = fitted(rows + ", 2003 2001 -1, 199800000 1998 -1", kernel="poly", degree=2)
    assert (fit.status, fit.objective) == ("optimal", pytest.approx(2.8780371))
    fit = fitted(LINE, method="ridge", features=3, constraint=0.25)
    assert (fit.status, fit.norm_w) == ("optimal", pytest.approx(0.5))


def test_the_picture_of_an_exact_fit_is_its_function():
    fit = fitted(YEARS, features=3)
    xs, ys = np.linspace(1990, 2010, 5), np.linspace(1995, 2005, 4)
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    assert_allclose(fit.grid(xs, ys).ravel(), fit.decision(points), rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize(
    ("text", "keywords", "status"),
    [
        ("0 -1, 1 1, 2 -1, 1e18 1", {"method": "hard-svm"}, "not-separable"),
        ("0 -1, 1 1, 2 -1, 1e18 1", {"method": "hard-svm", "features": 3}, "optimal"),
        (".1 .1 1, .2 .2 -1, .3 .3 1, 0 1 1", {"method": "hard-svm"}, "not-separable"),
        ("0 -1, 1 1, 2 -1, 3 1, 1e18 1", UNPENALISED | {"features": 2}, "optimal"),
        ("0 -1, 1 1, 1 -1, 2 1, 1e18 1", UNPENALISED, "no-optimum"),
    ],
)
def test_the_other_two_certificates_are_exact(text, keywords, status):
    assert fitted(text, **keywords).status == status


@pytest.mark.parametrize(
    "keywords",
    [{"standardize": True, "reg_gamma": 1}, {"reg_lambda": 0}, {"method": "least-squares"}],
)
def test_a_column_that_is_constant_but_for_rounding_has_no_weight(keywords):
    X = np.column_stack([np.arange(8.0), [0.3, 0.1 + 0.2] * 4])
    y, keywords = np.array([-1, -1, -1, 1, -1, 1, 1, 1]), {"method": "fisher"} | keywords
    fit, alone = marginlab.fit(X, y, **keywords), marginlab.fit(X[:, :1], y, **keywords)
    assert fit.status == "optimal" and fit.w == pytest.approx([*alone.w, 0])


@pytest.mark.parametrize("features", [1, 2])
def test_columns_that_differ_only_by_rounding_are_one(features):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    both = marginlab.fit(
        np.column_stack([x, x * np.pi]), y, method="least-squares", features=features
    )
    alone = marginlab.fit(x, y, method="least-squares", features=features)
    assert both.status == "optimal" and both.norm_w < alone.norm_w
    assert_allclose(both.values, alone.values, atol=1e-10)


def test_a_tiny_column_is_not_a_constant_one():
    X, y = np.random.default_rng(0).normal(size=(20, 2)), np.resize([-1, 1], 20)
    plain, tiny = (marginlab.fit(X * [1, s], y, standardize=True) for s in (1, 1e-15))
    assert tiny.w == pytest.approx(plain.w * [1, 1e15])


def test_what_stays_inexact_names_its_cause(float64_alone):
    assert (
        "point 7, whose 1.1e+09 in the target" in fitted(LINE, method="lasso", features=3).message
    )
    assert "point 3, whose 1e+200 in column 2" in fitted("0 0 -1, 2 1 1, 1 1e200 1").message
    X = 1e6 + np.linspace(0, 1, 30)
    fit = marginlab.fit(X, np.sin(9 * X), method="lasso", features=6, reg_lambda=1e-3)
    assert fit.status == "inexact" and "column 1, whose values lie near 1e+06" in fit.message
    assert "standardising" in fit.message


def test_the_exact_check_can_fail(monkeypatch):
    honest = precise.solve

    def spoiled(problem):
        found = honest(problem)
        return replace(found, u=found.u * 101 / 100)

    monkeypatch.setattr(precise, "solve", spoiled)
    assert fitted(LINE, method="lasso", features=3).status == "inexact"
