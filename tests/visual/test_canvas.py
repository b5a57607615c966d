"""What is really on the screen, pixel by pixel."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect

from marginlab.box import Box
from marginlab.document import Layout
from marginlab.solvers.solution import BOUNDED, FREE
from support.driver import pixels_of, rgb, spin

# No reflection or transposition maps this onto itself. Its boundary is 2x + y = 0.5.
SLANT = [(0.6, 0.3), (-0.2, -0.1), (1.5, 1.2), (-1.5, 0.5)], [1, -1, 1, -1]
BARE = Layout(layers={"normal": False, "origin": False})


@pytest.fixture(params=["Light", "Dark"])
def themed(ui, request):
    ui.command(request.param)
    return ui


def test_each_side_has_its_classes_colour(themed):
    themed.load(*SLANT, method="hard-svm", layout=BARE)
    picture = themed.picture()
    spots = [(1.5, -1.5), (-0.2, 1.5), (-1.5, 1.5), (0.5, -1.5), (0.4, 0), (0.1, 0)]
    assert [picture.side(xy) for xy in spots] == [1, 1, -1, -1, 1, -1]


def test_the_boundary_lies_at_f_zero(themed):
    themed.load(*SLANT, method="hard-svm", layout=BARE)
    picture, ink = themed.picture(), themed.store.theme.ink
    for y in (-1.8, -0.9, 0.8, 1.5):
        on_line = ((0.5 - y) / 2, y)
        assert picture.has(ink, on_line, 0)
        assert not picture.has(ink, on_line, 0, shift=(4, 0))
        assert not picture.has(ink, on_line, 0, shift=(-4, 0))


def test_a_vertical_boundary_is_drawn(ui):
    ui.load([(-1, 0), (1, 0)], [-1, 1], method="hard-svm", layout=BARE)
    picture = ui.picture()
    assert all(picture.has(ui.store.theme.ink, (0, y), 0) for y in (-1.9, -0.5, 0.7, 1.6))


def test_margins_pass_through_the_free_support_vectors(ui):
    hidden = {"shading": False, "support": False}
    ui.store.set_layout(layers=hidden)
    ui.settle()
    solution, picture, pixel = ui.solution, ui.picture(), ui.canvas.picture_request.lattice.pixel
    free = np.flatnonzero(solution.kinds == FREE)
    assert len(free) > 4
    for index in free:
        x, label = solution.X[index], solution.y[index]
        steps = np.diag(pixel)
        slope = solution.decision(x + steps) - solution.decision(x - steps)
        along = np.array([-slope[1], slope[0]]) / np.hypot(*slope) * pixel
        colour = ui.store.theme.of_class(label)
        for side in (-1, 1):  # past the marker, and over more than one gap between dashes
            assert any(
                picture.has(colour, x + side * far * along, tolerance=90) for far in range(7, 16)
            )


def test_rings_sit_on_the_support_vectors_and_crosses_on_the_errors(themed):
    xy = [(-1, 0), (1, 0), (-1.7, 1), (1.7, -1), (1.5, 1.5)]
    layers = Layout(layers={**BARE.layers, "slack": False, "band": False})
    themed.load(xy, [-1, 1, -1, 1, -1], parametrisation="C", strength=1.0, layout=layers)
    solution, picture, theme = themed.solution, themed.picture(), themed.store.theme
    assert set(solution.kinds) == {0, 1, 2}
    for spot, kind, margin in zip(xy, solution.kinds, solution.y * solution.values, strict=True):
        turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        ring = np.array(
            [picture.patch(spot, 0, 8.5 * np.array([np.cos(t), np.sin(t)]))[0] for t in turns]
        )
        ground = picture.patch(spot, 0, (0, -13))[0]
        inked = np.linalg.norm(ring - ground, axis=1) > 0.3 * np.linalg.norm(
            rgb(theme.ink) - ground
        )
        assert kind == (FREE if inked.mean() > 0.9 else BOUNDED if inked.mean() > 0.2 else 0)
        assert picture.has(theme.ink, spot, 0, tolerance=40) == (margin <= 0)


def test_classes_differ_in_shape(ui):
    ui.load(
        [(-1, 0), (1, 0)],
        [-1, 1],
        layout=Layout(layers={"shading": False, "support": False, "band": False}),
    )
    picture, theme = ui.picture(), ui.store.theme
    assert picture.has(theme.negative, (-1, 0), 0, shift=(3, 3), tolerance=45)
    assert picture.has(theme.positive, (1, 0), 0, tolerance=5)
    assert not picture.has(theme.positive, (1, 0), 0, shift=(3, 3), tolerance=45)


def test_a_regression_shows_its_curve_and_residuals(ui):
    ui.load([(-1, -1), (0, 1.5), (1, 1)], task="regress", method="least-squares")
    picture, theme = ui.picture(), ui.store.theme
    assert all(picture.has(theme.ink, (x, x + 0.5), 0) for x in (-1.8, -0.4, 0.6))
    assert picture.has(theme.negative, (0, 1), tolerance=170)
    assert picture.side((0.5, 0)) == 0


def test_svr_shows_its_tube_and_rings_its_support_vectors(ui):
    points, layers = [(-1.5, -1), (0, 0.1), (1.5, 1)], {"residuals": False, "origin": False}
    model = {"task": "regress", "method": "svr", "epsilon": 0.4, "strength": 0.1}
    ui.load(points, layout=Layout(layers=layers), **model)
    picture, theme = ui.picture(), ui.store.theme  # the flattest tube is 0.4x ± 0.4
    for edge in (-0.4, 0.4):
        spots = [(x, 0.4 * x + edge) for x in np.linspace(0.5, 0.7, 9)]
        assert any(picture.has(theme.positive, spot, tolerance=90) for spot in spots)
    assert picture.side((-0.7, -0.05)) == 1 and picture.side((-0.7, 0.3)) == 0
    rings = [picture.has(theme.ink, each, shift=(0, 8), tolerance=90) for each in points]
    assert rings == [True, False, True]


def test_the_circle_of_radius_r_and_the_theta_band(ui):
    layers = {"shading": False, "band": False, "radius": True, "theta": True}
    ui.load([(-1.2, 0), (0.9, 1.2)], [-1, 1], method="hard-svm", layout=Layout(layers=layers))
    picture, theme, analysis = ui.picture(), ui.store.theme, ui.runner.analysis
    assert picture.has(theme.faint, (0, -1.5), 3) and not picture.has(theme.faint, (0, -1.3), 3)
    unit = ui.solution.w / ui.solution.norm_w
    on_band = np.array([-0.15, 0.6]) + analysis.theta * unit + np.array([unit[1], -unit[0]])
    assert picture.has(theme.good, on_band, 3)


@pytest.mark.parametrize("width", [2.0, 1e-3, 1e-7])
def test_at_rest_contours_are_within_a_pixel_at_any_zoom(ui, width):
    from scipy.optimize import brentq

    solution = ui.solution
    y = brentq(lambda y: solution.decision(np.array([[0.25, y]]))[0], -0.38, 0, xtol=1e-15)
    ui.canvas.go_to(Box(0.25 - width / 3, 0.25 + width / 2, y - width / 2, y + width / 3))
    ui.settle()
    pixel = ui.canvas.picture_request.lattice.pixel
    paths = ui.runner.frame.picture.outline
    middles = np.vstack([(path[1:] + path[:-1]) / 2 for path in paths])
    slopes = [
        solution.decision(middles + step) - solution.decision(middles - step)
        for step in np.diag(pixel / 2)
    ]
    assert (np.abs(solution.decision(middles)) / np.hypot(*slopes)).max() < 0.5
    assert ui.picture().has(ui.store.theme.ink, (0.25, y), 0)


def test_far_from_the_origin_the_picture_keeps_its_digits(ui):
    far = 1.7e9
    ui.load(
        [(far, 0), (far + 2, 0)],
        [-1, 1],
        box=Box(far - 1, far + 3, -2, 2),
        method="hard-svm",
        layout=BARE,
    )
    assert ui.picture().has(ui.store.theme.ink, (far + 1, 1), 0)
    assert ui.canvas.axes[0].caption == "x₁ − 1700000000"


def test_a_late_result_never_comes_back_after_clear(ui):
    ui.click((0, 0.9))  # its fit is now on the way
    ui.store.edit(
        "Move", ui.document.__class__(ui.document.points.without([0]), model=ui.document.model)
    )
    assert not ui.session.fit_queue.idle
    seen = []
    for signal in (ui.runner.fitted, ui.runner.drawn):
        signal.connect(lambda: seen.append(ui.runner.frame and ui.runner.frame.picture))
    ui.command("Clear")
    ui.run_down()
    assert seen and not any(seen)
    assert [ui.picture().side(xy) for xy in ((-0.5, 0.6), (0.3, -0.6))] == [0, 0]
    assert "Click to add" in ui.canvas.figure.message


def test_nothing_stale_stays_on_the_screen(ui):
    """Items ask for no repaint themselves, and `grab` would hide that by painting everything."""
    for change in (
        lambda: ui.drag(ui.xy[0], (0.3, -0.7)),
        lambda: ui.wheel((0, 0), 2),
        lambda: ui.store.set_layer("theta", True),
        lambda: ui.command("Dark"),
        lambda: ui.command("Clear"),
    ):
        change()
        ui.settle()
        spin()
        area = QRect(ui.canvas.mapTo(ui.window, QPoint()), ui.canvas.size())
        shown = ui.window.screen().grabWindow(ui.window.winId(), *area.getRect()).toImage()
        assert np.array_equal(pixels_of(shown), pixels_of(ui.window.grab().toImage().copy(area)))
