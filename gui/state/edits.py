"""Edits of the document that menus, keys and buttons share."""

from dataclasses import replace

from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.files.errors import counted
from marginlab.gui.state.store import Store
from marginlab.solvers.kernels import SIGMA
from marginlab.studies.edits import only_plotted

LARGEST_COORDINATE = 1e150  # its square is still a number


def coordinate(value: float) -> float:
    """The value, if it is small enough to be one. Otherwise it raises ValueError."""
    if abs(value) > LARGEST_COORDINATE:
        raise ValueError(f"A coordinate can be at most {LARGEST_COORDINATE:g} in size.")
    return value


def delete(store: Store) -> None:
    if count := len(store.selection):
        points = store.document.points.without(store.selection)
        store.revise(f"Delete {counted(count, 'Point')}", points=points)


def relabel(store: Store) -> None:
    """Gives the selected points the other class, or one class if they are mixed."""
    points, which = store.document.points, store.selection
    if len(which):
        label = 0 if (points.labels[which] == 1).all() else 1
        name = f"Relabel {counted(len(which), 'Point')}"
        store.revise(name, points=points.relabelled(which, label))


def clear(store: Store) -> None:
    """Points that are placed next would have no values for the columns that are not plotted."""
    points = only_plotted(store.document).points.emptied()
    store.revise("Clear", points=points, test=Dataset(), provenance=None, skipped_rows=0)


def toggle_offset(store: Store) -> None:
    model = store.document.model
    store.revise("Change Offset", model=replace(model, offset=not model.offset))


def standardise(store: Store, on: bool) -> None:
    """σ is in the fitted units, so it starts afresh."""
    model = replace(store.document.model, standardize=on).with_value(SIGMA, None)
    store.edit("Change Standardising", replace(store.document, model=model))


def selected(store: Store) -> Document:
    """The document with its selected points alone, or with all if none is."""
    document, which = store.document, store.selection
    return replace(document, points=document.points.only(which)) if len(which) else document
