"""Coin flips: the Rademacher complexity as an experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from marginlab.dataset import Dataset
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.canvas.shading import shading
from marginlab.gui.figure.marks import (
    Areas,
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
from marginlab.gui.views.chart import box_around
from marginlab.gui.views.demonstration import NO_AXIS
from marginlab.gui.views.proof import ProofView, Shown, Trials
from marginlab.gui.views.statistics import ERROR_BARS, settling
from marginlab.gui.widgets.basic import Part, button
from marginlab.picture import Picture
from marginlab.solvers.arrays import Floats
from marginlab.solvers.model import Model
from marginlab.studies.function_pictures import pictured_flips
from marginlab.studies.proofs import balls
from marginlab.studies.rademacher import Flips
from marginlab.wording import counted
from marginlab.worker import Job

MOST_FLIPS = 5000
_CLOSED_FORMS = {"l2": "Trace bound", "l1": "Massart's bound"}
Pictured = tuple[Flips, Picture]  # the flips, and the function that best fits the last one


class RademacherView(ProofView[Pictured]):
    kind, title = "coins", "Coin Flips"
    needs = Needs.TWO_CLASSES
    help = "Flip a sign for every point, and see how well the best function can fit that noise"
    chart_names = "The running mean of the best agreement", "The walk"
    choices: ClassVar = {"all": "Both charts", "mean": "The running mean", "walk": "The walk"}

    def own_controls(self) -> Sequence[Part]:
        self.flip = button("Flip", "Flip every point's coin once more", partial(self.toss, 1))
        self.flip_many = button("Flip 100", "A hundred times more", partial(self.toss, 100))
        return self.flip, self.flip_many

    def trials(self) -> Trials:
        return Trials("flips", MOST_FLIPS, 1, pace=250)

    @property
    def shows_closed_form(self) -> bool:
        """A lesson leaves it out until it has been taught."""
        return self.option("closed_form", True)

    def toss(self, more: int) -> None:
        """Flips every coin so many times more."""
        self.set_count(min(self.count + more, MOST_FLIPS))

    def job(self, frame: Frame, state: ViewState) -> Job:
        norm = self.one_of("ball", ("", "l2", "l1"))
        return Job(pictured_flips, (frame.analysis, self.count, norm, self.store.lattice))

    def formula_lines(self) -> Sequence[str]:
        own, dual = ("1", r"\infty") if self.result and self.result[0].norm == "l1" else ("2", "2")
        top, length = ("2", "2 B") if self.absolute else ("1", "B")
        agreement = rf"\frac{{{top}}}{{n}} \sum s_i f(x_i)"
        best = rf"\frac{{{length}}}{{n}} \|\sum s_i \phi(x_i)\|_{dual}"
        agreement = f"|{agreement}|" if self.absolute else agreement
        return (rf"\sup_{{\|w\|_{own} \le B}} {agreement} = {best}",)

    def show_result(self, context: Context, result: Pictured) -> Shown:
        found, times = result[0], context.notation.ball_factor
        figures = [self._running_mean(found)]
        if found.walk is not None and self.chart != "mean":
            figures = [*figures[: self.chart == "all"], self._walk(found, found.walk)]
        last, mean, limit = (
            number(times * each, 3)
            for each in (found.correlations[-1], found.running_mean[-1], found.chain.trace)
        )
        note = (
            f"The best function in the {found.norm} ball of radius {found.radius:g} agrees with "
            f"flip {len(found.correlations):,} by {last}. The mean so far is {mean}"
        )
        note += f"; in the long run it is at most {limit}." if self.shows_closed_form else "."
        return Shown(figures, note)

    def overlay(self, context: Context, result: Pictured | None) -> Overlay | None:
        if result is None or len(result[0].signs) != len(context.document.points):
            return None
        found, picture = result
        marks: list[Mark] = [
            *shading(picture, context.theme, "graded"),
            Lines(picture.outline, Stroke(context.theme.ink, 1.6), "Best fit to the coins"),
            *self._coins(context.document.points.plane, found.signs),
        ]
        name, times = context.notation.rademacher, context.notation.ball_factor
        tiles = [
            Tile("Flips", f"{len(found.correlations):,}", f"of {len(found.signs):,} coins each"),
            Tile("This flip", number(times * found.correlations[-1], 3), "best agreement"),
            Tile("Mean", number(times * found.running_mean[-1], 3), f"estimates {name}"),
        ]
        if self.shows_closed_form:
            limit = number(times * found.chain.trace, 3)
            tiles.append(Tile(_CLOSED_FORMS[found.norm], limit, f"on {name}"))
        remark = "Points show their coins, not their labels."
        return Overlay(marks, alone=True, remark=remark, tiles=tiles)

    def _coins(self, xy: Floats, signs: Floats) -> Iterator[Markers]:
        coins = replace(Dataset.from_signs(xy, signs), classes=("tails", "heads"))
        flipped = replace(self.store.document, points=coins, model=Model())
        return point_markers(flipped, xy, self.store.theme, labelled=True)

    def _running_mean(self, found: Flips) -> Figure:
        theme, notation = self.store.theme, self.store.notation
        values, chain = (
            notation.ball_factor * found.correlations,
            found.chain.times(notation.ball_factor),
        )
        flips = np.arange(1.0, len(values) + 1)
        dot = Symbol("circle", 5 if len(flips) < 300 else 3, translucent(theme.faint, 0.4))
        marks: list[Mark] = [
            Markers(np.column_stack([flips, values]), dot, "Each flip"),
            *settling(values, theme.accent, f"Mean {ERROR_BARS}"),
        ]
        if self.shows_closed_form:
            dashed = Stroke(theme.bad, 1.5, "dashed")
            marks.append(Rule("y", chain.trace, dashed, _CLOSED_FORMS[found.norm]))
        if chain.empirical is not None:
            marks.append(Rule("y", chain.empirical, Stroke(theme.good, 1.5, "dotted"), "Exact"))
        box = box_around([1.0, flips, 10.0], [0.0, values, 1.4 * chain.trace])
        mean = f"{notation.rademacher} ≈ {number(values.mean(), 3)}"
        title = (
            f"{counted(len(values), 'flip')}: {mean}"
            if self.chart == "mean" or not self.roomy
            else ""
        )
        return Figure(marks, Scale("flips", whole=True), Scale("agreement"), box, title=title)

    def _walk(self, found: Flips, walk: Floats) -> Figure:
        theme, end = self.store.theme, walk[-1]
        ball = found.radius * (balls.l1_ball(2) if found.norm == "l1" else balls.l2_ball())
        marks: list[Mark] = [
            Areas([ball], translucent(theme.accent, 0.14), f"{found.norm} ball"),
            Lines([walk], Stroke(theme.faint, 1.2), "Steps sᵢxᵢ"),
            Segments(walk[:1], end[None], Stroke(theme.bad, 1.4, "dashed"), "Sum"),
        ]
        if len(walk) == len(found.signs) + 1:
            for each in self._coins(walk[1:], found.signs):
                marks.append(replace(each, symbol=replace(each.symbol, size=6), label=""))
        tip = np.zeros(2) if found.w is None else found.w
        marks.append(Segments(walk[:1], tip[None], Stroke(theme.ink, 2.2), "Best w", "arrow"))
        marks.append(Text(tuple(tip), "w", theme.ink, (12, -10)))
        box = box_around([walk[:, 0], ball[:, 0]], [walk[:, 1], ball[:, 1]])
        return Figure(marks, NO_AXIS, NO_AXIS, box, equal_scales=True)
