"""A student's first jobs: real data in its own units, class weights, and one class."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from sklearn.svm import SVR

from marginlab.gui.figure.captions import Caption
from marginlab.gui.state.overlay import Overlay
from marginlab.solvers.kernels import SIGMA


def test_svr_starts_in_the_units_of_the_data_and_a_population_in_its_own(windows, tmp_path):
    x = np.linspace(0, 50, 40)
    y = 100 * np.sin(x / 8)
    np.savetxt(tmp_path / "wave.csv", np.column_stack([x, y]), delimiter=",")
    ui = windows.open(tmp_path / "wave.csv")
    panel = ui.window.model
    ui.choose(panel.method, "svr")
    ui.choose(panel.kernel, "rbf")
    ui.settle()
    gamma = 0.5 / ui.document.model.value(SIGMA) ** 2
    reference = SVR(C=100, epsilon=10, gamma=gamma, tol=1e-8).fit(x[:, None], y)
    assert ui.solution.values == pytest.approx(reference.predict(x[:, None]), abs=1e-2)
    ui.choose(ui.window.population.chooser, "unbalanced")
    assert ui.document.model.value(SIGMA) < 1


def test_the_objective_shows_the_weights_and_their_section_comes_into_sight(ui, monkeypatch):
    window, shown = ui.window, []
    ui.choose(window.population.chooser, "unbalanced")
    monkeypatch.setattr(window.model.formula, "show_lines", lambda lines, _: shown.append(lines[0]))
    window.resize(1280, 560)
    ui.settle()
    section = window.sections[2]
    window.controls.ensureWidgetVisible(section.heading, 0, 0)
    ui.push(section.heading)
    assert window.classes.visibleRegion().boundingRect() == window.classes.rect()
    for weighting in ("balanced", "none"):
        ui.choose(window.classes.weighting, weighting)
        assert (r"\sum_i v_i" in shown[-1]) == (weighting == "balanced")


def test_one_class_has_false_alarms_and_no_errors(ui):
    ui.choose(ui.window.population.chooser, "moons")
    ui.choose(ui.window.model.kernel, "rbf")
    ui.choose(ui.window.model.method, "one-class")
    ui.run_down()
    results = ui.sidebar.results
    titles = [each.title for each in results.bars.entries[:3]]
    assert titles == [f"{each} points outside" for each in ("New", "Training", "Left-out")]
    assert "rounding" in results.statement.text() and "η" not in results.statement.text()
    ui.open_view("evaluation")
    assert "New points outside" in [tile.caption for tile in ui.window.headline.tiles]


def test_clear_keeps_the_names_of_all_the_classes(windows):
    ui = windows.open(Path("iris"))
    names = ui.document.points.classes
    assert ui.sidebar.results.bars.entry("Bounds")  # alone, they are tighter than nothing
    ui.command("Clear")
    ui.click(ui.spot_in(ui.canvas))
    ui.settle()
    assert len(names) == 3 and ui.document.points.classes == names


def test_a_footnote_keeps_clear_of_the_points(ui):
    for side in (1, -1):
        ui.load([(0, 0), (0.5, 0)], [-1, 1])
        corner = ui.canvas.frame.topRight() if side > 0 else ui.canvas.frame.bottomRight()
        spot = corner + QPointF(-25, 15 * side)
        ui.click(ui.canvas.mapping.to_data(spot))
        ui.store.lay_over("test", Overlay(remark="A remark"))
        ui.run_down()
        ui.picture()
        (note,) = (
            each
            for each in ui.canvas.scene().items()
            if isinstance(each, Caption) and "A remark" in each.toPlainText()
        )
        assert (note.y() - ui.canvas.frame.center().y()) * side > 0
