"""What a newcomer meets: real data, named sliders, other spellings, and nothing stale."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

from marginlab import lessons
from marginlab.dataset import Roles
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import REG_C

XOR = [(1, 1), (-1, -1), (1, -1), (-1, 1)]


def open_real_data(ui, title):
    menu = ui.window.commands.menus["Open Real Data"]
    menu.aboutToShow.emit()
    next(each for each in menu.actions() if each.text() == title).trigger()
    ui.settle()


def title(ui):
    return ui.window.windowTitle().partition("[*]")[0]


def test_the_penguins_open_in_one_step_with_their_credit(ui):
    open_real_data(ui, "Palmer penguins")
    assert ui.document.points.label_column == "species" and not ui.window.toasts.cards
    assert ui.runner.analysis.scores.train < 0.05 and not ui.window.isWindowModified()
    assert ui.window.note.isVisible() and "Gorman" in ui.document.note


def test_the_title_and_the_credit_go_with_the_points(windows):
    ui = windows.open(Path("iris"))
    ui.command("Centre")
    assert title(ui) == "Iris"
    ui.command("Clear")
    ui.click(ui.spot_in(ui.canvas))
    assert title(ui) == "Untitled" and not ui.window.note.isVisible()
    ui.choose(ui.window.population.chooser, "rings")
    assert title(ui) == "Rings"
    for _ in range(3):
        ui.command("Undo")
    assert title(ui) == "Iris" and ui.window.note.isVisible()
    ui.store.revise("Note", note="Mine")
    QGuiApplication.clipboard().setText("0,0,-1\n1,1,1\n")
    ui.command("Paste Points")
    ui.settle()
    assert (title(ui), ui.document.note) == ("Untitled", "Mine")


def test_a_scene_with_a_file_keeps_its_name_and_note(windows):
    ui = windows.open(lessons.data_sets()["iris"].path)
    ui.command("Clear")
    assert title(ui) == "iris.mlab" and "Fisher" in ui.document.note


def test_the_advice_to_standardise_goes_when_it_no_longer_holds(ui, tmp_path):
    (tmp_path / "pay.csv").write_text("20,30000,-1\n25,80000,-1\n45,40000,1\n50,90000,1\n")
    for remedy in (ui.window.model.standardize.click, lambda: ui.command("Clear")):
        ui.window.opening.open(tmp_path / "pay.csv")
        ui.settle()
        ui.command("Centre")
        assert any("scales" in each for each in ui.window.toasts.cards)
        remedy()
        assert not ui.window.toasts.cards


def test_every_slider_has_a_word_and_the_width_can_be_typed_as_gamma(ui):
    for each in ui.window.findChildren(ParameterSlider):
        assert max(map(len, each.name.text().split())) >= 4, each.name.text()
    model = ui.window.model
    assert model.gamma.field.text() == "3.125"
    for kernel, theirs in (("rbf", rbf_kernel), ("laplacian", laplacian_kernel)):
        ui.choose(model.kernel, kernel)
        ui.type_in(model.gamma.field, "7")
        ui.settle()
        assert ui.solution.space.gram(ui.xy) == pytest.approx(theirs(ui.xy, gamma=7))
        assert model.gamma.field.text() == "7" and ui.document.model.strength == 10
    ui.type_in(model.gamma.field, "0")
    assert model.gamma.field.text() == "7" and "gamma must" in next(iter(ui.window.toasts.cards))
    ui.choose(model.kernel, "poly")
    assert not model.gamma.isVisible()


def test_the_call_on_show_makes_the_fit_on_show(ui):
    model, panel = ui.window.model, ui.window.sklearn
    assert not panel.isVisible()
    ui.choose(model.method, "logistic")
    ui.settle()
    ui.push(model.strengths.holds[REG_C])
    ui.type_in(model.sliders[REG_C].field, "4")
    ui.settle()
    assert panel.isVisible() and "LogisticRegression(C=4," in panel.call.text()
    panel.copy.click()
    script, scope = QGuiApplication.clipboard().text(), {"X": ui.xy, "y": ui.solution.y}
    exec(script, scope)
    assert panel.call.text() in script
    assert scope["model"].decision_function(ui.xy) == pytest.approx(ui.solution.values, abs=1e-4)


def test_w_of_zero_is_explained(ui):
    message = ui.sidebar.results.message
    for model, advice in (
        ({}, "another kernel"),
        ({"method": "logistic"}, "another kernel"),
        ({"method": "l1-svm"}, "smaller λ"),
        ({"task": "regress", "method": "svr", "epsilon": 2.0}, "smaller ε"),
    ):
        ui.load(np.array(XOR) + 0.3, [1, 1, -1, -1], **model)
        assert message.isVisible() and "w = 0" in message.text() and advice in message.text()
    ui.load(XOR, [1, 1, -1, -1], method="one-class", kernel="rbf")  # f is level, but w is not 0
    assert not message.isVisible()
    assert ui.sidebar.results.details.value("Training outliers").startswith("0 of 4")


def test_the_first_screen_is_brief_until_more_is_asked_for(windows):
    ui = windows.open()
    results = ui.sidebar.results
    assert [each.topic for each in results.bars.entries if each.verdict] == [
        "margin-l2",
        "compression",
    ]
    tucked = results.key, results.details, results.absent, ui.window.model.tune
    assert not any(each.isVisible() for each in tucked)
    assert not any(
        each.verticalScrollBar().maximum() for each in (ui.window.controls, ui.sidebar.widget(0))
    )
    ui.push(results.detail)
    results.more.heading.click()
    assert results.bars.entry("witness")
    ui.window.close()
    results = windows.open().sidebar.results
    assert results.bars.entry("witness") and results.details.isVisible()


def test_points_that_are_copied_and_pasted_keep_their_roles_and_weights(ui):
    open_real_data(ui, "Iris")
    points = ui.document.points.reweighted(np.arange(5), 3.0)
    for task, method in (("classify", "svm"), ("regress", "ridge")):
        before = replace(points, roles=Roles(3, 1, (0, 2, 3)))
        ui.store.revise("Edit", points=before, model=Model(task, method))
        ui.command("Copy Points")
        ui.command("Clear")
        assert (ui.document.points.columns, ui.document.points.roles) == (
            before.columns,
            before.roles,
        )
        ui.command("Paste Points")
        ui.settle()
        after = ui.document.points
        assert np.array_equal(after.plane, before.plane) and ui.document.model.method == method
        assert all(map(np.array_equal, after.problem(task), before.problem(task)))
        assert np.array_equal(after.weights, before.weights)
