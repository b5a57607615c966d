"""The points dropped onto a direction that can be turned, and its scores against the angle."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import point_markers, shape_of
from marginlab.gui.canvas.tools import GRAB_PIXELS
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
from marginlab.gui.figure.shapes import arrows, away, rectangle, straight
from marginlab.gui.formats import number
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.chart import box_around, span
from marginlab.gui.views.demonstration import NO_AXIS, Board, Demonstration, Follow
from marginlab.gui.widgets.basic import Part, button, row
from marginlab.solvers.arrays import Floats
from marginlab.solvers.fit import METHODS
from marginlab.solvers.losses import Squared
from marginlab.studies import evenly
from marginlab.studies.projection import ANGLES, Projection, direction, projection
from marginlab.studies.squares import squares
from marginlab.worker import Job

_SCORES = {"margin": "Smallest margin", "fisher": "Fisher's ratio"}
_BINS, _MOST_DROPPED, _MOST_SQUARES = 24, 300, 60
_SNAP_DEGREES = 1.5


class ProjectionView(Demonstration[Projection]):
    kind, title = "projection", "Projection"
    help = "Turn a direction, and see the points drop onto it: the widest gap, and Fisher's ratio"
    chart_names = "The points along the direction", "Its score against its angle"

    def make_controls(self) -> Sequence[Part]:
        def angle() -> tuple[float, Sequence[float]]:
            return self._angle(self.result) if self.result else 0.0, ANGLES.tolist()

        back = button("Follow the fit", "Point ŵ along the fit's w", lambda: self.put(angle=None))
        squared = self.switch("squares", "Squares to ±1", "Each point's squared loss, as an area")
        return (
            row(self.chooser("score", "Score", _SCORES, lambda: self._score), squared),
            row(self.slider("angle", "Angle", "Of ŵ, from the first axis", angle), back),
        )

    def job(self, frame: Frame, state: ViewState) -> Job:
        return Job(projection, (frame.analysis,))

    def board(self, context: Context, found: Projection | None) -> Board:
        if found is None:
            return Board()
        has_squares, theme = self.option("squares", False), context.theme
        points = self._squares(found, theme) if has_squares else self._histograms(found, theme)
        formula = self._formula(found)
        if has_squares and self.option("chart", "") != "score":
            formula = r"\sum (y_i - f(x_i))^2 = \sum (1 - y_i f(x_i))^2"
        note = "Turn ŵ by its tip on the canvas, or drag along the curve."
        return Board({"points": points, "score": self._curve(found, theme)}, [formula], note)

    def press(self, context: Context, at: Pointer) -> Drag | None:
        if self.pressed_on(at) == "score":
            return Follow(lambda to: self._turn(float(np.clip(to.xy[0], -180, 180))), at)
        return super().press(context, at)

    def overlay(self, context: Context, found: Projection | None) -> Overlay | None:
        if found is None:
            return None
        theme, sample, box = context.theme, found.sample, context.box
        unit, colour = direction(angle := self._angle(found)), context.theme.series[4]
        pivot = sample.X.mean(axis=0) if sample.offset else np.zeros(2)
        normal = np.array([-unit[1], unit[0]])
        marks: list[Mark] = [Lines([straight(normal, -normal @ pivot, box)], Stroke(colour, 1.4))]
        some = evenly(len(sample.y), _MOST_DROPPED)
        for label in (-1, 1):
            own = sample.X[some[sample.y[some] == label]]
            feet, ink = pivot + np.outer((own - pivot) @ unit, unit), theme.of_class(label)
            marks.append(Segments(own, feet, Stroke(translucent(ink, 0.35))))
            marks.append(Markers(feet, Symbol(shape_of(label), 5, ink)))
        if self._score == "margin" and (margin := sample.smallest_margin(angle)) > 0:
            edges = [
                straight(unit, side - sample.threshold(angle), box) for side in (-margin, margin)
            ]
            marks.insert(
                0, Areas([np.vstack([edges[0], edges[1][::-1]])], translucent(colour, 0.14))
            )
        tip = pivot + 0.36 * min(box.width, box.height) * unit
        front: list[Mark] = [
            arrows(pivot, tip, Stroke(colour, 2.6)),
            Markers(
                tip[None], Symbol("circle", 20, translucent(colour, 0.2), Stroke(colour)), hint=True
            ),
            Text(tuple(tip), "ŵ", colour, away(normal, 22)),
        ]
        return Overlay(marks, front, claim=partial(self._claim, pivot, tip))

    @property
    def _score(self) -> str:
        if (chosen := self.option("score", "")) in _SCORES:
            return chosen
        is_squared = issubclass(METHODS[self.store.document.model.method].loss, Squared)
        return "fisher" if is_squared else "margin"

    def _angle(self, found: Projection) -> float:
        if (chosen := self.amount("angle", -360, 360)) is not None:
            return chosen if abs(chosen) <= 180 else (chosen + 180) % 360 - 180
        peak = found.margin.peak if self._score == "margin" else found.fisher.peak
        return peak if found.fitted is None else found.fitted

    def _turn(self, angle: float) -> None:
        if found := self.result:
            peak = found.margin.peak if self._score == "margin" else found.fisher.peak
            self.put(angle=peak if abs(angle - peak) < _SNAP_DEGREES else round(angle, 1))

    def _claim(self, pivot: Floats, tip: Floats, at: Pointer) -> Drag | None:
        if at.other or at.mapping.nearest(tip[None], at.position, 1.5 * GRAB_PIXELS) is None:
            return None
        return Follow(lambda to: self._turn(float(np.degrees(np.arctan2(*(to.xy - pivot)[::-1])))))

    def _reading(self, found: Projection) -> tuple[float, str]:
        sample, angle = found.sample, self._angle(found)
        value = (sample.smallest_margin if self._score == "margin" else sample.fisher_ratio)(angle)
        return value, f"{_SCORES[self._score]} {number(value, 3)} at {number(round(angle))}°"

    def _histograms(self, found: Projection, theme: Theme) -> Figure:
        """One class stands on the axis and the other hangs from it. The range ignores the angle."""
        sample, angle = found.sample, self._angle(found)
        t, pivot = sample.along(angle), sample.X.mean(axis=0) * sample.offset
        reach = 1.08 * float(np.hypot(*(sample.X - pivot).T).max()) or 1.0
        edges = pivot @ direction(angle) + reach * np.linspace(-1, 1, _BINS + 1)
        counts = {label: np.histogram(t[sample.y == label], edges)[0] for label in (1, -1)}
        tallest = max(0.15 * len(t), *(each.max() for each in counts.values()))
        marks: list[Mark] = [Rule("y", 0, Stroke(theme.series[4], 1.4))]
        for label, heights in counts.items():
            tops = label * np.r_[0, heights.repeat(2), 0] / tallest
            outline, colour = np.column_stack([edges.repeat(2), tops]), theme.of_class(label)
            marks += [Areas([outline], translucent(colour, 0.25)), Lines([outline], Stroke(colour))]
        marks += self._annotations(found, t, theme)
        marks += point_markers(found.document, np.column_stack([t, 0.1 * sample.y]), theme)
        box = Box(edges[0], edges[-1], -1.4, 1.4)
        return Figure(marks, Scale("⟨ŵ, x⟩"), NO_AXIS, box, title=self._reading(found)[1])

    def _annotations(self, found: Projection, t: Floats, theme: Theme) -> Iterator[Mark]:
        """The gap between the classes, or each one's mean and spread."""
        sample, angle = found.sample, self._angle(found)
        if self._score == "margin":
            middle, margin = sample.threshold(angle), sample.smallest_margin(angle)
            colour = theme.series[4] if margin > 0 else theme.bad
            yield Areas(
                [rectangle(middle - margin, middle + margin, -2, 2)], translucent(colour, 0.14)
            )
            yield Rule("x", middle, Stroke(theme.ink, 1.4))
            yield Text((middle, 1.2), "gap" if margin > 0 else "overlap", colour)
            return
        for label, name in ((1, "μ₊"), (-1, "μ₋")):
            own, colour, up = t[sample.y == label], theme.of_class(label), 1.15 * label
            ends = np.array([[own.mean() - own.std(), up], [own.mean() + own.std(), up]])
            yield Segments(ends[:1], ends[1:], Stroke(colour, 1.8), heads="ruler")
            yield Lines(
                [np.array([(own.mean(), 0), (own.mean(), up)])], Stroke(colour, 1.4, "dashed")
            )
            yield Text((own.mean() + label * own.std(), up), name, colour, (16 * label, 0))

    def _squares(self, found: Projection, theme: Theme) -> Figure:
        """The labels against f. A point's square has a side from its f to its label."""
        y = found.sample.y
        f = found.sample.least_squares(self._angle(found))
        outlines, losses = squares(f, f, y, y - f), np.square(y - f)
        drawn = np.argsort(-losses)[:_MOST_SQUARES]
        marks: list[Mark] = []
        for label in (1, -1):
            own, colour = list(outlines[drawn[y[drawn] == label]]), theme.of_class(label)
            marks += [
                Areas(own, translucent(colour, 0.07)),
                Lines(own, Stroke(translucent(colour, 0.6))),
            ]
            marks.append(Rule("y", label, Stroke(colour, 1, "dashed")))
        marks.append(Lines([np.array([(-99, -99), (99, 99)])], Stroke(theme.ink, 1.8)))
        marks += point_markers(found.document, np.column_stack([f, y]), theme)
        share = losses.max() / (losses.sum() or 1.0)
        title = f"Sum {number(losses.sum(), 3)}; the largest is {share:.0%}"
        box = box_around([f, -1.5, 1.5], [f, -1.2, 1.2])
        return Figure(marks, Scale("f along ŵ"), Scale("label y", whole=True), box, True, title)

    def _curve(self, found: Projection, theme: Theme) -> Figure:
        score = found.margin if self._score == "margin" else found.fisher
        angle, (value, reading), colour = self._angle(found), self._reading(found), theme.series[4]
        low, high = span([score.values, 0.0, value])
        high += 0.25 * (high - low)
        is_separable = found.margin.values.max() > 0
        peaks = {"margin": (found.margin.peak, "hard SVM" if is_separable else "least overlap")}
        peaks["fisher"] = found.fisher.peak, "Fisher"
        marks: list[Mark] = [Rule("y", 0, Stroke(theme.rule))]
        for key, (peak, name) in peaks.items():
            if key == self._score or self.option("both", False):
                ink = theme.ink if key == self._score else theme.faint
                side = 1 if peak >= max(each for each, _ in peaks.values()) else -1
                shift = side * (8 + 3.6 * len(name)), 11.0
                marks += [
                    Rule("x", peak, Stroke(ink, 1, "dashed")),
                    Text((peak, high - 1e-9 * (high - low)), name, ink, shift),
                ]
        marks += [
            Lines([np.column_stack([ANGLES, score.values])], Stroke(theme.ink, 2)),
            Markers(np.array([(angle, value)]), Symbol("circle", 13, colour, Stroke(theme.paper))),
        ]
        title = reading if self.option("chart", "") == "score" else _SCORES[self._score]
        return Figure(
            marks, Scale("angle of ŵ, degrees"), Scale(), Box(-180, 180, low, high), title=title
        )

    def _formula(self, found: Projection) -> str:
        sample = found.sample
        if self._score == "margin":
            inner = r"\langle \hat{w}, x_i \rangle"
            if sample.offset:
                return rf"\max_{{\hat{{w}}, b}} \ \min_i \ y_i ({inner} + b)"
            return rf"\max_{{\hat{{w}}}} \ \min_i \ y_i {inner}"
        ridge = r" + \gamma" if sample.gamma else ""
        if sample.offset:
            return rf"(\mu_+ - \mu_-)^2 \ / \ (S_+ + S_-{ridge})"
        return rf"(y'X\hat{{w}})^2 \ / \ (\|X\hat{{w}}\|^2{ridge})"
