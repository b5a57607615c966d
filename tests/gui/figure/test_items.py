"""Each kind of mark is drawn by pyqtgraph's item for it, at the right place."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from marginlab.box import Box
from marginlab.gui.figure import items, sprites
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Markers,
    Raster,
    Rule,
    Segments,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.theme import DARK, LIGHT
from support.driver import pixels_of, rgb

RED, BLUE, WHITE = "#ff0000", "#0000ff", "#ffffff"
BOX = Box(0, 10, 0, 10)
DOT, THICK = Symbol("circle", 9, RED), Stroke(RED, 4)
SLANT = np.array([[1.0, 6.0], [3.0, 8.0]])
# Only the top left cell is red: no flip or transposition keeps it there.
CELLS = np.array([[0, 0, 0], [1, 0, 0]], dtype=np.uint8)
AT_2_7 = [
    (Raster(BOX, CELLS, [0xFFFFFFFF] + [0xFFFF0000] * 255, smooth=False), pg.ImageItem),
    (Lines([SLANT], THICK), pg.PlotCurveItem),
    (Segments(SLANT[:1], SLANT[1:], THICK), pg.PlotCurveItem),
    (Areas([np.array([[1.0, 6], [3, 6], [2, 9]])], RED), pg.PlotCurveItem),
    (Markers(np.array([[2.0, 7.0]]), DOT), pg.ScatterPlotItem),
    (Rule("x", 2, THICK), pg.InfiniteLine),
    (Rule("y", 7, THICK), pg.InfiniteLine),
    (Text((2, 7), "███", RED), pg.TextItem),
]
EVERY_KIND = [mark for mark, _ in AT_2_7]


def screen(plot):
    return pixels_of(plot.grab().toImage())


def is_at(plot, colour, xy):
    x, y = (plot.mapping.to_pixels(xy)[0] * plot.devicePixelRatioF()).astype(int)
    return np.linalg.norm(screen(plot)[y, x] - rgb(colour)) < 60


def drawn(plot):
    """The marks' visible items."""
    pool = next(item for item in plot.items() if isinstance(item, items.ItemPool))
    return [item for item in pool.childItems() if item.isVisible()]


@pytest.mark.parametrize("draft", [False, True])
@pytest.mark.parametrize(("mark", "kind"), AT_2_7)
def test_a_mark_is_drawn_in_its_place_by_pyqtgraphs_item(plot_of, mark, kind, draft):
    plot = plot_of(Figure([mark], box=BOX, draft=draft))
    (item,) = drawn(plot)
    assert isinstance(item, kind)
    assert is_at(plot, RED, (2, 7))
    assert all(is_at(plot, WHITE, xy) for xy in ((8, 3), (7, 2)))
    assert is_at(plot, RED, (2, 3)) == (isinstance(mark, Rule) and mark.axis == "x")
    assert is_at(plot, RED, (8, 7)) == (isinstance(mark, Rule) and mark.axis == "y")


def test_later_marks_are_in_front_when_items_are_reused(plot_of):
    dot, line = Markers(np.array([[2.0, 7.0]]), DOT), Lines([SLANT], Stroke(BLUE, 4))
    plot = plot_of(Figure([dot, line], box=BOX))
    assert is_at(plot, BLUE, (2, 7))
    plot.show_figure(Figure([line, dot], box=BOX), LIGHT)
    assert is_at(plot, RED, (2, 7))


def test_only_the_marks_that_changed_are_updated(plot_of, monkeypatch):
    def figure(x):
        marks = [Markers(np.array([[at, 5.0], [np.nan, 0]]), DOT) for at in (1, x, 9)]
        return Figure(marks, box=BOX)

    plot, updated, draw = plot_of(figure(4)), [], items.MarkersItem.draw
    before = drawn(plot)
    monkeypatch.setattr(
        items.MarkersItem, "draw", lambda item, *rest: updated.append(item) or draw(item, *rest)
    )
    for x in (5, 6):  # two figures before one paint
        plot.show_figure(figure(x), LIGHT)
    assert is_at(plot, RED, (6, 5)) and is_at(plot, WHITE, (4, 5))
    assert drawn(plot) == before and updated == [before[1]]


def test_a_reused_plot_looks_like_a_fresh_one(plot_of):
    random, plot = np.random.default_rng(0), plot_of(Figure())
    others = [
        Markers(random.uniform(0, 10, (30, 2)), Symbol("square", 7, BLUE), "Squares"),
        Markers(np.array([[99.0, 99.0]]), DOT),
        Lines([SLANT + 3], Stroke(BLUE, 2, "dashed"), "Dashes"),
        Rule("x", 99, THICK),
        Text((99, 99), "far", BLUE),
    ]
    marks = [*EVERY_KIND, *others]
    for turn in range(25):
        chosen = [marks[each] for each in random.permutation(len(marks))[: random.integers(9)]]
        words = {name: random.choice(["", name]) for name in ("title", "message", "footnote")}
        figure = Figure(chosen, box=Box(0, 10 + turn % 2, 0, 10), draft=turn % 3 == 0, **words)
        theme, size = (LIGHT, DARK)[turn // 5 % 2], (500 + 20 * (turn // 4), 400)
        plot.show_figure(replace(figure, draft=False), theme)  # lets the legend's band settle
        plot.resize(*size)
        plot.show_figure(figure, theme)
        assert np.array_equal(screen(plot), screen(plot_of(figure, size, theme))), turn


def test_what_is_far_away_or_not_a_number_leaves_no_trace(plot_of):
    far = np.array([[1e200, 1e200], [2e200, 1e200], [np.nan, np.inf]])
    marks = [
        Raster(Box(-1e9, 1e9, -1e9, 1e9), CELLS, [0xFFFF0000] * 256),
        Lines([far], THICK),
        Lines([far], Stroke("#80ff0000", 2, "dashed")),
        Areas([np.array([[1e5, 1e5], [2e5, 1e5], [1e5, 2e5]]), np.empty((0, 2))], RED),
        Markers(far, DOT),
        *(Rule(axis, at, THICK) for axis in "xy" for at in (1e200, np.nan, -np.inf)),
        *(Text(tuple(at), "w", RED) for at in far),
    ]
    assert np.array_equal(screen(plot_of(Figure(marks, box=BOX))), screen(plot_of(Figure(box=BOX))))


def test_an_enormous_area_fills_its_part_of_the_frame(plot_of):
    plot = plot_of(
        Figure([Areas([np.array([[-1e6, -1e6], [1e6, 1e6], [-1e6, 1e6]])], RED)], box=BOX)
    )
    assert is_at(plot, RED, (2, 7)) and is_at(plot, WHITE, (7, 2))


def test_a_crowd_is_sprites_that_look_like_the_stock_item_they_fall_back_to(plot_of, monkeypatch):
    xy = np.random.default_rng(0).uniform(0, 10, (items.CROWD + 1, 2))
    symbol = Symbol("square", 5, BLUE, Stroke(RED, 0.8))
    (fewer,) = drawn(plot_of(Figure([Markers(xy[1:], symbol)], box=BOX)))
    assert isinstance(fewer, pg.ScatterPlotItem)
    crowd = Figure([Markers(xy[:900], symbol), Markers(xy[900:], symbol)], box=BOX)
    fast = plot_of(crowd)
    assert [type(item) for item in drawn(fast)] == [sprites.Sprites] * 2
    stamped = screen(fast)
    monkeypatch.setattr(sprites, "PrimitiveArray", None)
    stock = plot_of(crowd)
    assert [isinstance(item, pg.ScatterPlotItem) for item in drawn(stock)] == [True] * 2
    assert np.array_equal(stamped, screen(stock))


def test_pyqtgraph_shows_no_menu_or_button_and_ignores_the_mouse(plot_of):
    plot = plot_of(Figure([Lines([SLANT], THICK, "A line")], box=BOX))
    before, viewport = screen(plot), plot.viewport()
    for start in (QPoint(20, 12), QPoint(250, 200)):  # on the legend, and in the frame
        for button in (Qt.LeftButton, Qt.RightButton):
            QTest.mouseClick(viewport, button, pos=start)
            assert QApplication.activePopupWidget() is None
            QTest.mousePress(viewport, button, pos=start)
            QTest.mouseMove(viewport, start + QPoint(60, 60))
            QTest.mouseRelease(viewport, button, pos=start + QPoint(60, 60))
    assert np.array_equal(screen(plot), before)
