"""Course A's fits, presented in the real window: the drags that its steps ask for."""

from PySide6.QtCore import Qt

from support.lessons import at_step


def presented(ui, lesson, step):
    ui.show(at_step("course-a", lesson, step).scene)
    ui.key("P")
    ui.window.setWindowState(Qt.WindowNoState)
    ui.window.resize(1280, 720)
    ui.settle()
    return ui.window.sidebar.host.views[0]


def test_w_is_dragged_down_the_bowl_until_the_gradient_is_0(ui):
    view = presented(ui, "01-", "The objective is a bowl")
    chart = view.charts[0]
    assert not chart.plain.title.endswith("∇ = (0, 0)")
    ui.drag(view.state.options["w"], view.result.fit, plot=chart)
    ui.settle()
    assert chart.plain.title.endswith("∇ = (0, 0)")


def test_a_handle_levels_the_beam_and_page_down_solves_the_dual(ui):
    view = presented(ui, "06-", "The gradient of L is 0")
    chart, last = view.charts[0], 5.5 / 6
    assert not view.result.balanced
    ui.drag((last, 0), (last, 1), plot=chart)
    ui.settle()
    assert view.result.balanced
    ui.key("PgDown")
    ui.settle()
    before = view.result.dual
    ui.drag((last, 0.2), (last, 0.7), plot=chart)
    ui.settle()
    assert view.result.balanced and view.result.dual > before
    ui.key("PgDown")
    ui.settle()
    assert " = dual" in view.charts[0].plain.title


def test_the_canvas_makes_room_for_the_numbers_of_the_next_step(ui):
    presented(ui, "04-", "f is a sum of bumps")
    ui.key("PgDown")
    ui.settle()
    assert ui.canvas.mapping.frame.bottom() < ui.canvas.height()
