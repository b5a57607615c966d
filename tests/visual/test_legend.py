"""The legend in the real window."""

import numpy as np

from support.driver import LEFT, RIGHT
from support.legends import assert_legend_covers_nothing, legend_labels


def test_points_in_all_four_corners_are_in_plain_sight(ui):
    ui.load()
    left, right, bottom, top = ui.canvas.mapping.box
    inset = 16 * ui.canvas.mapping.box.width / ui.canvas.frame.width()
    xy = [(x, y) for x in (left + inset, right - inset) for y in (bottom + inset, top - inset)]
    for spot, button in zip(xy, (LEFT, LEFT, RIGHT, RIGHT), strict=True):
        ui.click(spot, button)
    ui.settle()
    picture = ui.picture()
    assert len(ui.xy) == 4 and "+1" in legend_labels(ui.canvas)
    for spot, label in zip(ui.xy, (1, 1, -1, -1), strict=True):
        assert picture.has(ui.store.theme.of_class(label), spot, 0, tolerance=5)
    assert_legend_covers_nothing(ui.canvas)


def test_a_drag_changes_the_entries_but_moves_neither_legend_nor_frame(ui):
    chart = ui.open_view("losses").charts[0]
    plots, seen = (ui.canvas, chart), [set(), set()]
    places = [(plot.frame, plot.legend.pos()) for plot in plots]
    start = ui.xy[np.argmax(ui.solution.values)]
    ui.press(start)
    for spot in (start + 0.1, (0.3, -0.7), (-0.9, 0.95), (0.3, -0.5)):
        ui.move(spot)
        ui.settle()
        assert [(plot.frame, plot.legend.pos()) for plot in plots] == places
        for plot, labels in zip(plots, seen, strict=True):
            labels.add(tuple(legend_labels(plot)))
            assert_legend_covers_nothing(plot)
    ui.release(spot)
    ui.settle()
    assert all(len(labels) > 1 for labels in seen)
    assert ui.canvas.frame == places[0][0]
