"""Edits of the document that menus, keys and buttons share."""

from dataclasses import replace

import numpy as np

from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.gui.state import classes
from marginlab.gui.state.store import Store
from marginlab.solvers.kernels import SIGMA
from marginlab.wording import counted

LARGEST_COORDINATE = 1e150  # its square is still a number
_UNEQUAL = 20  # as a ratio of the inputs' ranges


def coordinate(value: float) -> float:
    """The value, if it is small enough to be one. Otherwise it raises ValueError."""
    if abs(value) > LARGEST_COORDINATE:
        raise ValueError(f"A coordinate can be at most {LARGEST_COORDINATE:g} in size.")
    return value


def delete(store: Store) -> None:
    if count := len(store.selection):
        points = store.document.points.without(store.selection)
        store.revise(f"Delete {counted(count, 'Point')}", points=points)


def relabel(store: Store, current: int) -> None:
    """Of two classes, gives the selected points the other, or +1 if they are mixed.

    Of more, it gives them the current class, or the next if they have that already.
    """
    points = store.document.points
    label = current if points.is_multiclass or current > 1 else 1
    has_it = (points.labels[store.selection] == label).all()
    relabel_as(store, (label + 1) % len(points.classes) if has_it else label)


def relabel_as(store: Store, label: int) -> None:
    if count := len(store.selection):
        points = store.document.points.relabelled(store.selection, label)
        store.revise(f"Relabel {counted(count, 'Point')}", points=points)


def weigh(store: Store, factor: float) -> None:
    """Multiplies the weights of the selected points."""
    points, which = store.document.points, store.selection
    weighed = points.reweighted(which, classes.scaled(points.weights[which], factor))
    store.edit("Change Weight", replace(store.document, points=weighed), repeats=True)


def set_weight(store: Store, weight: float) -> None:
    points = store.document.points.reweighted(store.selection, classes.weight(weight))
    store.revise("Set Weight", points=points)


def reset_weights(store: Store) -> None:
    points = store.document.points
    store.revise("Reset Weights", points=points.reweighted(np.arange(len(points)), 1.0))


def clear(store: Store) -> None:
    """The columns and their roles stay, for the points that come next."""
    points = store.document.points.emptied()
    store.revise("Clear", points=points, test=Dataset(), provenance=None, skipped_rows=0)


def toggle_offset(store: Store) -> None:
    model = store.document.model
    store.revise("Change Offset", model=replace(model, offset=not model.offset))


def needs_standardising(document: Document, ratio: float = _UNEQUAL) -> bool:
    """Whether distances mostly measure one input. A constant one does not count."""
    X = document.points.problem(document.model.task)[0]
    if document.model.standardize or not len(X):
        return False
    ranges = np.ptp(X, axis=0)
    return bool(ranges.max() > ratio * ranges.min(where=ranges > 0, initial=np.inf))


def standardise(store: Store, on: bool) -> None:
    """σ is in the fitted units, so it starts afresh."""
    model = replace(store.document.model, standardize=on).with_value(SIGMA, None)
    store.edit("Change Standardising", replace(store.document, model=model))


def selected(store: Store) -> Document:
    """The document with its selected points alone, or with all if none is."""
    document, which = store.document, store.selection
    return replace(document, points=document.points.only(which)) if len(which) else document
