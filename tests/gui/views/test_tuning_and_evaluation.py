import csv
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_blobs, make_moons

from marginlab.analysis import analyse
from marginlab.dataset import Dataset
from marginlab.document import Document, Layout, Scene, ViewState
from marginlab.gui.figure.marks import Lines, Text
from marginlab.solvers.kernels import SIGMA
from marginlab.solvers.model import Model
from marginlab.studies.cross_validation import cross_validated
from support.driver import wait_until

MOONS = Dataset.of(*make_moons(24, noise=0.3, random_state=1))


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_tuning_from_the_model_panel_to_the_adopted_best(ui, windows, tmp_path):
    ui.show(Scene(Document(replace(MOONS, values=MOONS.values * (1, 300)))))
    ui.push(ui.window.model.tune)
    view = ui.host.view_of("tuning")
    ui.choose(view.folds, "2")
    ui.choose(view.detail, "full")  # too long to end before it is cancelled
    for remedy in ("Standardise", "Use the rbf kernel"):
        wait_until(lambda remedy=remedy: view.remedy.text() == remedy)
        view.remedy.click()
    wait_until(lambda: view.grid and view.grid.done.ndim == 2 and view.grid.done.any())
    view.cancel.click()
    ui.settle()
    reached = view.grid.done.mean()
    assert 0 < reached < 1
    view.resume.click()
    wait_until(lambda: view.grid.done.mean() != reached)
    assert view.grid.done.mean() > reached
    ui.choose(view.detail, "coarse")
    ui.settle()
    grid = view.grid
    assert grid.done.all() and not view.cancel.isVisible()

    ui.push(view.adopt_best)
    ui.settle()
    model = ui.document.model
    assert [model.strength, model.value(SIGMA)] == list(grid.setting(grid.best).values())
    assert model.parametrisation == "C" and view.grid is grid

    ui.click((10, 8), plot=view.charts[0])
    assert view.reading.text().endswith(f"C = 1, σ = 0.4, error {grid.heights[10, 8]:.3g}")
    assert (ui.document.model.strength, ui.document.model.value(SIGMA)) == (1, 0.4)
    assert ui.steps[-1] == "Adopt C and σ"

    windows.pick(tmp_path / "map.csv")
    ui.push(view.exports[0])
    header, *rows = rows_of(tmp_path / "map.csv")
    assert header == ["C", "sigma", "cv_error"]
    assert [float(row[2]) for row in rows] == grid.heights.ravel().tolist()


def test_a_dragged_threshold_moves_the_boundary_and_the_matrix(ui):
    ui.show(Scene(Document(MOONS)))
    ui.push(ui.window.model.evaluate)
    ui.settle()
    view, fit = ui.host.view_of("evaluation"), ui.solution
    ui.drag((0.2, 0.8), (0.7, 1), plot=view.charts[1])
    ui.settle()
    assert view.threshold < 0 and not ui.steps
    expected = metrics.confusion_matrix(MOONS.labels, fit.values > view.threshold)
    texts = [mark.text for mark in view.charts[0].plain.marks if isinstance(mark, Text)]
    assert texts[:4] == list(map(str, expected.ravel()))
    lines = (mark for mark in ui.canvas.figure.marks if isinstance(mark, Lines))
    (moved,) = (mark for mark in lines if mark.label.startswith("Threshold"))
    assert fit.decision(np.vstack(moved.paths)) == pytest.approx(view.threshold, abs=1e-6)
    assert "threshold 0" in ui.canvas.figure.footnote
    ui.push(view.reset)
    assert "threshold" not in ui.canvas.figure.footnote


def test_the_matrix_of_three_classes_is_exported_with_their_names(ui, windows, tmp_path):
    X, y = make_blobs(30, centers=3, cluster_std=4, random_state=0)
    document = Document(replace(Dataset.of(X, y), classes=("ant", "<b>ee", "cow")))
    views = (ViewState("evaluation", "evaluation", {"on": "cv"}),)
    ui.show(Scene(document, Layout(views=views)))
    view, found = ui.host.view_of("evaluation"), cross_validated(analyse(document))
    for button, name in zip(view.exports, ("matrix.csv", "matrix.svg"), strict=True):
        windows.pick(tmp_path / name)
        ui.push(button)
    header, *rows = rows_of(tmp_path / "matrix.csv")
    assert "cross-validation" in header[0]
    assert header[1:] == [row[0] for row in rows] == ["ant", "<b>ee", "cow"]
    assert [list(map(int, row[1:])) for row in rows] == found.confusion().tolist()
    assert "&lt;b&gt;ee" in (tmp_path / "matrix.svg").read_text("utf-8")


def test_a_regression_has_r_squared_and_a_cross_validated_mse(ui):
    document = Document(MOONS, model=Model("regress", "ridge"))
    ui.show(Scene(document))
    results, X, y = ui.sidebar.results, *MOONS.problem("regress")
    r_squared = metrics.r2_score(y, ui.solution.decision(X))
    assert float(results.details.value("Training R²")) == pytest.approx(r_squared, abs=1e-4)
    shown = next(each for each in results.bars.entries if each.title == "Cross-validated MSE")
    assert shown.value == f"{cross_validated(analyse(document)).error:.3g}"
    assert ui.open_view("evaluation").reading.text().startswith(f"R² {r_squared:.3g},")


def test_the_tuning_view_fits_the_narrowest_sidebar(ui):
    ui.host.open("tuning")
    ui.window.splitter.setSizes([270, 2000, 1])
    ui.settle(queues=(ui.session.fit_queue,))
    assert ui.host.view_of("tuning").width() <= ui.sidebar.width() == 330


def test_points_on_the_boundary_are_owned_up_to_and_one_class_has_no_threshold(ui):
    xor = Dataset.of(np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([0, 0, 1, 1]))
    ui.show(Scene(Document(xor, model=Model(method="logistic"))))
    view = ui.open_view("evaluation")
    assert view.reading.text().startswith("2 of 4 wrong (50.0%), and 2 more with f = 0")
    view.put(threshold=0.3)
    ui.choose(ui.window.model.method, "one-class")
    ui.settle()
    assert view.threshold == 0 and not view.reset.isVisible()


def test_class_weights_that_cannot_act_say_so(ui):
    apart = Dataset.of(np.array([[0.0, 0], [0, 1], [3, 0]]), np.array([0, 0, 1]))
    for C, is_idle in (100.0, True), (0.01, False):
        model = Model(parametrisation="C", strength=C, class_weights="balanced")
        ui.show(Scene(Document(apart, model=model)))
        assert ("a smaller C" in ui.sidebar.results.message.text()) == is_idle
