"""What the libraries for MATLAB, R and Parquet give, as arrays and tables.

pandas is optional and slow to import, so its objects are known here by their attributes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from marginlab.files import limits
from marginlab.files.arrays import dense
from marginlab.files.column import Column, TextColumn
from marginlab.files.decimal_marks import with_marks
from marginlab.files.errors import Remark
from marginlab.files.table import Table
from marginlab.files.variables import Array, Unread, Variable, column_of
from marginlab.wording import listed, quoted


def variables_in(loaded: Mapping[str, Any]) -> dict[str, Variable]:
    """A field of a struct or a list is called "name.field", unless that is all the file holds."""
    own = {name: value for name, value in loaded.items() if not name.startswith("__")}
    if len(own) == 1 and (fields := _fields(*own.values())) is not None:
        own = fields
    return dict(_variables(own, ""))


def _variables(values: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Variable]]:
    for name, value in values.items():
        if (fields := _fields(value)) is not None:
            yield from _variables(fields, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", _variable(value)


def _fields(value: Any) -> dict[str, Any] | None:
    if isinstance(value, dict):
        return {str(name): field for name, field in value.items()}
    if type(value) is np.ndarray and value.dtype.names and value.size == 1:
        return dict(zip(value.dtype.names, value.item(), strict=True))
    return None


def _variable(value: Any) -> Variable:
    if isinstance(value, Unread):
        return value
    if hasattr(value, "toarray"):
        return dense(value)
    if hasattr(value, "iloc") and value.ndim == 2:
        return _frame(value)
    if hasattr(value, "isna"):
        return _vector(value.ravel() if value.ndim == 2 and value.size in value.shape else value)
    if np.isscalar(value) or value is None:
        return np.empty(0)
    if not hasattr(value, "dtype") or value.dtype.names:
        return Unread(getattr(value, "classname", None) or type(value).__name__)
    if isinstance(value, np.ma.MaskedArray):
        return np.asarray(np.ma.filled(value.astype(float), np.nan))
    array = np.asarray(value)
    return _cells(array) if array.dtype.kind in "OT" else array


def _cells(array: Array) -> Array | Unread:
    """A cell array, or R's strings, if each cell holds a word or a number at most."""
    cells = [np.ravel("" if cell is None else cell) for cell in array.flat]
    if any(cell.size > 1 or cell.dtype.kind not in "biufU" for cell in cells):
        return Unread("cells")
    return np.array([str(cell[0]) if cell.size else "" for cell in cells]).reshape(array.shape)


def _vector(values: Any) -> Array | Unread:
    """Of a pandas column or factor. A missing value becomes NaN, or empty text."""
    import pandas as pd

    series = pd.Series(values)
    if series.dtype.kind in "iuf":
        return np.asarray(series.to_numpy(float, na_value=np.nan))
    if series.dtype.kind == "M":
        return np.asarray(pd.to_datetime(series, utc=True).dt.tz_localize(None))
    if not all(map(pd.api.types.is_scalar, series)):
        return _cells(series.to_numpy(object))
    cells = zip(series.tolist(), series.isna().tolist(), strict=True)
    return np.array(["" if is_missing else str(cell) for cell, is_missing in cells])


def _frame(frame: Any) -> Table | Unread:
    limits.check_extent(*frame.shape)
    count = frame.index.nlevels if any(frame.index.names) or frame.index.dtype.kind == "M" else 0
    levels = [(frame.index.names[k], frame.index.get_level_values(k)) for k in range(count)]
    columns: list[Column] = []
    unread = []
    for place, (name, values) in enumerate([*levels, *frame.items()] if len(frame) else []):
        if isinstance(vector := _vector(values), Unread):
            unread.append(quoted(str(name)))
            continue
        column = column_of(vector, None if name is None else str(name))
        if isinstance(column, TextColumn):
            column = with_marks([column], None, localised=False)[0]
        declared = tuple(map(str, getattr(values.dtype, "categories", ())))
        columns.append(
            replace(column, declared=declared, role="spare" if place < count else "data")
        )
    if not columns:
        return Unread("a table with no numbers or text")
    remarks = (Remark(f"Marginlab cannot read the column {listed(unread)}."),) if unread else ()
    return Table(tuple(columns), np.arange(1, len(frame) + 1), unit="row", remarks=remarks)
