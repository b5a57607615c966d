"""The same settings on 200 fresh samples."""

from collections.abc import Sequence

import numpy as np

from marginlab.box import Box
from marginlab.gui.canvas.composition import NO_OVERLAY, Overlay
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Rule,
    Scale,
    Stroke,
    Symbol,
)
from marginlab.gui.formats import number
from marginlab.gui.panels.headline import Tile
from marginlab.gui.theme import translucent
from marginlab.gui.views.base import View
from marginlab.gui.views.chart import span
from marginlab.gui.widgets.basic import button, row
from marginlab.gui.widgets.grid import Grid
from marginlab.solvers.bounds import rounded_up
from marginlab.studies.repeat import TIMES, Repeats, Tally, repeat

_BINS = 24
_TOO_CLOSE = "“Too close” is within the precision of the true error."


class RepeatView(View):
    name, title = "repeat", f"Repeat {TIMES} Times"
    help = "Fit fresh samples from the population, and count how often each bound is broken"

    def build(self) -> None:
        self.result: Repeats | None = None
        self._asked: object = None
        self.again = button("Run again", "Start the repetitions again", self._run_again)
        self.tallies = Grid(self.session.typesetter, "How often each bound was broken")
        spread, limits = self.chart("The true errors"), self.chart("Bounds against the true error")
        self.arrange(row(self.again, None), self.tallies, spread, limits, self.note)
        self.layout().setStretchFactor(limits, 2)  # type: ignore[union-attr]

    def forget(self) -> None:
        self.result = None

    def reset(self) -> None:
        super().reset()
        self._asked = None

    def study(self) -> None:
        if self._subject() != self._asked:
            self.reset()

    def rest(self) -> None:
        if not self.store.gesture and self._subject() != self._asked:
            self.reset()
            self._asked = self._subject()
            self.ask(repeat, (self.store.document, self.lattice()), self._receive, patience=0)
            self.redraw()

    def overlay(self) -> Overlay:
        if self.result is None:
            return NO_OVERLAY
        paths = [path for outline in self.result.outlines for path in outline]
        stroke = Stroke(translucent(self.store.theme.series[4], 0.16))
        return Overlay([Lines(paths, stroke, "Fits to fresh samples")])

    def figures(self) -> Sequence[Figure]:
        found = self.result
        self.again.setVisible(bool(self.failure) and self.store.document.provenance is not None)
        self.note.setText(f"{found.note} {_TOO_CLOSE}" if found else "")
        fitted = found is not None and len(found.true_errors) > 0
        self.tallies.show_cells(_cells(found) if found and fitted else [], self.store.theme.ink)
        if found is None or not fitted:
            return [Figure(message="No sample admitted a fit.")] if found else []
        across = span([0.0, found.true_errors])
        return [self._histogram(found, across), self._limits(found, across)]

    def tiles(self) -> list[Tile]:
        found = self.result
        if found is None or not len(found.true_errors):
            return []
        leading = [each for each in found.tallies if each.name == found.leading]
        tiles = [Tile("True error", number(np.median(found.true_errors), 3), "median")]
        for each in leading:
            tiles.append(Tile(f"{each.title} bound", rounded_up(each.median), "median"))
            allowed = f"δ allows {found.delta * each.applied:g}"
            tiles.append(Tile("Broken", f"{each.broken} of {each.applied}", allowed))
        return tiles

    def _subject(self) -> object:
        document = self.store.document
        return document.provenance and document.provenance.spec, document.model, document.bounds

    def _receive(self, result: Repeats) -> None:
        self.result = result

    def _run_again(self) -> None:
        self._asked = None
        self.rest()

    def _histogram(self, found: Repeats, across: tuple[float, float]) -> Figure:
        counts, edges = np.histogram(np.clip(found.true_errors, *across), _BINS, (0, across[1]))
        outline = np.column_stack([np.repeat(edges, 2), [0, *np.repeat(counts, 2), 0]])
        bars = Areas([outline], translucent(self.store.theme.accent, 0.6))
        box = Box(*across, 0, 1.1 * max(counts.max(), 1))
        return Figure([bars], Scale("true error"), Scale("samples", whole=True), box)

    def _limits(self, found: Repeats, across: tuple[float, float]) -> Figure:
        theme = self.store.theme
        low, high = across
        below = np.array([(low, low), (high, high), (high, low - high), (low, low - high)])
        marks: list[Mark] = [
            Areas([below], translucent(theme.bad, 0.25), "broken"),
            Rule("y", found.line, Stroke(theme.bad, 1, "dashed"), "vacuous"),
        ]
        for tally, colour in zip(found.tallies, theme.series, strict=False):
            xy = np.column_stack([found.true_errors, tally.values])
            marks.append(Markers(xy, Symbol("circle", 3.5, colour), tally.title))
        heights = span([0.0, found.line, high, *(tally.values for tally in found.tallies)])
        return Figure(marks, Scale("true error"), Scale("bound"), Box(*across, *heights))


def _cells(found: Repeats) -> list[list[str]]:
    def line(tally: Tally, title: str, median: str) -> list[str]:
        return [title, median, f"{tally.broken} of {tally.applied}", str(tally.too_close)]

    training = found.training
    return [
        ["", "median", f"broken (δ = {found.delta:g})", "too close"],
        *(line(each, each.title, rounded_up(each.median)) for each in found.tallies),
        ["True error", number(np.median(found.true_errors), 3), "", ""],
        line(training, training.title, number(training.median, 3)),
    ]
