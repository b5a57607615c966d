"""The README's animation: a real drag of a support vector, with a picture at each step."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPen
from PySide6.QtTest import QTest

from marginlab.gui.window import Window

_STEPS, _MILLISECONDS = 36, 70
_ARROW = (0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)
_LEFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def record(window: Window, settle: Callable[[], None], path: Path) -> None:
    frames = list(_frames(window, settle))
    # One palette for all, without dithering, so that what stands still is stored once.
    palette = frames[0].quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    first.save(path, save_all=True, append_images=rest, duration=_MILLISECONDS, loop=0)


def _frames(window: Window, settle: Callable[[], None]) -> Iterator[Image.Image]:
    handle, loop = window.windowHandle(), _loop(window)
    QTest.mousePress(handle, *_LEFT, loop[0])
    for spot in loop:
        QTest.mouseMove(handle, spot)
        settle()
        yield _picture(window, spot)
    QTest.mouseRelease(handle, *_LEFT, loop[0])
    window.store.undo()


def _loop(window: Window) -> list[QPoint]:
    """From the middlemost support vector, towards the other class and round to where it began."""
    canvas, points = window.canvas, window.store.document.points
    analysis = window.session.runner.analysis
    support = analysis.fit.support if analysis else None
    assert support is not None
    pixels = canvas.mapping.to_pixels(points.plane) @ (1, 1j)
    index = support[np.abs(pixels[support] - pixels.mean()).argmin()]
    across = pixels[points.labels != points.labels[index]].mean() - pixels[index]
    angles = np.linspace(0, 2 * np.pi, _STEPS, endpoint=False)
    places = pixels[index] + 90 * across / abs(across) * (1 - np.exp(1j * angles))
    return [canvas.mapTo(window, QPoint(round(z.real), round(z.imag))) for z in places]


def _picture(window: Window, spot: QPoint) -> Image.Image:
    """A grab has no mouse pointer, so one is drawn."""
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(Qt.GlobalColor.white, 1.2))
        painter.setBrush(Qt.GlobalColor.black)
        painter.drawPolygon([QPointF(spot) + QPointF(*corner) for corner in _ARROW])
    return Image.frombytes("RGBX", image.size().toTuple(), bytes(image.bits())).convert("RGB")
