"""Three to ten classes and weights, with the mouse and the keys."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from sklearn.svm import SVC

from marginlab import files, guarantee
from marginlab.dataset import Dataset
from marginlab.document import Document, Layout, SampleSpec, Scene
from marginlab.gui.figure.legend_band import entries_of
from marginlab.gui.figure.marks import Markers
from marginlab.gui.views.compare import CompareView
from support.drawings import model_of
from support.driver import RIGHT, SQUARE, rgb

CORNERS = [(-1.2, -1), (1.2, -1), (0, 1.2)]


def drawn(population, size, **model):
    spec = SampleSpec(population, 0.22, size, 3)
    return Scene(guarantee.draw(Document(model=model_of(**model)), spec))


def legend(ui):
    return [text for _, text in entries_of(ui.canvas.figure)]


def marked(ui, label):
    marks = (each for each in ui.canvas.figure.marks if isinstance(each, Markers))
    return sorted(xy for each in marks if each.label == label for xy in each.xy.tolist())


def saved_version(ui, folder):
    files.save(ui.store.workspace.scene, folder / "scene.mlab")
    return json.loads((folder / "scene.mlab").read_text())["version"]


def test_a_third_class_comes_with_its_key_and_goes_with_its_points(ui, tmp_path):
    ui.load()
    bar, theme = ui.window.focus_bar, ui.store.theme
    for key, xy in zip("123", CORNERS, strict=True):
        assert not bar.isVisible()
        ui.key(key)
        ui.click(xy)
    ui.settle()
    assert ui.document.points.labels.tolist() == [0, 1, 2]
    assert legend(ui)[:3] == ["A", "B", "C"]
    assert ui.window.commands["Class 3"].isChecked()
    picture = ui.picture()
    for label, xy in enumerate(CORNERS):
        assert picture.has(theme.of_class(label), xy, 0, tolerance=5)
        tint = 0.17 * rgb(theme.of_class(label)) + 0.83 * rgb(theme.paper)
        assert picture.patch(1.25 * np.array(xy))[0] == pytest.approx(tint, abs=2)
    ui.click((1, -1.5), RIGHT)
    assert ui.document.points.labels[-1] == 1  # the class before
    ui.choose(bar.strategy, "one-vs-rest")
    ui.choose(bar.focus, "2")
    assert saved_version(ui, tmp_path) == 2
    ui.key("E")
    ui.click(CORNERS[2])
    assert not bar.isVisible()
    assert saved_version(ui, tmp_path) == 1
    ui.key("Ctrl+Z")
    assert (len(ui.document.points.classes), ui.document.model.strategy) == (3, "one-vs-rest")


def test_the_whole_fit_and_a_pair_in_focus_are_scikit_learns(ui):
    ui.show(drawn("three-blobs", 60))
    X, y, results = ui.xy, ui.document.points.labels, ui.sidebar.results
    whole = SVC(kernel="linear", tol=1e-9).fit(X, y)
    wrong = whole.predict(X) != y
    assert marked(ui, "Misclassified") == sorted(X[wrong].tolist()) != []
    assert results.numbers.value("Support vectors") == str(len(whole.support_))
    assert results.details.value("Training errors").startswith(f"{wrong.sum()} of 60")
    for spot in ((0, 0.7), (0, 0.8)):  # the first move only enters the window
        ui.move(spot)
    assert "predicted A (wins 2 of its 2 pairs)" in ui.window.status.spot.text()
    ui.choose(ui.window.focus_bar.focus, "0 2")
    ui.settle()
    pair = SVC(kernel="linear", tol=1e-9).fit(X[y != 1], y[y != 1])
    rings = sorted(marked(ui, "Free SV") + marked(ui, "Bounded SV"))
    assert rings == sorted(pair.support_vectors_.tolist())
    assert float(results.numbers.value("‖w‖")) == pytest.approx(np.hypot(*pair.coef_[0]), rel=1e-3)
    assert "A against C" in ui.canvas.page().figures[0].figure.footnote

    ui.store.revise("Pin", pinned=model_of(method="logistic"))
    assert isinstance(ui.open_view("compare"), CompareView)
    assert any(each.startswith("Pinned: Logistic") for each in legend(ui))
    assert {tile.caption: tile.value for tile in ui.window.headline.tiles}["Classes"] == "3"


def test_a_pair_with_no_fit_is_named_and_so_are_too_many_classes(ui):
    points = Dataset.of([(-1, 1), (0, 0), (2, 0), (1, 0)], [0, 1, 1, 2])
    named = replace(points, classes=("ant", "<b>bee", "cat"))
    ui.show(Scene(Document(named, model=model_of(method="hard-svm"))))
    for text in (ui.canvas.figure.footnote, ui.sidebar.results.message.text()):
        assert text.startswith("<b>bee against cat: ")
    ui.show(Scene(Document(Dataset.of([(k, k * k) for k in range(12)], range(12)))))
    ui.window.resize(1280, 720)
    ui.settle()
    toolbar = ui.window.toolbar
    assert toolbar.widgetForAction(ui.window.commands["Shortcuts"]).isVisible()  # nothing spills
    assert "up to 10 classes, and these points have 12" in ui.canvas.figure.footnote


def test_classes_are_relabelled_renamed_and_removed(ui):
    ui.show(Scene(Document(Dataset.of([*CORNERS, (0, 0)], [0, 1, 2, 0])), Layout(box=SQUARE)))
    ui.click((0, 0))
    for key in "4L":
        ui.key(key)
    assert ui.document.points.labels.tolist() == [0, 1, 2, 3]
    panel = ui.window.classes
    panel.parent().heading.click()
    ui.type_in(panel.rows[2].name, "cat")
    ui.type_in(panel.rows[3].name, "cat")  # refused
    ui.type_in(panel.rows[2].weight, "5")
    ui.type_in(panel.rows[0].weight, "0")  # refused
    panel.rows[1].remove.click()
    assert ui.document.points.classes == (None, "cat", None)
    assert ui.document.points.labels.tolist() == [0, 1, 2]
    assert ui.document.model.class_weights == (1, 5, 1)
    ui.command("Use My Drawing as the Population")
    assert ui.document.provenance is None


def test_a_rare_class_is_rescued_from_results(ui):
    ui.show(drawn("unbalanced", 100, strength=10))
    results, panel, y = ui.sidebar.results, ui.window.classes, ui.document.points.labels
    before = ui.runner.extras.true_error.by_class
    ui.push(results.balance)
    ui.settle()
    after = ui.runner.extras.true_error.by_class
    assert before[1] > 0.5 and max(after) < 0.15
    assert panel.isVisible() and not results.balance.isVisible()
    assert float(panel.rows[0].weight.text()) == pytest.approx(50 / y.sum(), rel=1e-3)
    expected = SVC(kernel="linear", C=0.1, class_weight="balanced", tol=1e-9).fit(ui.xy, y)
    assert ui.solution.w == pytest.approx(expected.coef_[0], rel=1e-4)


def test_points_are_weighed_with_the_mouse_and_the_keys(ui, tmp_path):
    ui.load(CORNERS, [1, 1, -1])

    def weights():
        return ui.document.points.weights.tolist()

    ui.key("H")
    spot = ui.place(CORNERS[0])
    ui.drag(spot, spot - QPoint(0, 120))
    assert (weights(), ui.steps) == ([8, 1, 1], ["Change Weight"])
    ui.click(spot + QPoint(11, 0), RIGHT)  # beyond a symbol of the usual size
    assert weights() == [4, 1, 1]
    ui.drag((-1.6, -1.4), (1.6, -0.6))
    ui.click(CORNERS[1])
    assert weights() == [8, 2, 1]
    ui.key("Ctrl+Down")
    assert weights() == [4, 1, 1]
    ui.key("Ctrl+Z")
    assert weights() == [8, 2, 1]
    ui.command("Reset All Weights")
    assert saved_version(ui, tmp_path) == 1


def test_one_class_draws_its_points_alike_and_marks_those_outside(ui):
    ui.show(drawn("three-blobs", 40, method="one-class", kernel="rbf"))
    marks = (each for each in ui.canvas.figure.marks if isinstance(each, Markers))
    assert len({each.symbol for each in marks if each.points is not None}) == 1
    assert marked(ui, "Outlier") == sorted(ui.xy[ui.solution.values < -1e-6].tolist()) != []
    assert "Inside" in legend(ui) and "f = ±1" not in legend(ui)
    assert not ui.window.focus_bar.isVisible()


def test_the_objective_on_show_is_softmax_only_while_that_is_fitted(ui):
    ui.show(drawn("three-blobs", 30, method="logistic"))
    formula = ui.window.model.formula
    assert r"\sum_j e^{f_j(x_i) - f_{y_i}(x_i)}" in formula.lines[0]
    ui.store.revise("Strategy", model=replace(ui.document.model, strategy="one-vs-rest"))
    assert r"1 + e^{-y_i f(x_i)}" in formula.lines[0]
