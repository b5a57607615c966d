"""The `Fit` that `marginlab.fit` returns."""

from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marginlab import evaluation, options
from marginlab.api.arguments import Arguments, Labels, refuse, vector
from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.multiclass import Fitted, Multiclass
from marginlab.solvers.solution import Solution

_Number = TypeVar("_Number", bound=np.generic)


class Fit:
    """The result of `marginlab.fit`. It never changes, and a value that does not exist is None.

    With three or more classes there are several functions, so `w`, `b` and the other values of a
    single one are None, and `fits` has them.
    """

    __slots__ = ("_given", "_solution")

    def __init__(self, solution: Fitted, given: Arguments) -> None:
        self._solution, self._given = solution, given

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
    def classes(self) -> Labels | None:
        """The labels in sorted order. Of two, f is positive for the second."""
        return _copy(self._given.classes)

    @property
    def w(self) -> Floats | None:
        """The weights in the units of X, ordered x, y, x², xy, y², ... Linear kernel only."""
        return _copy(one.w) if (one := self._single) else None

    @property
    def b(self) -> float | None:
        return float(one.b) if (one := self._single) else None

    @property
    def norm_w(self) -> float | None:
        """‖w‖₂ in feature space."""
        return float(one.norm_w) if (one := self._single) else None

    @property
    def margin(self) -> float | None:
        """1/‖w‖₂."""
        return one.margin if (one := self._single) else None

    @property
    def objective(self) -> float | None:
        """λ·R(w) + Σ loss, or ½‖w‖² for the hard margin."""
        return float(self._solution.objective) if self._solution.has_fit else None

    @property
    def gap(self) -> float | None:
        """The relative duality gap, which λ = 0 does not have."""
        return self._solution.gap

    @property
    def support(self) -> Indices | None:
        """The indices of the support vectors, for the methods that have them."""
        return _copy(self._solution.support)

    @property
    def values(self) -> Floats | None:
        """f at each row of X."""
        return one.values.copy() if (one := self._single) else None

    @property
    def alpha(self) -> Floats | None:
        """A classifying SVM's multipliers, and else the c of f = Σ cᵢk(·, xᵢ) + b."""
        return _copy(one.alphas) if (one := self._single) else None

    @property
    def slack(self) -> Floats | None:
        """Each point's loss, which for the SVM is its slack."""
        return one.losses if (one := self._single) else None

    @property
    def sigma(self) -> float | None:
        """The kernel width that was used."""
        return getattr(self._solution.space.kernel, "sigma", None)

    @property
    def fits(self) -> list[dict[str, Any]] | None:
        """Of three or more classes, each function's entry, as in the JSON."""
        if not isinstance(found := self._solution, Multiclass) or not found.has_fit:
            return None
        return [part.summary(np.asarray(self._given.classes).tolist()) for part in found.parts]

    def decision(self, Z: ArrayLike) -> Floats:
        """f at each row of Z. With three or more classes, a column for each of `fits`."""
        return self._solution.decision(self._given.like_X("Z", Z))

    def predict(self, Z: ArrayLike) -> Labels:
        """The label of each row of Z, or a regression's f. One-class gives 1 inside, −1 outside."""
        values = self._solution.decision(self._given.like_X("Z", Z, needs_names=True))
        if self._given.classes is None:
            return values
        return self._given.classes[evaluation.predicted(self._solution, values)]

    def grid(self, xs: ArrayLike, ys: ArrayLike) -> Floats:
        """f on a lattice in the plane, of shape (len(ys), len(xs)), and then (len(fits),)."""
        if (dimensions := self._solution.X.shape[1]) != 2:
            raise ValueError(f"grid needs points with 2 columns, and X had {dimensions}")
        return self._solution.grid(vector("xs", xs), vector("ys", ys))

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

        refuse(unknown, (*options.BOUND_OPTIONS, "test"))
        given = {
            "delta": delta,
            "radius": radius,
            "target_bound": target_bound,
            "theta": theta,
            "norm_bound": norm_bound,
        }
        settings = options.bounds_from(given, self._given.bounds)
        found = evaluate(self._solution, settings, *self._scored(test))
        return {name: bound.as_json() for name, bound in found.items()}

    def plot(
        self, path: str | PathLike[str], *, size: tuple[int, int] = (800, 600), dark: bool = False
    ) -> None:
        """Saves its picture as .png, .svg or .pdf. It needs no display."""
        from marginlab.api.picture import save

        save(self._given.document, Path(path), size, dark)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from marginlab.api.picture import for_notebook

        return for_notebook(self._given.document, self._solution)

    @property
    def _single(self) -> Solution | None:
        found = self._solution
        return found if isinstance(found, Solution) and found.has_fit else None

    def _scored(self, test: object) -> tuple[Floats | None, Floats | None]:
        if test is None:
            return None, None
        if not isinstance(test, tuple | list) or len(test) != 2:
            raise ValueError("test must be a pair (X, y)")
        X = self._given.like_X("the test X", test[0])
        y = self._given.like_y("the test y", test[1], len(X))
        return (self._solution.decision(X), y) if self._solution.has_fit else (None, None)


def _copy(values: NDArray[_Number] | None) -> NDArray[_Number] | None:
    return None if values is None else values.copy()
