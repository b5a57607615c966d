"""marginlab.fit"""

from collections.abc import Mapping
from typing import Any, Literal

from numpy.typing import ArrayLike

from marginlab.api.arguments import Arguments
from marginlab.api.result import Fit
from marginlab.solvers import fit as two_class
from marginlab.solvers import multiclass
from marginlab.solvers.multiclass import Multiclass
from marginlab.solvers.solution import Solution

# An editor offers the names. Any `str` is allowed, so that a loop over names passes a type check.
MethodName = (
    Literal["svm", "hard-svm", "l1-svm", "nu-svm", "one-class", "fisher", "logistic", "l1-logistic"]
    | Literal["least-squares", "ridge", "lasso", "svr"]
    | str
)
KernelName = Literal["linear", "poly", "rbf", "laplacian"] | str
Strategy = Literal["one-vs-one", "one-vs-rest", "softmax"] | str
ClassWeight = Literal["balanced"] | Mapping[Any, float]

_NOT_OPTIONS = "X", "y", "weights", "start", "others"


def fit(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    method: MethodName | None = None,
    kernel: KernelName | None = None,
    C: float | None = None,
    reg_lambda: float | None = None,
    reg_gamma: float | None = None,
    constraint: float | None = None,
    nu: float | None = None,
    epsilon: float | None = None,
    sigma: float | None = None,
    rbf_gamma: float | None = None,
    degree: int | None = None,
    coef0: float | None = None,
    features: int | None = None,
    offset: bool | None = None,
    standardize: bool | None = None,
    task: Literal["classify", "regress"] | str | None = None,
    strategy: Strategy | None = None,
    weights: ArrayLike | None = None,
    class_weight: ClassWeight | None = None,
    delta: float | None = None,
    radius: float | None = None,
    target_bound: float | None = None,
    theta: float | None = None,
    norm_bound: float | None = None,
    start: Fit | None = None,
    **others: object,
) -> Fit:
    """Minimise λ·R(w) + Σ weight·loss over the rows of X, an array or a DataFrame.

    y holds two or more labels of any kind, or a regression's targets. None takes the default.

    Keywords:
        method: svm (default), hard-svm, l1-svm, fisher, logistic, l1-logistic, least-squares,
            ridge, lasso, svr with `epsilon`, or nu-svm or one-class with `nu`.
        kernel: linear (default) with `features`, poly with `degree` and `coef0`, or rbf or
            laplacian with `sigma` or `rbf_gamma`, which is scikit-learn's gamma for rbf.
        C, reg_lambda, reg_gamma or constraint: the regularisation strength. Default: λ = 1.
        offset (True), standardize (False), task (the method's own).
        strategy: for three or more classes, one-vs-one, one-vs-rest or softmax.
        weights: one for each point. class_weight: "balanced", or a number for some labels.
        delta, radius, target_bound, theta, norm_bound: defaults for `Fit.bounds`.
        start: any earlier fit. It changes the time taken, not the answer.

    Bad arguments raise ValueError. Points that admit no fit give a Fit whose status says why.
    """
    keywords = {k: v for k, v in locals().items() if v is not None and k not in _NOT_OPTIONS}
    given = Arguments.of(X, y, weights, keywords | others)
    if start is not None and not isinstance(start, Fit):
        raise ValueError(f"start must be an earlier Fit, not a {type(start).__name__}")
    earlier, data = start._solution if start else None, (given.X, given.y, given.model)
    if given.is_multiclass:
        several = earlier if isinstance(earlier, Multiclass) else None
        return Fit(multiclass.fit(*data, several, weights=given.weights), given)
    single = earlier if isinstance(earlier, Solution) else None
    return Fit(two_class.fit(*data, single, weights=given.weights), given)
