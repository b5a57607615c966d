"""From a document to the numbers on show. The window and the command line both come here."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from marginlab import guarantee, populations, sliders
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.evaluation import point_errors, values_at
from marginlab.guarantee import GuaranteeStatus
from marginlab.solvers import bounds, multiclass
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds import BoundValue
from marginlab.solvers.bounds.inputs import BoundInputs, Setting, gather
from marginlab.solvers.bounds.margin import MARGIN_L2
from marginlab.solvers.bounds.rademacher import Ball, Chain, ball_of, l2_forms
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.bounds.witnesses import FEWEST_POINTS
from marginlab.solvers.fit import METHODS, fit, uses_labels
from marginlab.solvers.model import Model
from marginlab.solvers.multiclass import Fitted, Multiclass, single
from marginlab.solvers.solution import Solution


@dataclass(frozen=True)
class Scores:
    """Counts of errors for classification, and mean squared errors for regression."""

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
    fit: Fitted
    scores: Scores
    pinned_fit: Fitted | None  # it is there to be compared, and gets no bounds
    pinned_scores: Scores
    bounds: dict[str, BoundValue]
    leading: str
    guarantee_status: GuaranteeStatus
    rademacher: Chain | None  # the closed forms for the unit l2 ball; None without points
    ball: Ball | None  # the one that holds the fit
    radius: float | None  # R
    vacuous_from: float  # where a bound says nothing

    @cached_property
    def solution(self) -> Solution:
        """For all that takes the fit to be one real function: see `single`."""
        return single(self.fit)

    @property
    def pinned(self) -> Solution | None:
        return single(self.pinned_fit) if self.pinned_fit else None

    @property
    def theta(self) -> float | None:
        """The margin bound's θ: of y·f/‖w‖, or of y·f where B is fixed."""
        return self.bounds[MARGIN_L2.name].inputs.get("θ")

    @property
    def theta_level(self) -> float | None:
        """The θ band lies where |f| is below this."""
        if isinstance(self.fit, Multiclass):
            return None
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
    found = fitted(
        document, document.model, start.fit if start else None, subprogress(progress, 0, split)
    )
    analysis = assess(document, found, lambda _: progress(split))
    if document.pinned is None:
        return analysis
    other = replace(document.pinned, task=document.model.task)
    if other.task not in METHODS[other.method].tasks:
        return analysis
    pinned = fitted(
        document, other, start.pinned_fit if start else None, subprogress(progress, split, 1)
    )
    scores = scored(pinned, document.test, lambda _: progress(1.0))
    return replace(analysis, pinned_fit=pinned, pinned_scores=scores)


def is_multiclass(points: Dataset, model: Model) -> bool:
    """Whether the model's fit to these points is a `Multiclass`."""
    return points.is_multiclass and uses_labels(model)


def setting_of(document: Document) -> Setting:
    """Which forms of the bounds apply."""
    return "multiclass" if is_multiclass(document.points, document.model) else document.model.task


def fitted(
    document: Document, model: Model, start: Fitted | None, progress: Progress = unwatched
) -> Fitted:
    """A model's fit to the document's points."""
    if document.provenance is not None:
        model = sliders.with_sigma(replace(document, model=model)).model
    points = document.points
    (X, y), weights = points.problem(model.task), points.weights if points.is_weighted else None
    if is_multiclass(points, model):
        earlier = start if isinstance(start, Multiclass) else None
        return multiclass.fit(X, y, model, earlier, progress, weights)
    return fit(X, y, model, start if isinstance(start, Solution) else None, progress, weights)


def assess(document: Document, found: Fitted, progress: Progress = unwatched) -> Analysis:
    """The analysis of a fit that has already been made to the document's points."""
    scores = scored(found, document.test, progress)
    inputs = bound_inputs(document, found, scores)
    guarantee_status = guarantee.status_of(document, inputs)
    return Analysis(
        document=document,
        fit=found,
        scores=scores,
        pinned_fit=None,
        pinned_scores=Scores(),
        bounds=bounds.evaluate_all(inputs, guarantee_status.deltas),
        leading=leading_bound(document),
        guarantee_status=guarantee_status,
        rademacher=l2_forms(inputs) if inputs else None,
        ball=ball_of(inputs) if inputs and inputs.solution.has_fit else None,
        radius=inputs.radius if inputs else None,
        vacuous_from=inputs.vacuous_from if inputs else 1.0,
    )


def leading_bound(document: Document) -> str:
    has_witness = document.provenance is not None and len(document.points) >= FEWEST_POINTS
    return bounds.leading(
        document.model,
        bool(len(document.test)),
        has_witness,
        setting_of(document) == "multiclass",
        document.points.is_weighted,
    )


def bound_inputs(document: Document, solution: Fitted, scores: Scores) -> BoundInputs | None:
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
    return replace(
        inputs,
        test_y=test_y,
        test_values=scores.test_values,
        class_count=len(document.points.classes),
    )


def scored(fit: Fitted, test: Dataset, progress: Progress) -> Scores:
    """The errors of a fit, and its values at the test points."""
    if not fit.has_fit:
        return Scores()
    X, y = test.problem(fit.model.task)
    values = values_at(fit, X, progress)
    on_train, on_test = point_errors(fit, fit.y, fit.values), point_errors(fit, y, values)
    train, held_out = float(on_train.mean()), float(on_test.mean()) if len(y) else None
    if fit.model.task == "regress":
        return Scores(None, None, train, held_out, train, held_out, values)
    test_errors = int(on_test.sum()) if len(y) else None
    return Scores(int(on_train.sum()), test_errors, None, None, train, held_out, values)
