"""The icons, which are drawn in the theme's colours."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

GREY = "#808896"  # reads in both themes


@cache
def icon(name: str, colour: str = "#000000", sizes: tuple[int, ...] = (16, 20, 40, 60)) -> QIcon:
    source = (files("marginlab.resources") / "icons" / f"{name}.svg").read_text(encoding="utf-8")
    renderer = QSvgRenderer(QByteArray(source.replace("currentColor", colour).encode()))
    result = QIcon()
    for size in sizes:
        for mode, opacity in ((QIcon.Mode.Normal, 1.0), (QIcon.Mode.Disabled, 0.3)):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result


def app_icon() -> QIcon:
    return icon("marginlab", sizes=(32, 64, 256))
