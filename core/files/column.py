"""One column of a data file: numbers, sparse numbers, or text that may spell numbers or dates."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Literal, Self

import numpy as np

from marginlab.files import dates, numerals
from marginlab.files.numerals import Decimal
from marginlab.solvers.arrays import Floats, Indices, Mask

# "class": the format marks it as the labels. "aside": an index or a remark, used only if asked
# for. "spare": used only where the other columns are one too few.
Role = Literal["data", "class", "aside", "spare"]
JOINT = "\0"
SAMPLE = 200  # cells that decide what kind of column it is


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
