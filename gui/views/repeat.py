"""The same settings on 200 fresh samples."""

from collections.abc import Iterator, Sequence

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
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
from marginlab.gui.state.overlay import Overlay, Tile
from marginlab.gui.theme import translucent
from marginlab.gui.views.chart import ChartView, span
from marginlab.gui.widgets.basic import Part, button, row
from marginlab.gui.widgets.grid import Grid
from marginlab.solvers.bounds import rounded_up
from marginlab.studies.repeat import TIMES, Repeats, Tally, repeat
from marginlab.worker import Job

_BINS = 24
_TOO_CLOSE = "“Too close” is within the precision of the true error."


class RepeatView(ChartView[Repeats]):
    kind, title = "repeat", f"Repeat {TIMES} Times"
    help = "Fit fresh samples from the population, and count how often each bound is broken"
    chart_names = "The true errors", "Bounds against the true error"
    chart_shares = 1, 2
    slow = True

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        self.again = button("Run again", "Start the repetitions again", self.run_again)
        self.tallies = Grid(self.session.typesetter, "How often each bound was broken")
        return (row(self.again, None), self.tallies), (self.note,)

    def job(self, frame: Frame, state: ViewState) -> Job:
        return Job(repeat, (self.store.document, self.store.lattice))

    def subject(self, job: Job) -> object:
        document = self.store.document
        return document.provenance and document.provenance.spec, document.model, document.bounds

    def overlay(self, context: Context, result: Repeats | None) -> Overlay | None:
        if result is None or self.stale:
            return None
        paths = [path for outline in result.outlines for path in outline]
        stroke = Stroke(translucent(context.theme.series[4], 0.16))
        return Overlay([Lines(paths, stroke, "Fits to fresh samples")], tiles=list(_tiles(result)))

    def figures(self, context: Context, result: Repeats | None) -> Sequence[Figure]:
        found = None if self.stale else result
        self.again.setVisible(bool(self.failure) and self.store.document.provenance is not None)
        self.note.setText(f"{found.note} {_TOO_CLOSE}" if found else "")
        fitted = found is not None and len(found.true_errors) > 0
        self.tallies.show_cells(_cells(found) if found and fitted else [], self.store.theme.ink)
        if found is None or not fitted:
            return [Figure(message="No sample admitted a fit.")] if found else []
        across = span([0.0, found.true_errors])
        return [self._histogram(found, across), self._limits(found, across)]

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


def _tiles(found: Repeats) -> Iterator[Tile]:
    if len(found.true_errors):
        yield Tile("True error", number(np.median(found.true_errors), 3), "median")
        for each in (tally for tally in found.tallies if tally.name == found.leading):
            yield Tile(f"{each.title} bound", rounded_up(each.median), "median")
            allowed = f"δ allows {found.delta * each.applied:g}"
            yield Tile("Broken", f"{each.broken} of {each.applied}", allowed)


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
