"""What a data file holds, before anyone says which columns are the points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from marginlab.files import limits
from marginlab.files.column import JOINT, Column, Role, TextColumn, join
from marginlab.files.decimal_marks import with_marks
from marginlab.files.errors import FileError, Remark
from marginlab.files.numerals import Decimal
from marginlab.solvers.arrays import Indices, Mask
from marginlab.wording import listed, printable, quoted

CHUNK_CELLS = 30_000  # rows are turned into columns this many cells at a time

Row = tuple[int, list[str]]  # the line number, and the cells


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
