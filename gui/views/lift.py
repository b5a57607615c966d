"""The points raised to a third feature, in a scene that turns with the mouse."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.figure.camera import Camera, section, where_positive
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Segments,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.figure.shapes import arrows, away, closed, rectangle
from marginlab.gui.formats import number
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.demonstration import NO_AXIS, Board, Demonstration, Follow
from marginlab.gui.widgets.basic import Part, row
from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.solution import Solution
from marginlab.studies.lift import FIT, FLOOR, MAPS, Lift, lift, pair
from marginlab.worker import Job

_FEATURES = {**{key: each.title for key, each in MAPS.items()}, FIT: "The fit f itself"}
_HEIGHTS = tuple(step / 50 for step in range(51))
_OPENING = Camera(turn=30, tilt=16)
_DEGREES_A_PIXEL, _MOST_STEMS = 0.5, 150


class LiftView(Demonstration[Lift]):
    kind, title = "lift", "Lift"
    help = "Raise the points to a third feature, where a plane separates them"
    chart_names = ("The points in three dimensions",)

    def make_controls(self) -> Sequence[Part]:
        plane = self.switch("plane", "Plane", "The plane that separates the raised points", True)
        cut = self.switch("cut", "Its cut", "Where it meets the sheet, dropped to the floor", True)
        return (row(self.chooser("feature", "Feature", _FEATURES), plane, cut),)

    def make_readings(self) -> Sequence[Part]:
        help = "How far the points are raised"
        return (self.slider("height", "Height", help, lambda: (self._height, _HEIGHTS)),)

    def job(self, frame: Frame, state: ViewState) -> Job:
        return Job(lift, (frame.analysis, self.choice("feature", _FEATURES)))

    def board(self, context: Context, found: Lift | None) -> Board:
        if found is None:
            return Board()
        theme, camera = context.theme, self._camera
        marks = [*self._floor(found, theme), *self._scene(found, theme)]
        title, formula = self._verdict(found), [r"(x_1, x_2) \mapsto (x_1,\ x_2,\ f(x))"]
        note = "Drag to turn. Click one point here and Shift-click another, to compare φ with k."
        if found.feature != FIT:
            formula = [rf"\phi(x) = {MAPS[found.feature].formula}"]
        if (
            context.analysis
            and len(two := self._pair(found))
            and found.document == context.analysis.document
        ):
            title, line, note = _compared(context.analysis.solution, found.feature, two)
            formula = [line] if found.feature == FIT else [*formula, line]
            marks += _named(camera.project(found.points.at(self._height)[two]), theme)
        # As much as the cube can take up at this tilt, however it is turned.
        up = 1.04 * abs(camera.frame[1, 2]) + 1.42 * abs(camera.frame[2, 2]) + 0.05
        figure = Figure(marks, NO_AXIS, NO_AXIS, Box(-1.65, 1.65, -up, up), True, title)
        return Board({"scene": figure}, formula, note)

    def press(self, context: Context, at: Pointer) -> Drag | None:
        if self.charts[0].point_under(at) is not None:
            return super().press(context, at)
        return Follow(partial(self._orbit, self._camera, at.pixel))

    def overlay(self, context: Context, found: Lift | None) -> Overlay | None:
        if found is None:
            return None
        marks = list(_named(found.document.points.plane[self._pair(found)], context.theme))
        if self._has_cut(found):
            stroke = Stroke(context.theme.series[4], 2.6)
            marks.insert(0, Lines(found.boundary, stroke, "The plane's cut"))
        return Overlay(front=marks)

    @property
    def _height(self) -> float:
        return 1.0 if (height := self.amount("height", 0, 1)) is None else height

    @property
    def _camera(self) -> Camera:
        turn, tilt = self.amount("turn", -360, 360), self.amount("tilt", -90, 90)
        return Camera(
            _OPENING.turn if turn is None else turn, _OPENING.tilt if tilt is None else tilt
        )

    def _orbit(self, start: Camera, pressed: Floats, at: Pointer) -> None:
        across, down = _DEGREES_A_PIXEL * (at.pixel - pressed)
        turn, tilt = (start.turn - across + 180) % 360 - 180, np.clip(start.tilt + down, -20, 90)
        self.put(turn=round(float(turn), 1), tilt=round(float(tilt), 1))

    def _pair(self, found: Lift) -> Indices:
        """Two selected points, or else those of the option, which counts from 1."""
        given = self.amounts("pair", 2)
        two = self.store.selection
        if len(two) != 2 and given is not None:
            two = given.clip(0, 1e9).astype(np.intp) - 1
        exist = len(two) == 2 and two.min() >= 0 and two.max() < len(found.points.flat)
        return two if exist else two[:0]

    def _plane(self, found: Lift) -> Floats | None:
        """It rises with the points, unless they also move sideways: then it waits for them."""
        if (plane := found.plane) is None or not self.option("plane", True):
            return None
        height = self._height
        if height < (1.0 if found.feature == "quadratic" else 0.01):
            return None
        sunk = plane[2] * FLOOR * (1 - height)
        return np.append(plane[:3] * (height, height, 1), plane[3] * height - sunk)

    def _has_cut(self, found: Lift) -> bool:
        return self.option("cut", True) and self._plane(found) is not None

    def _verdict(self, found: Lift) -> str:
        if self._plane(found) is None:
            return "In feature space" if self._height == 1 else f"Raised by {self._height:.0%}"
        if found.errors:
            return f"{found.errors:,} on the plane's wrong side"
        return "A plane separates the classes"

    def _floor(self, found: Lift, theme: Theme) -> Iterator[Mark]:
        """The plane of the inputs, and an upright axis at whichever corner is on the left."""
        camera, has_moved = self._camera, found.feature == "quadratic" and self._height > 0.5
        names = ("x₁", "x₂", "f") if found.feature == FIT else MAPS[found.feature].axes
        names = names if has_moved else ("x₁", "x₂", names[2])
        corners = np.column_stack([rectangle(-1, 1, -1, 1), np.full(5, FLOOR)])
        outline = camera.project(corners)
        yield Areas([outline], translucent(theme.faint, 0.07))
        yield Lines([outline], Stroke(theme.rule, 1.2))
        for axis in (0, 1):
            sides = corners[axis : axis + 2], corners[axis + 2 : axis + 4][::-1]
            edge = camera.project(max(sides, key=lambda side: camera.nearness(side).sum()))
            yield arrows(edge[0], edge[1], Stroke(theme.faint, 1.2))
            middle = edge.mean(axis=0)
            outwards = middle - outline[:4].mean(axis=0)
            yield Text(tuple(middle), names[axis], theme.faint, away(outwards, 16))
        if camera.tilt < 75:
            x, y, _ = corners[outline[:, 0].argmin()]
            post = camera.project(np.array([(x, y, -1), (x, y, 1)]))
            yield arrows(post[0], post[1], Stroke(theme.faint, 1.2))
            yield Text(tuple(post[1]), names[2], theme.faint, (0, -12))

    def _scene(self, found: Lift, theme: Theme) -> Iterator[Mark]:
        """What is behind the plane, then the plane, then what is in front of it."""
        camera, height, plane, colour = (
            self._camera,
            self._height,
            self._plane(found),
            theme.series[4],
        )
        points, sheet = found.points.at(height), found.sheet.at(height)
        if len(points) <= _MOST_STEMS:
            feet = camera.project(points * (1, 1, 0) + (0, 0, FLOOR))
            yield Segments(feet, camera.project(points), Stroke(translucent(theme.faint, 0.2)))
            yield Markers(feet, Symbol("circle", 3, translucent(theme.faint, 0.5)))
        if self._has_cut(found) and found.feature != "quadratic":
            yield Lines([camera.project(found.cut.flat)], Stroke(colour, 1.8, "dashed"))
        screen = np.append(camera.frame[2], 0.0) if plane is None else plane
        for side in (-1, 1):
            wires = where_positive(sheet, side * camera.clearance(sheet, screen))
            starts, ends = map(camera.project, wires)
            yield Segments(starts, ends, Stroke(translucent(theme.faint, 0.3)))
            here = (camera.clearance(points, screen) > 0) == (side > 0)
            yield from _near_over_far(found, points, np.flatnonzero(here), camera, theme)
            if side < 0 and plane is not None:
                outline = camera.project(section(plane, 1.0 + 1e-9))
                yield Areas([outline], translucent(colour, 0.2))
                yield Lines([closed(outline)], Stroke(translucent(colour, 0.7)))
                if self._has_cut(found):
                    yield Lines([camera.project(found.cut.at(height))], Stroke(colour, 2.6))


def _near_over_far(
    found: Lift, points: Floats, which: Indices, camera: Camera, theme: Theme
) -> Iterator[Mark]:
    """In a few slabs of depth, since each mark has one colour."""
    far_first = which[np.argsort(camera.nearness(points[which]))]
    for slab in np.array_split(far_first, 3 if len(points) <= 300 else 1):
        for each in point_markers(found.document, camera.project(points), theme):
            assert each.points is not None
            kept = np.isin(each.points, slab)
            yield Markers(each.xy[kept], each.symbol, points=each.points[kept])


def _named(xy: Floats, theme: Theme) -> Iterator[Mark]:
    yield Markers(xy, Symbol("circle", 19, edge=Stroke(theme.accent, 2)))
    for place, name in zip(xy, "xz", strict=False):
        yield Text(tuple(place), name, theme.accent, (0, -21))


def _compared(solution: Solution, feature: str, two: Indices) -> tuple[str, str, str]:
    """A title, a line of LaTeX and a note."""
    found = pair(solution, feature, int(two[0]), int(two[1]))
    inner, k = r"\langle \phi(x), \phi(z) \rangle", f"k(x, z) = {number(found.kernel, 3)}"
    kernel = solution.space.kernel.formula if feature == FIT else MAPS[feature].kernel_formula
    line = f"{inner} = {kernel.removeprefix('k(x, z) = ')}"
    if found.features is None:
        return k, line, "This kernel's φ has infinitely many features, yet k is one exponential."
    note = f"φ has {found.features.shape[1]} features."
    if found.features.shape[1] <= 6:
        x, z = (", ".join(number(v, 3) for v in each) for each in found.features)
        note = f"φ(x) = ({x}) and φ(z) = ({z})."
    return f"⟨φ(x), φ(z)⟩ = {number(found.inner_product, 3)},  {k}", line, note
