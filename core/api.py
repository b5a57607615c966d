"""The public Python interface: `marginlab.fit` and the `Fit` that it returns."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginlab import options
from marginlab.solvers import fit as solvers
from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.model import Task
from marginlab.solvers.solution import Solution

_Number = TypeVar("_Number", bound=np.generic)


class Fit:
    """The result of `marginlab.fit`. It never changes, and a value that does not exist is None."""

    __slots__ = ("_settings", "_solution")

    def __init__(self, solution: Solution, settings: BoundSettings) -> None:
        self._solution, self._settings = solution, settings

    def __repr__(self) -> str:
        model, n = self._solution.model, len(self._solution.y)
        return f"<Fit {model.method}, {model.kernel} kernel, {n} points: {self.status}>"

    @property
    def status(self) -> str:
        """optimal, inexact, not-separable, no-optimum or needs-points."""
        return self._solution.status

    @property
    def message(self) -> str:
        """The status in a sentence, with what to try if there is no exact fit."""
        return self._solution.message

    @property
    def w(self) -> Floats | None:
        """The weights in the units of X, ordered x, y, x², xy, y², ... Linear kernel only."""
        return _copy(self._solution.w)

    @property
    def b(self) -> float | None:
        return self._if_fitted(self._solution.b)

    @property
    def norm_w(self) -> float | None:
        """‖w‖₂ in feature space."""
        return self._if_fitted(self._solution.norm_w)

    @property
    def margin(self) -> float | None:
        """1/‖w‖₂."""
        return self._solution.margin

    @property
    def objective(self) -> float | None:
        """λ·R(w) + Σ loss, or ½‖w‖² for the hard margin."""
        return self._if_fitted(self._solution.objective)

    @property
    def gap(self) -> float | None:
        """The relative duality gap, which λ = 0 does not have."""
        return self._solution.gap

    @property
    def support(self) -> Indices | None:
        """The indices of the support vectors of svm, hard-svm and svr."""
        return self._solution.support

    @property
    def values(self) -> Floats | None:
        """f at each row of X."""
        return self._solution.values.copy() if self._solution.has_fit else None

    @property
    def sigma(self) -> float | None:
        """The kernel width that was used."""
        return getattr(self._solution.space.kernel, "sigma", None)

    def decision(self, Z: ArrayLike) -> Floats:
        """f at each row of Z."""
        return self._solution.decision(self._like_X("Z", Z))

    def grid(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """f on a lattice in the plane, of shape (len(ys), len(xs))."""
        if (dimensions := self._solution.X.shape[1]) != 2:
            raise ValueError(f"grid needs points with 2 columns, and X had {dimensions}")
        return self._solution.grid(_vector("xs", xs), _vector("ys", ys))

    def bounds(
        self,
        delta: float | None = None,
        *,
        radius: float | None = None,
        target_bound: float | None = None,
        theta: float | None = None,
        norm_bound: float | None = None,
        test: tuple[ArrayLike, ArrayLike] | None = None,
        **unknown: object,
    ) -> dict[str, dict[str, Any]]:
        """Each bound by id, as {"value", "terms", "reason"}. δ is 0.05 unless given.

        `test` is a pair (X, y) of points that were not fitted, for the holdout bound.
        """
        from marginlab.solvers.bounds import evaluate

        _refuse(unknown, (*options.BOUND_OPTIONS, "test"))
        given = {
            "delta": delta,
            "radius": radius,
            "target_bound": target_bound,
            "theta": theta,
            "norm_bound": norm_bound,
        }
        settings = options.bounds_from(given, self._settings)
        found = evaluate(self._solution, settings, *self._scored(test))
        return {name: bound.as_json() for name, bound in found.items()}

    def _scored(self, test: object) -> tuple[Floats | None, Floats | None]:
        if test is None:
            return None, None
        if not isinstance(test, tuple | list) or len(test) != 2:
            raise ValueError("test must be a pair (X, y)")
        X = self._like_X("the test X", test[0])
        y = _targets("the test y", test[1], len(X), self._solution.model.task)
        return (self._solution.decision(X), y) if self._solution.has_fit else (None, None)

    def _like_X(self, name: str, values: ArrayLike) -> Floats:
        columns = self._solution.X.shape[1]
        points = _points(name, values, may_be_flat=columns == 1)
        if len(points) and points.shape[1] != columns:
            raise ValueError(f"{name} must have {columns} columns like X, not {points.shape[1]}")
        return points.reshape(-1, columns)

    def _if_fitted(self, value: float) -> float | None:
        return float(value) if self._solution.has_fit else None


def fit(X: ArrayLike, y: ArrayLike, *, start: Fit | None = None, **keywords: object) -> Fit:
    """Minimise λ·R(w) + Σ loss over the n rows of X and the n targets y, which are ±1 to classify.

    Keywords:
        method: svm (default), hard-svm, l1-svm, fisher, logistic, l1-logistic, least-squares,
            ridge, lasso, or svr with `epsilon`.
        kernel: linear (default) with `features`, poly with `degree` and `coef0`, or rbf or
            laplacian with `sigma` or `rbf_gamma`.
        reg_lambda, reg_gamma, C or constraint: the regularisation strength. Default: λ = 1.
        offset (True), standardize (False), task (classify or regress).
        delta, radius, target_bound, theta, norm_bound: defaults for `Fit.bounds`.
        start: any earlier fit. It changes the time taken, not the answer.

    Bad arguments raise ValueError. Points that admit no fit give a Fit whose status says why.
    """
    model = options.model_from(keywords)
    _refuse(keywords, (*options.model_options(), *options.BOUND_OPTIONS, "start"))
    settings = options.bounds_from(keywords)
    if start is not None and not isinstance(start, Fit):
        raise ValueError(f"start must be an earlier Fit, not a {type(start).__name__}")
    points = _points("X", X, may_be_flat=model.task == "regress")
    targets = _targets("y", y, len(points), model.task)
    return Fit(solvers.fit(points, targets, model, start._solution if start else None), settings)


def _refuse(keywords: dict[str, object], known: tuple[str, ...]) -> None:
    for name in keywords:
        if name not in known:
            raise ValueError(f"there is no keyword {name!r}: use {', '.join(known)}")


def _numbers(name: str, values: object) -> Floats:
    """A copy, so that the caller's later changes cannot reach a fit."""
    try:
        given = np.asarray(values)
        if given.dtype.kind not in "biufO" or np.ma.is_masked(values):
            raise TypeError
        numbers = given.astype(np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a rectangular array of real numbers") from None
    if not np.isfinite(numbers).all():
        row = int(np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0, 0])
        raise ValueError(f"{name} has a missing or infinite value in row {row}")
    return numbers


def _vector(name: str, values: object) -> Floats:
    numbers = _numbers(name, values)
    if numbers.ndim != 1:
        raise ValueError(f"{name} must have one dimension, not the shape {numbers.shape}")
    return numbers


def _points(name: str, values: object, may_be_flat: bool) -> Floats:
    numbers = _numbers(name, values)
    if numbers.ndim == 1 and (may_be_flat or not len(numbers)):
        return numbers[:, None]
    if numbers.ndim != 2 or not numbers.shape[1]:
        raise ValueError(
            f"{name} must have one row a point and at least one column, not the shape "
            f"{numbers.shape}"
        )
    return numbers


def _targets(name: str, values: object, count: int, task: Task) -> Floats:
    targets = _vector(name, values)
    if len(targets) != count:
        raise ValueError(f"{name} has {len(targets)} values for {count} points")
    if task == "classify" and len(wrong := targets[np.abs(targets) != 1]):
        raise ValueError(
            f"the labels in {name} must be -1 and +1, not {wrong[0]:g}: convert two classes with "
            "np.where(y == positive, 1, -1)"
        )
    return targets


def _copy(values: NDArray[_Number] | None) -> NDArray[_Number] | None:
    return None if values is None else values.copy()
