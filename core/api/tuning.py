"""marginlab.tune"""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from numpy.typing import ArrayLike

from marginlab.api.arguments import Arguments
from marginlab.api.fitting import fit
from marginlab.api.result import Fit
from marginlab.options import RBF_GAMMA
from marginlab.solvers.arrays import Floats
from marginlab.solvers.kernels import SIGMA
from marginlab.solvers.parameters import PARAMETRISATIONS
from marginlab.studies import tuning
from marginlab.studies.cross_validation import Folds


@dataclass(frozen=True, eq=False)
class Tuning:
    """The result of `marginlab.tune`."""

    best: dict[str, float]  # as keywords of `marginlab.fit`
    error: float  # its cross-validated error rate, or MSE
    fit: Fit  # to all the points, at the best setting
    positions: dict[str, tuple[float, ...]]  # the values that were tried
    errors: Floats  # an axis for each parameter; NaN where a fold has no fit

    def __repr__(self) -> str:
        return f"<Tuning {self.best}: cross-validated error {self.error:.4g}>"


def tune(
    X: ArrayLike,
    y: ArrayLike | None = None,
    *,
    over: str | Sequence[str],
    folds: int = 5,
    fold_seed: int = 0,
    detail: str = "full",
    balanced: bool = False,
    weights: ArrayLike | None = None,
    **keywords: Any,
) -> Tuning:
    """Choose one parameter or two, such as over=("C", "sigma"), by cross-validation.

    Every position of their sliders is tried, or with detail="fine" or "coarse" about 50 or 20 of
    each. Ties go to the smoother fit. `balanced` minimises the mean of the classes' error rates.
    The other keywords are those of `fit`. ValueError is raised if no setting has a fit.
    """
    if not isinstance(folds, Integral) or folds < 2:
        raise ValueError(f"folds must be a whole number of 2 or more, not {folds!r}")
    if detail not in tuning.DETAILS:
        raise ValueError(f"detail must be one of {', '.join(tuning.DETAILS)}, not {detail!r}")
    document = Arguments.of(X, y, weights, keywords).document
    if balanced and document.model.task != "classify":
        raise ValueError("balanced is for classes, and this is a regression")
    varied = tuning.named(document, over.split(",") if isinstance(over, str) else over)
    measure = tuning.BALANCED if balanced else tuning.CV
    plan = tuning.Plan(varied, (measure,), Folds(folds, fold_seed), detail)
    grid = tuning.search(document, plan)
    if (cell := grid.best) is None:
        raise ValueError(tuning.NO_FOLD_FITS)
    best = {parameter.name: value for parameter, value in grid.setting(cell).items()}
    others = {k: v for k, v in keywords.items() if not any(_sets(k, name) for name in best)}
    positions = dict(zip(best, grid.positions, strict=True))
    refit = fit(X, y, weights=weights, **others | best)
    return Tuning(best, float(grid.heights[cell]), refit, positions, grid.heights)


def _sets(keyword: str, name: str) -> bool:
    """Whether the keyword is one way to write the parameter."""
    synonyms = {name}, set(PARAMETRISATIONS), {SIGMA.name, RBF_GAMMA.name}
    return any({keyword, name} <= each for each in synonyms)
