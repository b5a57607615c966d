"""From a file's named variables to a table: arrays of one length stand side by side."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marginlab.files import limits
from marginlab.files.column import Column, NumberColumn, TextColumn, join
from marginlab.files.content import Content
from marginlab.files.errors import FileError, Remark
from marginlab.files.table import Table
from marginlab.wording import listed, printable, quoted

Array = NDArray[Any]
Arrays = dict[str, Array]

_PART = re.compile(r"train|test|val|(?<=^[xy])_?(?:tr|te|cv)$", re.IGNORECASE)  # of a data set


@dataclass(frozen=True)
class Unread:
    """A variable that holds no real numbers or text that Marginlab can get at."""

    kind: str


Variable = Array | Table | Unread


def table_of_variables(variables: Mapping[str, Variable], content: Content) -> Table:
    """Each data frame is a sheet, and so is each set of arrays such as Xtest and ytest."""
    found = dict(_flattened(variables))
    arrays = {name: each for name, each in found.items() if isinstance(each, np.ndarray)}
    frames = {name: each for name, each in found.items() if isinstance(each, Table)}
    unread = [
        f"{quoted(name) if name else 'the array'} ({printable(each.kind)})"
        for name, each in found.items()
        if isinstance(each, Unread)
    ]
    notes = [f"Marginlab cannot read {listed(unread)}."] if unread else []
    groups = list(_groups(arrays))
    sheets = {" and ".join(group): group for group in groups if _is_table(group)}
    if not sheets and not frames:  # a lone vector may be labels, or be given labels
        sheets = {" and ".join(group): group for group in groups}
    if not sheets and not frames:
        raise FileError(" ".join(["The file holds no matrix or vector of real numbers.", *notes]))
    names = (*frames, *sheets)
    if asked := _asked_for(arrays, names, content.reading.sheet):
        name, table = " and ".join(asked), _side_by_side(asked)
        if len(asked) > 1 and [*asked.values()][-1].ndim == 1:
            table = replace(table, target=len(table.columns) - 1)
    else:
        name = content.wanted_sheets(names)[0]
        table = frames[name] if name in frames else _side_by_side(sheets[name])
        notes += _left_over([g for g in groups if " and ".join(g) not in sheets], arrays)
    table = replace(table, sheets=names if len(names) > 1 else (), sheet=name)
    return table.remarking(*map(Remark, notes))


def column_of(values: Array, name: str | None) -> Column:
    if values.dtype.kind == "S":
        return TextColumn(join([v.decode("utf-8", "replace") for v in values.tolist()]), name=name)
    if values.dtype.kind == "U":
        return TextColumn(join(values.tolist()), name=name)
    if values.dtype.kind == "M":
        stamps = np.datetime_as_string(values.astype("datetime64[us]")).tolist()
        cells = [re.sub(r"NaT|(T00:00:00)?\.0+$", "", stamp) for stamp in stamps]
        return TextColumn(join(cells), name=name)
    with np.errstate(all="ignore"):
        return NumberColumn(values.astype(np.float64), name=name)


def _flattened(variables: Mapping[str, Variable]) -> Iterator[tuple[str, Variable]]:
    """Without single values, which are settings and not data."""
    for name, value in variables.items():
        if not isinstance(value, np.ndarray):
            yield name, value
        elif fields := value.dtype.names:
            yield from _flattened({field: value[field] for field in fields})
        elif value.size > 1:
            array = value.ravel() if value.size in value.shape else value
            if array.ndim > 2:
                yield name, Unread(f"{array.ndim} dimensions")
            else:
                yield name, array if array.dtype.kind in "biufUSM" else Unread(array.dtype.name)


def _by_length(arrays: Arrays) -> list[Arrays]:
    lengths = {len(array) for array in arrays.values() if array.ndim == 1}
    groups: dict[int, Arrays] = {}
    for name, array in arrays.items():
        if len(array) not in lengths and array.shape[-1] in lengths:  # a point in each column
            array = array.T
        groups.setdefault(len(array), {})[name] = array
    return list(groups.values())


def _groups(arrays: Arrays) -> Iterator[Arrays]:
    """Of one length, and apart where the names say so: Xval and Xtest are often equally long."""
    for group in _by_length(arrays):
        parts: dict[str, Arrays] = {}
        for name, array in group.items():
            part = match[0].lower() if (match := _PART.search(name)) else ""
            parts.setdefault(part, {})[name] = array
        are_sets = all(len(each) > 1 for each in parts.values())
        are_matrices = all(array.ndim == 2 for array in group.values())
        yield from parts.values() if are_sets or are_matrices else [group]


def _is_table(group: Arrays) -> bool:
    return len(group) > 1 or any(array.ndim == 2 for array in group.values())


def _names(vector: Array) -> bool:
    """Whether it holds names, as of features or classes: words of which none recurs."""
    return vector.dtype.kind in "US" and len(np.unique(vector)) == len(vector)


def _left_over(groups: list[Arrays], arrays: Arrays) -> list[str]:
    lone = [name for group in groups for name in group if not _names(arrays[name])]
    sizes = [f"{quoted(name)} ({len(arrays[name]):,} values)" for name in lone]
    return [f"Nothing else has the length of {listed(sizes)}, so it is not used."] if lone else []


def _asked_for(arrays: Arrays, sheets: tuple[str, ...], wanted: str | None) -> Arrays:
    """The arrays that a sheet such as "X,y" names, if it is no other sheet."""
    if wanted is None or wanted in sheets or not ("," in wanted or wanted in arrays):
        return {}
    names = [name.strip() for name in wanted.split(",")]
    for name in names:
        if name not in arrays:
            there = listed(list(map(quoted, arrays))) or "none"
            raise FileError(f"There is no array {quoted(name)}. Those to be had are: {there}.")
    group, *others = _by_length({name: arrays[name] for name in names})
    if others:
        sizes = listed([f"{quoted(name)} has {len(arrays[name]):,}" for name in names])
        raise FileError(f"The arrays differ in their number of rows: {sizes}.")
    return group


def _side_by_side(arrays: Arrays) -> Table:
    length = len(next(iter(arrays.values())))
    limits.check_extent(length, sum(array.size for array in arrays.values()) // length)
    matrices = {name: array for name, array in arrays.items() if array.ndim == 2}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    columns = [
        column_of(values, f"{name}{number}" if name else None)
        for name, matrix in matrices.items()
        for number, values in enumerate(matrix.T, 1)
    ]
    not_x = [name for name in arrays if not name.lower().startswith("x")]
    for name, values in vectors.items():
        is_label = (matrices and len(vectors) == 1) or (not_x == [name] and name[:1] in ("y", "Y"))
        columns.append(
            replace(column_of(values, name or None), role="class" if is_label else "data")
        )
    return Table(tuple(columns), np.arange(1, length + 1), unit="row")
