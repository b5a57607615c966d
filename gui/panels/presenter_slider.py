"""The one large slider of the presenting mode."""

from marginlab.gui.panels import Panel
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.state import parameter_values
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, label, row
from marginlab.solvers.parameters import Parameter

_TYPE_PIXELS = 28


class PresenterSlider(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.store.changed, session.store.layout_changed)
        self._sliders: dict[Parameter, ParameterSlider] = {}
        self.setStyleSheet(f"QComboBox, QLineEdit {{ font-size: {_TYPE_PIXELS}px; }}")
        help = "The value that the slider sets"
        self.chooser = Chooser("Slider", help, lambda name: self._store.set_layout(slider=name))
        self.chooser.setMinimumContentsLength(3)
        self._row = row(self.chooser, spacing=0)
        self._row.setContentsMargins(40, 2, 40, 8)
        self.setLayout(self._row)
        self.hide()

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

    def _refresh(self) -> None:
        current = self.control
        available = parameter_values.available(self._store.document)
        options = ((each.name, each.symbol, each.help) for each in available)
        self.chooser.offer(options, current.parameter.name)
        for control in self._sliders.values():
            control.setVisible(control is current)
        current.refresh()
