"""The record of what has been chosen since a sample was seen: paid for from δ, or spoiling it."""

from dataclasses import replace

from marginlab import populations, sliders
from marginlab.document import Document, Provenance
from marginlab.solvers.bounds.settings import SETTINGS
from marginlab.solvers.fit import METHODS
from marginlab.solvers.kernels import FEATURES, KERNELS
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter

_CHOICES = {
    "task": "The task",
    "method": "The method",
    "kernel": "The kernel",
    "strategy": "The strategy",
    "offset": "The offset",
    "standardize": "Standardising",
    "class_weights": "The weighting of the classes",
}
# Stored in scenes and recognised again, so its words must not change.
TUNED = "This scene's settings were tuned on its sample."


def track(before: Document, after: Document) -> Document:
    """`after`, with a lasting record of what has been chosen since its sample was drawn."""
    if after.provenance is None:
        return after
    provenance = after.provenance
    if before.provenance and sample_identity(before.provenance) == sample_identity(provenance):
        provenance = merged(before.provenance, provenance)
    return with_provenance(after, provenance)


def as_tuned(document: Document) -> Document:
    """On record as a scene whose author chose its settings and its seed by looking."""
    if document.provenance is None:
        return document
    return replace(document, provenance=replace(document.provenance, spoiled=TUNED))


def sample_identity(provenance: Provenance) -> str:
    return populations.identity(provenance.spec)


def merged(first: Provenance, later: Provenance) -> Provenance:
    """Only the settings of a sample's first showing were fixed in advance."""
    return replace(first, moved=first.moved | later.moved, spoiled=first.spoiled or later.spoiled)


def with_provenance(document: Document, provenance: Provenance | None) -> Document:
    """With the provenance brought up to date with the document's settings."""
    if provenance is None:
        return document
    document = replace(document, provenance=provenance)
    if provenance.spoiled:
        return document
    now, then = sliders.with_sigma(document), sliders.with_sigma(as_drawn(document, provenance))
    if changed := _unpaid_choice(now, then):
        spoiled = f"{changed} was changed after the sample was seen."
        return replace(document, provenance=replace(provenance, spoiled=spoiled))
    for slider in paid_sliders(now.model):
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


def as_drawn(document: Document, provenance: Provenance) -> Document:
    return replace(document, model=provenance.model, bounds=provenance.bounds)


def paid_sliders(model: Model, with_strength: bool = True) -> list[Parameter]:
    """Those whose positions share δ in a union bound."""
    paid = [each for each in _kernel_parameters(model) if each != FEATURES]
    if with_strength:
        paid += METHODS[model.method].loss.parameters
    if with_strength and METHODS[model.method].parametrisations:
        paid.append(PARAMETRISATIONS[model.parametrisation])
    return paid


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
    has_features = FEATURES in _kernel_parameters(now.model)
    if has_features and now.model.value(FEATURES) != then.model.value(FEATURES):
        return "The number of features"
    if (
        METHODS[now.model.method].parametrisations
        and now.model.parametrisation != then.model.parametrisation
    ):
        return "The strength that is held"
    return None


def _kernel_parameters(model: Model) -> tuple[Parameter, ...]:
    return KERNELS[model.kernel].parameters if METHODS[model.method].takes_kernels else (FEATURES,)
