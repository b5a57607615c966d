"""Typeset formulas."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from marginlab.gui.state.typesetter import Typesetter
from marginlab.typeset import INK

_GAP = 3
_LINE_GUESS = 24
_USUAL_TYPE = 13  # pixels; a formula grows with larger type


class Formula(QWidget):
    """Lines of LaTeX, shrunk as far as is needed to fit the width."""

    def __init__(self, typesetter: Typesetter, name: str, largest: float = 0.95) -> None:
        super().__init__()
        self._typesetter, self._largest = typesetter, largest
        self.lines: Sequence[str] = ()
        self._renderers: list[QSvgRenderer] = []
        self._ink = ""
        self.setAccessibleName(name)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        typesetter.learned.connect(self._load)

    def show_lines(self, lines: Sequence[str], ink: str) -> None:
        if (lines, ink) != (self.lines, self._ink):
            self.lines, self._ink, self._renderers = lines, ink, []
            self.setAccessibleDescription(" ".join(lines))
            self._load()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(self.width()))

    def heightForWidth(self, width: int) -> int:
        if not self._renderers:
            return _LINE_GUESS * len(self.lines)
        scale = self._scale(width)
        return round(sum(each.viewBoxF().height() * scale + _GAP for each in self._renderers))

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self._scale(self.width())
        top = (self.height() - self.heightForWidth(self.width()) + _GAP) / 2
        widest = max((each.viewBoxF().width() for each in self._renderers), default=0)
        with QPainter(self) as painter:
            for renderer in self._renderers:
                size = renderer.viewBoxF().size() * scale
                left = (self.width() - widest * scale) / 2
                renderer.render(painter, QRectF(left, top, size.width(), size.height()))
                top += size.height() + _GAP

    def _scale(self, width: int) -> float:
        largest = self._largest * max(1.0, self.fontInfo().pixelSize() / _USUAL_TYPE)
        return min([largest, *(width / each.viewBoxF().width() for each in self._renderers)])

    def _load(self) -> None:
        if self._renderers:
            return
        sources = [self._typesetter.svg(line) or "" for line in self.lines]
        if all(sources):
            inked = (source.replace(INK, self._ink).encode() for source in sources)
            self._renderers = [QSvgRenderer(QByteArray(source)) for source in inked]
            self.updateGeometry()
            self.update()
