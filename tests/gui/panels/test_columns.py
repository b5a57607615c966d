"""Tables with other than two columns: the panel, slices, one input, and the table of points."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from marginlab.dataset import Dataset, Roles
from marginlab.document import Document, Scene
from marginlab.gui.figure.axis import DateScale, scales_of
from marginlab.gui.figure.export import as_bytes
from marginlab.gui.figure.marks import Scale
from marginlab.gui.views.host import VIEWS
from support.drawings import model_of
from support.driver import wait_until


def table(roles=None, classes=("no", "yes")):
    values = np.random.default_rng(0).normal(size=(40, 4)).round(2) + np.array([0, 0, 5, 10])
    labels = np.argsort(np.argsort(values @ (1, 1, 1, 0))) * len(classes) // 40
    points = replace(Dataset.of(values, labels), columns=tuple("abcd"), classes=classes)
    return replace(points, roles=roles or Roles())


def click(ui, button):
    """With the mouse, once the panel has taken its shape."""
    wait_until(lambda: ui.window.childAt(ui.spot_in(button)) is button)
    ui.move(ui.spot_in(button))
    ui.push(button)


def marks(ui, label):
    return [each for each in ui.canvas.figure.marks if getattr(each, "label", "") == label]


def test_one_click_plots_another_column_and_undo_brings_the_first_back(ui):
    assert not ui.window.columns_section.isVisible()
    ui.show(Scene(Document(table())))
    rows, first = ui.window.columns.rows, ui.canvas.mapping.box
    click(ui, rows[3].up)
    ui.settle()
    assert np.array_equal(ui.xy, table().values)
    assert np.array_equal(ui.solution.X, ui.xy[:, [0, 3]])
    assert ui.canvas.figure.y.label == "d" and ui.canvas.mapping.box.bottom > 5
    click(ui, rows[3].across)
    assert ui.document.points.roles == Roles(3, 0)
    ui.key("Ctrl+Z")
    ui.key("Ctrl+Z")
    assert ui.document.points == table() and ui.canvas.mapping.box == first
    assert [each.up.isChecked() for each in rows] == [False, True, False, False]


def test_a_slice_follows_its_sliders_and_keeps_the_whole_fits_support_vectors(ui):
    ui.show(Scene(Document(table())))
    panel = ui.window.columns
    ui.choose(panel.inputs, "all")
    ui.store.revise("σ", model=model_of(kernel="rbf", sigma=2.0, strength=0.1))
    ui.type_in(panel.rows[2].field, "5.5")
    ui.window.controls.ensureWidgetVisible(panel.rows[3].slider)
    ui.drag(*(ui.spot_in(panel.rows[3].slider, share) for share in (0.5, 0.7)))
    ui.settle()
    held = [5.5, ui.store.layout.cuts[3]]
    assert held[1] > np.median(ui.xy[:, 3])
    reference = SVC(C=10, gamma=1 / 8, tol=1e-9).fit(ui.xy, ui.document.points.signs)
    boundary = np.vstack(marks(ui, "Boundary")[0].paths)
    on_it = np.column_stack([boundary, np.tile(held, (len(boundary), 1))])
    assert np.abs(reference.decision_function(on_it)).max() < 1e-3
    rings = np.vstack([marks(ui, name)[0].xy for name in ("Free SV", "Bounded SV")])
    assert sorted(rings.tolist()) == sorted(ui.xy[reference.support_, :2].tolist())
    assert b"A slice of the fit to 4 inputs" in as_bytes(ui.canvas.page(), ".svg")
    ui.click((1.9, -1.9))
    assert ui.xy[-1, 2:].tolist() == held
    ui.drag(ui.xy[0, :2], (-2, 2))
    assert ui.xy[0] == pytest.approx([-2, 2, *table().values[0, 2:]], abs=0.03)
    ui.command("Clear")
    ui.click((1, 1))
    assert ui.document.points.columns == tuple("abcd") and ui.xy[0, 2:].tolist() == held


def test_one_input_shows_the_chance_of_plus_one_and_heights_choose_classes(ui):
    model = model_of(method="logistic", strength=1.0)
    ui.show(Scene(Document(table(), model=model)))
    click(ui, ui.window.columns.label_up)
    ui.settle()
    X, y = ui.xy[:, :1], ui.document.points.labels
    reference = LogisticRegression(C=1 / np.log(2), tol=1e-10).fit(X, y)
    ((x, height),) = (path.T for path in marks(ui, "Chance of +1")[0].paths)
    assert (height + 1) / 2 == pytest.approx(reference.predict_proba(x[:, None])[:, 1], abs=1e-4)
    threshold = -reference.intercept_[0] / reference.coef_[0, 0]
    assert marks(ui, "Boundary")[0].paths[0][:, 0] == pytest.approx(threshold, abs=1e-3)
    axis = ui.canvas.axes[1]
    assert (axis.caption, axis.tickStrings([-1, 0, 1], 1, 50)) == (
        "chance of yes",
        ["0%", "50%", "100%"],
    )
    assert "different scales" not in ui.canvas.figure.footnote
    ui.click((1.0, -0.6))
    assert ui.document.points.plane[-1] == pytest.approx([1, -1], abs=0.02)
    ui.store.select(np.empty(0, int))
    ui.drag(ui.document.points.plane[-1], (0.5, 0.7))
    assert ui.document.points.plane[-1] == pytest.approx([0.5, 1], abs=0.02)


def test_views_say_what_they_lack_and_the_others_run(ui):
    ui.show(Scene(Document(table(Roles(inputs=(0, 1, 2, 3))))))
    assert "this is a slice" in ui.open_view("beat").charts[0].figure.message
    assert not ui.store.overlays
    assert ui.open_view("coins").charts[0].figure.marks and ui.store.overlays
    ui.show(Scene(Document(table(classes=("p", "q", "r")))))
    assert "these points have 3" in ui.open_view("coins").charts[0].figure.message
    one_input = Document(table(Roles(up=None)))
    assert "only one is plotted" in VIEWS["lift"].needs.unmet(one_input)


def test_weights_are_named_and_unequal_inputs_bring_an_offer(ui):
    points = table()
    ui.show(Scene(Document(replace(points, values=points.values * (1, 1, 1, 100)))))
    panel = ui.window.columns
    assert not panel.standardise.isVisible()
    ui.choose(panel.inputs, "all")
    assert panel.standardise.isVisible()
    panel.standardise.click()
    ui.settle()
    assert ui.solution.model.standardize and not panel.standardise.isVisible()
    assert float(ui.sidebar.results.details.value("w of c")) == pytest.approx(
        ui.solution.w[2], 1e-3
    )


def test_dates_stay_with_their_column():
    points = replace(table(Roles(3, 0)), dated=(3,))
    assert [type(each) for each in scales_of(Document(points))] == [DateScale, Scale]


def test_a_sample_is_of_the_plane(ui):
    ui.show(Scene(Document(table(Roles(2, 0, (0, 1, 2))))))
    ui.window.population.use_drawing()
    assert ui.document.points.columns == ("c", "a") and ui.xy[:, 0].mean() > 4
    swapped = replace(ui.document.points, roles=Roles(1, 0))
    assert ui.document.provenance and replace(ui.document, points=swapped).provenance is None


def test_the_table_of_points_edits_every_column_the_class_and_the_weight(ui):
    ui.show(Scene(Document(table(classes=("cat", "cow", "dog")))))
    ui.key("T")
    model = ui.sidebar.points.model
    titles = [model.headerData(k, Qt.Horizontal, Qt.DisplayRole) for k in range(7)]
    assert titles == [*"abcd", "label", "weight", "predicted"]
    for column, text, is_taken in (
        (3, "7.5", True),
        (4, "D", True),
        (4, "c", False),
        (5, "2", True),
        (5, "0", False),
    ):
        assert model.setData(model.index(1, column), text) == is_taken
    points = ui.document.points
    assert (points.values[1, 3], points.labels[1], points.weights[1]) == (7.5, 2, 2)
    assert model.data(model.index(1, 4), Qt.DisplayRole) == "dog"


def test_the_picture_is_traced_anew_when_longer_names_narrow_the_frame(ui):
    points = replace(Dataset.of(np.arange(6.0)[:, None], [0, 0, 1, 1, 2, 2]), classes=tuple("abc"))
    ui.show(Scene(Document(points)))
    before = ui.runner.frame.picture.lattice.width
    ui.store.revise("Rename", points=replace(points, classes=("a", "b", "a longer name")))
    ui.settle()
    assert ui.runner.frame.picture.lattice.width == round(ui.canvas.frame.width()) < before


def test_no_row_moves_when_an_input_is_ticked(ui):
    points = table()
    ui.show(Scene(Document(replace(points, values=points.values * [1, 1, 1000, 1]))))
    panel = ui.window.columns
    before = [each.mapTo(ui.window, QPoint()) for each in panel.rows]
    panel.rows[2].fitted.click()
    ui.settle()
    assert panel.rows[2].slider.isVisible() and panel.standardise.isVisible()
    assert [each.mapTo(ui.window, QPoint()) for each in panel.rows] == before
