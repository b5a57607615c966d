"""Lessons as a PDF: each step with its words, its formula and its pictures."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QBuffer, QIODevice, QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter

from marginlab.analysis import analyse
from marginlab.document import Scene
from marginlab.gui.figure.captions import elided
from marginlab.gui.figure.export import Page
from marginlab.gui.figure.prose import Prose
from marginlab.gui.formats import one_line
from marginlab.gui.panels.step_numbers import named_tiles
from marginlab.gui.plot import staged, start_qt
from marginlab.gui.still import FigureOptions, Still
from marginlab.gui.theme import LIGHT
from marginlab.lessons import stepping
from marginlab.solvers.arrays import Progress, unwatched
from marginlab.typeset import typeset

_MARGIN, _TYPE, _GAP = 60, 14, 10  # pixels, at 96 to the inch
_PICTURE_HEIGHT, _RULED_LINES, _LINE_PITCH = 300, 3, 26
_OPTIONS = FigureOptions(font_size=8)
_WRAPPED = Qt.TextFlag.TextWordWrap


def handout(scenes: Sequence[Scene], answers: bool, progress: Progress = unwatched) -> bytes:
    """Each lesson starts a page. Without `answers`, what a step hides stays hidden."""
    start_qt()
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    pdf = QPdfWriter(buffer)
    pdf.setCreator("Marginlab")
    pdf.setTitle(one_line(scenes[0].document.title) if len(scenes) == 1 else "Lessons")
    pdf.setResolution(96)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    pdf.setPageMargins(QMarginsF())
    counts = [len(each.document.lesson.steps) if each.document.lesson else 1 for each in scenes]
    with QPainter(pdf) as painter:
        sheets, done = _Sheets(pdf, painter, answers), 0
        for scene, count in zip(scenes, counts, strict=True):
            sheets.begin(scene)
            for place in range(count):

                def report(_: float, share: float = done / sum(counts)) -> None:
                    progress(share)

                sheets.write(
                    stepping.at_step(scene, place) if scene.document.lesson else scene, report
                )
                done += 1
    return bytes(buffer.data().data())


class _Sheets:
    """Fills pages from the top. A step's words stay with its first pictures."""

    def __init__(self, pdf: QPdfWriter, painter: QPainter, answers: bool) -> None:
        self._pdf, self._painter, self._answers = pdf, painter, answers
        self._width, self._bottom = pdf.width() - 2 * _MARGIN, pdf.height() - _MARGIN
        self._svg = cache(typeset)
        self._title, self._pages, self._y = "", 0, float(_MARGIN)

    def begin(self, scene: Scene) -> None:
        document = scene.document
        self._title = one_line(document.title)
        self._new_page()
        self._words(self._title, 22, LIGHT.ink, bold=True)
        if document.note:
            self._prose(self._column().set_note(document.note))

    def write(self, scene: Scene, progress: Progress) -> None:
        document, step = scene.document, scene.document.step
        pictures, numbers, of_views = self._pictures(scene, progress)
        step = step and replace(step, formula=step.formula or of_views)
        prose = self._column().set_step(step, answered=self._answers) if step else self._column()
        ruled = _RULED_LINES if step and step.question and not self._answers else 0
        heights = [max(each.size.height() for each in line) for line in pictures]
        whole = 60 + prose.height + ruled * _LINE_PITCH + heights[0] + 3 * _GAP
        self._need(whole if document.place else 0)
        if step:
            self._y += _GAP
            self._words(f"{document.place + 1}.  {one_line(step.title)}", 16, LIGHT.ink, bold=True)
        self._prose(prose)
        self._need(ruled * _LINE_PITCH)
        for _ in range(ruled):
            self._y += _LINE_PITCH
            self._painter.setPen(QColor(LIGHT.rule))
            self._painter.drawLine(QLineF(_MARGIN, self._y - 6, _MARGIN + self._width, self._y - 6))
        for line, height in zip(pictures, heights, strict=True):
            self._need(height)
            x = _MARGIN + (self._width - sum(each.size.width() for each in line)) // 2
            for page in line:
                moved = (
                    replace(f, rect=f.rect.translated(x, round(self._y))) for f in page.figures
                )
                replace(page, figures=list(moved)).draw(self._painter)
                x += page.size.width()
            self._y += height
        self._words(numbers, 12, LIGHT.faint)

    def _pictures(
        self, scene: Scene, progress: Progress
    ) -> tuple[list[list[Page]], str, tuple[str, ...]]:
        """In lines across the page, with the step's numbers and the views' formulas."""
        analysis = analyse(scene.document, progress=progress)
        with staged(scene, analysis, revealed=self._answers) as (session, views):

            def still(width: int, height: int = _PICTURE_HEIGHT) -> Still:
                return Still(session, views, replace(_OPTIONS, size=(width, height)), progress)

            concealed, half = session.store.concealed, self._width // 2
            shown = [] if concealed else views
            charts = [(view, len(still(half).view(view).figures)) for view in shown]
            beside = [view for view, count in charts if count == 1][:1]
            lines = [[still(half if beside else 460).canvas(), *map(still(half).view, beside)]]
            wide = still(self._width, 240)
            lines += [[wide.view(view)] for view in shown if view not in beside]
            tiles = named_tiles(
                scene.document, analysis, session.runner.extras, LIGHT, session.store.notation
            )
            words = (f"{t.caption}: {t.value}" + f" ({t.remark})" * bool(t.remark) for t in tiles)
            formulas = tuple(line for view in shown for line in view.shown_formula)
            return lines, "" if concealed else "   ·   ".join(words), formulas

    def _column(self) -> Prose:
        return Prose(self._svg, LIGHT, _TYPE, self._width)

    def _prose(self, prose: Prose) -> None:
        written = 0.0
        while written < prose.height:
            self._need(min(prose.height - written, 80))
            end = prose.break_before(written + self._bottom - self._y)
            end = end if end > written else written + self._bottom - self._y
            self._painter.save()
            if written or end < prose.height:
                self._painter.setClipRect(QRectF(0, self._y, self._pdf.width(), end - written))
            prose.draw(self._painter, QPointF(_MARGIN, self._y - written))
            self._painter.restore()
            self._y, written = self._y + end - written + _GAP / 2, end

    def _words(self, text: str, pixels: int, colour: str, *, bold: bool = False) -> None:
        if text:
            self._painter.setFont(LIGHT.font(pixels, bold=bold))
            room = QRectF(_MARGIN, self._y, self._width, 6 * pixels)
            self._painter.setPen(QColor(colour))
            self._y += self._painter.drawText(room, _WRAPPED, text).height() + _GAP / 2

    def _need(self, height: float) -> None:
        if self._y + height > self._bottom and self._y > _MARGIN + _GAP:
            self._new_page()

    def _new_page(self) -> None:
        if self._pages:
            self._pdf.newPage()
        self._pages, self._y, font = self._pages + 1, _MARGIN, LIGHT.font(10)
        foot = QRectF(_MARGIN, self._bottom + 28, self._width, 16)
        title = self._title + (", with answers" if self._answers else "")
        self._painter.setFont(font)
        self._painter.setPen(QColor(LIGHT.faint))
        self._painter.drawText(foot, elided(title, font, self._width - 40))
        self._painter.drawText(foot, Qt.AlignmentFlag.AlignRight, str(self._pages))
