import csv
from pathlib import Path

import pytest

from marginlab import files, populations
from marginlab.document import SampleSpec
from marginlab.solvers.bounds import BOUNDS
from support.commands import marginlab, python


def run(line):
    return marginlab(*line.split())


@pytest.mark.parametrize("extension", files.WRITERS)
def test_a_converted_file_gives_the_same_fit(extension):
    choice = "--x size --y age --label kind --positive cat"
    assert run(f"convert pets.csv out{extension} {choice}") == (0, "", "")
    copy, original = run(f"fit out{extension} --json"), run(f"fit pets.csv {choice} --json")
    nameless = {"columns": ["x", "y"], "classes": ["-1", "1"], "predictions": ["1", "-1", "-1"]}
    assert (copy.status, copy.err) == (0, "")
    assert copy.json == original.json | (nameless if extension == ".libsvm" else {})


def test_convert_takes_two_columns_for_regression_and_tells_what_it_skipped():
    assert "1 row skipped" in run("convert line.csv out.tsv").err
    assert Path("out.tsv").read_text() == "t\theight\n0\t1\n1\t3\n2\t5\n"


def test_sample_writes_the_populations_points():
    assert run("sample moons --n 30 --seed 4 --noise 0.1 -o out.csv").status == 0
    points = files.to_document(files.read_file(Path("out.csv"))).points
    assert points.unnamed() == populations.sample(SampleSpec("moons", 0.1, 30, 4))


def test_sample_keeps_settings_and_test_points_in_a_scene():
    assert run("sample sine --test-size 9 --kernel rbf --sigma 500 -o out.mlab").status == 0
    result = run("fit out.mlab --json").json
    assert (result["model"]["sigma"], result["n_test"], result["guarantee"]) == (500, 9, True)
    assert "chosen without seeing this sample" in result["guarantee_reason"]
    assert "training points only" in run("convert out.mlab out.csv").err


def test_a_row_of_a_sweep_is_the_fit_at_that_value():
    run("sample moons --n 20 -o moons.csv")
    assert run("sweep moons.csv --over C -o out.csv").status == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    row, result = next(r for r in rows if r["C"] == "2"), run("fit moons.csv --C 2 --json").json
    assert set(BOUNDS) - set(row) <= {"ridge", "ridge-textbook"}
    assert float(row["train_error"]) == result["train_errors"] / 20
    assert float(row["margin-l2"]) == pytest.approx(result["bounds"]["margin-l2"]["value"])


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.PDF", b"%PDF")]
)
def test_plot_needs_no_display(name, start):
    bare = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    assert python("-m", "marginlab", "plot", "two.csv", "-o", name, env=bare) == (0, "", "")
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("convert two.csv out.xlsx", ".libsvm"),
        ("convert slip.csv out.csv", "Line 3"),
        ("convert two.csv nowhere/out.csv", "folder does not exist"),
        ("sample stars -o out.csv", "moons"),
        ("sample moons --n 0 -o out.csv", "--n"),
        ("sample moons --seed -1 -o out.csv", "seed"),
        ("sample sine --method svm -o out.csv", "--task regress"),
        ("sweep two.csv --over sigma -o out.csv", "reg-lambda"),
        ("plot two.csv -o out.gif", ".svg"),
        ("plot two.csv -o out.png --size 5x5", "800x600"),
        ("fti two.csv", "no such file or command"),
        ("two.csv --C 1", "needs a command"),
    ],
)
def test_a_refusal_writes_nothing(line, says):
    result = run(line)
    assert (result.status, list(Path().glob("out*"))) == (2, [])
    assert says in result.err
