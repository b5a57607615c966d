"""A view that is a formula beside a picture, and whose every control sets one option."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from marginlab.gui.canvas.context import Context
from marginlab.gui.figure.marks import Figure, Scale
from marginlab.gui.state.pointer import Drag, Pointer
from marginlab.gui.views.base import Result
from marginlab.gui.views.chart import ChartView
from marginlab.gui.widgets.basic import Chooser, Part, check_box, column, holder, label, row
from marginlab.gui.widgets.formula import Formula
from marginlab.gui.widgets.numbers import StepSlider
from marginlab.solvers.arrays import Floats

NO_AXIS = Scale(hidden=True)
_ALL_OF_IT, _BESIDE = 2000, 280  # pixels for the formula


@dataclass(frozen=True, eq=False)
class Board:
    """All that a demonstration shows."""

    figures: Mapping[str, Figure] = field(default_factory=dict)  # by the value of option `chart`
    formula: Sequence[str] = ()  # lines of LaTeX
    note: str = ""
    together: bool = False  # its figures make sense only side by side

    @staticmethod
    def saying(message: str) -> "Board":
        return Board({"message": Figure(message=message)})


class Follow(Drag):
    """Hands each place of the pointer to a function."""

    def __init__(self, moved: Callable[[Pointer], object], start: Pointer | None = None) -> None:
        self._moved = moved
        if start:
            moved(start)

    def move(self, pointer: Pointer) -> None:
        self._moved(pointer)


class _WideFormula(Formula):
    """It asks for a width, since a layout takes the height that goes with the width asked for."""

    wanted = _ALL_OF_IT

    def sizeHint(self) -> QSize:
        return QSize(self.wanted, self.heightForWidth(self.wanted))


class Demonstration(ChartView[Result]):
    """Its option `chart` names one figure to show alone, or is "all".

    Without it, all are shown where there is room, and else the first.
    """

    shown: Sequence[str] = ()  # the figure on each chart

    def make_controls(self) -> Sequence[Part]:
        return ()

    def make_readings(self) -> Sequence[Part]:
        """Widgets under the charts, which stay while presenting."""
        return ()

    def board(self, context: Context, result: Result | None) -> Board:
        raise NotImplementedError

    def build(self) -> tuple[Sequence[Part], Sequence[Part]]:
        self._bound: list[Callable[[], object]] = []
        self.control_for: dict[str, QWidget] = {}  # by the name of its option
        self.formula = _WideFormula(self.session.typesetter, f"The formula of {self.title}", 1.1)
        policy = self.formula.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Preferred)
        self.formula.setSizePolicy(policy)
        self.controls = holder(column(*self.make_controls()))
        return (self.controls, self.formula), (*self.make_readings(), self.note)

    def figures(self, context: Context, result: Result | None) -> Sequence[Figure]:
        board = self.board(context, result)
        for show in self._bound:
            show()
        self.formula.show_lines(
            tuple(map(context.notation.written, board.formula)), context.theme.ink
        )
        self.formula.setVisible(bool(board.formula))
        self.note.setText(board.note)
        chosen, every = self.option("chart", ""), list(board.figures)
        self.shown = [chosen] if chosen in every else every
        if chosen != "all" and not (self.roomy or board.together):
            self.shown = self.shown[:1]
        return [board.figures[key] for key in self.shown]

    @property
    def roomy(self) -> bool:
        """When presenting, a view has room for a formula and one chart."""
        return not self.store.theme.presenting

    def lie_flat(self, flat: bool) -> None:
        """A single chart goes beside the formula only where there are no controls to fit in."""
        is_beside = flat and len(self.charts) == 1 and not self.roomy
        self.formula.wanted = _BESIDE if is_beside else _ALL_OF_IT
        self.formula.updateGeometry()
        super().lie_flat(is_beside or (flat and len(self.charts) > 1))

    def pressed_on(self, at: Pointer) -> str:
        """Which of the board's figures."""
        return self.shown[at.chart] if at.chart < len(self.shown) else ""

    def choice(self, name: str, among: Mapping[str, object]) -> str:
        """An option that is one of some keys, and by default the first."""
        value = self.option(name, "")
        return value if value in among else next(iter(among))

    def amount(self, name: str, low: float, high: float) -> float | None:
        """An option that is a number within limits."""
        value = self.state.options.get(name)
        return (
            float(value) if isinstance(value, int | float) and _within(value, low, high) else None
        )

    def amounts(self, name: str, count: int | None = None) -> Floats | None:
        """An option that is a list of numbers."""
        values = self.state.options.get(name)
        if not isinstance(values, list | tuple) or count not in (None, len(values)):
            return None
        is_sound = all(isinstance(v, int | float) and _within(v, -1e100, 1e100) for v in values)
        return np.array(values, dtype=np.float64) if is_sound else None

    def chooser(
        self, name: str, title: str, among: Mapping[str, str], now: Callable[[], str] | None = None
    ) -> Part:
        """`among` gives the title of each value."""
        chooser = Chooser(title, title, lambda key: self.put(**{name: key}))
        offered = [(key, text, "") for key, text in among.items()]
        self._bound.append(
            lambda: chooser.offer(offered, now() if now else self.choice(name, among))
        )
        self.control_for[name] = chooser
        return row(label(title), chooser, grow=chooser)

    def switch(self, name: str, title: str, help: str, default: bool = False) -> QCheckBox:
        box = check_box(title, help, lambda on: self.set_option(name, default, on))
        self._bound.append(lambda: box.setChecked(self.option(name, default)))
        self.control_for[name] = box
        return box

    def slider(
        self, name: str, title: str, help: str, now: Callable[[], tuple[float, Sequence[float]]]
    ) -> Part:
        """`now` gives its value and its positions."""
        slider = StepSlider(title, help)
        slider.moved_to.connect(lambda v: self.put(**{name: int(v) if v.is_integer() else v}))
        self._bound.append(lambda: slider.show_value(*now()))
        self.control_for[name] = slider
        return row(label(title), slider, grow=slider)


def _within(value: float, low: float, high: float) -> bool:
    return not isinstance(value, bool) and low <= value <= high


def whole(value: float | None) -> int | None:
    return None if value is None else math.floor(value)
