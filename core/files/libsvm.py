"""LIBSVM and svmlight text: a label, then index:value for each feature that is not zero."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from marginlab.files import limits
from marginlab.files.column import Column, SparseColumn, TextColumn, join
from marginlab.files.content import Content, Format
from marginlab.files.errors import FileError
from marginlab.files.table import Table
from marginlab.solvers.arrays import Floats, Indices
from marginlab.wording import quoted

CHUNK_LINES = 200

_PAIR = r"[0-9]{1,15}:(?:[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|nan|NaN)"
_LINE = re.compile(rf"([^\s:]++)(?:\s+qid:\d+)?((?:\s++{_PAIR})*+)")
_ROUGH_LINE = re.compile(r"[^\s:,;]++(?:\s+qid:\d+)?((?:\s++\d+:[^\s:,;|]*+)*+)")


def recognises(content: Content) -> bool:
    lines = [text for line in content.opening[:100] if (text := _without_comment(line))]
    matches = [match for line in lines if (match := _ROUGH_LINE.fullmatch(line))]
    return any(match[1] for match in matches) and 2 * len(matches) >= len(lines)


def read(content: Content) -> Table:
    lines: list[int] = []
    labels: list[str] = []
    counts: list[int] = []
    pieces = []
    rows = _rows(content)
    while chunk := list(islice(rows, CHUNK_LINES)):
        lines.extend(number for number, _, _ in chunk)
        limits.check_extent(len(lines), 1)
        labels.extend(label for _, label, _ in chunk)
        counts.extend(pairs.count(":") for _, _, pairs in chunk)
        words = "".join(pairs for _, _, pairs in chunk).replace(":", " ").split()
        pieces.append(np.array(words, dtype=np.float64).reshape(-1, 2))
    pairs, places = np.concatenate(pieces), np.array(lines, dtype=np.intp)
    first = int(pairs[:, 0].min(initial=1))
    features = _features(np.repeat(np.arange(len(lines)), counts), pairs, first, places)
    return Table((*features, TextColumn(join(labels), role="class")), places, numbered_from=first)


def _without_comment(line: str) -> str:
    return line.partition("#")[0].strip()


def _rows(content: Content) -> Iterator[tuple[int, str, str]]:
    for number, line in content.lines():
        if not (text := _without_comment(line)):
            continue
        if not (match := _LINE.fullmatch(text)):
            label, *words = text.split()
            if ":" in label:
                raise FileError(f"Line {number} lacks a label before {quoted(label)}.")
            flawed = next((w for w in words if not re.fullmatch(rf"{_PAIR}|qid:\d+", w)), text)
            raise FileError(f"Line {number}: {quoted(flawed)} is not an index:number pair.")
        yield number, match[1], match[2]


def _features(rows: Indices, pairs: Floats, first: int, places: Indices) -> list[Column]:
    count = int(pairs[:, 0].max(initial=1)) + 1 - first
    limits.check_extent(1, count)
    order = np.argsort((pairs[:, 0] - first).astype(np.int16), kind="stable")
    rows, indices, values = rows[order], pairs[order, 0] - first, pairs[order, 1]
    for twice in np.flatnonzero((np.diff(rows) == 0) & (np.diff(indices) == 0))[:1]:
        feature = int(indices[twice]) + first
        raise FileError(f"Line {places[rows[twice]]} gives feature {feature} twice.")
    # A second feature that is zero throughout leaves no trace in the file.
    edges = np.searchsorted(indices, np.arange(max(count, 2) + 1))
    return [
        SparseColumn(len(places), rows[a:b], values[a:b], role="data" if k < count else "spare")
        for k, (a, b) in enumerate(pairwise(edges))
    ]


def features_of(table: Table) -> range | None:
    """The indices that a LIBSVM table spans. None for any other table."""
    if not isinstance(table.columns[0], SparseColumn):
        return None
    count = sum(isinstance(each, SparseColumn) and each.role != "spare" for each in table.columns)
    return range(table.numbered_from, table.numbered_from + count)


def with_features(table: Table, features: range) -> Table:
    """The table with just those features. One that a file never mentions is zero throughout."""
    held = dict(enumerate(table.columns[:-1], table.numbered_from))
    zeros = SparseColumn(len(table), np.empty(0, np.intp), np.empty(0))
    columns = [replace(held.get(index, zeros), role="data") for index in features]
    columns += [replace(zeros, role="spare")] * (len(columns) < 2)
    return replace(table, columns=(*columns, table.columns[-1]), numbered_from=features.start)


LIBSVM = Format("LIBSVM", (".libsvm", ".svm", ".svmlight"), recognises, read)
