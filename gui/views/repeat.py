"""The same settings on 200 fresh samples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from marginlab.box import Box
from marginlab.document import Document, ViewState
from marginlab.evaluation import error_title
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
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
from marginlab.gui.views.listed import is_listed
from marginlab.gui.views.statistics import histogram
from marginlab.gui.widgets.basic import Part, button, row
from marginlab.gui.widgets.grid import Grid
from marginlab.picture import Lattice
from marginlab.solvers.bounds import rounded_up
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.studies.repeat import TIMES, Repeats, Tally, repeat
from marginlab.worker import Job

_BINS = 24
_SPARE = 0.3  # of the view, on each side, that the fits are traced over as well
_TOO_CLOSE = "“Too close” is within the precision of the true error."


class RepeatView(ChartView[Repeats]):
    kind, title = "repeat", f"Repeat {TIMES} Times"
    needs = Needs.TWO_CLASSES
    help = "Fit fresh samples from the population, and count how often each bound is broken"
    chart_names = "The true errors", "Bounds against the true error"
    chart_shares = 1, 2
    slow = True

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        self._traced: Lattice | None = None
        self.again = button("Run again", "Start the repetitions again", self.run_again)
        self.tallies = Grid(self.session.typesetter, "How often each bound was broken")
        return (row(self.again, None), self.tallies), (self.note,)

    def job(self, frame: Frame, state: ViewState) -> Job:
        if self._traced is None or not _serves(self._traced.box, self.store.lattice.box):
            self._traced = _widened(self.store.lattice)
        return Job(repeat, (self.store.document, self._traced))

    def subject(self, job: Job) -> tuple[object, Lattice | None]:
        document, lattice = job.arguments
        spec = document.provenance and document.provenance.spec
        return (spec, document.model, document.bounds, document.shows(WITNESS.name)), lattice

    def _current(self, result: Repeats | None) -> Repeats | None:
        """With only the bounds on show. It stays while the fits are traced over a wider view."""
        job = Job(repeat, (self.store.document, None))
        if result is None or self.answered[0] != self.subject(job)[0]:
            return None
        return replace(result, tallies=tuple(e for e in result.tallies if self._shows(e.name)))

    @property
    def _truth(self) -> str:
        return error_title("True", self.store.document.model)

    @property
    def _axis_title(self) -> str:
        return self._truth[0].lower() + self._truth[1:]

    def _shows(self, bound: str) -> bool:
        return is_listed(self.state, "bounds", bound)

    def overlay(self, context: Context, result: Repeats | None) -> Overlay | None:
        if (result := self._current(result)) is None:
            return None
        paths = [path for outline in result.outlines for path in outline]
        stroke = Stroke(translucent(context.theme.series[4], 0.16))
        return Overlay(
            [Lines(paths, stroke, "Fits to fresh samples")], tiles=list(_tiles(result, self._truth))
        )

    def figures(self, context: Context, result: Repeats | None) -> Sequence[Figure]:
        found = self._current(result)
        self.again.setVisible(bool(self.failure) and self.store.document.provenance is not None)
        fitted = found is not None and len(found.true_errors) > 0
        chart = self.option("chart", "")
        tabled = fitted and chart not in ("errors", "bounds")
        notes = [found.note, *_caveats(context.document), *[_TOO_CLOSE] * tabled] if found else []
        self.note.setText(" ".join(notes))
        self.tallies.show_cells(
            _cells(found, self._truth) if found and tabled else [], self.store.theme.ink
        )
        if found is None or not fitted:
            return [Figure(message="No sample admitted a fit.")] if found else []
        across = span([0.0, found.true_errors])
        if chart == "errors" or not found.tallies:
            return [self._histogram(found, across)]
        limits = self._limits(found, across, result.tallies if result else ())
        return [limits] if chart == "bounds" else [self._histogram(found, across), limits]

    def _histogram(self, found: Repeats, across: tuple[float, float]) -> Figure:
        edges = np.linspace(0, across[1], _BINS + 1)
        outline = histogram(np.clip(found.true_errors, *across), edges)
        bars = Areas([outline], translucent(self.store.theme.accent, 0.6))
        box = Box(*across, 0, 1.1 * outline[:, 1].max() or 1.0)
        return Figure([bars], Scale(self._axis_title), Scale("share"), box)

    def _limits(
        self, found: Repeats, across: tuple[float, float], among: Sequence[Tally]
    ) -> Figure:
        """A bound has the colour of its place `among` all, whichever of them are drawn."""
        theme = self.store.theme
        low, high = across
        below = np.array([(low, low), (high, high), (high, low - high), (low, low - high)])
        marks: list[Mark] = [
            Areas([below], translucent(theme.bad, 0.25), "broken"),
            Rule("y", found.line, Stroke(theme.bad, 1, "dashed"), "vacuous"),
        ]
        for tally in found.tallies:
            turn, place = divmod(among.index(tally), len(theme.series))
            dot = Symbol("square" if turn else "circle", 3.5, theme.series[place])
            xy = np.column_stack([found.true_errors, tally.values])
            marks.append(Markers(xy, dot, tally.title))
        heights = span([0.0, found.line, high, *(tally.values for tally in found.tallies)])
        broken = ", ".join(f"{each.broken} of {each.applied}" for each in found.tallies)
        training = f"training error, {found.training.broken} times"
        title = "" if self.tallies.cells else f"Broken: {broken}; {training}"
        x, y = Scale(self._axis_title), Scale("bound")
        return Figure(marks, x, y, Box(*across, *heights), title=title)


def _caveats(document: Document) -> Iterator[str]:
    if document.points.is_weighted:
        yield "Fresh points have no weights of their own, so these fits differ from yours."
    if document.model.standardize:
        yield "With standardising only the held-out and witness bounds are proved."


def _widened(lattice: Lattice) -> Lattice:
    left, right, bottom, top = box = lattice.box
    across, up = _SPARE * box.width, _SPARE * box.height
    return replace(lattice, box=Box(left - across, right + across, bottom - up, top + up))


def _serves(traced: Box, view: Box) -> bool:
    """Whether lines that were traced over one box reach the edges of a view, and look smooth."""
    across = traced.left <= view.left and view.right <= traced.right
    up = traced.bottom <= view.bottom and view.top <= traced.top
    return across and up and traced.width < 5 * view.width


def _tiles(found: Repeats, truth: str) -> Iterator[Tile]:
    if len(found.true_errors):
        yield Tile(truth, number(np.median(found.true_errors), 3), "median")
        # A lesson may not have reached the leading bound.
        leading = [tally for tally in found.tallies if tally.name == found.leading]
        for each in leading or found.tallies[:1]:
            yield Tile(f"{each.title} bound", rounded_up(each.median), "median")
            allowed = f"δ allows {found.delta * each.applied:g}"
            yield Tile("Broken", f"{each.broken} of {each.applied}", allowed)


def _cells(found: Repeats, truth: str) -> list[list[str]]:
    def line(tally: Tally, title: str, median: str) -> list[str]:
        return [title, median, f"{tally.broken} of {tally.applied}", str(tally.too_close)]

    training = found.training
    return [
        ["", "median", f"broken (δ = {found.delta:g})", "too close"],
        *(line(each, each.title, rounded_up(each.median)) for each in found.tallies),
        [truth, number(np.median(found.true_errors), 3), "", ""],
        line(training, training.title, number(training.median, 3)),
    ]
