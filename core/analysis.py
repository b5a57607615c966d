"""From a document to the numbers on show. The window and the command line both come here."""

from dataclasses import dataclass, field, replace

import numpy as np

from marginlab import guarantee, populations, sliders
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.guarantee import GuaranteeStatus
from marginlab.solvers import bounds
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds import BoundValue
from marginlab.solvers.bounds.inputs import BoundInputs, gather
from marginlab.solvers.bounds.margin import MARGIN_L2
from marginlab.solvers.bounds.rademacher import Ball, Chain, ball_of, l2_forms
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.bounds.witnesses import FEWEST_POINTS
from marginlab.solvers.fit import METHODS, fit
from marginlab.solvers.model import Model, Task
from marginlab.solvers.solution import Solution

KERNEL_VALUES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Scores:
    """Counts of y·f ≤ 0 for classification, and mean squared errors for regression."""

    train_errors: int | None = None
    test_errors: int | None = None
    train_mse: float | None = None
    test_mse: float | None = None
    train: float | None = None  # on the axis of the bounds: the error rate, or the MSE
    test: float | None = None
    test_values: Floats = field(default_factory=lambda: np.empty(0), compare=False)  # f at each


@dataclass(frozen=True, eq=False)
class Analysis:
    """A document's fit, with its errors and bounds."""

    document: Document
    solution: Solution
    scores: Scores
    pinned: Solution | None  # it is there to be compared, and gets no bounds
    pinned_scores: Scores
    bounds: dict[str, BoundValue]
    leading: str
    guarantee_status: GuaranteeStatus
    rademacher: Chain | None  # the closed forms for the unit l2 ball; None without points
    ball: Ball | None  # the one that holds the fit
    radius: float | None  # R
    vacuous_from: float  # where a bound says nothing

    @property
    def theta(self) -> float | None:
        """The margin bound's θ: of y·f/‖w‖, or of y·f where B is fixed."""
        return self.bounds[MARGIN_L2.name].inputs.get("θ")

    @property
    def theta_level(self) -> float | None:
        """The θ band lies where |f| is below this."""
        if self.theta is None or self.document.bounds.norm_bound is not None:
            return self.theta
        return self.theta * self.solution.norm_w

    def with_witness(self, value: BoundValue | None) -> "Analysis":
        """With the witness bound, which `witnessing` works out after the fit."""
        return replace(self, bounds=self.bounds | {WITNESS.name: value}) if value else self

    def statement(self, name: str | None = None) -> str:
        """A bound in one sentence; by default the leading one."""
        document, bound = self.document, self.bounds[name or self.leading]
        task, delta = document.model.task, document.bounds.delta
        status = self.guarantee_status.of(name or self.leading)
        return bounds.statement(bound, task, delta, status.guarantee, status.proviso)

    def named_statement(self, name: str) -> str:
        """The statement, after the name of its bound."""
        return f"{bounds.BOUNDS[name].full_title}. {self.statement(name)}"


def analyse(
    document: Document, start: Analysis | None = None, progress: Progress = unwatched
) -> Analysis:
    """Fit and assess the document. An earlier analysis as `start` only saves time."""
    split = 1.0 if document.pinned is None else 0.5
    solution = fitted(
        document, document.model, start.solution if start else None, subprogress(progress, 0, split)
    )
    analysis = assess(document, solution, lambda _: progress(split))
    if document.pinned is None:
        return analysis
    other = replace(document.pinned, task=document.model.task)
    if other.task not in METHODS[other.method].tasks:
        return analysis
    pinned = fitted(
        document, other, start.pinned if start else None, subprogress(progress, split, 1)
    )
    scores = scored(pinned, document.test, lambda _: progress(1.0))
    return replace(analysis, pinned=pinned, pinned_scores=scores)


def fitted(
    document: Document, model: Model, start: Solution | None, progress: Progress = unwatched
) -> Solution:
    """A model's fit to the document's points."""
    if document.provenance is not None:
        model = sliders.with_sigma(replace(document, model=model)).model
    return fit(*document.points.problem(model.task), model, start, progress)


def assess(document: Document, solution: Solution, progress: Progress = unwatched) -> Analysis:
    """The analysis of a fit that has already been made to the document's points."""
    scores = scored(solution, document.test, progress)
    inputs = bound_inputs(document, solution, scores)
    guarantee_status = guarantee.status_of(document, inputs)
    return Analysis(
        document=document,
        solution=solution,
        scores=scores,
        pinned=None,
        pinned_scores=Scores(),
        bounds=bounds.evaluate_all(inputs, guarantee_status.deltas),
        leading=leading_bound(document),
        guarantee_status=guarantee_status,
        rademacher=l2_forms(inputs) if inputs else None,
        ball=ball_of(inputs) if inputs and solution.has_fit else None,
        radius=inputs.radius if inputs else None,
        vacuous_from=inputs.vacuous_from if inputs else 1.0,
    )


def leading_bound(document: Document) -> str:
    has_witness = document.provenance is not None and len(document.points) >= FEWEST_POINTS
    return bounds.leading(document.model, bool(len(document.test)), has_witness)


def bound_inputs(document: Document, solution: Solution, scores: Scores) -> BoundInputs | None:
    """What the bounds need, or None if there are no points or their kernel values overflow."""
    if not len(solution.y):
        return None
    target = 0.0
    if document.provenance is not None and document.model.task == "regress":
        box = populations.box(document.provenance.spec)
        target = max(abs(box.bottom), abs(box.top))
    inputs = gather(solution, document.bounds, sliders.input_corners(document), target)
    if not inputs.default_radius < 1e150:
        return None
    test_y = document.test.problem(document.model.task)[1][: len(scores.test_values)]
    return replace(inputs, test_y=test_y, test_values=scores.test_values)


def values_at(solution: Solution, X: Floats, progress: Progress = unwatched) -> Floats:
    """f at the rows of X (m, d), in steps short enough to be cancelled."""
    step = max(16, KERNEL_VALUES_AT_ONCE // terms_in(solution))
    values = np.empty(len(X))
    for first in range(0, len(X), step):
        progress(first / len(X))
        with np.errstate(over="ignore", invalid="ignore"):
            values[first : first + step] = solution.decision(X[first : first + step])
    return values


def terms_in(solution: Solution) -> int:
    """About how much work one value of f is."""
    if solution.w is not None:
        return len(solution.w)
    weights = solution.coefficients
    return max(1, len(solution.y) if weights is None else int(np.count_nonzero(weights)))


def point_errors(task: Task, y: Floats, values: Floats) -> Floats:
    """What the bounds limit the mean of: 1 for each error, or each squared error."""
    with np.errstate(over="ignore"):
        return np.square(y - values) if task == "regress" else np.where(y * values > 0, 0.0, 1.0)


def scored(solution: Solution, test: Dataset, progress: Progress) -> Scores:
    """The errors of a fit, and its values at the test points."""
    if not solution.has_fit:
        return Scores()
    task = solution.model.task
    X, y = test.problem(task)
    values = values_at(solution, X, progress)
    on_train, on_test = (
        point_errors(task, solution.y, solution.values),
        point_errors(task, y, values),
    )
    train, held_out = float(on_train.mean()), float(on_test.mean()) if len(y) else None
    if task == "regress":
        return Scores(None, None, train, held_out, train, held_out, values)
    test_errors = int(on_test.sum()) if len(y) else None
    return Scores(int(on_train.sum()), test_errors, None, None, train, held_out, values)
