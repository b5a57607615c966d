"""The views of the lectures' geometry: where their pixels are, and that they follow the mouse."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFontMetricsF

from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.document import Layout, Scene, ViewState
from marginlab.frames import PictureRequest, draw
from marginlab.gui.canvas.composition import compose
from marginlab.gui.loss_colours import loss_colour
from marginlab.picture import Lattice
from marginlab.solvers.arrays import unwatched
from support.drawings import DEGENERATE
from support.driver import SQUARE, pixels_of, rgb, wait_until
from support.legends import legend_labels
from support.scenes import drawn, sampled

FOUR = [(-1, -1, -1), (-1.5, 0.5, -1), (1, 1, 1), (1.6, 0.9, 1)]


def opened(ui, document, kind, box=SQUARE, layers=(), **options):
    views = (ViewState(kind, kind, options),)
    ui.show(Scene(document, Layout(box, layers=dict(layers), views=views)))
    ui.settle()
    return ui.host.view_of(kind)


def shows(chart, colour, xy, reach=2, tolerance=60):
    image = chart.viewport().grab().toImage()
    x, y = (chart.mapping.to_pixels(xy)[0] * image.devicePixelRatio()).astype(int)
    patch = pixels_of(image)[y - reach : y + reach + 1, x - reach : x + reach + 1]
    return np.linalg.norm(patch - rgb(colour), axis=2).min() <= tolerance


def place_of(chart, index):
    marks = (m for m in chart.plain.marks if getattr(m, "points", None) is not None)
    return next(m.xy[list(m.points).index(index)] for m in marks if index in m.points)


def test_dragging_w_moves_its_line_and_the_disc_touches_the_fit(ui):
    view = opened(ui, drawn(FOUR, method="hard-svm", offset=False), "weight-space")
    chart, theme, w = view.charts[0], ui.store.theme, ui.solution.w
    assert shows(chart, theme.ink, w) and shows(chart, theme.accent, -w)
    ui.drag(w, (0.5, -0.5), plot=chart)
    ui.settle()
    assert shows(chart, theme.series[4], (0.5, -0.5)) and "y·f < 1" in chart.plain.title
    assert ui.picture().has(theme.series[4], (-1.6, -1.6), 4) and ui.steps == []
    ui.click(w, plot=chart)
    ui.settle()
    assert chart.plain.title.endswith("feasible") and "w" not in view.state.options


def test_weight_space_follows_a_point_before_it_is_released(ui):
    view = opened(ui, drawn([(-1, -1), (0, 0.2), (1, 1)]), "weight-space", system=True)
    ui.press((1, 1))
    ui.move((1, 0))
    wait_until(lambda: view.result.solution.y[2] < 0.1)
    system = view.system.system
    assert shows(view.charts[0], ui.store.theme.ink, np.linalg.solve(system.matrix, system.targets))
    assert view.charts[0].plain.title.endswith("∇ = (0, 0)")
    ui.release((1, 0))
    ui.choose(ui.window.model.kernel, "rbf")
    ui.settle()
    assert "Choose the Linear kernel" in view.charts[0].plain.message


def test_turning_the_direction_drops_the_points_onto_it(ui):
    view = opened(ui, drawn(FOUR, method="hard-svm", offset=False), "projection", angle=0)
    (points, curve), theme = view.charts, ui.store.theme
    assert shows(points, theme.negative, (-1.5, -0.1)) and shows(curve, theme.series[4], (0, 1))
    tip = 0.36 * min(ui.store.lattice.box.width, ui.store.lattice.box.height)
    ui.drag((tip, 0), (0, tip))
    assert view.state.options["angle"] == pytest.approx(90, abs=1)
    assert shows(points, theme.negative, (0.5, -0.1), 4) and "−0.5" in points.plain.title


def test_the_arrows_are_added_one_by_one_until_they_reach_w(ui):
    rows = [(-1, 0.5, -1), (1, 1.5, 1)]
    view = opened(ui, drawn(rows, method="hard-svm"), "sum", terms=0)
    chart, theme, first = view.charts[0], ui.store.theme, 0.4 * np.array([1, 1.5])
    assert not shows(chart, theme.positive, first / 2)
    ui.push(view.control_for["play"])
    wait_until(lambda: "play" not in view.state.options)
    ui.settle()
    assert shows(chart, theme.positive, first / 2) and chart.plain.title == "2 of 2 terms"
    assert shows(chart, theme.negative, (first + ui.solution.w) / 2)


def test_the_product_of_x_and_its_transpose_is_the_gram_matrix(ui):
    view = opened(
        ui, drawn([(1, 0, 1), (-1, 0, -1), (0, 1, 1)], method="fisher"), "kernelise", line=3
    )
    chart, theme = view.charts[0], ui.store.theme
    cells = [mark.box for mark in chart.plain.marks if hasattr(mark, "cells")][-1]
    for column, colour in enumerate((theme.accent, theme.bad, theme.paper)):
        assert shows(chart, colour, (cells.left + (column + 0.5) / 3, 1 / 3), 0, 5)
    view.control_for["line"].setFocus()
    ui.key("Right")
    assert chart.plain.title == "Write K for XX′"


def test_the_dual_can_be_solved_by_hand(ui):
    view = opened(ui, drawn([(-1, 0, -1), (1, 0, 1)], C=1), "play-dual")
    (handles, stairs), theme = view.charts, ui.store.theme

    def ticks():
        return [each for each in view.conditions.text() if each in "✓✗"]

    assert ticks() == ["✓", "✓", "✗"] and handles.plain.title == "Primal 2 ≥ dual 0"
    for index, balance in enumerate("✗✓"):
        x = place_of(handles, index)[0]
        ui.drag((x, 0), (x, 0.51), plot=handles)
        ui.settle()
        assert ticks()[0] == balance
    assert ticks() == ["✓"] * 3 and handles.plain.title == "Primal 0.5 = dual 0.5"
    assert shows(stairs, theme.negative, (1, 0.5), 3)
    view.put(alpha=None)
    ui.push(view.solve)
    ui.settle()
    assert shows(handles, theme.positive, (0.75, 0.5)) and ticks() == ["✓"] * 3


def test_the_lift_raises_the_outer_ring_and_turns_with_the_mouse(ui):
    rows = [(0.2, 0, 1), (-0.2, 0.1, 1), (1.5, 0, -1), (-1.5, 0, -1), (0, 1.5, -1), (0, -1.5, -1)]
    view = opened(ui, drawn(rows), "lift", turn=0, tilt=0, pair=[1, 3])
    chart, theme = view.charts[0], ui.store.theme
    outer = (1 / 1.05, 2 / 1.05**2 - 1)  # the sheet is 5% wider than the points
    assert shows(chart, theme.negative, outer)
    assert chart.plain.title == "⟨φ(x), φ(z)⟩ = 0.39,  k(x, z) = 0.39"
    start = ui.place((-1.4, 0), chart)
    ui.drag(start, start + QPoint(0, 180))
    assert view.state.options["tilt"] == 90 and shows(chart, theme.negative, (0, 1 / 1.05))


def test_one_loss_stands_alone_in_the_colour_that_it_has_among_the_others(ui):
    view = opened(ui, drawn(FOUR, method="fisher"), "losses", loss="hinge")
    hinge, squared = (loss_colour(name, ui.store.theme) for name in ("Hinge", "Squared"))
    assert shows(view.charts[0], hinge, (-1, 2)) and not view.charts[1].isVisible()
    assert not shows(view.charts[0], squared, (-0.5, 2.25))
    assert not view.control.isVisible()
    ui.choose(view.control_for["loss"], "all")
    ui.settle()
    assert view.control.isVisible()
    assert shows(view.charts[0], hinge, (-1, 2), 2, 90)
    assert shows(view.charts[0], squared, (-0.5, 2.25))
    ends = [mark for mark in view.charts[0].plain.marks if getattr(mark, "text", "") == "θ‖w‖"]
    assert ends[0].at == (ui.runner.analysis.theta_level, 0)


def test_the_ridge_system_of_eight_points_is_whole_and_legible(ui):
    view = opened(ui, sampled("blobs", 8, method="fisher"), "dual")
    widget = view.system
    em, metrics = widget.em(widget.width()), QFontMetricsF(ui.store.theme.font(100))
    cells = [cell for block in widget.blocks for column in block for cell in column]
    assert len(cells) == 9 * 11 and em >= 10 and any("−" in cell.text for cell in cells)
    for cell in cells:
        assert metrics.horizontalAdvance(cell.text) / 100 < cell.rect.width()
        assert (
            cell.rect.right() * em <= widget.width() and cell.rect.bottom() * em <= widget.height()
        )


def test_the_legend_tells_two_svms_apart(ui):
    document = drawn(FOUR, C=10)
    opened(ui, replace(document, pinned=drawn(FOUR, C=0.1).model), "compare")
    assert {"Pinned: SVM, C = 0.1", "SVM, C = 10"} <= set(legend_labels(ui.canvas))


def test_squares_and_the_true_curve_on_the_canvas(ui):
    colour, theme = loss_colour("Squared", ui.store.theme), ui.store.theme
    points = drawn([(-1.5, -0.5), (0, 1), (1.5, -0.5)], method="least-squares")
    opened(ui, points, "compare", layers={"squares": True})
    picture = ui.picture()
    assert picture.has(colour, (1, 0.5), 2, tolerance=90) != picture.has(
        colour, (-1, 0.5), 2, tolerance=90
    )
    document = sampled("line", 5, method="ridge", offset=False, norm_bound=1.5, strength=50.0)
    opened(ui, document, "compare", Box(-1.5, 4, -2, 2), {"largest-loss": True})
    picture = ui.picture()
    assert picture.has(colour, (3.5, 1.2), 2) and picture.has(colour, (2.5, 1.5), 2)
    assert picture.has(theme.good, (0.9, 0.63), 5)


@pytest.mark.parametrize(
    "kind", ["weight-space", "projection", "sum", "kernelise", "play-dual", "lift"]
)
def test_a_bad_option_counts_as_absent(ui, kind):
    document = drawn(FOUR, method="fisher" if kind == "kernelise" else "svm")
    plain = opened(ui, document, kind).charts[0].plain
    names = (
        "w",
        "loss",
        "grow",
        "reach",
        "angle",
        "terms",
        "line",
        "alpha",
        "height",
        "pair",
        "chart",
    )
    for bad in ("?", [[1], 2], -1e300):
        figure = opened(ui, document, kind, **dict.fromkeys(names, bad)).charts[0].plain
        assert (figure.title, len(figure.marks)) == (plain.title, len(plain.marks))
        assert figure.title


def test_when_presenting_the_formula_is_whole_above_one_chart(ui):
    view = opened(ui, drawn(FOUR), "play-dual")
    ui.window.appearance.toggle_presenting()
    formula = view.formula
    wait_until(lambda: formula.height() >= formula.heightForWidth(formula.width()) > 50)
    assert [chart.isVisible() for chart in view.charts] == [True, False]
    assert formula.visibleRegion().boundingRect() == formula.rect()


def test_degenerate_points_get_a_picture_or_a_reason(ui):
    for kind, options in (
        ("weight-space", {"ball": True, "chord": True, "system": True, "w": [0, 0]}),
        ("projection", {"squares": True}),
        ("projection", {"both": True}),
        ("sum", {"terms": 1}),
        ("kernelise", {"line": 1}),
        ("play-dual", {"alpha": [1, 0.5]}),
        ("lift", {"pair": [1, 2], "height": 0.5}),
        ("lift", {"feature": "fit"}),
        ("losses", {"loss": "ramp"}),
    ):
        assert pictures_of_degenerate_points(opened(ui, drawn(FOUR), kind, **options)) >= 5


def pictures_of_degenerate_points(view):
    lattice = Lattice(SQUARE, 40, 40)
    layout, shown = Layout(layers={"squares": True, "largest-loss": True}), 0
    models = {"method": "svm"}, {"method": "hard-svm", "offset": False}, {"method": "fisher"}
    for xy, labels in DEGENERATE.values():
        documents = [drawn(np.column_stack([xy, labels]), **model) for model in models]
        for document in (*documents, drawn(xy)):
            frame = draw(analyse(document), PictureRequest(lattice))
            context = replace(view.context, document=document, frame=frame)
            job = view.job(frame, view.state)
            try:
                result = job and job.function(*job.arguments, progress=unwatched)
            except ValueError as refusal:
                assert type(refusal) is ValueError and str(refusal).endswith(".")
                continue
            compose(context, layout, list(filter(None, [view.overlay(context, result)])))
            for figure in view.figures(context, result):
                assert figure.message or (0 < figure.box.width * figure.box.height < np.inf)
                shown += bool(figure.marks)
    return shown


def test_the_objective_to_beat_is_in_the_notations_form(ui):
    view = opened(ui, drawn([(-1, 0, -1), (1, 0, 1)], C=2), "beat")
    assert view.numbers.cells[1][::2] == ["Objective, C form", "0.5"]  # ½‖w‖², with w = (1, 0)
    ui.store.set_layout(notation="course-a")
    assert view.numbers.cells[1][::2] == ["Objective, γ form", "0.125"]  # γ = 1/2nC
