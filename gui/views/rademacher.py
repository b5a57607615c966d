"""Coin flips: the Rademacher complexity as an experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer

from marginlab.dataset import Dataset
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context, point_markers, shading
from marginlab.gui.figure.marks import (
    Figure,
    Lines,
    Mark,
    Markers,
    Rule,
    Scale,
    Segments,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.formats import number
from marginlab.gui.state.overlay import Overlay, Tile
from marginlab.gui.theme import translucent
from marginlab.gui.views.chart import ChartView, box_around
from marginlab.gui.widgets.basic import Part, button, check_box, row
from marginlab.picture import Picture
from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Model
from marginlab.studies.function_pictures import pictured_flips
from marginlab.studies.rademacher import Flips
from marginlab.worker import Job

MOST_FLIPS = 5000
_PACE_MILLISECONDS = 250
Pictured = tuple[Flips, Picture]  # the flips, and the function that best fits the last one


class RademacherView(ChartView[Pictured]):
    kind, title = "coins", "Coin Flips"
    help = "Flip a sign for every point, and see how well the best function can fit that noise"
    chart_names = "The running mean of the best agreement", "The walk"

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        self.count = 1
        self._timer = QTimer(self, interval=_PACE_MILLISECONDS)
        self._timer.timeout.connect(self._flip_by_itself)
        self.flip = button("Flip", "Flip every point's coin once more", lambda: self.toss(1))
        self.flip_many = button("Flip 100", "A hundred times more", lambda: self.toss(100))
        restart = partial(self.toss, -MOST_FLIPS)
        self.restart = button("Restart", "Go back to the first flip", restart)
        self.running = check_box("Keep flipping", "Flip four times a second", self._keep_flipping)
        return (row(self.flip, self.flip_many, self.restart, None, self.running),), (self.note,)

    def job(self, frame: Frame, state: ViewState) -> Job:
        if self.result and len(self.result[0].signs) != len(frame.analysis.solution.y):
            self.count, self.result = 1, None  # other coins: another experiment
        return Job(pictured_flips, (frame.analysis, self.count, self.store.lattice))

    def figures(self, context: Context, result: Pictured | None) -> Sequence[Figure]:
        self.note.setText(result[0].text if result else "")
        if result is None:
            return []
        found, _ = result
        walks = [] if found.walk is None else [self._walk(found, found.walk)]
        return [self._running_mean(found), *walks]

    def overlay(self, context: Context, result: Pictured | None) -> Overlay | None:
        if result is None or len(result[0].signs) != len(context.document.points):
            return None
        found, picture = result
        marks: list[Mark] = [
            *shading(picture, context.theme, "graded"),
            Lines(picture.outline, Stroke(context.theme.ink, 1.6), "Best fit to the coins"),
            *self._coins(context.document.points.values, found.signs),
        ]
        tiles = [
            Tile("Flips", f"{len(found.correlations):,}", f"of {len(found.signs):,} coins each"),
            Tile("This flip", number(found.correlations[-1], 3), "best agreement"),
            Tile("Mean", number(found.running_mean[-1], 3), "estimates Rad"),
            Tile("Trace bound", number(found.chain.trace, 3), "on Rad"),
        ]
        remark = "The points show their coins, and not their labels."
        return Overlay(marks, alone=True, remark=remark, tiles=tiles)

    def _coins(self, xy: Floats, signs: Floats) -> Iterator[Markers]:
        coins = replace(Dataset.from_signs(xy, signs), classes=("tails", "heads"))
        flipped = replace(self.store.document, points=coins, model=Model())
        return point_markers(flipped, xy, self.store.theme, labelled=True)

    def toss(self, more: int) -> None:
        """Flips every coin so many times more."""
        self.count = min(max(self.count + more, 1), MOST_FLIPS)
        self.keep_up()

    def _flip_by_itself(self) -> None:
        if self.count == MOST_FLIPS:
            self._keep_flipping(False)
        elif self.queue.idle:
            self.toss(1)

    def _keep_flipping(self, on: bool) -> None:
        self.running.setChecked(on)
        self._timer.start() if on else self._timer.stop()

    def _running_mean(self, found: Flips) -> Figure:
        theme, chain = self.store.theme, found.chain
        flips = np.arange(1.0, len(found.correlations) + 1)
        dot = Symbol("circle", 5 if len(flips) < 300 else 3, translucent(theme.faint, 0.55))
        marks: list[Mark] = [
            Markers(np.column_stack([flips, found.correlations]), dot, "Each flip"),
            Lines(
                [np.column_stack([flips, found.running_mean])], Stroke(theme.accent, 2.2), "Mean"
            ),
            Markers(
                np.array([(flips[-1], found.running_mean[-1])]), Symbol("circle", 8, theme.accent)
            ),
            Rule("y", chain.trace, Stroke(theme.bad, 1.5, "dashed"), "Trace bound"),
        ]
        if chain.empirical is not None:
            marks.append(Rule("y", chain.empirical, Stroke(theme.good, 1.5, "dotted"), "Exact"))
        box = box_around([1.0, flips, 10.0], [0.0, found.correlations, 1.4 * chain.trace])
        return Figure(marks, Scale("flips", whole=True), Scale("(1/n) Σ sᵢ f(xᵢ)"), box)

    def _walk(self, found: Flips, walk: Floats) -> Figure:
        theme, end = self.store.theme, walk[-1]
        marks: list[Mark] = [
            Lines([walk], Stroke(theme.faint, 1.2), "Steps sᵢxᵢ"),
            Segments(walk[:1], end[None], Stroke(theme.faint, 1.2, "dashed"), "Their sum"),
        ]
        if len(walk) == len(found.signs) + 1:
            for each in self._coins(walk[1:], found.signs):
                marks.append(replace(each, symbol=replace(each.symbol, size=6), label=""))
        tip = np.zeros(2) if found.w is None else found.w
        marks.append(Segments(walk[:1], tip[None], Stroke(theme.ink, 2.2), "The best w", "arrow"))
        marks.append(Text(tuple(tip), "w", theme.ink, (12, -10)))
        box = box_around([walk[:, 0], tip[0]], [walk[:, 1], tip[1]])
        return Figure(marks, box=box, equal_scales=True)
