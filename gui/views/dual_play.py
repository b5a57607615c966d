"""The SVM's dual as a game: set each multiplier by hand, until the two values meet."""

import html
import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from marginlab.box import Box
from marginlab.document import ViewState
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.canvas.tools import GRAB_PIXELS
from marginlab.gui.figure.marks import (
    Areas,
    Figure,
    Lines,
    Mark,
    Markers,
    Scale,
    Segments,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.figure.shapes import rectangle
from marginlab.gui.formats import number
from marginlab.gui.state.overlay import Overlay
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.theme import Theme, translucent
from marginlab.gui.views.chart import span
from marginlab.gui.views.demonstration import NO_AXIS, Board, Demonstration, Follow, whole
from marginlab.gui.widgets.basic import Part, button, label, row
from marginlab.solvers.arrays import Indices
from marginlab.solvers.parameters import REG_GAMMA
from marginlab.studies.dual_play import Play, play, rebalanced
from marginlab.worker import Job

_LINES = ("The primal", "The Lagrangian", "Min-max to max-min", "Its gradient is 0", "The dual")
_SNAP = 0.03  # of a handle's travel


class PlayDualView(Demonstration[Play]):
    kind, title = "play-dual", "Play the Dual"
    help = "Set each multiplier by hand, until the primal and the dual meet"
    chart_names = "A handle for each multiplier", "The multipliers against y·f"

    def make_controls(self) -> Sequence[Part]:
        solve = button("&Solve", "Put every α at the optimum", lambda: self.put(solved=True))
        clear = button("Clear", "Put every α at 0", lambda: self.put(solved=None, alpha=None))
        keep = self.switch("balance", "Keep α′y = 0", "The other handles make up for the one held")
        lines = self.slider("line", "Derivation", ", ".join(_LINES), lambda: (self._line, range(5)))
        self.solve = solve
        return row(solve, clear, keep, None), lines

    def make_readings(self) -> Sequence[Part]:
        self.conditions = label(wrap=True)  # its markup is our own
        self.conditions.setTextFormat(Qt.TextFormat.RichText)
        self.conditions.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.conditions.setAccessibleName("The conditions of the optimum")
        return (self.conditions,)

    def job(self, frame: Frame, state: ViewState) -> Job:
        given = self.amounts("alpha")
        shares = () if given is None else tuple(given.tolist())
        wanted = None if self.option("solved", False) else shares
        return Job(play, (frame.analysis, wanted, self.store.lattice))

    def board(self, context: Context, found: Play | None) -> Board:
        theme = context.theme
        met = self._conditions(found) if found and self.option("conditions", True) else []
        looks = {True: ("✓", theme.good), False: ("✗", theme.bad)}
        markup = "<b style='white-space: pre; color: {1}'>  {0} {2}  </b>"
        said = (markup.format(*looks[holds], html.escape(text)) for text, holds in met if text)
        self.conditions.setText(" ".join(said))
        self.conditions.setVisible(bool(met))
        if found is None:
            return Board()
        figures = {"handles": self._handles(found, theme), "staircase": self._stairs(found, theme)}
        note = f"{_LINES[self._line]}. Drag each α up or down, until all are on the staircase."
        return Board(figures, self._derivation(found)[self._line], note)

    def press(self, context: Context, at: Pointer) -> Drag | None:
        if (found := self.result) is None:
            return None
        index = self.charts[at.chart].point_under(at)
        if self.pressed_on(at) == "handles" and index is None and -0.1 < at.xy[1] < 1.1:
            place = math.floor(at.xy[0] * len(found.y))
            index = int(_order(found)[place]) if 0 <= place < len(found.y) else None
        if index is None or index >= len(found.y):
            return None
        self.store.select(np.array([index]))
        return Follow(partial(self._lift, found, index), at)

    def overlay(self, context: Context, found: Play | None) -> Overlay | None:
        if found is None:
            return None
        colour, lines = context.theme.series[4], found.picture.contours
        edges = [*lines.get(-1.0, ()), *lines.get(1.0, ())]
        boundary = Lines(found.picture.outline, Stroke(colour, 2.6), "Your α")
        return Overlay(front=[Lines(edges, Stroke(colour, 1.3, "dashed")), boundary])

    @property
    def _line(self) -> int:
        return len(_LINES) - 1 if (line := whole(self.amount("line", 0, 4))) is None else line

    def _lift(self, start: Play, index: int, at: Pointer) -> None:
        """A handle clicks into place at its ends and at its optimum, which no hand could hit."""
        shares, best = start.a / start.top, start.best / start.top
        share = float(np.clip(at.xy[1], 0, 1))
        near = max(_SNAP, 0.5 * GRAB_PIXELS * at.mapping.box.height / at.mapping.frame.height())
        shares[index] = next((s for s in (best[index], 0, 1) if abs(s - share) < near), share)
        if self.option("balance", False) and start.document.model.offset:
            shares = rebalanced(shares, start.y, index)
        self.put(alpha=shares.tolist(), solved=None)

    def _is_mean(self, found: Play) -> bool:
        """Whether the objective is written γ‖w‖² + mean ξ, which is 1/nC times the other form."""
        return math.isfinite(found.limit) and self.store.notation.strength == REG_GAMMA

    def _unit(self, found: Play) -> float:
        return 1 / (len(found.y) * found.limit) if self._is_mean(found) else 1.0

    def _ceiling(self, found: Play) -> str:
        return f"1/{self.store.notation.count}" if self._is_mean(found) else "C"

    def _conditions(self, found: Play) -> list[tuple[str, bool]]:
        inside = f"yf<1 ⇒ α={self._ceiling(found)}" if math.isfinite(found.limit) else "yf ≥ 1"
        return [
            ("α′y=0" if found.document.model.offset else "", found.balanced),
            ("yf>1 ⇒ α=0", bool(found.idle_outside.all())),
            (inside, bool(found.full_inside.all())),
        ]

    def _reading(self, found: Play) -> str:
        primal, dual = (number(self._unit(found) * v, 3) for v in (found.primal, found.dual))
        if not found.balanced:
            return f"Primal {primal}; no dual until α′y = 0"
        return f"Primal {primal} {'=' if primal == dual else '≥'} dual {dual}"

    def _handles(self, found: Play, theme: Theme) -> Figure:
        """Across, the handles take up 0 to 1, and the two values stand to their right."""
        n, shares = len(found.y), found.a / found.top
        x = (np.argsort(_order(found)) + 0.5) / n
        tops, feet = np.column_stack([x, shares]), np.column_stack([x, 0 * x])
        marks: list[Mark] = [Segments(feet, np.add(feet, (0, 1)), Stroke(theme.rule, 3))]
        marks += self._limits(found, 0, 1, -0.07, theme)
        for sign in (1, -1):
            own, colour = found.y == sign, theme.of_class(sign)
            marks.append(Segments(feet[own], tops[own], Stroke(colour, 5)))
            marks.append(
                Markers(
                    tops[own],
                    Symbol("circle", 17 if n <= 12 else 12, theme.paper, Stroke(colour)),
                    hint=True,
                )
            )
        marks += point_markers(found.document, tops, theme)
        marks += _gauge(found, theme)
        if has_beam := found.document.model.offset:
            marks += _beam(found, self._unit(found), theme)
        box = Box(-0.15, 1.55, -0.68 if has_beam else -0.12, 1.14)
        return Figure(marks, NO_AXIS, NO_AXIS, box, title=self._reading(found))

    def _limits(
        self, found: Play, left: float, right: float, x: float, theme: Theme
    ) -> Iterator[Mark]:
        is_ceiling = found.top == found.limit
        top = self._ceiling(found) if is_ceiling else number(self._unit(found) * found.top, 2)
        for height, name in ((0, "0"), (1, top)):
            yield Lines([np.array([(left, height), (right, height)])], Stroke(theme.rule))
            yield Text((x, height), name, theme.faint)

    def _stairs(self, found: Play, theme: Theme) -> Figure:
        left, right = span([found.margins, -0.5, 2.5], 0.12)
        ceiling = min(found.limit / found.top, 9.0)
        stairs = np.array(
            [(left + 0.07 * (right - left), ceiling), (1, ceiling), (1, 0), (right, 0)]
        )
        xy = np.column_stack([found.margins, found.a / found.top])
        off = ~(found.idle_outside & found.full_inside)
        marks: list[Mark] = [
            *self._limits(found, left, right, left + 0.02 * (right - left), theme),
            Lines([stairs], Stroke(theme.good, 3)),
            Markers(xy[off], Symbol("circle", 17, edge=Stroke(theme.bad, 1.5))),
            *point_markers(found.document, xy, theme),
        ]
        is_alone = self.option("chart", "") == "staircase"
        title = self._reading(found) if is_alone else "α against y·f"
        return Figure(marks, Scale("y·f"), NO_AXIS, Box(left, right, -0.14, 1.14), title=title)

    def _derivation(self, found: Play) -> list[list[str]]:
        """The LaTeX of each of _LINES."""
        model, total = found.document.model, r"\sum"
        is_soft, is_mean = math.isfinite(found.limit), self._is_mean(found)
        norm, C = (
            (r"\gamma \|w\|^2", r"\tfrac{1}{n}") if is_mean else (r"\tfrac{1}{2} \|w\|^2", "C")
        )

        def soft(text: str) -> str:
            return text if is_soft else ""

        cost, xi = norm + soft(rf" + {C} {total} \xi_i"), soft(r" - \xi_i")
        primal = "w" + ", b" * model.offset + soft(r", \xi")
        dual = r"\alpha" + soft(r", \beta") + r" \geq 0"
        balance = r"\alpha'y = 0" * model.offset
        x = "x_i" if model.kernel == "linear" else r"\phi(x_i)"
        w, quarter = (r"2 \gamma w", r"\tfrac{1}{4 \gamma}") if is_mean else ("w", r"\tfrac{1}{2}")

        def listed(*parts: str) -> str:
            return r", \quad ".join(filter(None, parts))

        lines = [
            [rf"\min \ {cost}", listed(rf"y_i f(x_i) \geq 1{xi}", soft(r"\xi_i \geq 0"))],
            [
                f"L = {cost}" + soft(rf" - {total} \beta_i \xi_i"),
                rf"+ {total} \alpha_i (1{xi} - y_i f(x_i))",
            ],
            [rf"\min_{{{primal}}} \ \max_{{{dual}}} L \ = \ \max_{{{dual}}} \ \min_{{{primal}}} L"],
            [
                rf"{w} = {total} \alpha_i y_i {x}",
                listed(soft(rf"\alpha_i + \beta_i = {C}"), balance),
            ],
            [
                rf"\max \ \alpha'1 - {quarter} \alpha'(K \odot yy') \alpha",
                listed(r"0 \leq \alpha_i" + soft(rf" \leq {C}"), balance),
            ],
        ]
        return [list(filter(None, each)) for each in lines]


def _order(found: Play) -> Indices:
    """The handles of −1 come first, over their end of the balance."""
    return np.argsort(found.y, kind="stable")


def _beam(found: Play, unit: float, theme: Theme) -> Iterator[Mark]:
    """A balance with the α of each class at one end."""
    lean = -0.11 * math.tanh(2 * found.balance / found.top)
    ends = np.array([(0.08, -0.26 - lean), (0.92, -0.26 + lean)])
    colour = theme.good if found.balanced else theme.bad
    yield Areas([np.array([(0.5, -0.26), (0.47, -0.42), (0.53, -0.42)])], colour)
    yield Lines([ends], Stroke(colour, 3))
    for end, sign in zip(ends, (-1, 1), strict=True):
        load = number(unit * float(found.a[found.y == sign].sum()), 3)
        yield Text(tuple(end), f"Σα = {load}", theme.of_class(sign), (0, 17))


def _gauge(found: Play, theme: Theme) -> Iterator[Mark]:
    """The primal above the optimum and the dual below it, on a scale that never runs out."""
    x = 1.16

    def height(value: float) -> float:
        return 0.5 + math.atan(2 * (value / found.optimum - 1)) / math.pi

    high, low = height(found.primal), height(found.dual) if found.balanced else 0.0
    yield Lines([np.array([(x, 0), (x, 1)])], Stroke(theme.rule, 1.5))
    yield Areas([rectangle(x - 0.025, x + 0.025, low, high)], translucent(theme.bad, 0.35))
    yield Lines([np.array([(x - 0.06, 0.5), (x + 0.06, 0.5)])], Stroke(theme.good, 2))
    for name, y, side in (("primal", high, -1), ("dual", low, 1))[: 1 + found.balanced]:
        yield Markers(np.array([(x, y)]), Symbol("circle", 9, theme.ink))
        yield Text((x, y), name, theme.ink, (36, 8 * side))
