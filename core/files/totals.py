"""Rows that sum up a table, and are no points."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from marginlab.files import numerals
from marginlab.files.column import JOINT, Column, TextColumn
from marginlab.files.errors import Listener, Remark
from marginlab.files.table import Table
from marginlab.solvers.arrays import Mask
from marginlab.wording import quoted

MOST = 20  # such rows that are looked at in a column

_TOTAL = r"(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt|insgesamt|итого|合计|合計"
_OTHER = r"mean|average|avg|mittelwert|moyenne|median|std|stdev"  # these could be classes
_SUMMARY = re.compile(rf"{JOINT}(({_TOTAL})(?: [^{JOINT}]*)?|{_OTHER}):?(?={JOINT})", re.IGNORECASE)


def without_totals(table: Table) -> Table:
    """Leaves out the rows that are called a total or a mean, and whose numbers bear it out."""
    called = list(_summaries(table))
    data = np.ones(len(table), dtype=bool)
    data[[row for row, *_ in called]] = False
    kept, remarks = np.ones(len(table), dtype=bool), []
    uses = Counter(word for _, _, word, _ in called)  # a word that recurs may be a class
    for row, _, word, is_total in called if data.sum() > 1 else ():
        agree = _agreements(table, row, data, means=True)
        is_borne_out = 2 * sum(agree) >= len(agree) if is_total else all(agree)
        if kept[row] and uses[word] == 1 and agree and is_borne_out:
            kept[row] = False
            place = table.place(row).capitalize()
            remarks.append(Remark(f"{place}, {quoted(word)}, sums up the rest and was left out."))
    return table.only(kept).remarking(*remarks) if remarks else table


def remark_on_totals(table: Table, used: Mask, label: int | None, remark: Listener) -> None:
    """Names the first of the `used` rows that may sum up others."""
    for row, column, word, _ in _summaries(table):
        if used[row] and column != label:
            place = f"{table.place(row).capitalize()}, {quoted(word)},"
            return remark(Remark(f"{place} was read as a point, but may sum up others.", "rows"))
    if len(table) > 4 and used[-1]:
        last = len(table) - 1
        agree = _agreements(table, last, np.arange(len(table)) < last, means=False)
        if sum(islice(agree, 3)) >= 2:
            place = table.place(last).capitalize()
            remark(Remark(f"{place} was read as a point, but is the sum of those above.", "rows"))
    return None


def _summaries(table: Table) -> Iterator[tuple[int, int, str, bool]]:
    """The row, the column and the text of each cell that calls its row one, and if a total."""
    for index, column in enumerate(table.columns):
        has_words = not column.numeric or (index == 0 and np.isinf(column.numbers()).any())
        if isinstance(column, TextColumn) and has_words:
            text = f"{JOINT}{column.joined}{JOINT}"
            for match in islice(_SUMMARY.finditer(text), MOST):
                if match[2] or text.count(match[0] + JOINT) == 1:
                    yield text.count(JOINT, 0, match.start()), index, match[1], bool(match[2])


def _agreements(table: Table, row: int, data: Mask, *, means: bool) -> list[bool]:
    """For each of the row's first few numbers, whether it is the sum or the mean of the data."""
    columns = islice((each for each in table.columns if each.numeric), 5 if means else 3)
    found = (_agrees(column, row, data, means=means) for column in columns)
    return [agrees for agrees in found if agrees is not None]


def _agrees(column: Column, row: int, data: Mask, *, means: bool) -> bool | None:
    numbers = column.numbers()
    value, others = float(numbers[row]), numbers[data & np.isfinite(numbers)]
    if not np.isfinite(value) or not len(others):
        return None
    with np.errstate(all="ignore"):
        total = float(others.sum())
    if not means:
        return bool(value > others.max() and abs(total - value) <= 1e-9 * value)
    rounding = 0.51 * 10.0 ** -len(numerals.spell(value).partition(".")[2])
    allowed = max(min(rounding, 0.02 * abs(value)), 1e-4 * abs(value))
    return any(abs(each - value) <= allowed for each in (total, total / len(others)))
