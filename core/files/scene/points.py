"""A scene's points to the file and back: as rows of x, y and ±1, or else as a table."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from marginlab.dataset import Dataset, Roles
from marginlab.files import limits
from marginlab.files.errors import FileError
from marginlab.files.scene import v1, v2
from marginlab.files.scene.refusals import wrong

_AXES: tuple[Literal["x", "y"], ...] = ("x", "y")


def entries_of(points: Dataset, test: Dataset) -> dict[str, Any]:
    """The entries of a `v2.Scene` that hold them."""
    is_plain = len(points.columns) == len(points.classes) == 2 and points.roles == Roles()
    if not is_plain or points.is_weighted or test.is_weighted:
        return {"table": _table(points, test)}
    (x, y), (negative, positive) = points.columns, points.classes
    return {
        "names": v1.Names(x, y, points.label_column, negative, positive),
        "dates": [_AXES[index] for index in points.dated],
        "points": rows_of(points),
        "test": rows_of(test),
    }


def datasets(stored: v2.Scene) -> tuple[Dataset, Dataset]:
    """The training points and the test points."""
    if (table := stored.table) is not None:
        if stored.points or stored.test:
            raise FileError('The scene has points both in its "table" and outside it.')
        header = _header(table)
        return _filled(header, table.points, "points"), _filled(header, table.test, "test")
    names = stored.names
    points = replace(
        dataset(stored.points, "points"),
        columns=(names.x, names.y),
        classes=(names.negative, names.positive),
        label_column=names.label,
        dated=tuple(index for index, axis in enumerate(_AXES) if axis in stored.dates),
    )
    return points, dataset(stored.test, "test")


def rows_of(points: Dataset) -> v1.Rows:
    return list(zip(*points.values.T.tolist(), map(int, points.signs), strict=True))


def dataset(rows: v1.Rows, where: str) -> Dataset:
    limits.check_extent(len(rows), 3)
    table = np.array(rows, dtype=np.float64).reshape(-1, 3)
    for row in np.flatnonzero(~np.isfinite(table).all(axis=1) | (np.abs(table[:, 2]) != 1)):
        wanted = "[x, y, label] with a label of -1 or 1"
        raise wrong(f"point {row + 1} of {where}", wanted, list(rows[row]))
    return Dataset.from_signs(table[:, :2], table[:, 2])


def _table(points: Dataset, test: Dataset) -> v2.Table:
    def rows(each: Dataset) -> list[list[float]]:
        columns = each.values.tolist(), each.labels.tolist(), each.weights.tolist()
        return [[*values, label, weight] for values, label, weight in zip(*columns, strict=True)]

    roles = points.roles
    return v2.Table(
        list(points.columns),
        list(points.classes),
        points.label_column,
        list(points.dated),
        roles.across,
        roles.up,
        None if roles.inputs is None else list(roles.inputs),
        rows(points),
        rows(test),
    )


def _header(table: v2.Table) -> Dataset:
    """The table with no points."""
    width, inputs = len(table.columns), None if table.inputs is None else tuple(table.inputs)
    if not width:
        raise wrong("table.columns", "a list of one name or more", table.columns)
    if len(table.classes) < 2:
        raise wrong("table.classes", "a list of two names or more", table.classes)
    roles = Roles(table.across, table.up, inputs)
    for where, given in (
        ("across and up", roles.plotted),
        ("inputs", inputs),
        ("dates", table.dates),
    ):
        if given and len(set(given) & set(range(width))) < len(given):
            raise wrong(f"table.{where}", f"different columns from 0 to {width - 1}", list(given))
    return Dataset(
        np.empty((0, width)),
        columns=tuple(table.columns),
        classes=tuple(table.classes),
        label_column=table.label,
        dated=tuple(table.dates),
        roles=roles,
    )


def _filled(header: Dataset, rows: list[list[float]], where: str) -> Dataset:
    width, count = len(header.columns), len(header.classes)
    limits.check_extent(len(rows), width + 2)
    faulty = [index for index, row in enumerate(rows) if len(row) != width + 2]
    table = np.array([] if faulty else rows, dtype=np.float64).reshape(-1, width + 2)
    values, labels, weights = table[:, :-2], table[:, -2], table[:, -1]
    is_good = np.isfinite(table).all(axis=1) & np.isin(labels, range(count)) & (weights > 0)
    for index in faulty or np.flatnonzero(~is_good).tolist():
        wanted = f"{width} values, a class from 0 to {count - 1} and a weight above 0"
        raise wrong(f"point {index + 1} of table.{where}", wanted, rows[index])
    return replace(
        header, values=values.copy(), labels=labels.astype(np.intp), weights=weights.copy()
    )
