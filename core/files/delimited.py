"""Text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from statistics import median_high

from marginlab.files import dates, limits
from marginlab.files.content import Content, Format
from marginlab.files.errors import FileError, NoTable, Remark
from marginlab.files.layout import COMMENT, HEAD_ROWS, Aligned, Comment, Style, find_table
from marginlab.files.numerals import is_number, is_word
from marginlab.files.shape import SAMPLE_CELLS, SAMPLE_ROWS, usual_width, without_preamble
from marginlab.files.table import Row, Table
from marginlab.wording import counted

Lines = Iterable[tuple[int, str]]
IsComment = Callable[[str], bool]

# The earlier wins a tie. Semicolons go with decimal commas, and commas with decimal points.
STYLES = (
    Style("\t", ragged=True),
    Style(";", comma_means=","),
    Style(",", comma_means="."),
    Style("|"),
    Style(" "),
)
SAMPLE_CHARACTERS = 50_000

_SPACED_CELL = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|(\S+)')
_TRAILING_COMMENT = re.compile(r"\s#\s.*")
_RULE = re.compile(r"\s*[-=+|:_][-=+|:_\s]{4,}")  # under the header of a Markdown or SQL table
_TAG = re.compile(r"#[\w-]++(?!\.)")  # #1 may be an id, where #0.5 is a row that is commented out
_ID_NAME = re.compile(
    r"(.*[ _.])?(\w*id|no|nr|num|number|index|rank|order|sample|ticket|item|case|run|trial)\.?",
    re.IGNORECASE,
)


def read(content: Content) -> Table:
    said, text = content.reading.comments, content.text
    if said is not None or not (_TAG.match(text) or re.search(f"\n{_TAG.pattern}", text)):
        return _read(content, _is_untagged_comment if said is False else _is_comment)
    try:
        without = _read(content, _is_comment)
    except NoTable:
        return _read(content, _is_untagged_comment)
    try:
        return _with_or_without_tags(_read(content, _is_untagged_comment), without)
    except FileError:
        return without


def _read(content: Content, is_comment: IsComment) -> Table:
    sample = _sample(content.lines(), is_comment)
    style = max(STYLES, key=lambda style: _score(sample, style.separator))
    return find_table(split(content.lines(), style.separator, is_comment), style, content.reading)


def _with_or_without_tags(whole: Table, without: Table) -> Table:
    """Lines such as "#1,2,3" that fit the table are rows if its first column holds ids."""
    first = without.columns[0]
    tags = list(filter(_TAG.match, whole.columns[0].cells()))
    if len(whole) <= len(without) or not tags:
        return without
    lines = f"{counted(len(whole) - len(without), 'line')} starting with #"
    holds_ids = not first.numeric or _ID_NAME.fullmatch(first.name or "")
    if holds_ids and all(tag[1].isdecimal() for tag in tags):
        return whole.remarking(Remark(f"Read {lines} as data.", "comments"))
    return without.remarking(Remark(f"Passed over {lines} that would fit the table.", "comments"))


def _is_comment(line: str) -> bool:
    return not line[:1].isalnum() and bool(COMMENT.match(line) or _RULE.fullmatch(line))


def _is_untagged_comment(line: str) -> bool:
    return _is_comment(line) and not _TAG.match(line)


def split(lines: Lines, separator: str, is_comment: IsComment = _is_comment) -> Iterator[Row]:
    if separator == " ":
        return _split_at_spaces(lines, is_comment)
    return _split_at(lines, separator, is_comment)


def _split_at_spaces(lines: Lines, is_comment: IsComment) -> Iterator[Row]:
    for number, line in lines:
        if is_comment(line):
            yield number, Comment(line.split(None, limits.MAX_COLUMNS - 1))
            continue
        if "#" in line:
            line = _TRAILING_COMMENT.sub("", line)
        cells = line.split(None, limits.MAX_COLUMNS)
        if '"' in line:
            found = islice(_SPACED_CELL.finditer(line), limits.MAX_COLUMNS + 1)
            cells = [match[2] or match[1].replace('""', '"') for match in found]
        elif cells and cells[-1][0].isalpha() and cells[0][0].isalpha():
            cells = Aligned(cells)
            cells.phrases = re.split(r"\s{2,}|\t", line.strip())
        yield number, cells


def _split_at(lines: Lines, separator: str, is_comment: IsComment) -> Iterator[Row]:
    lines = iter(lines)
    for number, line in lines:
        if is_comment(line):
            yield number, Comment(line.split(separator, limits.MAX_COLUMNS - 1))
        elif '"' in line:
            yield number, _quoted_row(number, line, lines, separator)
        else:
            yield number, line.split(separator, limits.MAX_COLUMNS)


def _quoted_row(number: int, line: str, later: Lines, separator: str) -> list[str]:
    """One row, which takes up later lines while a quotation is open."""

    def feed() -> Iterator[str]:
        for _, text in chain([(number, line)], later):
            yield text + "\n"
        raise csv.Error

    try:
        return next(csv.reader(feed(), delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise FileError(f"Line {number} opens a quotation that is never closed.") from None


def _sample(lines: Lines, is_comment: IsComment) -> list[tuple[int, str]]:
    """Lines from far enough down to be past any preamble."""
    head, size = [], 0
    for number, line in lines:
        if line.strip() and not is_comment(line):
            head.append((number, line[:SAMPLE_CHARACTERS]))
            size += len(line)
        if len(head) >= HEAD_ROWS or (size > 20 * SAMPLE_CHARACTERS and len(head) > 20):
            break
    head = without_preamble(head, lambda numbered: numbered[1])
    longest = max((len(line) for _, line in head), default=1)
    return head[-max(5, min(SAMPLE_ROWS, SAMPLE_CHARACTERS // longest)) :]


def _score(sample: Lines, separator: str) -> float:
    """About how many rows are alike in shape, and hold numbers enough for a point."""
    rows = []
    with suppress(FileError):  # the sample may end inside a quotation
        for _, cells in split(sample, separator, _is_untagged_comment):
            rows.append([cell.strip() for cell in cells])
    width = usual_width(rows)
    rows = [cells[:SAMPLE_CELLS] for cells in rows if len(cells) == width > 1]
    rows = [cells for cells in rows if any(map(is_number, cells))]
    # A title may be as wide as the data, but it starts with a word where they may not.
    words_first = sum(is_word(cells[0]) for cells in rows)
    typical = median_high([_row_score(cells, separator) for cells in rows] or [0.0])
    return typical * max(words_first, len(rows) - words_first)


def _row_score(cells: list[str], separator: str) -> float:
    score = 1.0 if sum(is_number(cell) or dates.is_date(cell) for cell in cells) > 1 else 0.4
    return score / 2 if any(_is_several_numbers(cell, separator) for cell in cells) else score


def _is_several_numbers(cell: str, separator: str) -> bool:
    """A sign that the line is cut in the wrong places, as "0,5 100,5" is at its commas."""
    if is_number(cell):
        return separator == "," and " " in cell
    parts = re.split(r"[\s;|]+", cell, maxsplit=SAMPLE_CELLS)
    return len(parts) > 1 and all(map(is_number, parts))


DELIMITED = Format("Delimited text", (".csv", ".tsv", ".txt", ".dat"), lambda _: True, read)
