"""Edits of the classes, and of the weights of classes and points."""

from dataclasses import replace

import numpy as np

from marginlab import populations
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Model

LIGHTEST, HEAVIEST = 1e-6, 1e6


def weight(value: float) -> float:
    """The value, if it can be a weight. Otherwise it raises ValueError."""
    if not LIGHTEST <= value <= HEAVIEST:
        raise ValueError(f"A weight must be from {LIGHTEST:.6f} to {HEAVIEST:,.0f}.")
    return value


def scaled(weights: Floats, factor: float) -> Floats:
    """A weight that comes back to 1 is exactly 1, so the points count as unweighted again."""
    new = np.clip(weights * factor, np.minimum(weights, LIGHTEST), np.maximum(weights, HEAVIEST))
    return np.where(np.isclose(new, 1, rtol=1e-9), 1.0, new)


def is_unbalanced(points: Dataset) -> bool:
    """Whether one class has under a third of the points of another, among enough to tell."""
    counts = np.bincount(points.labels)
    return len(points) >= 20 and bool(3 * counts[counts > 0].min() < counts.max())


def renamed(document: Document, label: int, name: str) -> Document:
    """An empty name brings back the usual one. One that is taken raises ValueError."""
    points, name = document.points, name.strip()
    others = points.class_titles[:label] + points.class_titles[label + 1 :]
    if name in others:
        raise ValueError(f"Another class is already called “{name}”.")
    classes = (*points.classes[:label], name or None, *points.classes[label + 1 :])
    return replace(document, points=replace(points, classes=classes))


def without_class(document: Document, label: int) -> Document:
    """Its points go too, and the later classes move up. They are then no population's sample."""
    kept = [each for each in range(len(document.points.classes)) if each != label]
    return _with_only(replace(document, provenance=None), kept)


def without_spare_classes(document: Document) -> Document:
    """Empty, unnamed classes at the end go, down to two, so the scene is as plain as it looks."""
    count, provenance = len(document.points.classes), document.provenance
    models = (each for each in (document.model, document.pinned) if each)
    if count == 2 and all(each == _for_classes(each, [0, 1]) for each in models):
        return document
    last = max(each.labels.max(initial=1) for each in (document.points, document.test))
    last = max([last, *(label for label, name in enumerate(document.points.classes) if name)])
    needed = max(last + 1, populations.class_count(provenance.spec) if provenance else 2)
    return document if needed >= count > 2 else _with_only(document, list(range(needed)))


def _with_only(document: Document, kept: list[int]) -> Document:
    def narrowed(points: Dataset) -> Dataset:
        left = points.only(np.isin(points.labels, kept))
        names = tuple(points.classes[each] for each in kept)
        return replace(left, labels=np.searchsorted(kept, left.labels), classes=names)

    provenance, pinned = document.provenance, document.pinned
    return replace(
        document,
        points=narrowed(document.points),
        test=narrowed(document.test),
        model=_for_classes(document.model, kept),
        pinned=pinned and _for_classes(pinned, kept),
        provenance=provenance and replace(provenance, model=_for_classes(provenance.model, kept)),
    )


def _for_classes(model: Model, kept: list[int]) -> Model:
    """Without the settings that only other classes would need."""
    weights = model.class_weights
    if weights != "balanced":
        weights = tuple(weights[each] for each in kept if each < len(weights))
    return replace(model, class_weights=weights, strategy=model.strategy if kept[2:] else None)
