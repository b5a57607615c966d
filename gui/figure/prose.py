"""A step's words and formulas, laid out for a screen or a page. The formulas stay vectors."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import cast

from PySide6.QtCore import QByteArray, QPointF, QRectF, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QImage,
    QPainter,
    QPalette,
    QTextBlock,
    QTextDocument,
)
from PySide6.QtSvg import QSvgRenderer

from marginlab.document import Step
from marginlab.gui.theme import Theme, translucent
from marginlab.lessons.markup import Maths, as_html
from marginlab.typeset import INK, SIZE

Svg = Callable[[str], str | None]  # None while the formula is on its way
_INLINE, _LARGE = 1.12, 1.35  # ems of the maths to one of the words, whose letters are taller
# Qt drops a paragraph's bottom margin before a table, and a formula hangs down into that margin.
_SPACER = '<p style="margin: 0; font-size: 1px">&nbsp;</p>'


def note_html(note: str) -> str:
    """The note as plain text, but for bold on the “Try:” and “Notice:” that open a paragraph."""
    paragraphs = (html.escape(each).replace("\n", "<br>") for each in note.strip().split("\n\n"))
    marked = (re.sub(r"^(Try|Notice):", r"<b>\1:</b>", each) for each in paragraphs)
    return "".join(f'<p style="margin: 0 0 3px 0">{each}</p>' for each in marked)


class Prose:
    """Words in a column. Each formula is a blank image in the text, and is drawn over that."""

    def __init__(self, svg: Svg, theme: Theme, pixels: float, width: float) -> None:
        self._svg, self._theme, self._pixels, self.width = svg, theme, round(pixels), width
        self._formulas: list[tuple[QSvgRenderer, float]] = []  # each with its scale
        self.complete = True  # no formula is still on its way
        self._document = QTextDocument()
        font = QFont(theme.font())
        font.setPixelSize(self._pixels)
        self._document.setDefaultFont(font)
        self._document.setDocumentMargin(0)
        self._document.setIndentWidth(1.2 * pixels)
        gap = round(0.4 * pixels)
        self._document.setDefaultStyleSheet(
            f"p, ul, ol {{ margin: 0 0 {gap}px 0; }} p, li {{ line-height: 108%; }}"
        )
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(0)
        self._document.addResource(QTextDocument.ResourceType.ImageResource, QUrl("blank"), blank)

    def set_note(self, note: str) -> "Prose":
        return self._set(note_html(note))

    def set_step(self, step: Step, *, answered: bool) -> "Prose":
        parts = [self._markdown(step.text), self._lines(step.formula)]
        if step.question or (step.answer and answered):
            parts.append(_SPACER)
        if step.question:
            parts.append(self._boxed("Question", step.question, self._theme.accent))
        if step.answer and answered:
            parts.append(self._boxed("Answer", step.answer, self._theme.good))
        return self._set("".join(parts))

    @property
    def height(self) -> float:
        if self._document.isEmpty():
            return 0.0
        ends = (rect.bottom() + 0.2 * self._pixels for _, rect in self._placed())
        return max([self._document.size().height(), *ends])

    @property
    def text(self) -> str:
        return self._document.toPlainText()

    def break_before(self, y: float) -> float:
        """The lowest place above `y` where a page can end without cutting a line."""
        if y >= self.height:
            return self.height
        tops = (
            corner.y() + block.layout().lineAt(at).y()
            for block, corner in self._blocks()
            for at in range(block.layout().lineCount())
        )
        return max((top for top in tops if top <= y), default=0.0)

    def draw(self, painter: QPainter, corner: QPointF) -> None:
        painter.save()
        painter.translate(corner)
        context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(self._theme.ink))
        context.palette = palette
        self._document.documentLayout().draw(painter, context)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for renderer, rect in self._placed():
            renderer.render(painter, rect)
        painter.restore()

    def _placed(self) -> Iterator[tuple[QSvgRenderer, QRectF]]:
        for (renderer, scale), origin in zip(self._formulas, self._origins(), strict=False):
            box = renderer.viewBoxF()
            yield renderer, QRectF(origin + QPointF(0, box.top() * scale), box.size() * scale)

    def _set(self, markup: str) -> "Prose":
        self._document.setHtml(markup.replace("\ufffc", ""))
        self._document.setTextWidth(self.width)
        return self

    def _markdown(self, text: str) -> str:
        return as_html(text, self._maths)

    def _maths(self, maths: Maths) -> str:
        if maths.displayed:
            return self._lines([maths.latex], _INLINE)
        return self._image(maths.latex, _INLINE)[0]

    def _lines(self, lines: Sequence[str], ems: float = _LARGE) -> str:
        """All at one size, at which the widest fits."""
        for renderer in filter(None, map(self._renderer, lines)):
            ems = min(ems, self._ems_to_fit(renderer))
        gap, images = 0.35 * self._pixels, (self._image(line, ems) for line in lines)
        return "".join(
            f'<p align="center" style="margin: {gap:.0f}px 0 {depth + gap:.0f}px 0;'
            f' line-height: 100%">{image}</p>'
            for image, depth in images
        )

    def _boxed(self, heading: str, text: str, colour: str) -> str:
        lead = f'<b style="color: {colour}">{heading}. </b>'
        words = self._markdown(text).strip()
        words = f"<p>{lead}{words[3:]}" if words.startswith("<p>") else f"<p>{lead}</p>{words}"
        head, _, tail = words.rpartition("<p>")
        return (
            f'<table width="100%" cellspacing="0" cellpadding="{self._pixels // 3}" '
            f'style="margin-top: 3px" bgcolor="{translucent(colour, 0.12)}"><tr><td>'
            f'{head}<p style="margin: 0">{tail}</td></tr></table>'
        )

    def _image(self, latex: str, ems: float) -> tuple[str, float]:
        """The blank that stands on the baseline, and how far the formula hangs below that."""
        if (renderer := self._renderer(latex)) is None:
            self.complete = False
            return "…", 0.0
        box, scale = renderer.viewBoxF(), min(ems, self._ems_to_fit(renderer)) * self._pixels / SIZE
        self._formulas.append((renderer, scale))
        width, rise = (max(1, round(each * scale)) for each in (box.width(), -box.top()))
        return f'<img src="blank" width="{width}" height="{rise}">', box.bottom() * scale

    def _ems_to_fit(self, renderer: QSvgRenderer) -> float:
        room = max(1.0, self.width - 1.3 * self._pixels)
        return room / max(1.0, renderer.viewBoxF().width()) * SIZE / self._pixels

    def _renderer(self, latex: str) -> QSvgRenderer | None:
        return _renderer_of(source, self._theme.ink) if (source := self._svg(latex)) else None

    def _origins(self) -> list[QPointF]:
        """The left end of the baseline of each blank, in order."""
        origins: list[QPointF] = []
        for block, corner in self._blocks():
            layout = block.layout()
            for found in re.finditer("\ufffc", block.text()):
                at = len(block.text()[: found.start()].encode("utf-16-le", "replace")) // 2
                if not (line := layout.lineForTextPosition(at)).isValid():
                    return origins  # Qt crashes on any question about a line not laid out
                x, _ = cast(tuple[float, int], line.cursorToX(at))
                origins.append(corner + QPointF(x, line.y() + line.ascent()))
        return origins

    def _blocks(self) -> Iterator[tuple[QTextBlock, QPointF]]:
        block = self._document.begin()
        while block.isValid():
            yield block, self._document.documentLayout().blockBoundingRect(block).topLeft()
            block = block.next()


@lru_cache(maxsize=256)
def _renderer_of(source: str, ink: str) -> QSvgRenderer:
    # In a PDF, Qt would stroke an outline that has no pen, and every letter would be bold.
    unstroked = source.replace(f'fill="{INK}"', f'fill="{INK}" stroke="{INK}" stroke-opacity="0"')
    return QSvgRenderer(QByteArray(unstroked.replace(INK, ink).encode()))
