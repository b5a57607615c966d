"""The edits that choose which columns are plotted and which are fitted. No value changes."""

from collections.abc import Iterable
from dataclasses import replace

from marginlab.dataset import Roles
from marginlab.gui.state.store import Store
from marginlab.solvers.kernels import SIGMA


def plot(store: Store, column: int | None, *, upwards: bool) -> None:
    """Puts a column, or the label, on an axis. If it was on the other one, the two swap."""
    old = store.document.points.roles
    across, up = old.across, old.up
    if upwards:
        spare = int(across == 0) if up is None else up
        across, up = spare if column == across else across, column
    elif column is not None:
        across, up = column, across if column == up else up
    _assign(store, "Change Plotted Columns", replace(old, across=across, up=up))


def fit(store: Store, columns: Iterable[int] | None) -> None:
    """None is whichever are plotted."""
    inputs = None if columns is None else tuple(columns)
    _assign(store, "Change Inputs", replace(store.document.points.roles, inputs=inputs))


def _assign(store: Store, name: str, roles: Roles) -> None:
    document = store.document
    model, points = document.model, document.points
    if roles.inputs is not None:  # in the picture's order, a fit to just those plotted is no slice
        is_plotted = set(roles.inputs) == set(roles.plotted)
        roles = replace(roles, inputs=roles.plotted if is_plotted else tuple(sorted(roles.inputs)))
    if set(roles.inputs_for(model.task)) != set(points.roles.inputs_for(model.task)):
        model = model if model.standardize else model.with_value(SIGMA, None)  # it has their units
    store.revise(name, points=replace(points, roles=roles), model=model)
