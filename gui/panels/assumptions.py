"""The controls of the bounds: δ, and what the user fixes in advance."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from marginlab import sliders
from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.panels import Panel
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.state import parameter_values
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import check_box, column, label, row
from marginlab.gui.widgets.numbers import NumberField
from marginlab.solvers.bounds.settings import DELTA, NORM_BOUND, RADIUS, TARGET_BOUND, THETA
from marginlab.solvers.parameters import Parameter


class AssumptionsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.store.changed, session.store.layout_changed)
        fixable = THETA, NORM_BOUND, RADIUS, TARGET_BOUND
        self.fixes = {each: self._fix_box(each) for each in fixable}
        self.sliders = {
            each: ParameterSlider(session, each, self.fixes.get(each))
            for each in (DELTA, THETA, NORM_BOUND)
        }
        self.limits = {
            each: NumberField(f"{each.symbol} value", each.help, partial(self._state, each))
            for each in (RADIUS, TARGET_BOUND)
        }
        for field in self.limits.values():
            field.refused.connect(session.notice)
        self.layers = {
            name: check_box(text, "Draw it on the canvas", partial(self._store.set_layer, name))
            for name, text in (("theta", "Show θ band"), ("radius", "Show R"))
        }
        self.sliders[NORM_BOUND].field.setPlaceholderText("any ‖w‖")
        hint = label("Tick a value to fix it. Otherwise it is chosen for you.", "faint", wrap=True)
        limits = [row(self.fixes[each], None, field) for each, field in self.limits.items()]
        layers = row(*self.layers.values())
        self.setLayout(column(*self.sliders.values(), *limits, hint, layers, spacing=5))

    def _fix_box(self, setting: Parameter) -> QCheckBox:
        box = check_box(setting.title.replace("_", ""), setting.help, partial(self._fix, setting))
        box.setAccessibleName(f"Fix {setting.symbol}")
        return box

    def _state(self, setting: Parameter, value: float) -> None:
        document = parameter_values.with_value(setting, self._store.document, value)
        self._store.edit(f"Change {setting.symbol}", document)

    def _fix(self, setting: Parameter, fixed: bool) -> None:
        document, analysis = self._store.document, self._session.runner.analysis
        value = _round_up(_value(setting, document, analysis)) if fixed else None
        bounds = replace(document.bounds, **{setting.name: value})  # type: ignore[arg-type]
        name = f"{'Fix' if fixed else 'Free'} {setting.symbol}"
        self._store.revise(name, bounds=bounds)

    def _refresh(self) -> None:
        document, analysis = self._store.document, self._session.runner.analysis
        classifies = self._store.classifies
        self.sliders[THETA].setVisible(classifies)
        self.layers["theta"].setVisible(classifies)
        self.limits[TARGET_BOUND].setVisible(not classifies)
        self.fixes[TARGET_BOUND].setVisible(not classifies)
        for setting, box in self.fixes.items():
            box.setChecked(sliders.value_of(setting, document) is not None)
        for control in self.sliders.values():
            control.refresh()
        if document.bounds.norm_bound is None:
            self.sliders[NORM_BOUND].field.show_value(None)
        for setting, field in self.limits.items():
            field.show_value(_value(setting, document, analysis))
        for name, box in self.layers.items():
            box.setChecked(LAYERS[name].is_on(self._store.layout))


def _value(setting: Parameter, document: Document, analysis: Analysis | None) -> float | None:
    value = parameter_values.value_of(setting, document, analysis)
    if value is None and analysis:
        stated = (bound.inputs.get(setting.symbol) for bound in analysis.bounds.values())
        return next(filter(None, stated), None)
    return value


def _round_up(value: float | None) -> float:
    """To two digits, and upwards: a limit just below what the fit reaches would not apply."""
    if not value or not math.isfinite(value):
        return 1.0
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return float(f"{math.ceil(value / unit) * unit:.3g}")
