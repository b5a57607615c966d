import csv
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from marginlab import files, guarantee, report
from marginlab.analysis import analyse
from marginlab.dataset import Dataset
from marginlab.document import Document, SampleSpec
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.fit import METHODS, switched
from marginlab.solvers.model import Model
from support.commands import python
from support.drawings import model_of
from support.tables import read
from tests.support.tables import named

LINE = Document(Dataset.from_signs([[0, 0], [2, 0], [5, 0], [1.5, 0]], [-1, 1, 1, -1]))
BLOBS = guarantee.draw(Document(), SampleSpec("blobs", 0.2, 30, 1, test_size=10))
MODELS = [
    *(replace(switched(Model(), name, 30), task=task, kernel="rbf")
      for name, method in METHODS.items() for task in method.tasks),
    model_of(kernel="poly", degree=2, coef0=0.5, parametrisation="reg_gamma", strength=0.01,
          offset=False),
    model_of(features=2, parametrisation="C", strength=30.0, standardize=True),
    Model(task="regress", method="ridge", parametrisation="constraint", strength=0.01),
]  # fmt: skip


def line_of(text, name):
    return next(line for line in text.splitlines() if line.split()[:1] == [name])


def test_the_point_table_of_a_worked_example():
    # At C = 1 the two inner points are bounded, w = 1/2, and b is the middle of [-3/2, -1].
    header, rows = report.point_table(analyse(LINE))
    assert header == ["x", "y", "label", "f", "y*f", "slack", "alpha", "kind"]
    f = [-1.25, -0.25, 1.25, -0.5]
    assert [row[3:7] for row in rows] == [
        approx((value, y * value, max(0, 1 - y * value), alpha))
        for value, y, alpha in zip(f, LINE.points.signs, [0, 1, 0, 1], strict=True)
    ]
    assert [row[7] for row in rows] == ["outside", "bounded"] * 2


def test_the_point_table_keeps_names_as_text_and_reads_back():
    document = replace(LINE, points=named(LINE.points, negative="=1+1", positive="b"))
    text = files.table_text(*report.point_table(analyse(document)))
    assert list(csv.reader(text.splitlines()))[1][2] == "'=1+1"
    assert read(text).points.unnamed() == LINE.points


def test_bounds_are_shown_rounded_up_and_marked():
    for document, word in ((replace(BLOBS, provenance=None), "illustrative"), (BLOBS, "guarantee")):
        analysis = analyse(document)
        text = report.results_text(analysis)
        assert word in line_of(text, "Bounds")
        applying = {name: b for name, b in analysis.bounds.items() if b.value is not None}
        assert {bound.vacuous for bound in applying.values()} == {False, True}
        for name, bound in applying.items():
            line = line_of(text, name)
            assert bound.value <= float(line.split()[1]) <= 1.01 * bound.value
            assert ("vacuous" in line, "leading" in line) == (bound.vacuous, name == "holdout")


@pytest.mark.parametrize("points", [Dataset(), Dataset.of([[1, 1]])])
def test_every_report_can_say_that_there_is_no_fit(points, capsys):
    analysis = analyse(Document(points))
    assert "needs-points" in report.results_text(analysis)
    assert report.results(analysis)["b"] is None
    assert len(report.point_table(analysis)[1]) == len(points)
    exec(report.python_script(analysis), {})
    assert capsys.readouterr().out == "status: needs-points\n"


@pytest.mark.parametrize("model", MODELS, ids=lambda model: f"{model.method}-{model.task}")
def test_the_script_reproduces_the_fit_and_the_bounds(model, capsys):
    analysis = analyse(
        replace(BLOBS, provenance=None, model=model, bounds=BoundSettings(delta=0.1))
    )
    scope = {}
    exec(report.python_script(analysis), scope)
    np.testing.assert_array_equal(scope["fit"].values, analysis.solution.values)
    printed = capsys.readouterr().out
    for name, bound in analysis.bounds.items():
        if bound.value is not None:
            assert float(line_of(printed, name).split()[-1]) == approx(bound.value)


def test_the_script_runs_alone_and_names_stay_text(tmp_path):
    trap = "a\nraise SystemExit(9)\r\u2028\"'''\0 coding: nonsense \ud800"
    document = replace(BLOBS, points=named(BLOBS.points, *[trap] * 5), title=trap, note=trap)
    files.write_text(tmp_path / "script.py", report.python_script(analyse(document)))
    run = python(tmp_path / "script.py")
    assert (run.status, run.err) == (0, "")
    assert "status: optimal" in run.out
