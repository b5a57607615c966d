"""Figures as PNG, SVG and PDF. pyqtgraph's own SVG exporter fails on current Qt."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontInfo, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from shiboken6 import delete

from marginlab.gui.figure.marks import Figure, Markers, Raster, Text
from marginlab.gui.figure.plot import Plot
from marginlab.gui.theme import Theme

PNG_SCALE = 2
MOST_NUMBERED = 300  # more numbers would hide their points
_DOTS_PER_INCH = 96
_FONT_FAMILY = re.compile(rb'font-family="([^"]*)"')  # in a figure's words, Qt escapes the quotes


@dataclass(frozen=True)
class Placed:
    """A figure and its rectangle on a page. For `legend_inside`, see `Plot`."""

    figure: Figure
    rect: QRect
    legend_inside: bool = False


@dataclass(frozen=True)
class Page:
    """What one exported file shows."""

    figures: Sequence[Placed]
    theme: Theme

    @property
    def size(self) -> QSize:
        return QSize(
            max(placed.rect.right() for placed in self.figures) + 1,
            max(placed.rect.bottom() for placed in self.figures) + 1,
        )

    def draw(self, painter: QPainter) -> None:
        for placed in self.figures:
            plot = hidden_plot(placed, self.theme)
            try:
                plot.draw_as_vectors(painter, QRectF(placed.rect))
            finally:
                delete(plot)


def hidden_plot(placed: Placed, theme: Theme) -> Plot:
    """A plot that is laid out as on a screen, and is on none."""
    plot = Plot(theme, legend_inside=placed.legend_inside)
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    plot.resize(placed.rect.size())
    plot.show()
    marks = [mark for mark in placed.figure.marks if not mark.hint]
    plot.show_figure(replace(placed.figure, marks=marks, hint=""), theme)
    return plot


def without_legend(figure: Figure) -> Figure:
    marks = [m if isinstance(m, Raster | Text) else replace(m, label="") for m in figure.marks]
    return replace(figure, marks=marks)


def with_numbers(figure: Figure, theme: Theme) -> Figure:
    """Each of the document's points gets its number in the table."""
    places = {
        int(index): (float(x), float(y))
        for mark in figure.marks
        if isinstance(mark, Markers) and mark.points is not None
        for index, (x, y) in zip(mark.points, mark.xy, strict=True)
    }
    if len(places) > MOST_NUMBERED:
        return figure
    numbers = [Text(at, str(index + 1), theme.ink, (15, -11)) for index, at in places.items()]
    first = next(
        (
            at
            for at, m in enumerate(figure.marks)
            if isinstance(m, Markers) and m.points is not None
        ),
        0,
    )
    return replace(figure, marks=[*figure.marks[:first], *numbers, *figure.marks[first:]])


def as_image(page: Page) -> QImage:
    image = QImage(page.size * PNG_SCALE, QImage.Format.Format_RGB32)
    image.fill(page.theme.paper)
    image.setDevicePixelRatio(PNG_SCALE)  # ScatterPlotItem would undo a painter's scale
    with QPainter(image) as painter:
        page.draw(painter)
    image.setDevicePixelRatio(1)
    return image


def _write_png(page: Page, device: QIODevice) -> None:
    QImageWriter(device, b"png").write(as_image(page))


def _write_svg(page: Page, device: QIODevice) -> None:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny 1.2 has no clipping
    drawing = QBuffer()
    svg.setOutputDevice(drawing)
    svg.setResolution(_DOTS_PER_INCH)
    svg.setSize(page.size)
    svg.setViewBox(QRectF(0, 0, page.size.width(), page.size.height()))
    svg.setTitle("Marginlab figure")
    with QPainter(svg) as painter:
        page.draw(painter)
    source = bytes(drawing.data().data())
    device.write(_FONT_FAMILY.sub(lambda found: _families_for_browsers(found[1]), source))


@cache
def _families_for_browsers(family: bytes) -> bytes:
    """Qt writes an alias such as "Sans Serif", for which a browser would use Times."""
    drawn_in = QFontInfo(QFont(family.decode())).family()
    is_hidden = drawn_in.startswith(".")  # as the font of macOS is
    own = "system-ui" if is_hidden else f"'{html.escape(drawn_in)}'"
    return f'font-family="{own}, Helvetica, Arial, sans-serif"'.encode()


def _write_pdf(page: Page, device: QIODevice) -> None:
    pdf = QPdfWriter(device)
    pdf.setCreator("Marginlab")
    pdf.setResolution(_DOTS_PER_INCH)
    inches = QSizeF(page.size) / _DOTS_PER_INCH
    pdf.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    with QPainter(pdf) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        page.draw(painter)


FIGURE_FORMATS: dict[str, Callable[[Page, QIODevice], None]] = {
    ".png": _write_png,
    ".svg": _write_svg,
    ".pdf": _write_pdf,
}


def as_bytes(page: Page, suffix: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    FIGURE_FORMATS[suffix.lower()](page, buffer)
    return bytes(buffer.data().data())
