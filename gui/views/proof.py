"""What the views of the proofs share: a formula over one chart of several, and trials that play."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from marginlab.box import Box
from marginlab.gui.canvas.context import Context
from marginlab.gui.figure.marks import Figure, Lines, Stroke
from marginlab.gui.views.base import Result
from marginlab.gui.views.demonstration import Board, Demonstration
from marginlab.gui.widgets.basic import Chooser, Part, check_box, holder, label, row
from marginlab.gui.widgets.numbers import StepSlider
from marginlab.solvers.arrays import Floats
from marginlab.studies.proofs.classes import CLASSES

COUNTS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000)
_GROWTH = 1.09  # of the count at each tick, once that is faster than one at a time
_CLASS_TITLES = {
    "directions": "Lines through 0",
    "lines": "All lines",
    "ball": "The ball",
    "squared": "Squared loss",
}


class Shown(NamedTuple):
    figures: Sequence[Figure]
    note: str


class Trials(NamedTuple):
    """What a chart counts."""

    noun: str
    most: int
    usual: int
    pace: int = 150  # milliseconds between two ticks, when it plays


class OptionSlider(QWidget):
    """A slider over whole numbers, with its name and its value."""

    def __init__(self, name: str, help: str) -> None:
        super().__init__()
        self.slider, self._name, self._value = StepSlider(f"{name} slider", help), label(), label()
        self._value.setMinimumWidth(38)
        self.setLayout(row(self._name, self.slider, self._value, grow=self.slider))

    def show_value(self, name: str, value: int, positions: Sequence[int]) -> None:
        self._name.setText(name)
        self._value.setText(f"{value:,}")
        self.slider.show_value(value, positions)


class ProofView(Demonstration[Result]):
    """Options: `chart` picks the picture, `count` the trials in it, and `play` raises that."""

    choices: ClassVar[Mapping[str, str]]  # the title of each chart; the first is the usual one
    chart_names: ClassVar[tuple[str, ...]] = ("The step of the proof",)

    def formula_lines(self) -> Sequence[str]:
        raise NotImplementedError

    def show_result(self, context: Context, result: Result) -> Shown | None:
        """None if the result is from before the options changed, and lacks what is needed."""
        raise NotImplementedError

    def trials(self) -> Trials | None:
        return None

    def own_controls(self) -> Sequence[Part]:
        """Those that go beside the choice of chart."""
        return ()

    def show_controls(self) -> None:
        trials = self.trials()
        self.chart_chooser.offer(
            ((key, title, "") for key, title in self.choices.items()), self.chart
        )
        self._choosing.setVisible(len(self.choices) > 1 and self.roomy)
        self._counting.setVisible(trials is not None)
        self.playing.setChecked(self.option("play", False))
        if trials:
            stops = [*(each for each in COUNTS if each < trials.most), trials.most]
            self.counter.show_value(trials.noun.capitalize(), self.count, stops)

    def make_controls(self) -> Sequence[Part]:
        self._ticks = 0  # since it began to play
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self._played: object = None
        self.chart_chooser = Chooser("Chart", "The step to show", self._choose)
        self.counter = OptionSlider("Trials", "How many random trials are shown")
        self.counter.slider.moved_to.connect(lambda count: self.set_count(int(count)))
        self.playing = check_box("Play", "Run the trials from the first", self._play)
        self._counting = holder(row(self.counter, self.playing, grow=self.counter))
        self._choosing = holder(
            row(self.chart_chooser, *self.own_controls(), grow=self.chart_chooser)
        )
        return self._choosing, self._counting

    @property
    def chart(self) -> str:
        return self.one_of("chart", list(self.choices))

    @property
    def count(self) -> int:
        """Where nothing is on show to play, as in an export, it has played to the end."""
        if (trials := self.trials()) is None:
            return 0
        wanted = self.option("count", trials.usual)
        if self.option("play", False):
            wanted = max(self._ticks, round(_GROWTH**self._ticks)) if self._ticks else trials.most
        return min(max(int(wanted), 1), trials.most)

    @property
    def absolute(self) -> bool:
        """Whether the complexity is R̂, and not Rad."""
        return self.store.notation.absolute

    @property
    def n(self) -> str:
        """The letter for the number of points."""
        return self.store.notation.count

    def one_of(self, name: str, allowed: Sequence[str]) -> str:
        """The first is the default."""
        value = self.option(name, "")
        return value if value in allowed else allowed[0]

    def set_count(self, count: int) -> None:
        self.put(count=count, play=None)

    def board(self, context: Context, result: Result | None) -> Board:
        shown = None if result is None else self.show_result(context, result)
        figures, note = shown or ((), "")
        self.show_controls()
        return Board(dict(zip(self.chart_names, figures, strict=False)), self.formula_lines(), note)

    def keep_up(self) -> None:
        trials = self.trials() if self._started and self.option("play", False) else None
        if (played := trials and self.chart) != self._played:
            self._played, self._ticks = played, int(bool(trials))
            self._timer.start(trials.pace) if trials else self._timer.stop()
        super().keep_up()

    def stop(self) -> None:
        self._timer.stop()
        super().stop()

    def _choose(self, chart: str) -> None:
        self.put(chart=chart, count=None, play=None)

    def _play(self, on: bool) -> None:
        self.put(play=True, count=None) if on else self.set_count(self.count)

    def _tick(self) -> None:
        if (trials := self.trials()) is None or self.count == trials.most:
            self._timer.stop()
        elif self.queue.idle:
            self._ticks += 1
            self.refresh()


class ClassView(ProofView[Result]):
    """A view of a class of losses on a population. The option `class` picks it."""

    @property
    def class_name(self) -> str:
        return self.one_of("class", CLASSES[self.store.document.model.task])

    def own_controls(self) -> Sequence[Part]:
        chosen = partial(self.set_option, "class", "")
        self.classes = Chooser("Class", "The functions that the supremum is over", chosen)
        self.classes.setMinimumContentsLength(11)
        return (self.classes,)

    def show_controls(self) -> None:
        super().show_controls()
        names = CLASSES[self.store.document.model.task]
        self.classes.offer(((name, _CLASS_TITLES[name], "") for name in names), self.class_name)


def line_across(line: Floats, box: Box, stroke: Stroke, name: str) -> Lines:
    """The line a·(x, y) + b = 0, given as (a₁, a₂, b), from one side of the box to the other."""
    normal, offset = line[:2] / np.hypot(*line[:2]), line[2] / np.hypot(*line[:2])
    middle = np.array([box.left + box.right, box.bottom + box.top]) / 2
    nearest = middle - (normal @ middle + offset) * normal
    along = (box.width + box.height) * normal[::-1] * (1, -1)
    return Lines([np.array([nearest - along, nearest + along])], stroke, name)
