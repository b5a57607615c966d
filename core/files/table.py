"""What a data file holds, before anyone says which columns are the points."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice
from typing import Literal, NamedTuple, Self

import numpy as np

from marginlab.files import dates, limits, numerals
from marginlab.files.errors import FileError, Remark, listed, printable, quoted
from marginlab.files.numerals import Decimal
from marginlab.solvers.arrays import Floats, Indices, Mask

# "class": the format marks it as the labels. "aside": an index or a remark, used only if asked
# for. "spare": used only where the other columns are one too few.
Role = Literal["data", "class", "aside", "spare"]

JOINT = "\0"
SAMPLE = 200  # cells that decide what kind of column it is
CHUNK_CELLS = 30_000  # rows are turned into columns this many cells at a time

Row = tuple[int, list[str]]  # the line number, and the cells


@dataclass(frozen=True, eq=False, kw_only=True)
class Column(ABC):
    name: str | None = None
    role: Role = "data"
    decimal: Decimal | None = "."  # None where only the user can tell what 1,234 means
    mark_in_doubt: bool = False  # the decimal mark is only the likelier one
    declared: tuple[str, ...] = ()  # its values, if the file lists them

    @abstractmethod
    def only(self, rows: Mask) -> Self: ...

    @abstractmethod
    def cells(self, count: int | None = None) -> list[str]:
        """The first cells, or all of them, as text."""

    @abstractmethod
    def numbers(self, decimal: Decimal | None = None) -> Floats:
        """NaN where a value is missing, and infinity where it is infinite or malformed."""

    @property
    def numeric(self) -> bool:
        return True

    @property
    def dated(self) -> bool:
        return False

    @property
    def has_units(self) -> bool:
        """Whether there is a per cent or a currency sign in it."""
        return False


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    values: Floats

    def only(self, rows: Mask) -> Self:
        return replace(self, values=self.values[rows])

    def cells(self, count: int | None = None) -> list[str]:
        return _spelled(self.values[:count])

    def numbers(self, decimal: Decimal | None = None) -> Floats:
        return self.values


@dataclass(frozen=True, eq=False)
class SparseColumn(Column):
    length: int
    rows: Indices
    values: Floats

    def only(self, rows: Mask) -> Self:
        kept = rows[self.rows]
        places = np.searchsorted(np.flatnonzero(rows), self.rows[kept])
        return replace(self, length=int(rows.sum()), rows=places, values=self.values[kept])

    def cells(self, count: int | None = None) -> list[str]:
        return _spelled(self._first(self.length if count is None else min(count, self.length)))

    def numbers(self, decimal: Decimal | None = None) -> Floats:
        return self._first(self.length)

    def _first(self, count: int) -> Floats:
        dense, wanted = np.zeros(count), self.rows < count
        dense[self.rows[wanted]] = self.values[wanted]
        return dense


@dataclass(frozen=True, eq=False)
class TextColumn(Column):
    """One joined string takes a tenth of the memory of a list, and pickles at once."""

    joined: str

    def only(self, rows: Mask) -> Self:
        return replace(self, joined=JOINT.join(compress(self.cells(), rows.tolist())))

    def cells(self, count: int | None = None) -> list[str]:
        if count is None:
            return self.joined.split(JOINT)
        return self.joined.split(JOINT, count)[:count]

    def numbers(self, decimal: Decimal | None = None) -> Floats:
        if decimal is None or decimal == self.decimal:
            return self._numbers
        return _parsed(self.joined, decimal)

    @cached_property
    def numeric(self) -> bool:
        """Mostly numbers: a typing slip does not turn a column into text."""
        return self._is_mostly(numerals.is_number)

    @cached_property
    def dated(self) -> bool:
        return not self.numeric and self._is_mostly(dates.is_date)

    @cached_property
    def has_units(self) -> bool:
        signs = "$%" if self.joined.isascii() else set(self.joined)
        return any(sign in self.joined and numerals.unit_of(sign) for sign in signs)

    def _is_mostly(self, is_of_kind: Callable[[str], bool]) -> bool:
        for cells in (self.cells(size) for size in (SAMPLE // 10, SAMPLE * 10, None)):
            if present := [cell for cell in cells if not numerals.is_missing(cell)][:SAMPLE]:
                return 2 * sum(map(is_of_kind, present)) >= len(present)
        return False

    @cached_property
    def _numbers(self) -> Floats:
        return _parsed(self.joined, self.decimal or ".")


def join(cells: Sequence[str]) -> str:
    """Stripped cells as the text of a TextColumn."""
    joined = JOINT.join(map(str.strip, cells))
    if joined.count(JOINT) >= len(cells):
        return JOINT.join(cell.replace(JOINT, "").strip() for cell in cells)
    return joined


def _decimal_mark(joined: str) -> Decimal | None:
    """The decimal mark that most of a column's first telling cells prove."""
    if "," not in joined and "." not in joined:
        return None
    votes: Counter[Decimal] = Counter()
    for count in (SAMPLE if "," in joined else SAMPLE // 10, None):
        cells = TextColumn(joined).cells(count)
        for cell in dict.fromkeys(cells):
            if mark := numerals.mark_shown(cell):
                votes[mark] += 1
            if votes.total() == 9:
                break
        if votes or not any(map(numerals.is_number, cells[:SAMPLE])):
            break
    return votes.most_common(1)[0][0] if votes else None


def _spelled(values: Floats) -> list[str]:
    return ["" if math.isnan(value) else numerals.spell(value) for value in values.tolist()]


def _parsed(joined: str, decimal: Decimal) -> Floats:
    grouping = "," if decimal == "." else "."
    if "_" not in joined and grouping not in joined:  # Python alone reads 1_0 as a number
        try:
            return np.array(joined.replace(",", ".").split(JOINT), dtype=np.float64)
        except ValueError:
            pass
    return np.array([_number(cell, decimal) for cell in joined.split(JOINT)])


def _number(cell: str, decimal: Decimal) -> float:
    number = numerals.parse(cell, decimal)
    if number is None:
        return math.nan if numerals.is_missing(cell) else math.inf
    return number


class Heading(NamedTuple):
    name: str | None
    role: Role = "data"
    declared: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Indices  # where each row stands in the file
    unit: str = "line"  # what `lines` counts
    numbered_from: int = 1  # LIBSVM files may count their features from 0
    sheets: tuple[str, ...] = ()  # all the tables of a file that has several
    sheet: str | None = None  # this one
    target: int | None = None  # a column that the user has brought as the labels or targets
    remarks: tuple[Remark, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, rows: Mask) -> "Table":
        columns = tuple(column.only(rows) for column in self.columns)
        return replace(self, columns=columns, lines=self.lines[rows])

    def without(self, index: int | None) -> "Table":
        """With that column set aside, so that no rule takes it. All keep their numbers."""
        columns = (
            replace(c, role="aside") if i == index else c for i, c in enumerate(self.columns)
        )
        return self if index is None else replace(self, columns=tuple(columns))

    def remarking(self, *remarks: Remark) -> "Table":
        return replace(self, remarks=self.remarks + remarks)

    @property
    def titles(self) -> list[str]:
        """The columns' names, with one made up where the file gives none."""
        return [self.title(index) for index in range(len(self.columns))]

    def title(self, index: int) -> str:
        column = self.columns[index]
        unnamed = "label" if column.role == "class" else f"column {index + self.numbered_from}"
        return column.name or unnamed

    def preview(self, count: int = 20) -> list[list[str]]:
        """The first rows, as text."""
        return [list(row) for row in zip(*(c.cells(count) for c in self.columns), strict=True)]

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def named(self, name: str) -> list[int]:
        """The columns of exactly that name, or else of that name in any case."""
        names = [column.name or "" for column in self.columns]
        exact = [i for i, own in enumerate(names) if own and own == name]
        folded = name.strip().casefold()
        return exact or [i for i, own in enumerate(names) if own and own.casefold() == folded]

    def find(self, wanted: str) -> int:
        """The column with that name or number."""
        matches = self.named(wanted) or self.named(wanted.partition("#")[2])  # Orange's C#dose
        if len(matches) > 1:
            raise FileError(
                f"Several columns are called {quoted(wanted)}, so give a number: {self.listing()}."
            )
        if matches:
            return matches[0]
        if wanted.isdecimal() and 0 <= int(wanted) - self.numbered_from < len(self.columns):
            return int(wanted) - self.numbered_from
        if wanted in self.titles:
            return self.titles.index(wanted)
        raise FileError(f"There is no column {quoted(wanted)}. The columns are: {self.listing()}.")

    def listing(self) -> str:
        return listed([self._entry(index) for index in range(len(self.columns))], most=40)

    def _entry(self, index: int) -> str:
        column, number = self.columns[index], index + self.numbered_from
        if column.name or column.role == "class":
            return f"{number} {quoted(self.title(index))}"
        return f"{number} ({printable(column.cells(1)[0], 20)}, …)"


def table_of(
    headings: Sequence[Heading],
    rows: Iterable[Row],
    *,
    unit: str = "line",
    comma_means: Decimal | None = ".",
    localised: bool = False,
) -> Table:
    """A table from rows that have a cell for each heading.

    `comma_means` is the decimal mark for numbers like 1,234 where no other cell settles it.
    `localised` numbers are written for people, so that 30.000 may be thirty thousand.
    """
    limits.check_extent(1, len(headings))
    pieces: list[list[str]] = [[] for _ in headings]
    lines: list[int] = []
    rows = iter(rows)
    while chunk := list(islice(rows, 20 + CHUNK_CELLS // max(1, len(headings)))):
        lines.extend(row[0] for row in chunk)
        limits.check_extent(len(lines), len(headings))
        transposed = zip(*(row[1] for row in chunk), strict=True)
        for piece, cells in zip(pieces, transposed, strict=True):
            piece.append(join(cells))
    if not lines or not headings:
        raise FileError("The file has no rows of data.")
    columns = [
        TextColumn(JOINT.join(piece), name=name or None, role=role, declared=declared)
        for (name, role, declared), piece in zip(headings, pieces, strict=True)
    ]
    marked = with_marks(columns, comma_means, localised=localised)
    return Table(marked, np.array(lines, dtype=np.intp), unit)


def with_marks(
    columns: Sequence[TextColumn], comma_means: Decimal | None, *, localised: bool
) -> tuple[Column, ...]:
    """A column's own cells decide its decimal mark, then those of the other columns."""
    shown = [_decimal_mark(column.joined) if column.numeric else None for column in columns]
    others = {mark for mark in shown if mark}
    shared = next(iter(others)) if len(others) == 1 else None
    unsettled = None if others else comma_means
    return tuple(
        replace(
            column,
            decimal=own or shared or (unsettled if "," in column.joined else "."),
            mark_in_doubt=localised and not (own or shared) and _may_group(column, comma_means),
        )
        for column, own in zip(columns, shown, strict=True)
    )


def _may_group(column: TextColumn, comma_means: Decimal | None) -> bool:
    """Whether a mark that is taken as decimal may well part thousands: 30.000 beside 900."""
    mark = "," if comma_means == "," and "," in column.joined else "."
    if mark not in column.joined or not column.numeric:
        return False
    cells = [cell for cell in column.cells(SAMPLE * 10) if numerals.is_number(cell)]
    is_mixed = any(mark not in cell for cell in cells)
    are_round = all(f"{mark}000" in cell for cell in cells)
    return is_mixed or are_round or (mark == "." and comma_means == ",")
