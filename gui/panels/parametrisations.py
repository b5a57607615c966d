"""The other ways of writing the model's numbers: of its strength, and of its kernel's width."""

import math
from functools import partial

from PySide6.QtWidgets import QToolButton, QWidget

from marginlab.gui.formats import number
from marginlab.gui.panels.parameter_slider import set_value
from marginlab.gui.state import parameter_values
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import describe, label, link, row
from marginlab.gui.widgets.numbers import NumberField
from marginlab.report.in_sklearn import gamma_for, has_gamma, sigma_for
from marginlab.solvers.fit import METHODS, parameters_of
from marginlab.solvers.kernels import SIGMA
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter

_GAMMA = (
    "The same width as scikit-learn and LIBSVM write it: 1/(2σ²), or 1/σ for the Laplacian "
    "kernel. It is not the lectures' γ, which is a strength"
)


class OtherStrengths(QWidget):
    """What the strength comes to in the parametrisations not held. A click holds one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.holds = {each: self._read_out(each) for each in PARAMETRISATIONS.values()}
        self.setLayout(row(label("same as", "faint"), None, *self.holds.values(), spacing=2))

    def refresh(self) -> None:
        store = self._session.store
        model = store.document.model
        offered = METHODS[model.method].parametrisations
        others = [each for each in offered if each.name != model.parametrisation]
        self.setVisible(bool(others))
        for parametrisation, read_out in self.holds.items():
            read_out.setVisible(parametrisation in others)
            if parametrisation in others:
                value = number(self._value(parametrisation), 3)
                read_out.setText(f"{parametrisation.symbol} = {value}")

    def _value(self, parametrisation: Parameter) -> float | None:
        store = self._session.store
        analysis = None if store.concealed else self._session.runner.analysis
        return parameter_values.value_of(parametrisation, store.document, analysis)

    def _read_out(self, parametrisation: Parameter) -> QToolButton:
        symbol, read_out = parametrisation.symbol, link("", "")
        help = f"{parametrisation.help}. Click to set {symbol}, and hold it as points are added."
        describe(read_out, f"Hold {symbol}", help)
        read_out.clicked.connect(partial(self._hold, parametrisation))
        return read_out

    def _hold(self, parametrisation: Parameter) -> None:
        store, value = self._session.store, self._value(parametrisation)
        if value is None or not math.isfinite(value) or not (value or parametrisation.allows_zero):
            value = 1.0
        held = parameter_values.with_value(parametrisation, store.document, value)
        store.edit(f"Hold {parametrisation.symbol}", held)


class GammaField(QWidget):
    """σ, typed as scikit-learn's gamma. It is always spelt out, as γ is a strength."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.field = NumberField("scikit-learn's gamma", _GAMMA, self._set)
        self.field.refused.connect(session.notice)
        caption = label("as scikit-learn's gamma", "faint")
        caption.setToolTip(self.field.toolTip())
        self.setLayout(row(caption, None, self.field))

    def refresh(self) -> None:
        model = self._session.store.document.model
        applies = SIGMA in parameters_of(model) and has_gamma(model.kernel)
        self.setVisible(applies)
        if applies and (sigma := model.value(SIGMA)):
            self.field.show_value(float(f"{gamma_for(model.kernel, sigma):.12g}"))

    def _set(self, gamma: float) -> None:
        if gamma <= 0:
            raise ValueError("gamma must be a number above 0.")
        set_value(self._session, SIGMA, sigma_for(self._session.store.document.model.kernel, gamma))
