"""Random tables, saved in random mixtures of ordinary habits, read back the same."""

import csv
import io
import random

import pytest

from marginlab import files
from marginlab.dataset import Dataset
from support.effort import cases
from support.tables import read

HEADERS = [None, ("x", "y", "label"), ("x1", "x2", "y"), ("Höhe (cm)", "2019 sales", "Art")]
CLASSES = [("0", "1"), ("-1", "+1"), ("1.0", "2.0"), ("a", "b"), ("type 1", "type 2"), ("N", "Y")]
ABOVE = [[], [["Trial 3"], []], [["Date:", "1 May 2024"], ["By", "A. N. Other"], []], [["# note"]]]


def number_text(value, decimals, mark, groups):
    text = f"{value:{',' if groups else ''}.{decimals}f}"
    return text.translate(str.maketrans(".,", ",.")) if mark == "," else text


def saved(rng, flaw=None):
    """The bytes of a file, and the points in it. A flaw takes the place of one coordinate."""
    pick = rng.choice
    separator, mark, groups = (
        pick(",;\t" if flaw == "" else ",;\t "),
        pick("..,"),
        rng.random() < 0.2,
    )
    header, classes, decimals = pick(HEADERS), pick(CLASSES), pick([0, 1, 2, 5])
    groups = groups and decimals > 0  # or 1.234 could be either
    scale, count = pick([1, 10, 5000]), pick([2, 3, 10, 150] if flaw is None else [4, 10, 150])
    xy = [[round(rng.gauss(0, scale), decimals) for _ in "xy"] for _ in range(count)]
    signs = [k % 2 for k in range(count)]
    rows = [
        [*(number_text(value, decimals, mark, groups) for value in point), classes[sign]]
        for point, sign in zip(xy, signs, strict=True)
    ]
    if flaw is not None:
        rows[pick([0, count // 2, -1])][pick([0, 1])] = flaw
    rows.insert(rng.randrange(1, count + 1), [])
    if header and separator != " " and rng.random() < 0.3:
        header, rows = ("", *header), [row and [str(k), *row] for k, row in enumerate(rows)]
    rows = [*pick(ABOVE), *([header] if header else []), *rows]
    if separator != " " and rng.random() < 0.5:  # a spreadsheet pads to a rectangle
        width = max(map(len, rows)) + pick([0, 2])
        rows = [[*row, *[""] * (width - len(row))] for row in rows]
    stream, quoting = io.StringIO(), pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = pick(["\n", "\r\n", "\r"])
    csv.writer(stream, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    data = stream.getvalue().encode(pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return data, Dataset.from_signs(xy, [2 * sign - 1 for sign in signs])


@pytest.mark.parametrize("seed", range(4))
def test_mixed_habits(seed):
    rng, wrong = random.Random(seed), []
    for _ in range(cases(30, 750)):
        data, points = saved(rng)
        try:
            document = read(data)
            if (document.points.unnamed(), document.skipped_rows) != (points, 0):
                wrong.append(("misread", data[:200]))
        except files.FileError as refusal:
            wrong.append((str(refusal), data[:200]))
    assert wrong == []


@pytest.mark.parametrize("flaw", ["1O.5", "oops", "inf", "NA", ""])
def test_no_flawed_row_vanishes(flaw):
    rng = random.Random(flaw)
    for _ in range(cases(15, 300)):
        data, points = saved(rng, flaw)
        if flaw in ("NA", ""):
            document = read(data)
            assert (len(document.points), document.skipped_rows) == (len(points) - 1, 1), data[:200]
        else:
            with pytest.raises(files.FileError, match=f'Line [0-9]+: "{flaw}"'):
                read(data)
