"""Errors, bounds and weights along one slider."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from marginlab.box import Box
from marginlab.document import Document, ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.figure.marks import Figure, Lines, Mark, Markers, Rule, Scale, Stroke, Symbol
from marginlab.gui.formats import number
from marginlab.gui.state import parameter_values
from marginlab.gui.state.pointer import Pointer
from marginlab.gui.views.chart import ChartView, span
from marginlab.gui.views.listed import is_listed
from marginlab.gui.widgets.basic import Chooser, Part, button, check_box, column, holder, label, row
from marginlab.populations import SIZE
from marginlab.solvers.arrays import Floats
from marginlab.solvers.bounds.witness import WITNESS
from marginlab.solvers.fit import METHODS
from marginlab.solvers.parameters import Parameter
from marginlab.studies import sweep
from marginlab.studies.curves import Curve, Sweep
from marginlab.studies.noise_dimensions import NOISE_DIMENSIONS
from marginlab.worker import Job

_MOST_IN_LEGEND = 14


class SweepView(ChartView[Sweep]):
    kind, title = "sweep", "Sweep"
    needs = Needs.NOTHING
    help = "Errors and bounds at every position of one slider. Click to adopt a value"
    chart_names = tuple(f"{place} chart of the sweep" for place in ("First", "Second", "Third"))
    slow = True

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        help = "The value to vary"
        self.over = Chooser("Sweep over", help, lambda name: self.store.set_layout(slider=name))
        self.again = button("Run again", "Start the sweep again", self.run_again)
        show_bounds = partial(self.set_option, "bounds", True)
        self.with_bounds = check_box("Bounds", "Untick to give the errors more room", show_bounds)
        self.with_weights = check_box("Weights", "Show the path of each weight", self._show_weights)
        top = row(label("Over"), self.over, grow=self.over)
        self.controls = holder(column(top, row(self.with_weights, self.with_bounds, None)))
        return (self.controls,), (self.again, self.note)

    @property
    def parameter(self) -> Parameter:
        choices = sweep.parameters(self.store.document)
        wanted = self.store.layout.slider, self.store.document.model.parametrisation
        return next((each for name in wanted for each in choices if each.name == name), choices[0])

    def job(self, frame: Frame, state: ViewState) -> Job:
        return Job(sweep.sweep, (self.store.document, self.parameter))

    def subject(self, job: Job) -> object:
        """All that the curves depend on, which the swept value itself is not."""
        document, parameter = job.arguments
        if parameter not in (SIZE, NOISE_DIMENSIONS):
            document = parameter_values.with_value(parameter, document, 1)
        origin = document.provenance
        guarantee = origin and (origin.spec, origin.moved - {parameter.name}, origin.spoiled)
        settings = document.model, document.bounds, document.shows(WITNESS.name)
        return parameter, document.points, document.test, settings, guarantee

    def figures(self, context: Context, found: Sweep | None) -> Sequence[Figure]:
        choices = sweep.parameters(self.store.document)
        offered = ((p.name, f"{self._symbol(p)}: {_gist(p.help)}", p.help) for p in choices)
        self.over.offer(offered, self.parameter.name)
        self.again.setVisible(bool(self.failure))
        self.with_bounds.setChecked(self.option("bounds", True))
        self.with_weights.setChecked(self.option("weights", self._is_sparse))
        if found is None or found.parameter != self.parameter:
            self.note.clear()
            self.with_weights.setEnabled(False)
            return []
        hint = "" if found.parameter == NOISE_DIMENSIONS else "Click a chart to adopt a value."
        self.note.setText(f"{found.note} {hint}".strip())
        errors, figures = _filled(found, found.errors), []
        if drawn := [e for e in errors if is_listed(self.state, "errors", e.key.split("_")[0])]:
            axis = _heights("error", drawn, found.line, [])
            figures.append(self._figure(found, drawn, *axis, among=errors))
        weights = _filled(found, found.weights)
        self.with_weights.setEnabled(bool(weights))
        if weights and self.with_weights.isChecked():
            heights = span([0.0, *(each.values for each in weights)])
            paths = self._with_values(weights)
            figures.append(self._figure(found, paths, Scale("weight"), heights))
        if any(self._shows(each.key) for each in found.bounds):
            figures.append(self._bounds(found, _filled(found, found.bounds)))
        return figures or [Figure(message="There is no curve to draw at any position.")]

    def press(self, context: Context, at: Pointer) -> None:
        """Adopts the nearest value."""
        found = self.result
        if found and found.parameter == self.parameter and not self.stale:
            xs = _places(found)
            pixels = at.mapping.to_pixels(np.column_stack([xs, np.ones(len(xs))]))[:, 0]
            value = float(found.values[np.nanargmin(np.abs(pixels - at.position.x()))])
            document = sweep.adopt(self.store.document, self.parameter, value)
            self.store.edit(f"Adopt {found.parameter.symbol}", document)

    def _shows(self, bound: str) -> bool:
        return is_listed(self.state, "bounds", bound)

    def _symbol(self, parameter: Parameter) -> str:
        return self.store.notation.written(parameter.symbol)

    def _bounds(self, found: Sweep, every: list[Curve]) -> Figure:
        bounds = [each for each in every if self._shows(each.key)]
        line = Rule("y", found.line, Stroke(self.store.theme.bad, 1, "dashed"), "vacuous")
        axis = _heights("bound", bounds, found.line, [found.line])
        figure = self._figure(found, bounds, *axis, among=every)
        return replace(figure, marks=[*figure.marks, line])

    def _with_values(self, weights: list[Curve]) -> list[Curve]:
        """The legend then tells which weights are exactly 0 now."""
        analysis = self.runner.analysis
        w = analysis.solution.w if analysis else None
        if w is None or len(w) != len(weights):
            return weights
        return [
            replace(c, title=f"{c.title}: {number(v, 2)}") for c, v in zip(weights, w, strict=True)
        ]

    @property
    def _is_sparse(self) -> bool:
        """The paths of the weights are the point of an l1 penalty, so there they start shown."""
        return METHODS[self.store.document.model.method].penalty == "l1"

    def _show_weights(self, on: bool) -> None:
        self.set_option("weights", self._is_sparse, on)

    def _figure(
        self,
        found: Sweep,
        curves: list[Curve],
        y: Scale,
        heights: tuple[float, float],
        among: Sequence[Curve] = (),
    ) -> Figure:
        """A curve has the colour of its place `among` the others, whichever of them are drawn."""
        xs = _places(found)
        marks = list(self._curves(xs, curves, among or curves))
        if (now := self._value_now(found, self.store.document)) is not None:
            marks.append(Rule("x", now, Stroke(self.store.theme.ink, 1.5)))
        if logarithmic := _is_logarithmic(found):
            left, right = (10**end for end in span([np.log10(xs)], 0.02))
        else:
            left, right = span([xs], 0.02)
        return Figure(
            marks,
            Scale(self._symbol(found.parameter), logarithmic, found.parameter.integer),
            y,
            Box(left, right, *heights),
            message="" if curves else f"No {y.label} exists at any position.",
            footnote="Out of date: updating…" if self.stale else "",
        )

    def _curves(self, xs: Floats, curves: list[Curve], among: Sequence[Curve]) -> Iterator[Mark]:
        series = self.store.theme.series
        for curve in curves:
            place = among.index(curve)
            colour, xy = series[place % len(series)], np.column_stack([xs, curve.values])
            stroke = Stroke(colour, 1.8, "solid" if place < len(series) else "dashed")
            yield Lines([xy], stroke, curve.title if len(curves) <= _MOST_IN_LEGEND else "")
            if len(xs) <= 20:
                yield Markers(xy, Symbol("circle", 5, colour))

    def _value_now(self, found: Sweep, document: Document) -> float | None:
        if found.parameter == SIZE:
            return len(document.points)
        if found.parameter == NOISE_DIMENSIONS:
            return None
        return parameter_values.value_of(found.parameter, document, self.runner.analysis)


def _gist(help: str) -> str:
    """Its first clause, which fits in the list."""
    return re.split("[,:]", help)[0]


def _heights(
    noun: str, curves: list[Curve], line: float, also: list[float]
) -> tuple[Scale, tuple[float, float]]:
    """Logarithmic where a wild fit at one end would flatten the rest."""
    values = np.concatenate([also, *(each.values for each in curves)])
    positive = values[values > 0]
    if not len(positive):
        return Scale(noun), span([0.0, line or 1.0])
    if positive.max() <= 5 * line:
        return Scale(noun), span([0.0, values])
    low, high = span([np.log10(positive)])
    low = max(low, np.log10(line or positive.min()) - 4)
    decades = 7 if also else 4
    return Scale(noun, logarithmic=True), (10**low, 10 ** min(max(high, low + 1), low + decades))


def _filled(found: Sweep, curves: Sequence[Curve]) -> list[Curve]:
    """Those with something to draw. A value that has no place must not stretch the axis."""
    placed = ~np.isnan(_places(found))
    drawn = (replace(each, values=np.where(placed, each.values, np.nan)) for each in curves)
    return [curve for curve in drawn if not curve.empty]


def _is_logarithmic(found: Sweep) -> bool:
    positive = found.values[found.values > 0]
    return len(positive) > 1 and bool(positive[-1] > 30 * positive[0])


def _places(found: Sweep) -> Floats:
    """A logarithmic axis has no room for 0."""
    values = found.values
    return np.where(values > 0, values, np.nan) if _is_logarithmic(found) else values
