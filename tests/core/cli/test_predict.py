import csv
from pathlib import Path

import pytest

from support.commands import marginlab


def predict(training, points, options=""):
    """The run, and the rows that it wrote."""
    Path("old.csv").write_text(training)
    Path("new.csv").write_text(points)
    run = marginlab("predict", "old.csv", "new.csv", "-o", "out.csv", *options.split())
    rows = list(csv.reader(Path("out.csv").read_text().splitlines())) if not run.status else None
    return run, rows


def test_the_rows_are_kept_as_they_were_and_text_stays_text():
    points = "who,age,size,f\n=1+1,0,0.50,007\nBo,NA,3,x\nCy,0,3,y\n"
    run, rows = predict("size,age,kind\n0,0,@cat\n2,0,dog\n", points)
    assert rows == [
        ["who", "age", "size", "f", "f (2)", "prediction"],
        ["'=1+1", "0", "0.50", "007", "-0.5", "'@cat"],
        ["Bo", "NA", "3", "x", "", ""],
        ["Cy", "0", "3", "y", "2", "dog"],
    ]
    assert "1 row not predicted" in run.err


@pytest.mark.parametrize(
    ("training", "points", "options"),
    [
        ("0,0,-1\n2,0,1\n", "3,0.5\n", ""),
        ("0,0,-1\n2,0,1\n", "3,0.5,-1\n", ""),
        ("0,0,-1\n2,0,1\n", "y,x\n0.5,3\n", ""),
        ("no,9,0.0\nyes,9,2\n", "7.5,3\n", "--columns 3 --label 1"),
        ("h,p\n0,no\n2,yes\n", "3\n", ""),
        ("-1 3:0\n1 1:2\n", "0 1:3\n", "--columns all"),
        ("t,h\n0,-1\n2,1\n", "t\n3\n", "--method least-squares"),
    ],
)
def test_the_inputs_are_found_by_name_or_by_place(training, points, options):
    assert float(predict(training, points, options)[1][1][-2]) == pytest.approx(2)


def test_three_classes_give_each_function_and_the_vote():
    training = "-1,0,A\n0,0,A\n2,0,B\n3,0,B\n5,0,C\n7,0,C\n"
    header, row = predict(training, "4.5,0\n", "--multiclass --C 10")[1]
    assert header[2:] == ["f: A against B", "f: A against C", "f: B against C", "prediction"]
    assert ([*map(float, row[2:5])], row[5]) == (pytest.approx([-3.5, -0.8, -0.5]), "C")


def test_a_missing_input_is_named_and_other_names_draw_a_warning():
    training = "size,age,kind\n0,0,cat\n2,0,dog\n"
    run, _ = predict(training, "size,mass\n1,2\n")
    assert (run.status, 'needs the column "age"' in run.err) == (2, True)
    assert '"p", "q" stood for "size", "age"' in predict(training, "p,q\n1,2\n")[0].err


def test_nothing_is_written_without_a_fit_or_over_the_training_points():
    assert (
        marginlab("predict", "xor.csv", "two.csv", "-o", "o.csv", "--method", "hard-svm").status
        == 1
    )
    assert not Path("o.csv").exists()
    assert marginlab("predict", "two.csv", "xor.csv", "-o", "two.csv").status == 2
