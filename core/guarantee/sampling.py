"""Drawing a sample into a document, whose settings are then on record as fixed in advance."""

from dataclasses import replace

from marginlab import populations, sliders
from marginlab.document import Document, Provenance, SampleSpec
from marginlab.guarantee.record import track
from marginlab.solvers.fit import METHODS, switched
from marginlab.solvers.kernels import SIGMA
from marginlab.solvers.model import Model, Task
from marginlab.solvers.ridge import RIDGE
from marginlab.solvers.svm import SVM

_USUAL_METHOD = {"classify": SVM.name, "regress": RIDGE.name}


def draw(document: Document, spec: SampleSpec) -> Document:
    """The document with the spec's sample, and its present settings fixed in advance."""
    points, test = populations.sample(spec), populations.held_out(spec)
    before = document.provenance
    same_population = before is not None and before.spec.population == spec.population
    if same_population or spec.population == populations.DRAWING.name:
        points = points.named_like(document.points)
    drawn = replace(document, points=points, test=test, skipped_rows=0)
    if before and populations.identity(before.spec) == populations.identity(spec):
        return track(document, drawn)
    if not same_population:
        drawn = _suited(drawn, spec)
    return fixed_in_advance(drawn, spec)


def fixed_in_advance(document: Document, spec: SampleSpec) -> Document:
    """With its settings on record as chosen before the sample was seen. σ comes from the box."""
    provenance = Provenance(spec, document.model, document.bounds)
    document = sliders.with_sigma(replace(document, provenance=provenance))
    return replace(document, provenance=replace(provenance, model=document.model))


def resample(document: Document, seed: int | None = None) -> Document:
    """Another sample of the document's population: by default, that of the next seed."""
    assert document.provenance is not None
    spec = document.provenance.spec
    return draw(document, replace(spec, seed=spec.seed + 1 if seed is None else seed))


def for_task(model: Model, task: Task, n: int) -> Model:
    """The model, with another method if its own cannot do the task."""
    if task not in METHODS[model.method].tasks:
        model = switched(model, _USUAL_METHOD[task], n)
    return replace(model, task=task)


def _suited(document: Document, spec: SampleSpec) -> Document:
    """Without the task and any σ that were meant for quite other points."""
    model, task = document.model, populations.population(spec.population).task
    if task is None:
        return document
    model = for_task(model, task, spec.size)
    widths = sliders.positions(SIGMA, fixed_in_advance(Document(model=model), spec))
    if not widths[0] <= (model.value(SIGMA) or widths[0]) <= widths[-1]:
        model = model.with_value(SIGMA, None)
    pinned = document.pinned if task == document.model.task else None
    return replace(document, model=model, pinned=pinned)
