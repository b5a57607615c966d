"""Points with no labels in the window."""

import numpy as np

from marginlab.gui.dialogs.prompts import Form
from marginlab.gui.figure.legend_band import entries_of


def open_points(ui, windows, path, text):
    path.write_text(text)
    windows.pick(path)
    ui.command("Open Points to Predict")
    ui.settle()


def shown(ui):
    """The places of the predicted points, by their symbol's shape."""
    marks = ui.window.store.overlays["predictions"].front
    return {mark.symbol.shape: mark.xy.tolist() for mark in marks[1::2]}


def test_they_follow_the_fit_and_are_saved_with_it(ui, windows, tmp_path):
    ui.load([(-0.5, 0), (0.5, 0)], [-1, 1], method="hard-svm")
    assert not ui.window.commands["Export Predictions"].isEnabled()
    open_points(ui, windows, tmp_path / "new.csv", "who,y,x\n=Al,0.5,0.1\nBo,0,-0.8\nCy,,0\n")
    assert shown(ui) == {"circle": [[0.1, 0.5]], "square": [[-0.8, 0]]}
    assert "Predicted" in [name for _, name in entries_of(ui.canvas.figure)]
    assert "1 not shown" in ui.window.store.overlays["predictions"].remark

    windows.pick(tmp_path / "figure.svg")
    ui.command("Export Figure")
    ui.settle()
    svg = (tmp_path / "figure.svg").read_text()
    assert "Predicted" in svg and "nan" not in svg.replace("dominant", "")

    ui.drag((-0.5, 0), (0.1, 0))
    ui.settle()
    assert list(shown(ui)) == ["square"]
    windows.pick(tmp_path / "out.csv")
    ui.command("Export Predictions")
    ui.settle()
    header, first, _, last = (tmp_path / "out.csv").read_text().splitlines()
    *own, f, prediction = first.split(",")
    assert (header, own, prediction, last) == (
        "who,y,x,f,prediction",
        ["'=Al", "0.5", "0.1"],
        "-1",
        "Cy,,0,,",
    )
    assert np.isclose(float(f), ui.solution.decision(np.array([[0.1, 0.5]]))[0])

    ui.command("Remove Predicted Points")
    assert not ui.window.store.overlays


def test_a_doubt_is_asked_and_a_regression_puts_them_on_its_curve(ui, windows, tmp_path):
    ui.load([(0, 0), (0.5, 1)], task="regress", method="least-squares")
    open_points(ui, windows, tmp_path / "new.tsv", "x\tname\n1,250\tfar\n")
    form = ui.dialog(Form)
    ui.choose(form.fields["Decimal mark"], ",")
    form.accept()
    ui.settle()
    assert np.allclose(shown(ui)["circle"], [[1.25, 2.5]])
    assert ui.window.canvas.mapping.box.top > 2.5
    ui.command("New")
    assert not ui.window.store.overlays
