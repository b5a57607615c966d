"""The plane of the weights, where each line on the canvas is one point."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.shading import blend
from marginlab.gui.canvas.tools import GRAB_PIXELS
from marginlab.gui.figure.export import without_legend
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Raster,
    Rule,
    Scale,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.figure.shapes import arrows, away, ball, closed, rectangle, straight
from marginlab.gui.formats import number
from marginlab.gui.loss_colours import loss_colour
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.chart import span
from marginlab.gui.views.demonstration import NO_AXIS, Board, Demonstration, Follow
from marginlab.gui.widgets.basic import Part, button, row
from marginlab.gui.widgets.system import WrittenSystem
from marginlab.gui.widgets.wrapping import WrappingRow
from marginlab.notation import Notation
from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats
from marginlab.solvers.parameters import REG_C, REG_GAMMA
from marginlab.studies import evenly
from marginlab.studies.dual import normal_equations
from marginlab.studies.losses import CONVEX, TITLES, ZERO_ONE
from marginlab.studies.weight_space import Landscape, half_planes, landscape, weights_at
from marginlab.worker import Job

_LOSSES = {"own": "The method's own", **{key: TITLES[key] for key in (ZERO_ONE, *CONVEX)}}
_GROWTH = tuple(step / 50 for step in range(76))
_MOST_HALF_PLANES = 60


class WeightSpaceView(Demonstration[Landscape]):
    kind, title = "weight-space", "Weight Space"
    help = "The objective over the plane of the weights. Drag w, and the line moves"
    chart_names = "The plane of the weights", "The loss from the fit to your w"
    chart_shares = (3, 2)

    def make_controls(self) -> Sequence[Part]:
        back = button("Back to the fit", "Put w on the optimum", lambda: self.put(w=None))
        switches = (
            self.switch("gradient", "Gradient", "The way downhill from w", True),
            self.switch("ball", "Ball", "The loss alone, and the weights as small as the fit's"),
            self.switch("path", "Path", "The fit at every strength"),
            self.switch("chord", "Chord", "Is it convex? The loss from the fit to your w"),
            self.switch("system", "Equations", "The normal equations, in numbers"),
        )
        help = "At 1 it touches the fit's contour"
        grow = self.slider("grow", "Size of the ball", help, lambda: (self._growth, _GROWTH))
        return row(self.chooser("loss", "Loss", _LOSSES), back), WrappingRow(*switches), grow

    def make_readings(self) -> Sequence[Part]:
        self.system = WrittenSystem("The normal equations")
        self._equations = lru_cache(maxsize=1)(normal_equations)
        return (self.system,)

    def job(self, frame: Frame, state: ViewState) -> Job:
        penalty = self.option("penalty", True) and not self.option("ball", False)
        wanted = self.choice("loss", _LOSSES), penalty, self.option("path", False)
        return Job(landscape, (frame.analysis, *wanted, self.amount("reach", 1e-50, 1e50) or 0.0))

    def board(self, context: Context, found: Landscape | None) -> Board:
        theme, wanted = context.theme, self.option("system", False)
        system = self._equations(found.solution) if found and wanted else None
        self.system.show_system(system, theme)
        self.control_for["grow"].setEnabled(self.option("ball", False))
        if found is None:
            return Board()
        marks = [
            *(_terrain(found, theme) if found.feasible is None else self._feasible(found, context)),
            *(Rule(axis, 0, Stroke(translucent(theme.ink, 0.35))) for axis in ("x", "y")),
            *self._ball(found, theme),
            *_path(found, theme),
            *self._places(found, theme),
        ]
        x, y = map(Scale, _axes(found))
        is_square = found.box.width == found.box.height
        figure = Figure(marks, x, y, found.box, is_square, self._reading(found))
        if self.crowded and not self.roomy:  # half the height leaves none for axes or a legend
            figure = without_legend(replace(figure, x=NO_AXIS, y=NO_AXIS))
        formula = system.formula if system else self._formula(found)
        figures = {"plane": figure}
        if self._has_chord(found):
            figures["chord"] = _chord(
                found, self._w(found), theme, _form(found, context.notation)[0]
            )
        return Board(figures, [formula], self._note(found, wanted and not system), together=True)

    def press(self, context: Context, at: Pointer) -> Drag | None:
        return Follow(self._move_w, at) if self.result and self.pressed_on(at) == "plane" else None

    def overlay(self, context: Context, found: Landscape | None) -> Overlay | None:
        if found is None or (v := self.amounts("w", 2)) is None:
            return None
        (w, b), colour = weights_at(found.solution, v), context.theme.series[4]
        if found.solution.model.task == "regress":
            xs = np.linspace(context.box.left, context.box.right, 200)
            f = monomials.evaluate(xs[:, None], len(w)) @ np.append(b, w)
            return Overlay(front=[Lines([np.column_stack([xs, f])], Stroke(colour, 2.6), "Your w")])
        marks = [Lines([straight(w, b, context.box)], Stroke(colour, 2.6), "Your w")]
        if found.objective.loss is not None:  # the 0-1 loss is blind to the length of w
            edges = [straight(w, b + side, context.box) for side in (-1, 1)]
            marks.append(Lines(edges, Stroke(colour, 1.3, "dashed")))
        return Overlay(front=marks)

    @property
    def _growth(self) -> float:
        return 1.0 if (share := self.amount("grow", 0, 10)) is None else share

    def _w(self, found: Landscape) -> Floats:
        return found.fit if (v := self.amounts("w", 2)) is None else v

    def _move_w(self, at: Pointer) -> None:
        if found := self.result:
            snaps = at.mapping.nearest(found.fit[None], at.position, 0.6 * GRAB_PIXELS) is not None
            self.put(w=None if snaps else at.xy.tolist())

    def _feasible(self, found: Landscape, context: Context) -> Iterator[Mark]:
        """Each point's edge, bold where w is on its wrong side. A selected one shades that side."""
        assert found.feasible is not None
        theme, (normals, levels), y = context.theme, half_planes(found.objective), found.solution.y
        yield Areas([found.feasible], translucent(theme.good, 0.2))
        nearest = np.argsort(normals @ found.fit - levels)[:_MOST_HALF_PLANES]
        edges = {int(i): straight(normals[i], -levels[i], found.extent) for i in nearest}
        broken = normals @ self._w(found) < levels - 1e-6
        for label in (-1, 1):
            for is_broken, opacity, width in ((False, 0.4, 1.0), (True, 1.0, 1.8)):
                paths = [e for i, e in edges.items() if (y[i], broken[i]) == (label, is_broken)]
                yield Lines(paths, Stroke(translucent(theme.of_class(label), opacity), width))
        for i in self.store.selection[self.store.selection < len(y)][:3]:
            if normals[i].any():
                edge = straight(normals[i], -levels[i], found.extent)
                behind = edge[::-1] - 3 * found.extent.width * normals[i] / np.hypot(*normals[i])
                yield Areas([np.vstack([edge, behind])], translucent(theme.of_class(y[i]), 0.18))
                yield Lines([edge], Stroke(theme.of_class(y[i]), 2.6))
        yield Lines([closed(found.feasible)], Stroke(theme.good, 2), "Every y·f ≥ 1")

    def _ball(self, found: Landscape, theme: Theme) -> Iterator[Mark]:
        objective, extent = found.objective, found.extent
        if self.option("ball", False) or found.feasible is not None:
            radius = self._growth * float(objective.norm(found.fit))
            strip = rectangle(-radius, radius, 9 * extent.bottom, 9 * extent.top)
            outline = ball(radius, l1=objective.l1) if objective.penalised.all() else strip
            yield Areas([outline], translucent(theme.accent, 0.16))
            if objective.loss is not None:
                yield Lines(found.touching, Stroke(_colour(found, theme), 2.4))
            name = f"‖w‖{'₁' if objective.l1 else ''} ≤ {number(radius, 3)}"
            yield Lines([outline], Stroke(theme.accent, 2), name)

    def _places(self, found: Landscape, theme: Theme) -> Iterator[Mark]:
        """The fit, the w that is dragged, and the way downhill from it."""
        v, colour = self._w(found), theme.series[4]
        yield Markers(found.fit[None], Symbol("circle", 9, theme.ink, Stroke(theme.paper)))
        yield Text(
            tuple(found.fit), "fit", theme.ink, away(np.array([[1, -1], [1, 1]]) @ found.fit, 20)
        )
        if v is found.fit:
            return
        x, y = away(v - found.fit, 20)
        if self._has_chord(found):
            yield Lines([np.array([found.fit, v])], Stroke(colour, 1.6, "dashed"))
        if self._shows_gradient(found):
            slope = found.objective.gradient(v)
            step = -slope * 0.6 * found.box.top / (np.hypot(*slope) + 0.3 * found.steepness)
            step *= (found.box.right / found.box.top, 1)
            x, y = away(-step, 20)
            yield arrows(v, v + step, Stroke(colour, 2.2), "−gradient" * self.roomy)
        yield Markers(v[None], Symbol("circle", 13, colour, Stroke(theme.paper, 1.5)))
        yield Text(tuple(v), "your w", colour, (1.6 * x, y))

    def _has_chord(self, found: Landscape) -> bool:
        return self.option("chord", False) and found.feasible is None

    def _shows_gradient(self, found: Landscape) -> bool:
        has_one = found.feasible is None and found.objective.loss is not None
        has_moved = self.amounts("w", 2) is not None or not self.option("ball", False)
        return has_one and has_moved and self.option("gradient", True)

    def _reading(self, found: Landscape) -> str:
        v, objective = self._w(found), found.objective
        if found.feasible is not None:
            normals, levels = half_planes(objective)
            broken = np.count_nonzero(normals @ v < levels - 1e-6)
            verdict = f"{broken:,} with y·f < 1" if broken else "feasible"
            return f"‖w‖ = {number(float(np.hypot(*v)), 3)}: {verdict}"
        value = float(objective.at(v[None])[0])
        if objective.loss is None:
            return f"Errors: {value:,.0f} of {len(objective.y):,}"
        weight = _form(found, self.store.notation)[0]
        text = f"{'Objective' if objective.reg_lambda else 'Loss'} {number(weight * value, 3)}"
        if not self._shows_gradient(found):
            return text
        slope = found.gradient if v is found.fit else objective.gradient(v)
        slope = np.where(np.abs(slope) < 1e-5 * found.steepness, 0.0, weight * slope)
        return f"{text},  ∇ = ({', '.join(number(each, 2) for each in slope)})"

    def _formula(self, found: Landscape) -> str:
        objective = found.objective
        if found.feasible is not None:
            return rf"\min \ {found.solution.method.formula()}"
        if objective.loss is None:
            return r"\sum 1[y_i f(x_i) \leq 0]"
        norm = r"\|w\|_1" if objective.l1 else r"\|w\|^2"
        _, before_loss, before_norm = _form(found, self.store.notation)
        total = rf"{before_loss} \sum {objective.loss.formula}"
        if self.option("ball", False):
            return rf"{total} \quad \text{{with}} \quad {norm} \leq c"
        return f"{total} + {before_norm} {norm}" if objective.reg_lambda else total

    def _note(self, found: Landscape, lacks_system: bool) -> str:
        notes = ["Drag anywhere to try another w."]
        if found.objective.held:
            notes.append(f"b is held at the fit's {number(found.objective.held, 3)}.")
        if found.objective.loss is None:
            notes.append("More shade means more errors. On a plateau no gradient shows the way.")
        if found.feasible is not None:
            notes.append("Each point forbids one side of a line: select one to see which.")
        if self.option("path", False) and not len(found.path):
            notes.append("A path needs a method with a strength.")
        if lacks_system:
            notes.append("The equations are linear only for least squares, ridge and Fisher.")
        return " ".join(notes)


def _form(found: Landscape, notation: Notation) -> tuple[float, str, str]:
    """What turns the λ form into the one in use, and the LaTeX before its loss and its norm."""
    solution, objective = found.solution, found.objective
    half = "" if objective.l1 else r"\tfrac{1}{2}"
    held = notation.parametrisation(solution.method, solution.model)
    if held == REG_GAMMA.name:
        is_mean = solution.method.averages_loss
        return (1 / len(objective.y), r"\tfrac{1}{n}", r"\gamma") if is_mean else (1, "", r"\gamma")
    if held == REG_C.name and objective.reg_lambda:
        return 1 / objective.reg_lambda, r"C \ln 2 \," if solution.loss.beside_c else "C", half
    return 1.0, "", rf"\lambda {half}"


def _axes(found: Landscape) -> tuple[str, str]:
    return ("w₁", "w₂") if found.objective.penalised.all() else ("w", "b")


def _colour(found: Landscape, theme: Theme) -> str:
    loss = found.objective.loss
    return loss_colour(loss.title if loss else TITLES[ZERO_ONE], theme)


@lru_cache(maxsize=8)
def _tints(paper: str, colour: str, deepest: float) -> tuple[int, ...]:
    return blend(paper, [colour] * 256, np.linspace(0, deepest, 256))


def _terrain(found: Landscape, theme: Theme) -> Iterator[Mark]:
    colour, extent, is_flat = _colour(found, theme), found.extent, found.objective.loss is None
    samples = np.repeat(found.shades.shape[::-1], 2)  # they are the centres of the cells
    grown = Box(*(extent * samples / (samples - 1)).tolist())
    yield Raster(grown, found.shades, _tints(theme.paper, colour, 0.85 if is_flat else 0.3))
    yield Lines(found.contours, Stroke(translucent(colour, 0.75)))
    if is_flat and len(found.objective.y) <= _MOST_HALF_PLANES:  # where one point changes sides
        steps = [straight(x, found.objective.held, extent) for x in found.objective.columns]
        yield Lines(steps, Stroke(translucent(theme.ink, 0.2)))


def _chord(found: Landscape, v: Floats, theme: Theme, weight: float) -> Figure:
    """A convex function stays under the chord between any two of its points."""
    if v is found.fit:
        return Figure(message="Drag w away from the fit.")
    shares, values, chord = found.objective.between(found.fit, v)
    unit = 1.0 if found.objective.loss is None else weight
    curve, line = (np.column_stack([shares, unit * each]) for each in (values, chord))
    above = np.vstack([np.maximum(curve, line), line[::-1]])
    is_convex = np.all(values <= chord + 1e-9 * np.abs(chord).max())
    marks: list[Mark] = [
        Areas([above], translucent(theme.bad, 0.45)),
        Lines([curve], Stroke(_colour(found, theme), 2.4)),
        Lines([line], Stroke(theme.series[4], 1.6, "dashed")),
        Markers(line[:1], Symbol("circle", 9, theme.ink)),
        Markers(line[-1:], Symbol("circle", 13, theme.series[4])),
    ]
    title = f"From the fit to your w: {'under' if is_convex else 'above'} the chord"
    up = Scale(whole=found.objective.loss is None)
    box = Box(*span([shares]), *span([curve[:, 1]], 0.15))
    return Figure(marks, NO_AXIS, up, box, title=title)


def _path(found: Landscape, theme: Theme) -> Iterator[Mark]:
    if len(found.path):
        yield Lines([found.path], Stroke(theme.good, 2), "The path of the fit")
        yield Markers(found.path[evenly(len(found.path), 16)], Symbol("circle", 5, theme.good))
