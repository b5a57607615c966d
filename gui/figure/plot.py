"""The widget that shows a figure."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QStyleOptionGraphicsItem

from marginlab.box import Box
from marginlab.gui.figure.axis import Axis
from marginlab.gui.figure.captions import ROW, Caption, elided
from marginlab.gui.figure.items import ItemPool
from marginlab.gui.figure.legend_band import LegendBand, entries_of, rows_of
from marginlab.gui.figure.mapping import Mapping, Surface
from marginlab.gui.figure.marks import Figure, Markers
from marginlab.gui.theme import Theme

_TIGHTER = 0.85  # the canvas's legend when presenting, which leaves more room for the points


class Plot(pg.GraphicsView):
    """A PlotItem with an item for each mark, under a title and a legend.

    With `legend_inside`, the legend stays inside a band of fixed height, so that it never pushes
    the data about. Otherwise the band fits the legend, but holds still while the figure is a draft.
    """

    def __init__(self, theme: Theme, *, legend_inside: bool = False) -> None:
        self.theme, self.figure, self.legend_inside = theme, Figure(), legend_inside
        self._dressed: tuple[object, ...] = (None,)
        self._legend_rows = 0
        super().__init__()
        self.axes = Axis("bottom"), Axis("left")
        axes = {axis.orientation: axis for axis in self.axes}
        self._chart = pg.PlotItem(axisItems=axes, enableMenu=False)
        self._chart.hideButtons()
        self.view = self._chart.getViewBox()
        self.view.disableAutoRange()
        self.setCentralItem(self._chart)
        self.setInteractive(False)  # the mouse is for Marginlab's tools, not pyqtgraph's
        # Items are updated once a paint, however many figures came, and must not ask for another.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.scene().sigPrepareForPaint.connect(self._update_items)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._pool, self.legend = ItemPool(self._chart), LegendBand(self._chart)
        self._pool.setZValue(1)
        self._title, self._x_label, self._y_label = (Caption(self._chart) for _ in range(3))
        self._title.setAnchor((0, 0.5))
        self._y_label.setAngle(90)
        self._message, self._footnote = Caption(self._pool), Caption(self._pool)
        self._footnote.setAnchor((1, 1))
        self._footnote_is_up = False
        for plate in (self._message, self._footnote):
            plate.setZValue(math.inf)
        self.view.sigRangeChanged.connect(self._caption)
        self.setMinimumSize(160, 120)

    @property
    def frame(self) -> QRectF:
        """The rectangle between the axes, in the widget's pixels."""
        rect: QRectF = self.view.mapRectToScene(self.view.rect())
        return rect

    @property
    def mapping(self) -> Mapping:
        (left, right), (bottom, top) = self.view.viewRange()
        logarithmic = self.figure.x.logarithmic, self.figure.y.logarithmic
        box = Box(float(left), float(right), float(bottom), float(top))
        frame = self.frame  # which the layout can squeeze to nothing
        frame.setSize(frame.size().expandedTo(QSizeF(1, 1)))
        return Mapping(box, frame, logarithmic)

    def show_figure(self, figure: Figure, theme: Theme) -> None:
        self.figure, self.theme = figure, theme
        self._dress()
        if figure.box:
            self.look_at(figure.box, figure.equal_scales)
        self.viewport().update(self.frame.toRect())

    def look_at(self, box: Box, equal_scales: bool) -> None:
        ranges = [
            [math.log10(end) for end in ends] if scale.logarithmic else ends
            for ends, scale in ((box[:2], self.figure.x), (box[2:], self.figure.y))
        ]
        self.view.setAspectLocked(equal_scales)
        self.view.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)

    def draw_as_vectors(self, painter: QPainter, target: QRectF) -> None:
        """Paints a plot that was made for an export, and is of no use on a screen afterwards."""
        self._update_items(vector=True)
        painter.fillRect(target, QColor(self.theme.paper))
        # Not `scene.render`: inside the clip that it sets, Qt's SVG never lifts another clip.
        for item in reversed(self.items(self.rect())):
            if isinstance(item, pg.GraphicsItem):
                item.setExportMode(True)
            painter.save()
            painter.translate(target.topLeft())
            if self._pool.isAncestorOf(item):
                painter.setClipRect(self._pool.rect())
            painter.setTransform(item.sceneTransform(), combine=True)
            item.paint(painter, QStyleOptionGraphicsItem(), None)
            painter.restore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph also calls this by hand, while it is being built
            self._dress()

    def _dress(self) -> None:
        """Lays out what surrounds the frame, and so the frame."""
        figure, theme, entries = self.figure, self.theme, entries_of(self.figure)
        layout = theme, figure.x, figure.y, bool(figure.title), bool(figure.marks), self.size()
        if (dress := (layout, entries, figure.title, figure.draft)) == self._dressed:
            return
        row = ROW * theme.scale * (_TIGHTER if theme.presenting and self.legend_inside else 1)
        room, fresh = self.width() - 24, layout != self._dressed[0]
        self._dressed = dress
        if self.legend_inside:
            self._legend_rows = 2 if self.width() > 480 * theme.scale or theme.presenting else 3
        elif not figure.draft or (fresh and not self._legend_rows):
            self._legend_rows = len(rows_of(entries, theme, room))
        height = min(row * self._legend_rows, self.height() / 2)
        band = QRectF(10, 4 + row * bool(figure.title), room, height)
        if fresh:
            self.setBackground(theme.paper)
            self.axes[0].dress(figure.x, theme)
            self.axes[1].dress(figure.y, theme)
        gap = (6 * theme.scale if height else 4) + 2 * bool(figure.title)
        self._chart.layout.setContentsMargins(2, band.bottom() + gap, 14 * theme.scale, 2)
        self._chart.layout.activate()
        if self.legend_inside and not theme.presenting:
            band.setLeft(self.frame.left())
        self.legend.arrange(entries, theme, band)
        self._caption()

    def _caption(self) -> None:
        """Writes the title and the axes' labels, and has the whole widget repainted."""
        theme, frame, half_row = self.theme, self.frame, ROW * self.theme.scale / 2
        bold, font = theme.font(bold=True), theme.font()
        self._title.write(elided(self.figure.title, bold, self.width() - 24), bold, theme.ink)
        self._title.setPos(12, 4 + half_row)
        self._x_label.write(elided(self.axes[0].caption, font, frame.width()), font, theme.faint)
        self._x_label.setPos(frame.center().x(), self.height() - 2 - half_row)
        self._y_label.write(elided(self.axes[1].caption, font, frame.height()), font, theme.faint)
        self._y_label.setPos(2 + half_row, frame.center().y())
        self.viewport().update()

    def _update_items(self, *, vector: bool = False) -> None:
        figure, theme, frame = self.figure, self.theme, self.frame
        self.legend.draw()
        if min(frame.width(), frame.height()) < 20:
            self._pool.hide()
            return
        self._pool.draw(figure.marks, Surface(self.mapping, theme, vector, figure.draft))
        room, align = frame.width() - 6, Qt.AlignmentFlag
        narrow = min(room, 554 * theme.scale)
        self._message.wrap(figure.message, 14, theme, narrow, align.AlignHCenter)
        self._message.setPos(frame.center())
        footnote = "\n".join(filter(None, (figure.footnote, figure.hint)))
        self._footnote.wrap(footnote, 12, theme, room, align.AlignRight)
        if footnote:
            self._place_footnote()

    def _place_footnote(self) -> None:
        """At the foot, unless it hides fewer points at the head. In a drag it keeps its end."""
        note, frame = self._footnote, self.frame.adjusted(3, 3, -3, -3)
        size = note.boundingRect().size()
        if not self.figure.draft:
            marks = (each for each in self.figure.marks if isinstance(each, Markers))
            linked = [each.xy for each in marks if each.points is not None]
            x, y = self.mapping.to_pixels(np.vstack([np.empty((0, 2)), *linked])).T
            y = y[(x > frame.right() - size.width()) & (x < frame.right())]
            at_head, at_foot = (
                np.count_nonzero((depth > 0) & (depth < size.height()))
                for depth in (y - frame.top(), frame.bottom() - y)
            )
            self._footnote_is_up = bool(at_head < at_foot)
        bottom = frame.top() + size.height() if self._footnote_is_up else frame.bottom()
        note.setPos(QPointF(frame.right(), bottom) - note.padding)
