"""A slider with its name and its typed value, tied to the store."""

import bisect

from PySide6.QtWidgets import QLabel, QWidget

from marginlab import sliders
from marginlab.gui.state import parameter_values
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import Gesture
from marginlab.gui.widgets.basic import label, row
from marginlab.gui.widgets.numbers import NumberField, StepSlider
from marginlab.populations import SIZE, TEST_SIZE
from marginlab.solvers.parameters import Parameter

NAME_WIDTH = 64


class ParameterSlider(QWidget):
    def __init__(self, session: Session, parameter: Parameter, name: QWidget | None = None) -> None:
        super().__init__()
        self.parameter, self._session = parameter, session
        self._gesture: Gesture | None = None
        self._shown: object = None
        symbol = parameter.symbol
        self.slider = StepSlider(f"{symbol} slider", parameter.help)
        self.field = NumberField(f"{symbol} value", parameter.help, self._set)
        self.name = name or label(parameter.title)
        self.name.setMinimumWidth(NAME_WIDTH)
        self.name.setToolTip(self.name.toolTip() or self.slider.toolTip())
        self.setLayout(row(self.name, self.slider, self.field, grow=self.slider))
        self.field.refused.connect(session.notice)
        self.slider.sliderPressed.connect(self._begin)
        self.slider.sliderReleased.connect(self._finish)
        self.slider.moved_to.connect(self._slide)
        if parameter in (SIZE, TEST_SIZE):
            session.store.layout_changed.connect(self._rename)
            self._rename()

    def refresh(self) -> None:
        document = self._session.store.document
        value = parameter_values.value_of(self.parameter, document, self._session.runner.analysis)
        shown = value, sliders.positions(self.parameter, document), self.slider.isSliderDown()
        if shown != self._shown:
            self._shown = shown
            self.field.show_value(value)
            self.slider.show_value(value or 0, shown[1])

    @property
    def _step_name(self) -> str:
        return f"Change {self.parameter.symbol}"

    def _rename(self) -> None:
        if isinstance(self.name, QLabel):
            self.name.setText(self._session.store.notation.written(self.parameter.title))

    def _begin(self) -> None:
        self._gesture = self._session.store.begin(self._step_name)

    def _finish(self) -> None:
        if self._gesture:
            self._gesture.finish()
        self._gesture = self._shown = None
        self.refresh()

    def _slide(self, value: float) -> None:
        store = self._session.store
        if self._gesture is None:
            set_value(self._session, self.parameter, value, repeats=True)
        elif self._gesture.active:
            store.set_layout(slider=self.parameter.name)
            self._gesture.update(parameter_values.with_value(self.parameter, store.document, value))

    def _set(self, value: float) -> None:
        set_value(self._session, self.parameter, value)


def set_value(
    session: Session, parameter: Parameter, value: float, *, repeats: bool = False
) -> None:
    store = session.store
    document = parameter_values.with_value(parameter, store.document, value)
    store.edit(f"Change {parameter.symbol}", document, repeats=repeats)
    store.set_layout(slider=parameter.name)


def step_current(session: Session, direction: int) -> None:
    """Moves the current slider by one position."""
    document = session.store.document
    parameter = parameter_values.current(document, session.store.layout)
    positions = sliders.positions(parameter, document)
    value = parameter_values.value_of(parameter, document, session.runner.analysis) or 0
    if direction > 0:
        index = bisect.bisect_right(positions, value)
    else:
        index = bisect.bisect_left(positions, value) - 1
    if 0 <= index < len(positions):
        set_value(session, parameter, positions[index], repeats=True)
