"""What a table's rows of data look like, which tells them from the rows around them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from marginlab.files.dates import is_date
from marginlab.files.errors import NoTable
from marginlab.files.numerals import is_missing, is_number, is_word, resembles_a_number

SAMPLE_ROWS, SAMPLE_CELLS = 100, 200

# A setting, as in "Sample rate: 50 100", or the start of a sentence.
_PREAMBLE = re.compile(r"\s*[^\W\d]([\w ]*(:\s|=)|[\w ]{0,40}( [^\W\d]+){2} )")
_Row = TypeVar("_Row")
_LABEL_NAMES = ("label", "class", "target", "y")


@dataclass(frozen=True)
class RowShape:
    width: int
    used: int  # the width without empty columns at the end
    numeric: list[int]  # the columns that hold numbers
    words: list[set[str]]  # those seen in each column

    def under_numbers(self, cells: Sequence[str]) -> list[str]:
        return [cells[index] for index in self.numeric if index < len(cells)]

    def is_data(self, cells: Sequence[str]) -> bool:
        values = self.under_numbers(cells)
        fits = len(cells) >= self.used and not any(cells[self.width :])
        return fits and not any(map(is_word, values)) and sum(map(is_number, values)) >= 2

    def is_flawed_data(self, cells: Sequence[str]) -> bool:
        """Such a row must be refused or counted as skipped, not passed over as a title."""
        values, filled = self.under_numbers(cells), [cell for cell in cells if cell]
        if self.has_a_label(cells) and any(map(resembles_a_number, cells)):
            return True
        if len(filled) > 1 and self._has_a_date(cells):
            return True
        if len(cells) < self.used or any(cells[self.width :]):
            return resembles_a_number(filled[0])
        if all(map(is_missing, values)):
            return len(filled) > 1 or any(values) or self.has_a_label(cells)
        return any(map(is_number, values)) or all(map(resembles_a_number, values))

    def is_numbered_header(self, cells: Sequence[str]) -> bool:
        """Names that count up, like years or pandas's 0, 1, …, beside a word or an empty corner."""
        run = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 5]
        words = [cell for cell in cells if is_word(cell) and not resembles_a_number(cell)]
        has_corner = not cells[0]
        if len(run) < 2 or has_corner + len(run) + len(words) != len(cells):
            return False
        if run != list(range(run[0], run[0] + len(run))):
            return False
        is_named = any(word.lower() in _LABEL_NAMES for word in words)
        if run[0] == 0 and (has_corner or is_named):
            return True
        return bool(words) and (len(run) > 3 or (is_named and len(run) > 2))

    def _has_a_date(self, cells: Sequence[str]) -> bool:
        pairs = zip(cells, self.words, strict=False)
        return any(is_date(cell) and any(map(is_date, seen)) for cell, seen in pairs)

    def has_a_label(self, cells: Sequence[str]) -> bool:
        return any(cell in seen for cell, seen in zip(cells, self.words, strict=False))


def without_preamble(rows: list[_Row], text: Callable[[_Row], str]) -> list[_Row]:
    """Long notes must not outvote a short table. Nothing goes if the data reads like notes too."""
    is_note = [bool(_PREAMBLE.match(text(row))) for row in rows]
    if any(is_note[-2:]):
        return rows
    return [row for row, noted in zip(rows, is_note, strict=True) if not noted]


def shape_of(rows: list[list[str]]) -> RowShape:
    sample = without_preamble(rows, lambda cells: " ".join(cells[:6]))[-SAMPLE_ROWS:]
    width = usual_width(sample)
    if not width:
        raise NoTable("The file has no rows of numbers.")
    data = [cells for cells in sample if len(cells) == width and any(map(is_number, cells))]
    columns = list(zip(*data, strict=True))
    words = [[cell for cell in column if is_word(cell)] for column in columns]
    numeric = [
        index
        for index, column in enumerate(columns)
        if sum(map(is_number, column)) >= max(1, len(words[index]))
    ]
    sound = [cells for cells in data if not any(is_word(cells[index]) for index in numeric)]
    labels = [set(filter(is_word, column)) for column in zip(*sound, strict=True)]
    used = max(index for index, column in enumerate(columns) if any(column)) + 1
    return RowShape(width, used, numeric, labels)


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest length of the rows that hold numbers, the later winning a tie. 0 if none do."""
    counts = [sum(map(is_number, cells[:SAMPLE_CELLS])) for cells in rows]
    for least in (2, 1):
        widths = [len(cells) for cells, n in zip(rows, counts, strict=True) if n >= least]
        if widths:
            return Counter(reversed(widths)).most_common(1)[0][0]
    return 0
