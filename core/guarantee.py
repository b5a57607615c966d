"""When a bound is a guarantee, and how δ is split to pay for tuning on the sample."""

import math
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from marginlab import populations, sliders
from marginlab.document import Document, Provenance, SampleSpec
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.bound import exceeds
from marginlab.solvers.bounds.inputs import BoundInputs, Variant
from marginlab.solvers.bounds.settings import SETTINGS
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.fit import METHODS, parameters_of, switched
from marginlab.solvers.kernels import FEATURES, KERNELS, SIGMA
from marginlab.solvers.model import Model, Task
from marginlab.solvers.parameters import CONSTRAINT, PARAMETRISATIONS, REG_LAMBDA, Parameter
from marginlab.solvers.ridge import RIDGE
from marginlab.solvers.svm import SVM

_CHOICES = {
    "task": "The task",
    "method": "The method",
    "kernel": "The kernel",
    "strategy": "The strategy",
    "offset": "The offset",
    "standardize": "Standardising",
    "class_weights": "The weighting of the classes",
}
_USUAL_METHOD = {"classify": SVM.name, "regress": RIDGE.name}
_RESAMPLE = "Resample for a guarantee."
_EDITED = "The points have been edited, so they are no longer a random sample."
_PAINTED = "Points have been given weights by hand, a choice that this bound cannot pay for."
_PROVISO = "provided that the settings were chosen without seeing this sample"
_SEEDS = range(10**7, 10**8)  # eight digits: too many to meet twice, and few enough to read out
# Stored in scenes and recognised again, so its words must not change.
TUNED = "This scene's settings were tuned on its sample."


@dataclass(frozen=True)
class GuaranteeStatus:
    """Whether the bounds are guarantees or only illustrative, and why."""

    guarantee: bool
    reason: str
    deltas: Mapping[str, float] = field(default_factory=dict)  # by bound; else the whole δ
    proviso: str = ""  # what a guarantee rests on that only the user can know
    exceptions: Mapping[str, "GuaranteeStatus"] = field(default_factory=dict)  # by bound

    def of(self, bound: str) -> "GuaranteeStatus":
        """The status of one bound."""
        return self.exceptions.get(bound, self)

    @property
    def word(self) -> str:
        return "guarantee" if self.guarantee else "illustrative"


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


def as_tuned(document: Document) -> Document:
    """On record as a scene whose author chose its settings and its seed by looking."""
    if document.provenance is None:
        return document
    return replace(document, provenance=replace(document.provenance, spoiled=TUNED))


def resample(document: Document, seed: int | None = None) -> Document:
    """Another sample of the document's population: by default, that of the next seed."""
    assert document.provenance is not None
    spec = document.provenance.spec
    return draw(document, replace(spec, seed=spec.seed + 1 if seed is None else seed))


def random_seeds() -> Iterator[int]:
    """Each is independent of the last, so that no window follows in another's steps."""
    while True:
        yield secrets.choice(_SEEDS)


def track(before: Document, after: Document) -> Document:
    """`after`, with a lasting record of what has been chosen since its sample was drawn."""
    if after.provenance is None:
        return after
    provenance = after.provenance
    if before.provenance and _identity(before.provenance) == _identity(provenance):
        provenance = _merged(before.provenance, provenance)
    return _with_provenance(after, provenance)


class Seen:
    """Every sample that a window has shown. Undo, or an old seed, cannot make one new again."""

    def __init__(self, seeds: Iterator[int] | None = None) -> None:
        self.seeds = seeds or random_seeds()  # tests and screenshots give their own
        self._picked: set[int] = set()
        self._provenances: dict[str, Provenance] = {}

    def new_seed(self) -> int:
        """One that no sample of this window has had."""
        used = {provenance.spec.seed for provenance in self._provenances.values()}
        seed = next(seed for seed in self.seeds if seed not in used)
        self._picked.add(seed)
        return seed

    def recall(self, document: Document) -> Document:
        """The document with all that was ever chosen in sight of its sample."""
        if (provenance := document.provenance) is None:
            return document
        key = _identity(provenance)
        provenance = replace(provenance, random_seed=provenance.spec.seed in self._picked)
        document = _with_provenance(
            document, _merged(self._provenances.get(key, provenance), provenance)
        )
        assert document.provenance is not None
        self._provenances[key] = document.provenance
        return document

    def opened(self, document: Document) -> Document:
        """Like `recall`, for a stored scene: its record stands if it fixed the same settings."""
        if (provenance := document.provenance) is not None:
            known = self._provenances.get(_identity(provenance))
            if known and (known.model, known.bounds) == (provenance.model, provenance.bounds):
                del self._provenances[_identity(provenance)]
        return self.recall(document)

    def resample(self, document: Document) -> Document:
        """A sample that has not been shown, with the document's settings fixed in advance."""
        assert document.provenance is not None
        spec = replace(document.provenance.spec, seed=self.new_seed())
        return self.recall(fixed_in_advance(resample(document, spec.seed), spec))

    def after_edit(self, before: Document, after: Document) -> Document:
        """`after`, with a new seed if it is a new sample that has inherited a tuned scene's.

        Otherwise a change of size or of population would give everyone the same "fresh" sample.
        """
        old, new = before.provenance, after.provenance
        if old and new and old.spoiled == TUNED != new.spoiled and old.spec.seed == new.spec.seed:
            return after if _identity(old) == _identity(new) else self.resample(after)
        return after


def status_of(document: Document, inputs: BoundInputs | None) -> GuaranteeStatus:
    """Whether the document's bounds are guarantees, why, and the δ that each one gets."""
    if (provenance := _with_provenance(document, document.provenance).provenance) is None:
        return GuaranteeStatus(
            False,
            "These points are not a random sample from a known population, so no theorem applies. "
            "The numbers show what it would give if they were.",
        )
    status = _status_on_sample(document, provenance, inputs)
    if inputs is not None and Variant.POINT_WEIGHTS in inputs.variants:
        status = _painted_status(status)
    has_fit = inputs is not None and inputs.fit.has_fit
    witness = {WITNESS.name: _witness_status(document, provenance)} if has_fit else {}
    deltas = {name: delta for name, delta in status.deltas.items() if name != WITNESS.name}
    return replace(status, deltas=deltas, exceptions={**status.exceptions, **witness})


def _status_on_sample(
    document: Document, provenance: Provenance, inputs: BoundInputs | None
) -> GuaranteeStatus:
    if flaw := _why_illustrative(document, provenance, inputs):
        return GuaranteeStatus(False, flaw)
    if document.bounds.textbook:
        return _textbook_status(document.model, provenance)
    half = document.bounds.delta / 2
    shares = {fixed: half / _grid_size(document, provenance, fixed) for fixed in (False, True)}
    deltas = {name: shares[bound.fixes_strength] for name, bound in BOUNDS.items()}
    tuned = [each.symbol for each in _paid_sliders(document.model) if each.name in provenance.moved]
    proviso = _proviso(provenance)
    return GuaranteeStatus(True, _why_guaranteed(tuned, proviso), deltas, proviso)


def _painted_status(status: GuaranteeStatus) -> GuaranteeStatus:
    """Only the bounds that hold for every w at once do not care how w was found."""
    if not status.guarantee:
        return status
    free = {name: status.of(name) for name, bound in BOUNDS.items() if not bound.fixes_strength}
    deltas = {name: delta for name, delta in status.deltas.items() if name in free}
    return GuaranteeStatus(False, _PAINTED, deltas, exceptions=free)


def _textbook_status(model: Model, provenance: Provenance) -> GuaranteeStatus:
    """The whole δ went to the first settings, so a bound ends when a slider that matters moves."""

    def status(with_strength: bool) -> GuaranteeStatus:
        moved = [
            e.symbol for e in _paid_sliders(model, with_strength) if e.name in provenance.moved
        ]
        if moved:
            reason = f"{' and '.join(moved)} moved, and the textbook keeps no δ to pay for that."
            return GuaranteeStatus(False, f"{reason} {_RESAMPLE}")
        proviso = _proviso(provenance)
        return GuaranteeStatus(True, _why_guaranteed([], proviso), proviso=proviso)

    free = {name: status(False) for name, bound in BOUNDS.items() if not bound.fixes_strength}
    return replace(status(True), exceptions=free)


def _witness_status(document: Document, provenance: Provenance) -> GuaranteeStatus:
    """It holds for every reachable model at once, so only the present settings matter."""
    first = _as_drawn(document, provenance)
    if provenance.spoiled == TUNED:
        flaw = TUNED
    elif _is_edited(document, provenance):
        flaw = _EDITED
    elif document.points.is_weighted and not METHODS[document.model.method].hard:
        flaw = _PAINTED
    elif document.model.class_weights not in (first.model.class_weights, (), "balanced"):
        flaw = "The class weights were chosen after the sample was seen."
    elif document.bounds.delta != first.bounds.delta:
        flaw = "δ was changed after the sample was seen."
    elif document.model.task != first.model.task:
        flaw = "The task was changed after the sample was seen."
    elif typed := [
        e for e in parameters_of(document.model) if not _is_reachable(e, document, first)
    ]:
        flaw = f"{typed[0].symbol} was chosen after the sample was seen, and is off its slider."
    else:
        reason = "The points are an untouched random sample, and the witness pays for any tuning."
        return GuaranteeStatus(True, reason, proviso=_proviso(provenance))
    return GuaranteeStatus(False, f"{flaw} {_RESAMPLE}")


def _is_reachable(parameter: Parameter, now: Document, first: Document) -> bool:
    """Whether its value is the first or a slider's, perhaps as another method wrote it."""
    model, n = now.model, len(now.points)
    if parameter.name not in PARAMETRISATIONS or parameter == CONSTRAINT:
        scaled = replace(now, model=replace(model, standardize=not model.standardize))
        values = *sliders.positions(parameter, now), *sliders.positions(parameter, scaled)
        return sliders.value_of(parameter, now) in {
            *values,
            sliders.value_of(parameter, first),
            None,
        }
    held = [(first.model.parametrisation, first.model.strength), (REG_LAMBDA.name, 0.0)]
    held += [(each.name, value) for each in SVM.parametrisations for value in each.positions]
    wanted = METHODS[model.method].to_lambda(parameter.name, model.strength, n) or 0.0
    lambdas = (method.to_lambda(*each, n) for each in held for method in (SVM, RIDGE))
    return model.strength in parameter.positions or any(
        each is not None and math.isclose(each, wanted, rel_tol=1e-14) for each in lambdas
    )


def _proviso(provenance: Provenance) -> str:
    return "" if provenance.random_seed else _PROVISO


def _is_edited(document: Document, provenance: Provenance) -> bool:
    """Weights are no part of a sample: they only steer the fit."""
    drawn = populations.sample(provenance.spec).named_like(document.points)
    return document.points != replace(drawn, weights=document.points.weights)


def _why_guaranteed(tuned: list[str], proviso: str) -> str:
    sample = "The points are an untouched random sample"
    given = f"{sample} from a given seed. The bounds hold {proviso}."
    if not tuned:
        return given if proviso else f"{sample}, and the settings were fixed before it."
    paid = f"{' and '.join(tuned)} on it is paid for, by sharing δ among all slider positions."
    return f"{given} Later tuning of {paid}" if proviso else f"{sample}. Tuning {paid}"


def _why_illustrative(
    document: Document, provenance: Provenance, inputs: BoundInputs | None
) -> str | None:
    if document.model.standardize:
        return "Standardising makes the features depend on the sample, which no bound allows for."
    if provenance.spoiled:
        return f"{provenance.spoiled} {_RESAMPLE}"
    if _is_edited(document, provenance):
        return f"{_EDITED} {_RESAMPLE}"
    if document.test != populations.held_out(provenance.spec).named_like(document.test):
        return f"The test points were not drawn with this sample. {_RESAMPLE}"
    if inputs is None or not inputs.fit.has_fit:
        return "There is no fit, so there is nothing to guarantee."
    if inputs.fit.status != "optimal":
        return "The fit is inexact, so its numbers cannot be vouched for."
    return _limit_too_low(document, inputs)


def _limit_too_low(document: Document, inputs: BoundInputs) -> str | None:
    """A stated limit must hold on the whole population, and not just on the sample."""
    radius, target = inputs.default_radius, inputs.default_target_bound
    if exceeds(radius, inputs.radius):
        return f"R = {inputs.radius:g} is below the {radius:.4g} that the population can reach."
    if document.model.task == "regress" and exceeds(target, inputs.target_bound):
        return f"R_y = {inputs.target_bound:g} is below the {target:.4g} that y can reach."
    return None


def _identity(provenance: Provenance) -> str:
    return populations.identity(provenance.spec)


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


def _merged(first: Provenance, later: Provenance) -> Provenance:
    """Only the settings of a sample's first showing were fixed in advance."""
    return replace(first, moved=first.moved | later.moved, spoiled=first.spoiled or later.spoiled)


def _with_provenance(document: Document, provenance: Provenance | None) -> Document:
    """With the provenance brought up to date with the document's settings."""
    if provenance is None:
        return document
    document = replace(document, provenance=provenance)
    if provenance.spoiled:
        return document
    now, then = sliders.with_sigma(document), sliders.with_sigma(_as_drawn(document, provenance))
    if changed := _unpaid_choice(now, then):
        spoiled = f"{changed} was changed after the sample was seen."
        return replace(document, provenance=replace(provenance, spoiled=spoiled))
    for slider in _paid_sliders(now.model):
        value = sliders.value_of(slider, now)
        if value == sliders.value_of(slider, then):
            continue
        provenance = replace(provenance, moved=provenance.moved | {slider.name})
        if value not in sliders.positions(slider, now):
            spoiled = (
                f"{slider.symbol} = {value:g} was chosen after the sample was seen, "
                "and only the slider's own positions are paid for."
            )
            provenance = replace(provenance, spoiled=spoiled)
    return replace(document, provenance=provenance)


def _as_drawn(document: Document, provenance: Provenance) -> Document:
    return replace(document, model=provenance.model, bounds=provenance.bounds)


def _unpaid_choice(now: Document, then: Document) -> str | None:
    """What has changed that no share of δ pays for."""
    for name, subject in _CHOICES.items():
        if getattr(now.model, name) != getattr(then.model, name):
            return subject
    if now.bounds.textbook != then.bounds.textbook:
        return "“As in the textbook”"
    for name, setting in SETTINGS.items():
        if getattr(now.bounds, name) != getattr(then.bounds, name):
            return setting.symbol
    if FEATURES in _kernel_parameters(now.model) and now.model.value(FEATURES) != then.model.value(
        FEATURES
    ):
        return "The number of features"
    if (
        METHODS[now.model.method].parametrisations
        and now.model.parametrisation != then.model.parametrisation
    ):
        return "The strength that is held"
    return None


def _kernel_parameters(model: Model) -> tuple[Parameter, ...]:
    return KERNELS[model.kernel].parameters if METHODS[model.method].takes_kernels else (FEATURES,)


def _paid_sliders(model: Model, with_strength: bool = True) -> list[Parameter]:
    """Those whose positions share δ in a union bound."""
    paid = [each for each in _kernel_parameters(model) if each != FEATURES]
    if with_strength:
        paid += METHODS[model.method].loss.parameters
    if with_strength and METHODS[model.method].parametrisations:
        paid.append(PARAMETRISATIONS[model.parametrisation])
    return paid


def _grid_size(document: Document, provenance: Provenance, with_strength: bool) -> int:
    """Among how many settings a bound's half of δ is shared."""
    paid = _paid_sliders(document.model, with_strength)
    if not any(slider.name in provenance.moved for slider in paid):
        return 1
    # A slider may stay at a first value that lies between positions while another one moves.
    first = sliders.with_sigma(_as_drawn(document, provenance))
    return math.prod(
        len({*sliders.positions(slider, document), sliders.value_of(slider, first)})
        for slider in paid
    )
