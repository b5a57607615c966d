"""When a bound is a guarantee, and how δ is split to pay for tuning on the sample."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from marginlab import populations, sliders
from marginlab.document import Document, Provenance
from marginlab.guarantee.record import (
    TUNED,
    as_drawn,
    paid_sliders,
    with_provenance,
)
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.bound import exceeds
from marginlab.solvers.bounds.inputs import BoundInputs, Variant
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.fit import METHODS, parameters_of
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import CONSTRAINT, PARAMETRISATIONS, REG_LAMBDA, Parameter
from marginlab.solvers.ridge import RIDGE
from marginlab.solvers.svm import SVM

_RESAMPLE = "Resample for a guarantee."
_EDITED = "The points have been edited, so they are no longer a random sample."
_PAINTED = "Points have been given weights by hand, a choice that this bound cannot pay for."
_PROVISO = "provided that the settings were chosen without seeing this sample"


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


def status_of(document: Document, inputs: BoundInputs | None) -> GuaranteeStatus:
    """Whether the document's bounds are guarantees, why, and the δ that each one gets."""
    if (provenance := with_provenance(document, document.provenance).provenance) is None:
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
    tuned = [each.symbol for each in paid_sliders(document.model) if each.name in provenance.moved]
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
        moved = [e.symbol for e in paid_sliders(model, with_strength) if e.name in provenance.moved]
        if moved:
            reason = f"{' and '.join(moved)} moved, and the textbook keeps no δ to pay for that."
            return GuaranteeStatus(False, f"{reason} {_RESAMPLE}")
        proviso = _proviso(provenance)
        return GuaranteeStatus(True, _why_guaranteed([], proviso), proviso=proviso)

    free = {name: status(False) for name, bound in BOUNDS.items() if not bound.fixes_strength}
    return replace(status(True), exceptions=free)


def _witness_status(document: Document, provenance: Provenance) -> GuaranteeStatus:
    """It holds for every reachable model at once, so only the present settings matter."""
    first = as_drawn(document, provenance)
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


def _grid_size(document: Document, provenance: Provenance, with_strength: bool) -> int:
    """Among how many settings a bound's half of δ is shared."""
    paid = paid_sliders(document.model, with_strength)
    if not any(slider.name in provenance.moved for slider in paid):
        return 1
    # A slider may stay at a first value that lies between positions while another one moves.
    first = sliders.with_sigma(as_drawn(document, provenance))
    return math.prod(
        len({*sliders.positions(slider, document), sliders.value_of(slider, first)})
        for slider in paid
    )
