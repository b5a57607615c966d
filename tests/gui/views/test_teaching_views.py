import numpy as np
import pytest
from PySide6.QtCore import QPoint

from marginlab import lessons
from marginlab.analysis import analyse
from marginlab.gui.figure.marks import Markers
from marginlab.gui.views.host import VIEWS
from marginlab.populations import SIZE
from marginlab.solvers.kernels import SIGMA
from support.driver import wait_until

SIX = [(-1, -1), (-1, 1), (-1.6, 0.2), (1, -1), (1, 1), (1.5, 0)], [-1, -1, -1, 1, 1, 1]


def place_of(chart, index):
    for mark in chart.plain.marks:
        if isinstance(mark, Markers) and mark.points is not None and index in mark.points:
            return mark.xy[list(mark.points).index(index)]
    raise AssertionError("the point is not on the chart")


def cell(grid, name, column):
    return next(line[column] for line in grid.cells if line[0] == name)


def test_compare_shows_fisher_swinging_while_the_svm_stays(ui):
    ui.load(*SIX, strength=0.1)
    view = ui.open_view("compare")
    ui.push(view.pin)
    ui.choose(ui.window.model.method, "fisher")
    ui.settle()
    before = [cell(view.numbers, "w", column) for column in (1, 2)]
    ui.drag((1.5, 0), (1.9, 1.9))
    ui.settle()
    assert cell(view.numbers, "Method", 1) == "SVM"
    assert ui.runner.analysis.pinned.w == pytest.approx([1, 0], abs=1e-9)
    assert cell(view.numbers, "w", 2) != before[1]
    assert ui.runner.frame.pinned.outline


def test_a_point_picked_on_a_chart_lights_up_everywhere(ui):
    ui.load(*SIX, method="logistic")
    chart = ui.open_view("losses").charts[1]
    ui.click(place_of(chart, 2), plot=chart)
    assert ui.store.selection.tolist() == [2]
    assert ui.picture().has(ui.store.theme.accent, SIX[0][2], 1, shift=(11, 0), tolerance=110)
    multipliers = ui.open_view("dual").charts[1]
    assert multipliers.figure.marks[0].xy.tolist() == [place_of(multipliers, 2).tolist()]


def test_dragging_the_theta_line_fixes_theta_in_one_step(ui):
    ui.load(*SIX)
    chart = ui.open_view("losses").charts[1]
    ui.drag((ui.runner.analysis.theta, 0.1), (0.5, 0.1), plot=chart)
    ui.settle()
    assert ui.document.bounds.theta == ui.runner.analysis.theta == 0.5
    assert ui.steps == ["Change θ"]


def test_a_click_on_the_sweep_adopts_a_value_and_keeps_the_curves(ui):
    view = ui.open_view("sweep")
    ui.choose(view.over, SIGMA.name)
    ui.settle()
    curves = view.result
    ui.click((0.5, 0.1), plot=view.charts[0])
    ui.settle()
    assert ui.document.model.value(SIGMA) == 0.5 and view.result is curves
    swept = curves.curve("compression").values[list(curves.values).index(0.5)]
    assert ui.runner.analysis.bounds["compression"].value == pytest.approx(swept)
    ui.key("R")
    ui.settle()
    assert view.result is not curves


def test_coin_flips_settle_below_the_trace_bound(ui):
    ui.load(*SIX)
    view = ui.open_view("coins")
    for _ in range(8):
        ui.push(view.flip_many)
    ui.settle()
    flips, _ = view.result
    assert len(flips.correlations) == 801 and flips.running_mean[-1] < flips.chain.trace
    assert view.charts[1].isVisible()
    picture = ui.picture()
    for xy, sign in zip(ui.xy, flips.signs, strict=True):
        assert picture.has(ui.store.theme.of_class(sign), xy, 0, tolerance=10)


def test_the_dual_writes_out_a_system_that_checks_by_hand(ui):
    ui.load([(-1, 0), (0, 1), (1, 0.5)], task="regress", method="ridge", kernel="rbf", sigma=1.0)
    view = ui.open_view("dual")
    written = view.system.accessibleDescription().replace("−", "-")
    numbers = np.array([line.split() for line in written.split(";")], dtype=float)
    system, unknowns = np.delete(numbers, -2, axis=1), numbers[:, -2]
    assert system[:, :-1] @ unknowns == pytest.approx(system[:, -1], abs=0.01)
    assert view.numbers.value("Primal") == view.numbers.value("Dual")
    ui.click((0, 1))
    ui.settle()
    peak = ui.solution.coefficients[1]
    assert ui.picture().has(ui.store.theme.accent, (1.3, peak * np.exp(-(1.3**2) / 2)))


def test_a_hand_placed_line_can_match_the_optimum_but_not_beat_it(ui):
    ui.load(*SIX, method="hard-svm")
    view = ui.open_view("beat")
    for end, to in enumerate([(0.2, -1.7), (-0.3, 1.7)]):
        ui.drag(view.handles[end], to)
    ui.settle()
    assert view.result.yours.objective > 1.2 * view.result.best.objective
    for end, to in enumerate([(0, -1.7), (0, 1.7)]):
        ui.drag(view.handles[end], to)
    ui.settle()
    assert view.result.yours.smallest_margin == pytest.approx(1, abs=0.02)
    assert ui.steps == []


def test_repeating_shows_progress_and_can_be_cancelled_and_run_again(ui):
    size = ui.window.population.sliders[SIZE].field
    ui.type_in(size, "3000")
    ui.sidebar.host.open("repeat")
    view, status = ui.host.view_of("repeat"), ui.window.status
    wait_until(status.cancel.isVisible)
    ui.push(status.cancel)
    ui.settle()
    assert view.result is None and "cancelled" in view.charts[0].plain.message
    ui.type_in(size, "20")
    ui.settle()
    assert cell(view.tallies, "Compression", 2) == "0 of 200"
    assert len(ui.store.overlays["repeat"].marks[0].paths) >= 200


def test_leave_one_out_fits_are_overlaid(ui):
    ui.command("Overlay Leave-One-Out Fits")
    ui.settle()
    outlines = [each for each in ui.canvas.result.outlines if each]
    assert len(outlines) == len(ui.solution.support)
    assert "Left out" in ui.canvas.figure.footnote


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_copes_with_nothing_to_show(ui, name):
    for points, model in (
        ((), {}),
        ([(1, 1)], {}),
        ([(1, 1), (1, 1)], {"task": "regress", "method": "lasso"}),
    ):
        ui.load(points, **model)
        figure = ui.open_view(name).charts[0].plain
        assert figure.marks or figure.message not in ("", "Working…")


def test_every_lesson_opens_with_its_view_and_fits_the_screen(ui):
    for entry in (each for course in lessons.courses() for each in course.entries):
        ui.window.course.open(0, [entry])
        ui.settle()
        assert ui.solution.status == analyse(entry.scene().document).solution.status != "inexact"
        assert tuple(view.state for view in ui.host.views) == entry.scene().layout.views
        assert (ui.window.width(), ui.window.height()) == (1280, 720)
        text = ui.window.note.text
        assert (
            text.mapTo(ui.window, QPoint(0, text.height())).y()
            <= ui.canvas.mapTo(ui.window, QPoint()).y()
        )
