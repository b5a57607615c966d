"""The large controls of the presenting mode: those that the step names, or else one slider."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from marginlab.files.scene import steps
from marginlab.gui.panels import Panel
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.state import edits, parameter_values
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, button, check_box, column, holder, row
from marginlab.solvers.fit import METHODS, switched
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.parameters import Parameter


class PresenterSlider(Panel):
    def __init__(self, session: Session) -> None:
        store = session.store
        super().__init__(session, store.changed, store.layout_changed, store.theme_changed)
        self.sliders: dict[Parameter, ParameterSlider] = {}
        self._shown: object = None
        help = "The value that the slider sets"
        self.chooser = Chooser("Slider", help, lambda name: store.set_layout(slider=name))
        self.chooser.setMinimumContentsLength(8)
        self.method = Chooser("Method", "How the fit is chosen", self._choose_method)
        self.kernel = Chooser("Kernel", "How alike two points count as", self._choose_kernel)
        self.offset = check_box("Offset b", "A constant term", lambda _: edits.toggle_offset(store))
        self.resample = button("Resample", "Draw a new sample (R)", self._resample)
        self.switches: dict[str, QWidget] = {
            "method": self.method,
            "kernel": self.kernel,
            "offset": self.offset,
            "resample": self.resample,
        }
        for chooser in (self.method, self.kernel):
            chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
            chooser.setMinimumWidth(120)
        self._switches = holder(row(None, *self.switches.values(), None, spacing=12))
        self._stack = column(spacing=2)
        layout = column(row(self.chooser, self._stack, grow=self._stack), self._switches, spacing=4)
        layout.setContentsMargins(18, 4, 18, 6)
        self.setLayout(layout)
        self.hide()

    @property
    def wanted(self) -> bool:
        step = self._store.document.step
        return step is None or bool(set(step.controls) - {"view", "view-sliders"})

    @property
    def control(self) -> ParameterSlider:
        """The current slider."""
        return self._slider(parameter_values.current(self._store.document, self._store.layout))

    def _slider(self, parameter: Parameter) -> ParameterSlider:
        if parameter not in self.sliders:
            control = self.sliders[parameter] = ParameterSlider(self._session, parameter)
            control.slider.setProperty("role", "large")
            control.slider.setMinimumHeight(32)
            self._stack.addWidget(control)
        return self.sliders[parameter]

    def _refresh(self) -> None:
        document, step = self._store.document, self._store.document.step
        available = parameter_values.available(document)
        if step is None:
            shown = [self.control]
            written = self._store.notation.written
            options = ((each.name, written(each.title), each.help) for each in available)
            self.chooser.offer(options, self.control.parameter.name)
        else:
            usable = {*available, *METHODS[document.model.method].parametrisations}
            named = (steps.sliders().get(name) for name in step.controls)
            shown = [self._slider(each) for each in named if each and each in usable]
        if (arrangement := (shown, step and step.controls, self._store.theme)) != self._shown:
            self._shown = arrangement
            self._arrange(shown, step.controls if step else None)
        for control in shown:
            control.refresh()
        self._show_model()

    def _arrange(self, shown: list[ParameterSlider], names: tuple[str, ...] | None) -> None:
        pixels = self._store.theme.font(13).pixelSize()
        self.setStyleSheet(f"QWidget {{ font-size: {pixels}px; }}")
        self.chooser.setVisible(names is None)
        longest = max((len(each.parameter.title) for each in shown), default=0)
        for control in self.sliders.values():
            control.setVisible(control in shown)
            control.name.setVisible(names is not None)  # else the chooser names it
            control.name.setFixedWidth(round(0.6 * pixels * (longest + 1)))
            control.field.setFixedWidth(5 * pixels)
        for name, switch in self.switches.items():
            switch.setVisible(name in (names or ()))
        self._switches.setVisible(any(name in self.switches for name in names or ()))

    def _show_model(self) -> None:
        model = self._store.document.model
        methods = (each for each in METHODS.values() if model.task in each.tasks)
        kernels = (k for k in KERNELS.values() if METHODS[model.method].takes_kernels or k.explicit)
        self.method.offer(((each.name, each.title, each.help) for each in methods), model.method)
        self.kernel.offer(((each.name, each.title, each.help) for each in kernels), model.kernel)
        self.offset.setChecked(model.offset)
        self.resample.setEnabled(self._store.document.provenance is not None)

    def _choose_method(self, name: str) -> None:
        document = self._store.document
        self._store.revise(
            "Change Method", model=switched(document.model, name, len(document.points))
        )

    def _choose_kernel(self, name: str) -> None:
        self._store.revise("Change Kernel", model=replace(self._store.document.model, kernel=name))

    def _resample(self) -> None:
        self._store.edit("Resample", self._store.seen.resample(self._store.document))
