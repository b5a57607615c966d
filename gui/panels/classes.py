"""The classes' names and weights, and the way to the points' own weights."""

from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from marginlab.gui.canvas.point_symbols import class_icon, listed_classes
from marginlab.gui.formats import tip
from marginlab.gui.panels import Panel
from marginlab.gui.state import classes
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import (
    Chooser,
    button,
    column,
    describe,
    holder,
    icon_button,
    label,
    row,
    titled,
)
from marginlab.gui.widgets.numbers import NumberField
from marginlab.regions import MOST_CLASSES
from marginlab.solvers.fit import METHODS, uses_labels
from marginlab.studies.edits import class_weights

_WEIGHTINGS = (
    ("none", "None: all count alike", "The fit may give up on a rare class"),
    ("balanced", "Balanced", "n/(c·n_c), so that each class weighs the same in all"),
    ("own", "A number for each", "Type them below"),
)
_HARD = "A hard margin allows no loss, so weights do not change it."


class ClassesPanel(Panel):
    asked = Signal(str)  # for the command of this name

    def __init__(self, session: Session) -> None:
        store = session.store
        super().__init__(session, store.changed, store.theme_changed)
        help = "A class's weight multiplies the loss of each of its points"
        self.weighting = Chooser("Class weights", help, self._choose_weighting)
        self.rows: list[_ClassRow] = []  # made as they are needed
        self._listed = column(spacing=3)
        self._of_classes = holder(
            column(titled("Weights", self.weighting), self._listed, spacing=5)
        )
        help = "The next click starts a new class. The next number key does this too"
        self.add = button("Add a class", help, lambda: self.asked.emit("Add Class"))
        help = "Drag a point up or down to change its own weight (H)"
        self.weigh = button("Weigh points", help, lambda: self.asked.emit("Weigh"))
        self.remark = label(_HARD, "faint", wrap=True)
        self.setLayout(column(self._of_classes, row(self.add, self.weigh, None), self.remark))

    def _choose_weighting(self, key: str) -> None:
        if key == "own":
            now = class_weights(self._store.document)
            _set_weights(self._session, tuple(float(f"{each:.3g}") for each in now))
        else:
            _set_weights(self._session, "balanced" if key == "balanced" else ())

    def _refresh(self) -> None:
        document = self._store.document
        points, model, stated = document.points, document.model, document.model.class_weights
        self._of_classes.setVisible(uses_labels(model))
        self.add.setVisible(uses_labels(model) and points.roles.up is not None)
        self.add.setEnabled(len(points.classes) < MOST_CLASSES)
        self.remark.setVisible(METHODS[model.method].hard)
        key = "balanced" if stated == "balanced" else "own" if stated else "none"
        self.weighting.offer(_WEIGHTINGS, key)
        labels = listed_classes(points)[:MOST_CLASSES]
        while len(self.rows) < len(labels):
            before = self.rows[-1].remove if self.rows else self.weighting
            self.rows.append(new := _ClassRow(self._session))
            self._listed.addWidget(new)
            for first, second in pairwise((before, new.name, new.weight, new.remove)):
                QWidget.setTabOrder(first, second)
        weights = class_weights(document)
        counts = np.bincount(points.labels, minlength=len(points.classes))
        for each, shown in zip(self.rows, labels, strict=False):
            each.show_class(shown, int(counts[shown]), weights[shown])
        for place, each in enumerate(self.rows):
            each.setVisible(place < len(labels))


class _ClassRow(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._store, self._label = session, session.store, 0
        self._shown: object = None
        self.symbol, self.name, self.count = label(), QLineEdit(), label(role="faint")
        self.name.setMinimumWidth(30)
        self.name.editingFinished.connect(self._rename)
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance("000 ×"))
        self.count.setToolTip(tip("The number of its points, times the weight of each"))
        self.weight = NumberField("Weight", "", self._set_weight)
        self.weight.refused.connect(session.notice)
        self.remove = icon_button("close", "Remove", self._remove)
        parts = self.symbol, self.name, self.count, self.weight, self.remove
        self.setLayout(row(*parts, spacing=4, grow=self.name))

    def show_class(self, label: int, count: int, weight: float) -> None:
        points, theme = self._store.document.points, self._store.theme
        self.count.setText(f"{count:,} ×")
        self.weight.show_value(weight)
        if self._shown != (shown := (label, points.classes, theme)):
            self._shown, self._label, title = shown, label, points.class_titles[label]
            self.symbol.setPixmap(class_icon(label, theme).pixmap(18, 18))
            self.name.setText(points.classes[label] or "")
            self.name.setCursorPosition(0)
            self.name.setPlaceholderText(title)
            describe(self.name, f"Name of class {title}", "Type a name for this class")
            describe(self.weight, f"Weight of class {title}", "It multiplies this class's losses")
            describe(self.remove, f"Remove class {title} and its points")
            self.remove.setVisible(points.is_multiclass)

    def _rename(self) -> None:
        document, typed = self._store.document, self.name.text()
        if self.name.isModified() and self._label < len(document.points.classes):
            self.name.setText(document.points.classes[self._label] or "")
            try:
                self._store.edit("Rename Class", classes.renamed(document, self._label, typed))
            except ValueError as refusal:
                self._session.notice.emit(str(refusal))

    def _set_weight(self, value: float) -> None:
        now = enumerate(class_weights(self._store.document))
        new = classes.weight(value)
        _set_weights(self._session, tuple(new if k == self._label else old for k, old in now))

    def _remove(self) -> None:
        self._store.edit("Remove Class", classes.without_class(self._store.document, self._label))


def _set_weights(session: Session, weights: tuple[float, ...] | Literal["balanced"]) -> None:
    model = replace(session.store.document.model, class_weights=weights)
    session.store.revise("Change Class Weights", model=model)
