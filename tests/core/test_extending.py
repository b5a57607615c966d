"""A new kernel, method, bound or format is one record and one line in its table."""

import json
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import marginlab
from marginlab import files
from marginlab.document import Document, Scene
from marginlab.files import reading
from marginlab.files.content import Format
from marginlab.files.table import Heading, table_of
from marginlab.solvers.bounds import BOUNDS, Bound, BoundValue
from marginlab.solvers.engines import newton
from marginlab.solvers.fit import METHODS
from marginlab.solvers.kernels import KERNELS, SIGMA, Kernel
from marginlab.solvers.losses import SmoothLoss
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import REG_LAMBDA, Parameter
from marginlab.solvers.problem import Method
from support import commands, references

X = np.random.default_rng(0).normal(size=(60, 2))
Y = np.where(X[:, 0] + X[:, 1] ** 2 > 0.8, 1.0, -1.0)


SHAPE = Parameter("shape", "s", "How heavy the tail is", (1.0, 2.0), default=1.0)


@dataclass(frozen=True)
class RationalQuadratic(Kernel):
    name, title, help, formula = "rational", "Rational quadratic", "", ""
    parameters = (SIGMA, SHAPE)
    sigma: float
    shape: float

    def __call__(self, A, B):
        return (1 + cdist(A, B, "sqeuclidean") / self.sigma**2) ** -self.shape

    def diagonal(self, A):
        return np.ones(len(A))


class PseudoHuber(SmoothLoss):
    """Nearly straight far from its minimum, where a whole Newton step overshoots."""

    title, formula = "Pseudo-Huber", ""

    def __call__(self, y, f):
        return np.hypot(1, y - f) - 1

    def neg_gradient(self, y, f):
        return (y - f) / np.hypot(1, y - f)

    def curvature(self, y, f):
        return np.hypot(1, y - f) ** -3

    def fenchel_gap(self, y, f, dual):
        return np.hypot(1, y - f) - dual * (y - f) - np.sqrt(1 - dual**2)


class Exponential(SmoothLoss):
    title, formula, unattained = "Exponential", "", True

    def __call__(self, y, f):
        return np.exp(-y * f)

    def neg_gradient(self, y, f):
        return y * self(y, f)

    def curvature(self, y, f):
        return self(y, f)

    def fenchel_gap(self, y, f, dual):
        slope = np.maximum(y * dual, 1e-300)
        return self(y, f) + slope * (y * f + np.log(slope) - 1)


def with_loss(monkeypatch, loss, penalty):
    tasks = ("classify",) if loss.unattained else ("regress",)
    method = Method("new", "New", "", loss, penalty, (REG_LAMBDA,), tasks, solve=newton.solve)
    monkeypatch.setitem(METHODS, method.name, method)
    return Y if loss.unattained else 8 * np.sin(2 * X[:, 0]) + 30 * (X[:, 1] > 1.5)


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    monkeypatch.setitem(KERNELS, RationalQuadratic.name, RationalQuadratic)


def test_a_kernel_with_a_parameter_of_its_own():
    fit = marginlab.fit(X, Y, kernel="rational", sigma=1, shape=2, C=5)
    gram = (1 + cdist(X, X, "sqeuclidean")) ** -2
    theirs = SVC(C=5, kernel="precomputed", tol=1e-9).fit(gram, Y).decision_function(gram)
    assert fit.status == "optimal" and fit.values == pytest.approx(theirs, abs=1e-5)
    assert fit.grid(X[:1, 0], X[:1, 1]) == pytest.approx(theirs[0], abs=1e-5)
    assert fit.bounds()["compression"]["value"] < 1
    scene = Scene(Document(model=Model(kernel="rational", params={"shape": 2.0})))
    assert files.scene_from_text(files.scene_to_text(scene)) == scene


@pytest.mark.parametrize("method", [name for name, each in METHODS.items() if each.takes_kernels])
def test_a_new_kernel_serves_every_method_that_takes_kernels(method):
    fit = marginlab.fit(X, Y, method=method, kernel="rational", sigma=0.3)
    assert fit.status == "optimal" and fit.decision(X) == pytest.approx(fit.values, abs=1e-8)


@pytest.mark.parametrize("offset", [True, False])
@pytest.mark.parametrize("kernel", [*KERNELS, "rational"])
@pytest.mark.parametrize("loss", [PseudoHuber, Exponential])
def test_a_new_smooth_loss_takes_every_kernel(loss, kernel, offset, monkeypatch):
    y = with_loss(monkeypatch, loss, "l2")
    fit = marginlab.fit(X, y, method="new", kernel=kernel, reg_lambda=0.05, offset=offset)
    eigenvalues, vectors = np.linalg.eigh(fit._solution.space.gram(X))
    root = np.column_stack([vectors * np.sqrt(eigenvalues.clip(0)), np.full(len(y), offset)])

    def objective(z):
        w, f = np.append(z[:-1], 0), root @ z
        return 0.025 * w @ w + loss()(y, f).sum(), 0.05 * w - loss().neg_gradient(y, f) @ root

    theirs = minimize(objective, np.zeros(len(y) + 1), jac=True, options={"gtol": 1e-8})
    assert fit.status == "optimal" and fit.objective == pytest.approx(theirs.fun, rel=1e-7)
    again = marginlab.fit(X + 0.01, y, method="new", kernel=kernel, start=fit)
    assert again.status == "optimal"


@pytest.mark.parametrize("loss", [PseudoHuber, Exponential])
def test_a_new_smooth_loss_takes_the_l1_penalty(loss, monkeypatch):
    y = with_loss(monkeypatch, loss, "l1")
    fit = marginlab.fit(X, y, method="new", features=2, reg_lambda=6)
    slopes = loss().neg_gradient(y, fit.values) @ references.features(X, 2)
    assert fit.status == "optimal" and 0 < np.count_nonzero(fit.w) < 5
    assert slopes[fit.w != 0] == pytest.approx(6 * np.sign(fit.w[fit.w != 0]))
    assert (np.abs(slopes[fit.w == 0]) < 6).all()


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
