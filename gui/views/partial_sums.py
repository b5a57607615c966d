"""The fit as a sum over the points: arrows chained into w, or bumps added into f."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QTimer

from marginlab.document import Document, ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import point_markers, point_size
from marginlab.gui.canvas.shading import shading
from marginlab.gui.figure.marks import Figure, Lines, Mark, Markers, Rule, Stroke, Symbol, Text
from marginlab.gui.figure.shapes import arrows, away
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.chart import box_around
from marginlab.gui.views.demonstration import NO_AXIS, Board, Demonstration, whole
from marginlab.gui.widgets.basic import Part, row
from marginlab.solvers.arrays import Floats
from marginlab.solvers.fit import METHODS, uses_labels
from marginlab.solvers.monomials import subscript
from marginlab.solvers.parameters import REG_GAMMA
from marginlab.studies.partial_sums import PartialSum, partial_sum
from marginlab.worker import Job

_PLAY_MILLISECONDS, _MOST_TICKS, _MOST_NAMED = 700, 20, 8


class SumView(Demonstration[PartialSum]):
    kind, title = "sum", "The Sum"
    help = "The fit built one point at a time: arrows into w, or with a kernel, bumps into f"
    chart_names = ("The sum so far",)

    def make_controls(self) -> Sequence[Part]:
        def terms() -> tuple[float, Sequence[float]]:
            found = self.result
            return (found.count, range(len(found.order) + 1)) if found else (0, [0])

        self._player = QTimer(self, interval=_PLAY_MILLISECONDS)
        self._player.timeout.connect(self._add_more)
        play = self.switch("play", "Play", "Add the terms one by one")
        play.clicked.connect(lambda on: self.put(terms=0) if on else None)
        return (row(self.slider("terms", "Terms", "How many are added", terms), play),)

    def job(self, frame: Frame, state: ViewState) -> Job:
        count = whole(self.amount("terms", 0, 1e9))
        return Job(partial_sum, (frame.analysis, count, self.store.lattice))

    def board(self, context: Context, found: PartialSum | None) -> Board:
        if not (self.option("play", False) and self.isVisible()):
            self._player.stop()
        elif not self._player.isActive():
            self._player.start()
        if found is None:
            return Board()
        weight = r"\alpha_i y_i" if found.signed else r"\alpha_i"
        is_scaled = (
            context.notation.strength == REG_GAMMA
            and METHODS[found.document.model.method].averages_loss
        )
        factor = r"\tfrac{1}{2 \gamma}" if is_scaled else ""
        if found.chain is None:
            offset = " + b" if found.document.model.offset else ""
            formula = rf"f = {factor} \sum {weight} \, k(\cdot, x_i){offset}"
            figure = _bumps(found, context.theme)
        else:
            formula, figure = rf"w = {factor} \sum {weight} x_i", _chain(found, context.theme)
        idle = len(found.document.points) - len(found.order)
        note = (
            f"Points with α = 0 add nothing: {idle:,} here." if idle else "Every point adds a term."
        )
        title = f"{found.count:,} of {len(found.order):,} terms"
        return Board({"sum": replace(figure, title=title)}, [formula], note)

    def overlay(self, context: Context, found: PartialSum | None) -> Overlay | None:
        """The newest term's point, and for a few arrows, the xᵢ that each is a multiple of."""
        if found is None:
            return None
        theme, points, added = context.theme, found.document.points, found.order[: found.count]
        marks = list(_newest(found, theme))
        if found.chain is not None and not found.document.model.standardize:
            signs = _signs(found.document)
            for i in added if len(found.order) <= _MOST_NAMED else added[-1:]:
                colour, x = theme.of_class(signs[i]), points.plane[i]
                marks.append(arrows((0, 0), x, Stroke(colour, 1.5)))
                marks.append(Text(tuple(x), f"x{subscript(i + 1)}", colour, away(x, 24)))
        return Overlay(front=marks)

    def _add_more(self) -> None:
        if (found := self.result) and not self.stale:
            count = found.count + 1 + len(found.order) // _MOST_TICKS
            if count < len(found.order):
                self.put(terms=count)
            else:
                self.put(terms=None, play=None)


def _signs(document: Document) -> Floats:
    """For the colours. Where the fit ignores the labels, all points look alike."""
    return document.points.signs if uses_labels(document.model) else np.ones(len(document.points))


def _newest(found: PartialSum, theme: Theme) -> Iterator[Mark]:
    if 0 < found.count < len(found.order):
        xy = found.document.points.plane[found.order[[found.count - 1]]]
        yield Markers(xy, Symbol("circle", 24, edge=Stroke(theme.series[4], 2.4)))


def _chain(found: PartialSum, theme: Theme) -> Figure:
    assert found.chain is not None
    chain, signs = found.chain, _signs(found.document)[found.order]
    w, count, origin = chain[-1], found.count, np.zeros(2)
    marks: list[Mark] = [Rule(axis, 0, Stroke(theme.rule)) for axis in ("x", "y")]
    marks.append(Lines([chain[count:]], Stroke(theme.rule, 1.4, "dashed")))
    marks.append(arrows(origin, w, Stroke(theme.ink, 3 if count == len(signs) else 1.2)))
    for label in (1, -1):
        own = np.flatnonzero(signs[:count] == label)
        marks.append(arrows(chain[own], chain[own + 1], Stroke(theme.of_class(label), 2.2)))
    if 0 < count < len(signs):
        marks.append(arrows(origin, chain[count], Stroke(theme.series[4], 2.4), "The sum so far"))
    for k in range(count) if len(signs) <= _MOST_NAMED else ():
        i, step = subscript(found.order[k] + 1), chain[k + 1] - chain[k]
        name = f"α{i}y{i}x{i}" if found.signed else f"α{i}x{i}"
        if np.hypot(*step) > 0.08 * np.ptp(chain, axis=0).max():
            x, y = away(np.array([-step[1], step[0]]), 14)
            marks.append(
                Text(tuple(chain[k] + step / 2), name, theme.of_class(signs[k]), (2.3 * x, y))
            )
    marks.append(Text(tuple(w / 2), "w", theme.ink, away(np.array([w[1], -w[0]]), 16)))
    room = 0.1 * np.ptp(chain, axis=0).max()
    box = box_around(*([each - room, each + room] for each in chain.T))
    return Figure(marks, NO_AXIS, NO_AXIS, box, True)


def _bumps(found: PartialSum, theme: Theme) -> Figure:
    assert found.picture is not None
    picture, document, colour = found.picture, found.document, theme.series[4]
    xy, is_whole = document.points.plane, found.count == len(found.order)
    added = np.isin(np.arange(len(xy)), found.order[: found.count])
    marks: list[Mark] = [*shading(picture, theme, "graded")]
    box, classifies = picture.lattice.box, document.model.task == "classify"
    if classifies:
        marks.append(Lines(found.terms, Stroke(colour, 1.2)))
    else:
        marks.append(Rule("y", 0, Stroke(theme.rule)))
        marks.append(Lines(found.terms, Stroke(translucent(colour, 0.55), 1.2), "Terms"))
        marks.append(Lines(() if is_whole else found.terms[-1:], Stroke(colour, 2.4)))
        heights = np.concatenate([[box.bottom, box.top], *(each[:, 1] for each in found.terms)])
        low, high = np.clip(
            [heights.min(), heights.max()], box.bottom - box.height, box.top + box.height
        )
        box = box._replace(bottom=float(low), top=float(high))
    marks += [
        Lines(picture.outline, Stroke(theme.ink, 2.2), "" if classifies else "Their sum"),
        Markers(
            xy[~added], Symbol("circle", point_size(len(xy)) / 2, translucent(theme.faint, 0.6))
        ),
        *point_markers(document, np.where(added[:, None], xy, np.nan), theme),
        *_newest(found, theme),
    ]
    return Figure(marks, NO_AXIS, NO_AXIS, box, classifies)
