"""The leading numbers in one strip, for when the results panel is out of sight."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.evaluation import error_title
from marginlab.extras import Extras
from marginlab.gui.formats import number
from marginlab.gui.panels import Panel
from marginlab.gui.panels.readings import PENDING, completed, margin_bound
from marginlab.gui.panels.step_numbers import bound_tile, concealed_tiles, named_tiles
from marginlab.gui.state.overlay import Tile
from marginlab.gui.state.session import Session
from marginlab.gui.theme import Theme
from marginlab.notation import Notation
from marginlab.solvers.bounds import BOUNDS, rounded_up
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.multiclass import Multiclass

_HEIGHT = 54


class Headline(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.runner.extras_ready, session.store.theme_changed)
        self.tiles: list[Tile] = []
        self.setAccessibleName("The leading numbers")
        for signal in (self._store.overlaid, self._store.stepped, self._store.layout_changed):
            signal.connect(self._refresh_if_visible)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._store.theme
        while True:  # the numbers that a step names are made smaller, and never left out
            small, large = theme.font(10.5), theme.font(17, bold=True)
            widths = {tile: _width(tile, small, large) + 6 * theme.scale for tile in self.tiles}
            if not self._are_named or sum(widths.values()) <= self.width() or theme.scale < 0.8:
                break
            theme = replace(theme, scale=0.94 * theme.scale)
        for tile in sorted(list(widths)[:-1], key=lambda tile: not tile.optional):
            if sum(widths.values()) > self.width():
                del widths[tile]
        spare = (self.width() - sum(widths.values())) / max(1, len(widths))
        x, unit = 0.0, self.height() / _HEIGHT
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.rule))
            painter.drawLine(0, 0, self.width(), 0)
            for tile, width in widths.items():
                for text, font, colour, top, height in (
                    (tile.caption, small, theme.faint, 3, 14),
                    (tile.value, large, theme.ink, 16, 22),
                    (tile.remark, small, tile.colour or theme.faint, 37, 14),
                ):
                    painter.setFont(font)
                    painter.setPen(QColor(colour))
                    rect = QRectF(x, top * unit, width + spare, height * unit)
                    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, text)
                x += width + spare

    @property
    def wanted(self) -> bool:
        """When presenting: whether there is anything to show."""
        step = self._store.document.step
        if step is None or set(step.numbers) - {"view"}:
            return True
        return bool(step.numbers) and any(each.tiles for each in self._store.overlays.values())

    @property
    def _are_named(self) -> bool:
        step = self._store.document.step
        return step is not None and bool(step.numbers) and self.wanted

    def _refresh(self) -> None:
        runner, theme = self._runner, self._store.theme
        analysis = None if runner.late else runner.analysis
        laid = [each.tiles for each in self._store.overlays.values() if each.tiles]
        document, of_views = self._store.document, laid[-1] if laid else ()
        if analysis and self._are_named:
            self.tiles = list(
                named_tiles(
                    document, analysis, runner.extras, theme, self._store.notation, of_views
                )
            )
        else:
            own = (
                _tiles(document, analysis, runner.extras, theme, self._store.notation)
                if analysis
                else ()
            )
            self.tiles = list(of_views or own)
        if self._store.concealed:
            self.tiles = list(concealed_tiles(document))
        self.setFixedHeight(round(_HEIGHT * theme.scale))
        self.setAccessibleDescription("; ".join(" ".join(tile[:3]) for tile in self.tiles))
        self.update()


def _width(tile: Tile, small: QFont, large: QFont) -> float:
    """With room for the value to change, so that the tiles hold still."""
    texts = ((tile.caption, small), (tile.remark, small), (tile.value, large), ("0.000", large))
    return max(QFontMetricsF(font).horizontalAdvance(text) for text, font in texts)


def _tiles(
    shown: Document, analysis: Analysis, extras: Extras | None, theme: Theme, notation: Notation
) -> Iterator[Tile]:
    solution, scores, document = analysis.fit, analysis.scores, analysis.document
    if not solution.has_fit:
        yield Tile("No fit", solution.status.replace("-", " "))
        return
    classifies, size = document.model.task == "classify", len(document.points)
    if isinstance(solution, Multiclass):
        yield Tile("Classes", str(len(solution.classes)), solution.strategy, optional=True)
    elif solution.method.penalty == "l1":
        yield Tile("‖w‖₁", number(solution.norm_w1, 3), optional=True)
    elif uses_labels(document.model):
        yield Tile("Margin", number(solution.margin, 3), "1/‖w‖", optional=True)
    else:
        yield Tile("‖w‖", number(solution.norm_w, 3), optional=True)
    if solution.support is not None:
        yield Tile("Support vectors", f"{len(solution.support):,}", f"of {size:,}", optional=True)
    elif solution.method.penalty == "l1" and (w := analysis.solution.w) is not None:
        yield Tile("Zero weights", str((w == 0).sum()), f"of {len(w)}", optional=True)
    counts = f"{scores.train_errors:,} of {size:,}" if classifies else ""
    yield Tile(
        error_title("Training", document.model), number(scores.train, 3), counts, optional=True
    )
    if document.provenance:
        true = extras.true_error if extras else None
        value, remark = true.text.split(" ", 1) if true else (PENDING, "")
        yield Tile(error_title("True", document.model), value, remark)
    elif scores.test is not None:
        yield Tile(error_title("Test", document.model), number(scores.test, 3))
    if analysis.ball and shown.shows(margin_bound(analysis)):
        trace = notation.ball_factor * analysis.ball.chain.trace
        yield Tile("Rademacher", rounded_up(trace), f"{notation.rademacher} of its ball")
    taught = shown.taught_bounds
    names = (margin_bound(analysis), analysis.leading) if taught is None else taught[:2]
    for name in dict.fromkeys(names):
        tile = bound_tile(name, completed(analysis, extras), theme)
        yield tile if name == margin_bound(analysis) else tile._replace(caption=BOUNDS[name].title)
