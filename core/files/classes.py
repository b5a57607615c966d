"""From the words or numbers in a label column to classes: +1 and −1, or all of them."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from marginlab.files import numerals
from marginlab.files.column import Column
from marginlab.files.errors import FileError, NeedsChoice
from marginlab.files.numerals import unguard_cell
from marginlab.files.table import Table
from marginlab.solvers.arrays import Indices
from marginlab.wording import counted, listed, quoted

# Exports add these to names whose sorted order would give them the wrong signs.
SIGN_SUFFIXES = {1: " (+1)", -1: " (-1)"}

MISSING, LEFT_OUT = -1, -2  # in place of a row's class
FEW = 20  # classes that may have one row each

Key = tuple[float, str]  # equal for spellings of one class; numbers sort before words


@dataclass(frozen=True)
class Class:
    """One distinct label of a column."""

    text: str  # its commonest spelling
    count: int
    first_row: int
    exact: bool = False  # another class differs from it only in spelling, as hId from hid

    @property
    def key(self) -> Key:
        return _exact_key(self.text) if self.exact else key_of(self.text)

    @property
    def stated_sign(self) -> int | None:
        return next((s for s, end in SIGN_SUFFIXES.items() if self.text.endswith(end)), None)

    @property
    def name(self) -> str:
        return self.text.removesuffix(SIGN_SUFFIXES.get(self.stated_sign or 0, ""))

    def is_called(self, name: str | None) -> bool:
        if self.exact:
            return name == self.text
        return name is not None and key_of(name) in (self.key, key_of(self.name))


@dataclass(frozen=True, eq=False)
class Labels:
    classes: list[Class]  # in sorted order
    codes: Indices  # each row's class, or -1 where it is missing


@dataclass(frozen=True, eq=False)
class Sorting:
    """Which of the points' classes each label becomes."""

    labels: Labels
    places: Sequence[int]  # for each of the labels' classes, an index into `names`, or LEFT_OUT
    names: tuple[str | None, ...]

    @staticmethod
    def by_signs(labels: Labels, signs: Sequence[int]) -> "Sorting":
        """A sign of 0 leaves a class out."""
        places = [int(sign > 0) if sign else LEFT_OUT for sign in signs]
        return Sorting(labels, places, class_names(labels.classes, signs))

    @property
    def rows(self) -> Indices:
        """Each row's class, LEFT_OUT or MISSING."""
        return np.array([*self.places, MISSING], dtype=np.intp)[self.labels.codes]


def key_of(text: str) -> Key:
    """ "1", "1.0" and "+" are one class, as are "Cat" and "cat"."""
    word = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    spelled = {"+": "1", "-": "-1", "−": "-1"}.get(word, text.strip())
    for decimal in (".", ","):
        number = numerals.parse_bare(spelled, decimal)
        if number is not None and math.isfinite(number):
            return number, ""
    return math.inf, word


def _exact_key(text: str) -> Key:
    number, word = key_of(text)
    return number, f"{word}\0{text}"


def labels_of(column: Column, *named: str | None) -> Labels:
    """A label that the file declares, or that is `named`, is a class even if it is NA."""
    names = column.declared or [name for name in named if name]
    keys = Counter(map(key_of, set(names)))
    exact = frozenset(name for name in names if keys[key_of(name)] > 1)
    kept = frozenset(name.lower() for name in names if numerals.is_missing_label(name))
    return _labels_of(column, kept - {"", "?"}, exact)


@lru_cache(maxsize=2)  # a dialog asks again at every change
def _labels_of(column: Column, kept: frozenset[str], exact: frozenset[str]) -> Labels:
    cells = column.cells()
    spellings: dict[Key, list[str]] = {}
    counts = Counter(cells)
    for cell, _ in counts.most_common():
        if cell.lower() in kept or not numerals.is_missing_label(cell):
            key = _exact_key(cell) if cell in exact else key_of(unguard_cell(cell))
            spellings.setdefault(key, []).append(cell)
    groups = [spellings[key] for key in sorted(spellings)]
    code_of = {cell: code for code, group in enumerate(groups) for cell in group}
    codes = np.array([code_of.get(cell, -1) for cell in cells], dtype=np.intp)
    first_rows = np.unique(codes, return_index=True)[1][-len(groups) :].tolist()
    classes = [
        Class(unguard_cell(group[0]), sum(counts[cell] for cell in group), first, group[0] in exact)
        for group, first in zip(groups, first_rows, strict=False)
    ]
    return Labels(classes, codes)


def classes_in(table: Table, column: int) -> dict[str, int]:
    """The distinct labels of a column in sorted order, with the number of rows of each."""
    return {each.text: each.count for each in labels_of(table.columns[column]).classes}


def missing_words(table: Table, column: int) -> dict[str, int]:
    """Likewise, labels such as NA, which are classes only if they are named."""
    labels = table.columns[column]
    absent = compress(labels.cells(), (labels_of(labels).codes < 0).tolist())
    return Counter(cell for cell in absent if cell.isalpha() and cell.lower() != "nan")


def default_signs(classes: Sequence[Class]) -> list[int] | None:
    """The later of two classes is +1. A lone class is +1, unless it is 0 or negative."""
    stated = [each.stated_sign or 0 for each in classes]
    if stated in ([1], [-1], [1, -1], [-1, 1]):
        return stated
    if len(classes) == 1:
        return [1 if classes[0].key[0] > 0 else -1]
    return [-1, 1] if len(classes) == 2 else None


def chosen_signs(classes: Sequence[Class], positive: str | None, negative: str | None) -> list[int]:
    """One name sets its class against the rest, and two keep only that pair."""
    rest = -1 if negative is None else 1 if positive is None else 0
    exact = {key_of(name): sign for name, sign in ((positive, 1), (negative, -1)) if name}
    return [
        exact.get(each.key)
        or (1 if each.is_called(positive) else -1 if each.is_called(negative) else rest)
        for each in classes
    ]


def signs_for(table: Table, column: int, positive: str | None, negative: str | None) -> list[int]:
    """The sign of each class of the points to be fitted."""
    classes = labels_of(table.columns[column], positive, negative).classes
    title = quoted(table.title(column))
    _refuse_infinite(table, classes)
    if not classes:
        raise FileError(f"The label column, {title}, is empty.")
    for name in (positive, negative):
        if name is not None and not any(each.is_called(name) for each in classes):
            raise NeedsChoice(
                f"{title} has no class {quoted(name)}. It has: {listing(table, classes)}.",
                "classes",
            )
    if positive and any(each.is_called(positive) and each.is_called(negative) for each in classes):
        raise NeedsChoice(f"{quoted(positive)} cannot be both +1 and −1.", "classes")
    if positive is not None or negative is not None:
        return chosen_signs(classes, positive, negative)
    if signs := default_signs(classes):
        return signs
    raise NeedsChoice(
        f"{title} has {len(classes):,} classes, so choose which is +1: {listing(table, classes)}.",
        "classes",
    )


def all_classes(table: Table, column: int) -> Sorting:
    """Every label is a class of its own, in sorted order."""
    labels = labels_of(table.columns[column])
    if (count := len(labels.classes)) <= 2:
        return Sorting.by_signs(labels, signs_for(table, column, None, None))
    _refuse_infinite(table, labels.classes)
    if count > FEW and 2 * count > len(table):
        raise NeedsChoice(
            f"{quoted(table.title(column))} has {count:,} different values in {len(table):,} rows, "
            "so it holds measurements or names, not classes.",
            "label",
        )
    return Sorting(labels, range(count), tuple(each.text for each in labels.classes))


def class_names(classes: Sequence[Class], signs: Sequence[int]) -> tuple[str | None, str | None]:
    """The names of −1 and +1. Labels that only spell out those signs are no names."""
    sides = [[c for c, s in zip(classes, signs, strict=True) if s == sign] for sign in (-1, 1)]
    if all(c.key[0] == s and c.stated_sign is None for c, s in zip(classes, signs, strict=True)):
        return None, None
    negative, positive = (side[0].name if len(side) == 1 else None for side in sides)
    if len(sides[0]) > 1:
        return rest_name(positive), positive
    return negative, rest_name(negative) if len(sides[1]) > 1 else positive


def rest_name(name: str | None) -> str:
    return f"not {name}"


def listing(table: Table, classes: Sequence[Class]) -> str:
    """A class of one row is often a typing slip, so its line is given."""
    sizes = (table.place(c.first_row) if c.count == 1 else counted(c.count, "row") for c in classes)
    return listed([f"{quoted(c.text)} ({size})" for c, size in zip(classes, sizes, strict=True)])


def _refuse_infinite(table: Table, classes: Sequence[Class]) -> None:
    words = [each for each in classes if math.isinf(each.key[0])]
    if words and all(numerals.parse_bare(each.text) is not None for each in words):
        place = table.place(words[0].first_row).capitalize()
        raise FileError(f"{place} has the infinite label {quoted(words[0].text)}.")
