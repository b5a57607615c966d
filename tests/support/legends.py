"""Where a plot's legend is, measured on its items."""

from itertools import combinations

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter


def legend_labels(plot):
    plot.grab()
    return [label.item.toPlainText() for row in plot.legend.childItems() for _, label in row.items]


def assert_legend_covers_nothing(plot):
    """Points are clipped to the frame, so a legend that is clear of the frame covers none."""
    plot.grab()
    entries = [entry for row in plot.legend.childItems() for entry in row.items]
    labels = [label.item.sceneBoundingRect() for _, label in entries]
    # A sample's square has a margin in which nothing is drawn.
    samples = [sample.mapRectToScene(QRectF(0, 3, 20, 14)) for sample, _ in entries]
    texts = [item for item in plot.items() if isinstance(item, pg.TextItem) and item.toPlainText()]
    words = [
        item.textItem.sceneBoundingRect() & (plot.frame if item.isClipped() else plot.sceneRect())
        for item in texts
    ]
    image = QImage(1, 1, QImage.Format_RGB32)
    with QPainter(image) as painter:
        for axis in plot.axes:
            _, _, ticks = axis.generateDrawSpecs(painter) or ((), (), ())
            # Digits fill about the middle half of their line.
            words += [
                axis.mapRectToScene(rect.adjusted(0, rect.height() / 4, 0, 0)) for rect, *_ in ticks
            ]
    for part in labels + samples:
        assert QRectF(plot.rect()).contains(part)
        assert not any(part.intersects(other) for other in (plot.frame, *words))
    assert not any(a.intersects(b) for a, b in combinations(labels, 2))
