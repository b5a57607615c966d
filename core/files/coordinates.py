"""A column as coordinates: numbers or dates, with a refusal that names any cell in the way."""

import math

import numpy as np

from marginlab.files import dates, numerals
from marginlab.files.choice import Choice
from marginlab.files.errors import FileError, Listener, NeedsChoice, Remark, unheard
from marginlab.files.table import Table
from marginlab.solvers.arrays import Floats, Mask
from marginlab.wording import quoted


def coordinates(table: Table, index: int, choice: Choice, remark: Listener) -> Floats:
    """(rows,), with NaN where a value is missing."""
    column = table.columns[index]
    if column.dated:
        return _days(table, index, choice.dates)
    numbers = column.numbers(choice.decimal)
    if len(flawed := np.flatnonzero(np.isinf(numbers))):
        row = int(flawed[0])
        text = column.cells(row + 1)[row]
        number = numerals.parse(text, choice.decimal or column.decimal or ".")
        fault = "is not a number" if number is None else "is infinite, or too large to hold"
        if number is None and numerals.is_number(text):
            fault = "has another decimal mark than the rest"
        message = f"{_cell(table, index, row)} {fault}."
        raise FileError(message) if column.numeric else NeedsChoice(message, "columns")
    if choice.decimal is None and (column.decimal is None or column.mark_in_doubt):
        _query_the_mark(table, index, remark)
    if column.has_units:
        _refuse_mixed_units(table, index, numbers)
    return numbers


def optional_coordinates(table: Table, index: int, choice: Choice) -> Floats:
    """Of a column that nothing needs yet. One that would be refused is missing throughout."""
    try:
        return coordinates(table, index, choice, unheard)
    except FileError:
        return np.full(len(table), np.nan)


def weights_in(table: Table, choice: Choice, wanted: Mask, remark: Listener) -> Floats:
    """(rows,), with NaN where one is missing. Those of the `wanted` rows must be above 0."""
    if (index := choice.weights) is None:
        return np.ones(len(table))
    if not table.columns[index].numeric:
        raise FileError(f"{_cell(table, index, 0)} is not a number, as a weight must be.")
    weights = coordinates(table, index, choice, remark)
    for row in np.flatnonzero(wanted & (weights <= 0))[:1]:
        message = f"{_cell(table, index, int(row))} is no weight: each must be above 0."
        raise NeedsChoice(message, "rows")
    return weights


def _cell(table: Table, index: int, row: int) -> str:
    text = table.columns[index].cells(row + 1)[row]
    return f"{table.place(row).capitalize()}: {quoted(text)} in {quoted(table.title(index))}"


def _query_the_mark(table: Table, index: int, remark: Listener) -> None:
    column = table.columns[index]
    row = next((k for k, text in enumerate(column.cells()) if numerals.reads_two_ways(text)), None)
    if row is None:
        return
    cell = _cell(table, index, row)
    if column.decimal is None:
        doubt = "could have a decimal mark or a thousands separator, and no other value tells which"
        raise NeedsChoice(f"{cell} {doubt}.", "decimal")
    number = numerals.spell(float(column.numbers()[row]))
    remark(Remark(f"{cell} was read as {number}, but may have a thousands separator.", "decimal"))


def _refuse_mixed_units(table: Table, index: int, numbers: Floats) -> None:
    """A currency is often shown on some rows only, but 0.5 beside 50% could mean either."""
    cells = table.columns[index].cells()
    units = {row: numerals.unit_of(cells[row]) for row in np.flatnonzero(np.abs(numbers) > 0)}
    usual = next(filter(None, units.values()), "")
    for row, unit in units.items():
        if unit != usual and (unit or usual == "%"):
            raise FileError(f"{_cell(table, index, int(row))} is not in {usual}, as others are.")


def _days(table: Table, index: int, order: dates.Order | None) -> Floats:
    cells = table.columns[index].cells()
    orders = [order] if order else dates.ORDERS
    readings = [np.array([_day(cell, each) for cell in cells]) for each in orders]
    days = min(readings, key=lambda each: int(np.isinf(each).sum()))
    for row in np.flatnonzero(np.isinf(days))[:1]:
        fault = "has another order of day and month" if dates.is_date(cells[row]) else "is no date"
        raise FileError(f"{_cell(table, index, int(row))} {fault}.")
    if not np.isinf(readings).any():
        for row in np.flatnonzero(np.abs(readings[0] - readings[-1]) > 0)[:1]:
            doubt = "could have the day or the month first, and no other date tells which"
            raise NeedsChoice(f"{_cell(table, index, int(row))} {doubt}.", "dates")
    return days


def _day(cell: str, order: dates.Order) -> float:
    days = dates.parse(cell, order)
    if days is None:
        return math.nan if numerals.is_missing(cell) else math.inf
    return days
