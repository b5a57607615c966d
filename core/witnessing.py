"""The witness bound of a fit to a population's sample. It is slow, and so follows the analysis."""

from functools import lru_cache

import numpy as np

from marginlab import populations
from marginlab.analysis import Analysis, bound_inputs
from marginlab.document import SampleSpec
from marginlab.evaluation import terms_in, values_at
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.bounds import BoundValue, witnesses
from marginlab.solvers.bounds.bound import OUT_OF_RANGE
from marginlab.solvers.bounds.cells import certain_signs
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.witness import WITNESS, witness_bound
from marginlab.solvers.bounds.witnesses import Witness
from marginlab.solvers.model import Task
from marginlab.solvers.multiclass import Multiclass

MOST_UNLABELLED, FEWEST_UNLABELLED = 50_000, 5000
WORK = 2e8  # kernel values: a costlier f is compared at fewer inputs

_FITTERS = {
    "classify": witnesses.for_classifiers,
    "multiclass": witnesses.for_many_classes,
    "regress": witnesses.for_regression,
}
_last: dict[object, tuple[Witness, ...]] = {}  # they depend on the sample alone, so are kept


def witnessed(analysis: Analysis, progress: Progress = unwatched) -> Analysis:
    """The analysis with no bound pending."""
    document = analysis.document
    if not analysis.bounds[WITNESS.name].pending:
        return analysis
    inputs = bound_inputs(document, analysis.fit, analysis.scores)
    assert inputs is not None and document.provenance is not None
    return analysis.with_witness(witness_of(document.provenance.spec, inputs, progress))


def witness_of(spec: SampleSpec, inputs: BoundInputs, progress: Progress = unwatched) -> BoundValue:
    """With the whole δ, for a fit whose witness bound is pending."""
    solution = inputs.fit
    unlabelled = _unlabelled(spec, solution.model.task)
    size = max(FEWEST_UNLABELLED, int(WORK / terms_in(solution)))
    try:
        with np.errstate(all="ignore"):
            found = _witnesses(spec, inputs, unlabelled, progress)
            f = _values(inputs, unlabelled[:size], progress)
            return witness_bound(inputs, inputs.settings.delta, found, f)
    except (ArithmeticError, np.linalg.LinAlgError):
        return BoundValue(reason=OUT_OF_RANGE)


def _values(inputs: BoundInputs, Z: Floats, progress: Progress) -> Floats:
    """f at Z, or for a classifier numbers of the same signs, or of three or more the class."""
    if isinstance(many := inputs.fit, Multiclass):
        return many.winners(values_at(many, Z, progress)).astype(np.float64)
    solution, values = inputs.solution, np.zeros(len(Z))
    if solution.model.task == "classify" and inputs.corners is not None:
        values = certain_signs(solution, inputs.corners, Z)
    doubtful = values == 0
    values[doubtful] = values_at(solution, Z[doubtful], progress)
    return values


@lru_cache(maxsize=1)
def _unlabelled(spec: SampleSpec, task: Task) -> Floats:
    purpose = f"unlabelled {populations.identity(spec)}"
    return populations.fresh(spec, MOST_UNLABELLED, purpose).problem(task)[0]


def _witnesses(
    spec: SampleSpec, inputs: BoundInputs, unlabelled: Floats, progress: Progress
) -> tuple[Witness, ...]:
    X, y, task = inputs.solution.X, inputs.y, inputs.setting
    key = spec, task, X.tobytes(), y.tobytes()
    if key not in _last:
        assert inputs.corners is not None
        found = tuple(_FITTERS[task](X, y, inputs.corners, unlabelled, progress))
        _last.clear()
        _last[key] = found
    return _last[key]
