"""The widget that shows a figure."""

import math

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from marginlab.box import Box
from marginlab.gui.figure.axis import Axis
from marginlab.gui.figure.captions import ROW, draw_line, draw_plated
from marginlab.gui.figure.legend import legend_of
from marginlab.gui.figure.mapping import Mapping
from marginlab.gui.figure.marks import Figure
from marginlab.gui.figure.painting import Artist
from marginlab.gui.theme import Theme


class Plot(pg.GraphicsView):
    """pyqtgraph keeps the range and draws the axes; one item draws all the marks.

    An item for each mark costs several milliseconds a frame in bookkeeping alone.
    """

    def __init__(self, theme: Theme, *, legend_inside: bool = False) -> None:
        self.theme, self.figure = theme, Figure()
        self.legend_inside = legend_inside  # where it cannot push the data about as it changes
        self.vector = False
        self.painted: Figure | None = None  # the last figure to reach the screen
        self._dressed: object = None
        super().__init__()
        self.axes = Axis("bottom"), Axis("left")
        self.view = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.view.disableAutoRange()
        self._grid = pg.GraphicsLayout()
        self._grid.setSpacing(0)
        for item, row, column in ((self.axes[1], 0, 0), (self.view, 0, 1), (self.axes[0], 1, 1)):
            self._grid.addItem(item, row, column)
        for axis in self.axes:
            axis.linkToView(self.view)
        self.setCentralItem(self._grid)
        self._sheet = _Sheet(self)
        self.scene().addItem(self._sheet)
        self.view.sigRangeChanged.connect(self._range_changed)
        self.setMinimumSize(160, 120)

    @property
    def frame(self) -> QRectF:
        rect: QRectF = self.view.mapRectToScene(self.view.rect())
        return rect

    @property
    def mapping(self) -> Mapping:
        (left, right), (bottom, top) = self.view.viewRange()
        logarithmic = self.figure.x.logarithmic, self.figure.y.logarithmic
        box = Box(float(left), float(right), float(bottom), float(top))
        return Mapping(box, self.frame, logarithmic)

    def show_figure(self, figure: Figure, theme: Theme) -> None:
        self.figure, self.theme = figure, theme
        self._dress()
        if figure.box:
            self.look_at(figure.box, figure.equal_scales)
        # Where the legend is inside, the axes and their labels need no repainting.
        self._sheet.update(self.frame if self.legend_inside else QRectF())

    def look_at(self, box: Box, equal_scales: bool) -> None:
        ranges = [
            [math.log10(end) for end in ends] if scale.logarithmic else ends
            for ends, scale in ((box[:2], self.figure.x), (box[2:], self.figure.y))
        ]
        self.view.setAspectLocked(equal_scales)
        self.view.setRange(xRange=ranges[0], yRange=ranges[1], padding=0)

    def draw_as_vectors(self, painter: QPainter, target: QRectF) -> None:
        self.vector = self.axes[0].vector = self.axes[1].vector = True
        painter.fillRect(target, QColor(self.theme.paper))
        self.scene().render(painter, target, QRectF(self.rect()))
        self.vector = self.axes[0].vector = self.axes[1].vector = False

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph also calls this by hand, while it is being built
            self._sheet.prepareGeometryChange()
            self._dress()

    def _range_changed(self) -> None:
        self._sheet.update()

    def _dress(self) -> None:
        figure, theme = self.figure, self.theme
        top = 8 + (ROW * theme.scale + 2 if figure.title else 0)
        if not self.legend_inside:
            top += legend_of(figure, theme, self.width() - 24).size.height()
        dress = theme, figure.x, figure.y, figure.title, top
        if dress != self._dressed:
            self._dressed = dress
            self.setBackground(theme.paper)
            self.axes[0].dress(figure.x, theme)
            self.axes[1].dress(figure.y, theme)
            self._grid.setContentsMargins(2, top, 14 * theme.scale, 2)
            self._grid.layout.activate()
            self._sheet.update()


class _Sheet(QGraphicsItem):
    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        self.setZValue(1)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def boundingRect(self) -> QRectF:
        return QRectF(self._plot.rect())

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        plot = self._plot
        figure, frame = plot.figure, plot.frame
        if frame.width() < 20 or frame.height() < 20:
            return
        artist = Artist(painter, plot.mapping, plot.theme, plot.vector, figure.draft)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.save()
        try:
            painter.setClipRect(frame.toRect(), Qt.ClipOperation.IntersectClip)
            for mark in figure.marks:
                artist.draw(mark)
            if figure.message:
                draw_plated(artist, figure.message, 14, Qt.AlignmentFlag.AlignCenter)
            if figure.footnote:
                corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
                draw_plated(artist, figure.footnote, 12, corner)
        finally:
            painter.restore()
        self._caption(artist)
        plot.painted = figure

    def _caption(self, artist: Artist) -> None:
        plot, painter = self._plot, artist.painter
        figure, frame, row = plot.figure, plot.frame, ROW * plot.theme.scale
        if figure.title:
            draw_line(artist, QRectF(12, 4, plot.width() - 24, row), figure.title, title=True)
        if plot.legend_inside:
            corner, room = frame.topLeft() + QPointF(6, 5), frame.width() - 14
        else:
            corner, room = QPointF(8, 3 + (row if figure.title else 0)), plot.width() - 24
        legend_of(figure, plot.theme, room).draw(painter, corner, vector=plot.vector)
        across = QRectF(frame.left(), plot.height() - row - 2, frame.width(), row)
        draw_line(artist, across, plot.axes[0].caption)
        painter.save()
        painter.translate(2, frame.bottom())
        painter.rotate(-90)
        draw_line(artist, QRectF(0, 0, frame.height(), row), plot.axes[1].caption)
        painter.restore()
