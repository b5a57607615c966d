"""A new kernel, method, bound or format is one record and one line in its table."""

import json

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import marginlab
from marginlab.files import reading
from marginlab.files.content import Format
from marginlab.files.table import Heading, table_of
from marginlab.solvers.bounds import BOUNDS, Bound, BoundValue
from marginlab.solvers.kernels import KERNELS, Kernel
from marginlab.solvers.losses import Loss
from marginlab.solvers.methods import METHODS, Method
from marginlab.solvers.parameters import REG_LAMBDA, SIGMA
from support import commands

X = np.random.default_rng(0).normal(size=(60, 2))
Y = np.where(X[:, 0] + X[:, 1] ** 2 > 0.8, 1.0, -1.0)


def test_a_kernel(monkeypatch):
    def cauchy(model, A, B):
        return 1 / (1 + cdist(A, B, "sqeuclidean") / model.sigma**2)

    kernel = Kernel("cauchy", "Cauchy", "", "", (SIGMA,), cauchy, lambda _, A: np.ones(len(A)))
    monkeypatch.setitem(KERNELS, kernel.name, kernel)
    fit = marginlab.fit(X, Y, kernel="cauchy", sigma=1, C=5)
    gram = 1 / (1 + cdist(X, X, "sqeuclidean"))
    theirs = SVC(C=5, kernel="precomputed", tol=1e-9).fit(gram, Y).decision_function(gram)
    assert fit.status == "optimal" and fit.values == pytest.approx(theirs, abs=1e-5)
    assert fit.grid(X[:1, 0], X[:1, 1]) == pytest.approx(theirs[0], abs=1e-5)
    assert fit.bounds()["compression"]["value"] < 1


def test_a_method_with_a_new_smooth_loss(monkeypatch):
    def value(y, f):
        return np.exp(-y * f)

    def excess(y, f, pull):
        slope = np.maximum(y * pull, 1e-300)
        return value(y, f) + slope * (y * f + np.log(slope) - 1)

    loss = Loss("Exponential", "", value, excess, lambda y, f: y * value(y, f), value)
    monkeypatch.setitem(METHODS, "exp", Method("exp", "Exponential", "", loss, "l2", (REG_LAMBDA,)))
    fit = marginlab.fit(X, Y, method="exp")
    theirs = minimize(lambda z: z[:2] @ z[:2] / 2 + value(Y, X @ z[:2] + z[2]).sum(), np.zeros(3))
    assert fit.status == "optimal" and [*fit.w, fit.b] == pytest.approx(theirs.x, abs=1e-4)


def test_a_bound_and_a_format(monkeypatch, tmp_path):
    def compute(inputs, delta):
        return BoundValue.of({"confidence": 1 / (inputs.n * delta)}, {"n": inputs.n, "δ": delta})

    def read(content):
        rows = [(line, text.split("~")) for line, text in content.lines() if text]
        return table_of([Heading(None)] * 3, rows)

    def why_not(inputs):
        return None if inputs.offset else "It needs an offset."

    bound = Bound(
        "new", "New", "classify", why_not, compute, (), {"confidence": "All of it"}, (), ""
    )
    monkeypatch.setitem(BOUNDS, bound.name, bound)
    tildes = Format("Tildes", (".til",), lambda content: b"~" in content.data, read)
    monkeypatch.setattr(reading, "FORMATS", (tildes, *reading.FORMATS))
    (tmp_path / "points").write_text("0~0~-1\n2~0~1\n")
    result = json.loads(commands.marginlab("fit", str(tmp_path / "points"), "--json").out)
    assert result["w"] == pytest.approx([1, 0])
    assert result["bounds"]["new"]["value"] == pytest.approx(10)
    refused = marginlab.fit(X, Y, offset=False).bounds()["new"]
    assert (refused["value"], refused["reason"]) == (None, "It needs an offset.")
