"""The one large slider of the presenting mode."""

from PySide6.QtWidgets import QFrame

from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.state import parameter_values
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, label, row
from marginlab.solvers.parameters import Parameter

_TYPE_PIXELS = 28


class PresenterSlider(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._store = session, session.store
        self._sliders: dict[Parameter, ParameterSlider] = {}
        self.setStyleSheet(f"QComboBox, QLineEdit {{ font-size: {_TYPE_PIXELS}px; }}")
        self.chooser = Chooser("Slider", "The value that the slider sets", self._choose)
        self.chooser.setMinimumContentsLength(3)
        self._row = row(self.chooser, spacing=0)
        self._row.setContentsMargins(40, 2, 40, 8)
        self.setLayout(self._row)
        self.hide()
        for signal in (self._store.changed, self._store.layout_changed, session.runner.fitted):
            signal.connect(self._refresh)

    @property
    def control(self) -> ParameterSlider:
        parameter = parameter_values.current(self._store.document, self._store.layout)
        if parameter not in self._sliders:
            control = self._sliders[parameter] = ParameterSlider(self._session, parameter, label())
            control.name.setFixedWidth(10)
            control.slider.setProperty("role", "large")
            control.slider.setMinimumHeight(32)
            control.field.setFixedWidth(6 * _TYPE_PIXELS)
            self._row.addWidget(control, 1)
        return self._sliders[parameter]

    def showEvent(self, event: object) -> None:
        self._refresh()

    def _choose(self, name: str) -> None:
        self._store.set_layout(slider=name)

    def _refresh(self) -> None:
        if self.isVisible():
            current = self.control
            options = (
                (p.name, p.symbol, p.help) for p in parameter_values.available(self._store.document)
            )
            self.chooser.offer(options, current.parameter.name)
            for control in self._sliders.values():
                control.setVisible(control is current)
            current.refresh()
