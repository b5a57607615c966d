"""Stability: the fit before and after one point is replaced, and the change against λ."""

import math
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import shape_of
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
)
from marginlab.gui.formats import number
from marginlab.gui.state.overlay import Overlay, Tile
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import translucent
from marginlab.gui.views.demonstration import Follow
from marginlab.gui.views.proof import ProofView, Shown
from marginlab.solvers.arrays import Floats
from marginlab.studies.proofs.replace_one import Replaced, replace_one
from marginlab.worker import Job


class ReplaceOneView(ProofView[Replaced]):
    kind, title = "replace-one", "Replace One"
    help = "Stability: replace one point, and see how little a regularised fit can change"
    choices: ClassVar = {"change": "The change against λ"}

    @property
    def place(self) -> tuple[float, float] | None:
        """Where the option `to` puts the new point."""
        to = self.amounts("to", 2)
        return None if to is None else (float(to[0]), float(to[1]))

    def job(self, frame: Frame, state: ViewState) -> Job:
        selection = self.store.selection
        index = int(selection[0]) if len(selection) == 1 else self.option("point", 0) - 1
        return Job(replace_one, (frame.analysis, index, self.place, self.store.lattice))

    def formula_lines(self) -> Sequence[str]:
        return (r"|f(x) - f'(x)| \le R \, \|w - w'\| \le 2 L R^2 / \lambda",)

    def show_result(self, context: Context, found: Replaced) -> Shown:
        theme, xs = context.theme, found.strengths
        bottom, top = found.envelope[-1] / 30, found.envelope[0] * 1.5

        def path(values: Floats) -> Floats:
            """A change of 0 runs along the bottom."""
            return np.column_stack([xs, np.maximum(values, 1.1 * bottom)])

        above = np.vstack([path(found.envelope), (xs[-1], top), (xs[0], top)])
        marks: list[Mark] = [
            Areas([above], translucent(theme.bad, 0.1)),
            Rule("x", xs[found.own], Stroke(theme.ink, 1.2)),
            Lines([path(found.changes)], Stroke(theme.series[4], 3), "|f − f′|"),
            Lines([path(found.distances)], Stroke(theme.series[0], 1.6), "R‖w − w′‖"),
            Lines([path(found.envelope)], Stroke(theme.bad, 2, "dashed"), "2LR²/λ"),
            Markers(path(found.changes)[[found.own]], Symbol("circle", 8, theme.series[4])),
        ]
        figure = Figure(
            marks,
            Scale("λ", logarithmic=True),
            Scale("change in f", logarithmic=True),
            Box(xs[0] / 1.1, xs[-1] * 1.1, bottom, top),
            title=f"λ = {number(xs[found.own], 3)}: {' ≤ '.join(_chain(found))}",
        )
        note = (
            "Drag the hollow point, or select another point to replace. |f − f′| is the largest "
            "found on a lattice, for this one replacement; the envelope holds for all. A change "
            "too small for the axis runs along its bottom."
        )
        return Shown([figure], note)

    def overlay(self, context: Context, found: Replaced | None) -> Overlay | None:
        if found is None:
            return None
        theme, new = context.theme, np.array([self.place or found.new])
        colour = theme.series[4]
        hollow = Symbol(
            shape_of(found.label), 12, theme.paper, Stroke(theme.of_class(found.label), 2.4)
        )
        front: list[Mark] = [
            Lines(found.outline, Stroke(colour, 2.6), "f′ = 0, after"),
            Segments(found.old[None], new, Stroke(colour, 1.2, "dashed")),
            Markers(found.old[None], Symbol("circle", 19, None, Stroke(colour, 2)), "Taken out"),
            Markers(new, hollow, "Put in"),
        ]
        names = ("Change in f", "largest found"), ("R‖w − w′‖", "exact"), ("2LR²/λ", "its limit")
        tiles = [Tile(a, value, b) for (a, b), value in zip(names, _chain(found), strict=True)]
        return Overlay(front=front, tiles=tiles, claim=partial(self._claim, new))

    def _claim(self, new: Floats, at: Pointer) -> Drag | None:
        held = at.mapping.nearest(new, at.position, GRAB_PIXELS) is not None
        return Follow(lambda to: self.put(to=to.snapped(to.xy).tolist())) if held else None


def _chain(found: Replaced) -> list[str]:
    """At the scene's own λ. What is only the rounding of two equal fits is 0."""
    limit = found.envelope[found.own]
    values = found.changes[found.own], found.distances[found.own], limit
    return [number(0.0 if math.isclose(e, 0, abs_tol=1e-6 * limit) else e, 3) for e in values]
