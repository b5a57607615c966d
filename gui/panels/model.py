"""The controls of the model: task, method, kernel and their parameters."""

from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtWidgets import QWidget

from marginlab import sliders
from marginlab.document import Document
from marginlab.guarantee import for_task
from marginlab.gui.panels.parameter_slider import ParameterSlider
from marginlab.gui.panels.parametrisations import GammaField, OtherStrengths
from marginlab.gui.state import edits
from marginlab.gui.state.pacer import Pacer
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import (
    Chooser,
    check_box,
    column,
    describe,
    holder,
    link,
    row,
    titled,
)
from marginlab.gui.widgets.formula import Formula
from marginlab.solvers import softmax
from marginlab.solvers.fit import METHODS, all_parameters, parameters_of, switched, uses_labels
from marginlab.solvers.kernels import FEATURES, KERNELS, SIGMA
from marginlab.solvers.model import Model, Task
from marginlab.solvers.multiclass import SOFTMAX, strategy_of
from marginlab.solvers.parameters import PARAMETRISATIONS

TASKS = (
    ("classify", "Classification", "Tell the two classes apart in the plane"),
    ("regress", "Regression", "Predict y from x"),
)
TITLE_WIDTH = 52
FEATURES_FORMULA = r"\phi(x) = \text{monomials of degree 1 to } D"


class ModelPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._store = session, session.store
        self._shown: object = None
        self.task = Chooser("Task", "What to predict", self._choose_task)
        self.method = Chooser("Method", "How the fit is chosen", self._choose_method)
        self.kernel = Chooser("Kernel", "How alike two points count as", self._choose_kernel)
        self.formula = Formula(session.typesetter, "The objective and the kernel")
        self.formula.setMinimumHeight(62)
        card = holder(column(self.formula, margin=6), "card")
        describe(card, "What is minimised, and the kernel. Any vᵢ is the weight of point i")
        parameters = *all_parameters().values(), *PARAMETRISATIONS.values()
        self.sliders = {each: ParameterSlider(session, each) for each in parameters}
        self.gamma, self.strengths = GammaField(session), OtherStrengths(session)
        numbers: list[QWidget] = [*self.sliders.values(), self.strengths]
        numbers.insert(parameters.index(SIGMA) + 1, self.gamma)
        help = "Let f have a constant term, which is not penalised"
        self.offset = check_box("Offset b", help, lambda _: edits.toggle_offset(self._store))
        help = "Fit on z-scores, so that the units of the axes do not matter"
        self.standardize = check_box("Standardise", help, partial(edits.standardise, self._store))
        choosers = self.task, self.method, self.kernel
        top = (titled(each.accessibleName(), each, TITLE_WIDTH) for each in choosers)
        switches = row(self.offset, self.standardize)
        self.tune = link(
            "Tune by cross-validation", "Choose the sliders' values on a map of the error"
        )
        self.tune.clicked.connect(lambda: session.view_wanted.emit("tuning"))
        self.evaluate = link("Evaluate", "The confusion matrix and the ROC curve, or the residuals")
        self.evaluate.clicked.connect(lambda: session.view_wanted.emit("evaluation"))
        self._judging = holder(row(self.tune, None, self.evaluate))
        self.setLayout(column(*top, card, *numbers, switches, self._judging, spacing=5))
        self._pacer, self._shown_model = Pacer(session, self._refresh, self), self._model
        self._store.changed.connect(self._follow_document)
        self._store.theme_changed.connect(self._refresh)
        self._store.layout_changed.connect(self._refresh)
        self._store.stepped.connect(self._refresh_sliders)
        session.runner.fitted.connect(self._pacer.ask)
        self._refresh()

    @property
    def _model(self) -> Model:
        return self._store.document.model

    @property
    def _size(self) -> int:
        return len(self._store.document.points)

    def _choose_task(self, key: str) -> None:
        self._store.revise("Change Task", model=for_task(self._model, cast(Task, key), self._size))

    def _choose_method(self, name: str) -> None:
        document = replace(self._store.document, model=switched(self._model, name, self._size))
        self._store.edit("Change Method", sliders.with_tube_to_scale(document))

    def _choose_kernel(self, name: str) -> None:
        self._store.revise("Change Kernel", model=replace(self._model, kernel=name))

    def _follow_document(self) -> None:
        """A slider in the hand is shown at once. Moving points only change the sliders' ranges."""
        if self._model is self._shown_model:
            self._pacer.ask()
        else:
            self._pacer.draw_now()

    def _refresh(self) -> None:
        model = self._shown_model = self._model  # a slider's step must not rearrange the panel
        shown = (
            replace(model, strength=1.0, params={}),
            model.value(FEATURES) > 1,
            _has_weights(self._store.document),
            _is_softmax(self._store.document),
            self._store.theme,
            self._store.notation,
        )
        if shown != self._shown:
            self._shown = shown
            self._arrange(self._store.document)
        self._judging.setVisible(self._store.document.provenance is None)  # else the error is known
        self._refresh_sliders()

    def _arrange(self, document: Document) -> None:
        model = document.model
        method = METHODS[model.method]
        kernels = [each for each in KERNELS.values() if method.takes_kernels or each.explicit]
        kernel = KERNELS[model.kernel] if KERNELS[model.kernel] in kernels else kernels[0]
        methods = (each for each in METHODS.values() if model.task in each.tasks)
        self.task.offer(TASKS, model.task)
        self.method.offer(((each.name, each.title, each.help) for each in methods), method.name)
        self.kernel.offer(((each.name, each.title, each.help) for each in kernels), kernel.name)
        self.kernel.setEnabled(method.takes_kernels)
        why = "An l1 penalty needs explicit features, so it takes no kernel. Raise D for curves."
        describe(self.method, "Method", method.help)
        describe(self.kernel, "Kernel", kernel.help if method.takes_kernels else why)
        has_features = kernel.explicit and model.value(FEATURES) > 1
        notation = self._store.notation
        form = method.formula(
            notation.parametrisation(method, model),
            weighted=_has_weights(document),
            terms=softmax.TERMS if _is_softmax(document) else None,
        )
        objective = rf"\min \; {notation.written(form)}"
        lines = objective, FEATURES_FORMULA if has_features else kernel.formula
        self.formula.show_lines(lines, self._store.theme.ink)
        used = parameters_of(model)
        for parameter, control in self.sliders.items():
            control.setVisible(parameter in used)
        self.offset.setChecked(model.offset)
        self.standardize.setChecked(model.standardize)

    def _refresh_sliders(self) -> None:
        for control in self.sliders.values():
            if not control.isHidden():
                control.refresh()
        self.gamma.refresh()
        self.strengths.refresh()


def _has_weights(document: Document) -> bool:
    model = document.model
    return document.points.is_weighted or bool(model.class_weights and uses_labels(model))


def _is_softmax(document: Document) -> bool:
    has_several = document.points.is_multiclass and uses_labels(document.model)
    return has_several and strategy_of(document.model) == SOFTMAX
