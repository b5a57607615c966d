"""The slower numbers, which follow when a gesture rests."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from marginlab import populations
from marginlab.analysis import Analysis, bound_inputs
from marginlab.dataset import Dataset
from marginlab.document import SampleSpec
from marginlab.evaluation import point_errors, terms_in, values_at
from marginlab.populations.floor import Floor, floor
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds import BoundValue, bounds_for, points_needed, rademacher
from marginlab.solvers.bounds.complexities import Complexity, NormPair, complexities, norm_pairs
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.multiclass import Fitted
from marginlab.studies.hulls import Hulls, hulls
from marginlab.witnessing import witnessed

CLOUD_SIZE = 3000
FEWEST_FRESH, MOST_FRESH = 2000, 100_000
TRUE_ERROR_WORK = 3e7  # kernel values


class TrueError(NamedTuple):
    """The error rate, or the MSE, on fresh points from the population."""

    value: float
    standard_error: float
    size: int
    by_class: tuple[float, ...] = ()  # a classifier's error rate within each class; NaN if unseen

    @property
    def precision(self) -> float:
        """Half the width of a 95% interval."""
        return 1.96 * self.standard_error

    @property
    def text(self) -> str:
        """The value ± its precision, to the digits that the precision warrants."""
        if not 1e-9 < self.precision < 1e6:
            return f"{self.value:.3g} ± {self.precision:.1g}"
        decimals = max(0, -math.floor(math.log10(self.precision / 2)))
        return f"{self.value:.{decimals}f} ± {self.precision:.{decimals}f}"


@dataclass(frozen=True, eq=False)
class Extras:
    """Rademacher complexities, true errors and whatever else is too slow for every frame."""

    complexities: tuple[Complexity, ...] = ()  # the l2 ball first
    norm_pairs: tuple[NormPair, ...] = ()  # with explicit features
    true_error: TrueError | None = None
    pinned_true_error: TrueError | None = None
    points_needed: Mapping[str, int | None] = field(default_factory=dict)  # for each vacuous bound
    hulls: Hulls | None = None  # when a hard margin finds that no line separates the classes
    cloud: Dataset | None = None  # the population, to draw faintly
    floor: Floor | None = None  # of the population
    witness: BoundValue | None = None  # for `Analysis.with_witness`

    def remedy(self, name: str) -> str:
        """What would make a vacuous bound say something, in a sentence. Empty for any other."""
        if name not in self.points_needed:
            return ""
        if (count := self.points_needed[name]) is None:
            return "More points would not help while the fit stays as it is."
        return f"About {count:,} points like these, with the same fit, would make it say something."


def extras(analysis: Analysis, progress: Progress = unwatched) -> Extras:
    document, solution = analysis.document, analysis.solution
    spec = document.provenance.spec if document.provenance else None
    cloud = populations.fresh(spec, CLOUD_SIZE, "cloud") if spec else None
    best = floor(spec, document.model.task) if spec and solution.method.labelled else None
    if (inputs := bound_inputs(document, analysis.fit, analysis.scores)) is None:
        return Extras(cloud=cloud, floor=best)
    inseparable = solution.status == "not-separable" and inputs.feature_squares is not None
    with np.errstate(all="ignore"):
        classes = tuple(complexities(inputs, subprogress(progress, 0, 0.4)))
    witness = witnessed(analysis, subprogress(progress, 0.4, 0.6)).bounds[WITNESS.name]
    return Extras(
        complexities=classes,
        norm_pairs=norm_pairs(inputs),
        true_error=true_error(spec, analysis.fit, subprogress(progress, 0.6, 0.8)),
        pinned_true_error=true_error(spec, analysis.pinned_fit, subprogress(progress, 0.8, 0.9)),
        points_needed=_points_needed(analysis, inputs, subprogress(progress, 0.9, 1)),
        hulls=hulls(document.points, solution.model.offset) if inseparable else None,
        cloud=cloud,
        floor=best,
        witness=witness,
    )


def unit_ball(analysis: Analysis, progress: Progress = unwatched) -> Chain | None:
    """The whole chain for the unit l2 ball, or None without points."""
    inputs = bound_inputs(analysis.document, analysis.solution, analysis.scores)
    return rademacher.l2_ball(inputs, progress) if inputs else None


def true_error(
    spec: SampleSpec | None, solution: Fitted | None, progress: Progress = unwatched
) -> TrueError | None:
    if spec is None or solution is None or not solution.has_fit:
        return None
    X, y = populations.fresh(spec, MOST_FRESH, "truth").problem(solution.model.task)
    return error_on(X, y, solution, progress)


def error_on(X: Floats, y: Floats, solution: Fitted, progress: Progress = unwatched) -> TrueError:
    """From as many of these fresh points as there is time for."""
    affordable = max(FEWEST_FRESH, int(TRUE_ERROR_WORK / terms_in(solution)) // 1000 * 1000)
    task, size = solution.model.task, min(len(y), affordable)
    missed = point_errors(solution, y[:size], values_at(solution, X[:size], progress))
    # Agresti and Coull's two extra errors and successes keep "none seen" from claiming certainty.
    padded = missed if task == "regress" else np.concatenate([missed, [0, 0, 1, 1]])
    with np.errstate(over="ignore", invalid="ignore"):
        by_class = () if task == "regress" else _means_by_class(missed, y[:size])
        spread = float(padded.std()) / math.sqrt(size)
        return TrueError(float(missed.mean()), spread, size, by_class)


def _means_by_class(missed: Floats, y: Floats) -> tuple[float, ...]:
    labels = np.maximum(y, 0).astype(np.intp)
    return tuple((np.bincount(labels, missed) / np.bincount(labels)).tolist())


def _points_needed(
    analysis: Analysis, inputs: BoundInputs, progress: Progress
) -> dict[str, int | None]:
    theorems = bounds_for(inputs.setting)
    return {
        name: points_needed(theorems[name], inputs, bound.inputs["δ"], progress)
        for name, bound in analysis.bounds.items()
        if bound.vacuous and name != WITNESS.name
    }
