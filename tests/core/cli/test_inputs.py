"""The data options. What was read is seen in the scene that `convert` writes."""

import json
from pathlib import Path

import numpy as np
import pytest

from support.commands import marginlab
from support.tables import written

SETS = "set,lab,a,b\nI,p,1,2\nII,p,3,4\nI,q,5,6\nIII,p,7,8\n"
LOW_HIGH = "a,b,pay\n0,0,low\n1,1,high\n"


def convert(options, **contents):
    for name, data in contents.items():
        Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    return marginlab("convert", "data", "out.mlab", *options.split())


def loaded(options, **contents):
    """The training points, the test points and the warnings."""
    run = convert(options, **contents)
    assert run.status == 0, run.err
    scene = json.loads(Path("out.mlab").read_text("utf-8"))
    return scene["points"], scene["test"], run.err


@pytest.mark.parametrize(
    ("options", "xs"),
    [
        ("--where set=I", [1, 5]),
        ("--where set=I --where lab=p", [1]),
        ("--where set=I --where set=III", [1, 5, 7]),
        ("--where set!=I", [3, 7]),
        ("--where a=3.0", [3]),
    ],
)
def test_where(options, xs):
    points, _, warnings = loaded(f"{options} --x a --y b --task regress", data=SETS)
    assert ([point[0] for point in points], warnings) == (xs, "")


def test_test_rows_from_the_same_file():
    points, test, _ = loaded("--where set=I --test-where set=II", data=SETS)
    assert (points, test) == ([[1, 2, -1], [5, 6, 1]], [[3, 4, -1]])


@pytest.mark.parametrize(
    "labels",
    [
        *("0\n1\n0\n", "big cat\nbig dog\nbig cat", "kind\na\nb\na\n", "0 1 0\n", "[0, 1, 0]"),
        *('["a", "b", "a"]', ",label\n0,a\n1,b\n2,a\n", written(np.save, np.array([0, 1, 0]))),
    ],
    ids=range(8),
)
def test_labels_in_a_second_file(labels):
    result = loaded("--labels second", data="1 2\n3 4\n5 6\n", second=labels)
    assert result == ([[1, 2, -1], [3, 4, 1], [5, 6, -1]], [], "")


def test_targets_in_second_files():
    options = "--labels y --test t --test-labels ty"
    points, test, _ = loaded(options, data="x\n1\n2\n", y="2.5\n4.5\n", t="x\n3\n", ty="6.5\n")
    assert (points, test) == ([[1, 2.5, 1], [2, 4.5, 1]], [[3, 6.5, 1]])


def test_a_column_named_by_its_year_shows_the_header():
    data = "town,1990,2003\nA,1,2\nB,3,4\n"
    assert loaded("--x 2003 --y 1990 --task regress", data=data) == ([[2, 1, 1], [4, 3, 1]], [], "")
    assert "--header" in loaded("--x 2 --y 3 --task regress", data=data)[2]


def test_arrays_by_name_and_a_test_sheet_alone():
    data = written(np.savez, A=[1, 2], b=[3, 4], C=[5, 6], d=[7, 8])
    points, test, _ = loaded("--sheet b,A --test-sheet d,C", data=data)
    assert (points, test) == ([[3, 1, 1], [4, 2, 1]], [[7, 5, 1], [8, 6, 1]])


@pytest.mark.parametrize(
    ("data", "test", "options", "points", "says"),
    [
        ("1 0:1 1:1 2:1\n-1 0:2\n", "1 1:5 2:6\n", "--x 0 --y 1", [[0, 5, 1]], ""),
        ("1 0:1 1:1\n-1 0:2\n", "1 1:5\n", "", [[0, 5, 1]], ""),
        ("1 1:1 2:1 9:1\n-1 1:2\n", "1 1:5\n", "--x 1 --y 9", [[5, 0, 1]], ""),
        ("1 1:1 2:1\n-1 1:2\n", "1 2:5 7:1\n", "", [[0, 5, 1]], ""),
        ("1 1:1 2:1\n-1 1:2\n", "1 0:5 1:6\n", "", [[5, 6, 1]], "count from 0"),
        ("0,.5,.1\n0,.6,.2\n1,.7,.3\n1,.8,.4\n", "0,5,1\n", "", [[5, 1, -1]], "--label"),
        (LOW_HIGH, "-1 1:5 2:6\n1 1:7\n", "--positive high", [[5, 6, -1], [7, 0, 1]], ""),
        (LOW_HIGH, "5,6,high\n7,8,mid\n", "--positive high", [[5, 6, 1], [7, 8, -1]], '"mid"'),
        (LOW_HIGH + "2,2,mid\n", "5,6,mid\n", "--positive high", [[5, 6, -1]], ""),
        ("0,0,EU\n1,1,NA\n", "5,6,NA\n", "--positive NA", [[5, 6, 1]], ""),
    ],
)
def test_a_test_file_is_read_as_the_training_file_was(data, test, options, points, says):
    _, found, warnings = loaded(f"{options} --test test", data=data, test=test)
    assert found == points and says in warnings and bool(says) is bool(warnings)


@pytest.mark.parametrize(
    ("options", "data", "other", "says"),
    [
        ("--where set=V", SETS, "", '"I", "II", "III"'),
        ("--where set", SETS, "", "COLUMN=VALUE"),
        ("--labels other", LOW_HIGH, "0\n1\n1\n", "3 labels for 2 rows"),
        ("--labels other", LOW_HIGH, "a,k\n1,p\n0,q\n", 'differ in "a"'),
        ("--test-sheet 2", LOW_HIGH, "", "would be the training points"),
        ("--test other --positive high", LOW_HIGH, "0,0,low.\n1,1,high.\n", '"high."'),
        ("--test other --positive high", LOW_HIGH + "2,2,mid\n", "1,1,high.\n", '"high."'),
        ("--test other", "2024-01-01,1\n2024-01-02,2\n", "5,6\n", "dates as x"),
        ("", "01/02/2024,1\n01/03/2024,2\n", "", "--dates day-first"),
        ("--test-output t.csv", LOW_HIGH, "", "no test points"),
    ],
)
def test_refusals(options, data, other, says):
    run = convert(options, data=data, other=other)
    assert run.status == 2 and says in run.err


def test_the_test_points_are_written_apart_or_said_to_be_left_out():
    run = marginlab("convert", "two.csv", "a.csv", "--test", "xor.csv")
    assert "4 test points" in run.err and "--test-output" in run.err
    run = marginlab("convert", "two.csv", "a.csv", "--test", "xor.csv", "--test-output", "t.csv")
    assert (run.err, Path("t.csv").read_text()) == ("", "x,y,label\n" + Path("xor.csv").read_text())


def test_each_file_has_its_own_warnings():
    Path("old.csv").write_bytes("Größe,b,c\n0,0,a\n1,1,b\n".encode("cp1252"))
    run = marginlab("fit", "old.csv", "two.csv", "--json")
    (first,), second = (json.loads(line)["warnings"] for line in run.out.splitlines())
    assert "cp1252" in first and "--encoding" in first and first in run.err and second == []
