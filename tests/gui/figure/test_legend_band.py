"""The legend has a band of its own, and shows names as they are."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtWidgets import QGraphicsTextItem

from marginlab.box import Box
from marginlab.gui.figure.export import Page, Placed, as_image
from marginlab.gui.figure.marks import Figure, Lines, Markers, Scale, Stroke, Symbol, Text
from marginlab.gui.theme import LIGHT, PRESENTING_SCALE
from support.driver import pixels_of
from support.legends import assert_legend_covers_nothing, legend_labels

BOX = Box(0, 1, 0, 1)
CORNERS = np.array([(x, y) for x in (0, 1) for y in (0, 1)], dtype=float)


def crowded(entries, name="Curve"):
    """With a point and a text in every corner, and every kind of caption."""
    marks = [Markers(CORNERS, Symbol("circle", 9, "#0072b2"), "+1")]
    marks += [Text(tuple(0.01 + 0.98 * at), "w", "#000000") for at in CORNERS]
    marks += [Lines((), Stroke("#ff0000", 2), f"{name} {each}") for each in range(entries - 1)]
    return Figure(marks, Scale("x"), Scale("y"), BOX, title="Heading", footnote="A footnote")


@pytest.mark.parametrize("legend_inside", [False, True])
@pytest.mark.parametrize("scale", [1, PRESENTING_SCALE])
@pytest.mark.parametrize("size", [(300, 260), (680, 600)])
@pytest.mark.parametrize(
    ("entries", "name"), [(1, ""), (8, "Curve"), (30, "Curve"), (4, "W" * 300)]
)
def test_the_legend_is_whole_and_covers_nothing(plot_of, entries, name, size, scale, legend_inside):
    plot = plot_of(crowded(entries, name), size, replace(LIGHT, scale=scale), legend_inside)
    assert len(legend_labels(plot)) == entries
    assert all(isinstance(row, pg.LegendItem) for row in plot.legend.childItems())
    assert_legend_covers_nothing(plot)


def test_an_export_differs_from_one_with_a_shorter_legend_only_above_the_frame(plot_of):
    plot = plot_of(crowded(1), legend_inside=True)
    short, long = (
        pixels_of(as_image(Page([Placed(crowded(entries), plot.rect(), True)], LIGHT)))
        for entries in (1, 14)
    )
    rows = np.flatnonzero((short != long).any(axis=(1, 2))) / 2
    assert len(rows) > 30 and rows.min() > 22 and rows.max() < plot.frame.top() - 5


def test_a_fixed_band_never_moves_the_frame(plot_of):
    plot = plot_of(crowded(1), legend_inside=True)
    frame = plot.frame
    for entries in (30, 5, 1):
        plot.show_figure(crowded(entries), LIGHT)
        assert plot.frame == frame and len(legend_labels(plot)) == entries


def test_a_charts_band_waits_for_the_end_of_a_drag(plot_of):
    plot = plot_of(crowded(2))
    frame = plot.frame
    for entries in (12, 1, 12):
        plot.show_figure(replace(crowded(entries), draft=True, title=str(entries)), LIGHT)
        assert plot.frame == frame and len(legend_labels(plot)) == entries
        assert_legend_covers_nothing(plot)
    plot.show_figure(crowded(12), LIGHT)
    assert plot.frame.top() > frame.top() and plot.legend.scale() == 1


@pytest.mark.parametrize("name", ["<b>a</b> &lt;  b", "<img src=x>", "</span><h1>", "a<b"])
def test_names_stay_text(plot_of, name):
    marks = [Markers(CORNERS, Symbol("circle", 9), name), Text((0.5, 0.2), name, "#000000")]
    words = dict.fromkeys(("title", "message", "footnote"), name)
    plot = plot_of(Figure(marks, Scale(name), Scale(name), BOX, **words))
    texts = [item for item in plot.items() if isinstance(item, QGraphicsTextItem)]
    assert [item.toPlainText() for item in texts if item.isVisible()] == [name] * 7
