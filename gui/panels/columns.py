"""Which columns of the table are plotted and fitted, and where a slice cuts the others."""

import math
from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QRadioButton, QSizePolicy, QWidget

from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.gui.canvas.slicing import held_columns, written
from marginlab.gui.figure.axis import round_step
from marginlab.gui.formats import menu_text, one_line
from marginlab.gui.panels import Panel
from marginlab.gui.state import edits, roles
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, column, describe, holder, label, link, row, titled
from marginlab.gui.widgets.events import Listener
from marginlab.gui.widgets.numbers import NumberField, StepSlider
from marginlab.solvers.arrays import Floats

PAGE = 16  # columns that are listed at a time
_STOPS = 200  # of a slider, at most


def has_choice(points: Dataset) -> bool:
    """Whether there is more to the table than the picture shows."""
    return len(points.columns) > len(points.roles.plotted) or (
        len(points.columns) == 2 and (points.roles.across != 0 or points.roles.inputs is not None)
    )


def stops(values: Floats) -> list[float]:
    """Round places that cover the values. They are whole if the values are."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (-1.0, 1.0)
    step = round_step(max((high - low) / _STOPS, abs(high) * 1e-12, 1e-300))
    if len(values) and (values == values.round()).all():
        step = max(step, 1.0)
    counts = range(math.floor(low / step), math.ceil(high / step) + 1)
    return [float(f"{count * step:.15g}") for count in counts]


class _Name(QCheckBox):
    """A long name is cut short, so that it never widens the panel."""

    def __init__(self) -> None:
        super().__init__()
        self._name = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_name(self, name: str) -> None:
        self._name, room = name, self.width() - 2 * self.fontMetrics().height()
        short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room)
        self.setText(menu_text(short))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_name(self._name)


class _Radio(QRadioButton):
    """It has no words, and the panel keeps one of each axis checked."""

    def __init__(self) -> None:
        super().__init__()
        self.setAutoExclusive(False)

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)


def _axis_cell(part: QWidget) -> QWidget:
    """Under the heading Across or Up."""
    cell = holder(row(None, part, None, spacing=0))

    def fit_heading(_: object = None) -> None:
        cell.setFixedWidth(cell.fontMetrics().horizontalAdvance("Across") + 4)

    Listener(cell, QEvent.Type.FontChange, fit_heading)
    fit_heading()
    return cell


class ColumnRow(QWidget):
    """One column: whether it is fitted, and which axis it is on.

    Where a slice cuts it is in `cutting`, which is listed apart so that no row moves at a tick.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._store, self.index = session.store, 0
        self.fitted = _Name()
        self.across, self.up = _Radio(), _Radio()
        self.slider, self.field, self._date = (
            StepSlider(""),
            NumberField("", "", self._cut),
            label(),
        )
        self._title = label(wrap=True)
        controls = row(self.slider, self.field, self._date, grow=self.slider)
        self.cutting = holder(column(self._title, controls, spacing=0))
        cells = _axis_cell(self.across), _axis_cell(self.up)
        self.setLayout(row(self.fitted, *cells, spacing=0, grow=self.fitted))
        self.slider.moved_to.connect(self._cut)
        self.field.refused.connect(session.notice)

    def show_column(self, index: int, document: Document) -> None:
        points, task, name = document.points, document.model.task, document.column_titles[index]
        now, self.index = points.roles, index
        is_target = task == "regress" and index == now.up
        self.fitted.show_name(name + " (target)" * is_target)
        self.fitted.setChecked(index in now.inputs_for(task))
        self.fitted.setEnabled(not is_target)
        self.across.setChecked(index == now.across)
        self.up.setChecked(index == now.up)
        self._title.setText(one_line(name))
        self.field.setVisible(index not in points.dated)
        self._date.setVisible(index in points.dated)
        upwards = f"Predict {name}" if task == "regress" else f"Plot {name} upwards"
        describe(self.fitted, f"Fit {name}", f"Whether {name} is an input of the fit")
        describe(self.across, f"Plot {name} across")
        describe(self.up, upwards)
        describe(self.slider, f"{name} slider", f"Where the picture cuts {name}")
        describe(self.field, f"{name} value", f"Where the picture cuts {name}")

    def show_cut(self, points: Dataset, value: float) -> None:
        if not self.cutting.isHidden():
            self.slider.show_value(value, stops(points.values[:, self.index]))
            self.field.show_value(value)
            self._date.setText(written(points, self.index, value))

    def _cut(self, value: float) -> None:
        cuts = {**self._store.layout.cuts, self.index: edits.coordinate(value)}
        self._store.set_layout(cuts=cuts)


class ColumnsPanel(Panel):
    """Its rows are made when they are first needed, and then serve any table."""

    def __init__(self, session: Session) -> None:
        store = session.store
        super().__init__(session, store.changed, store.layout_changed, store.selection_changed)
        self._shown: object = None
        self._first = 0  # the column at the top of the page
        self.rows: list[ColumnRow] = []
        self.inputs = Chooser("Fit", "Which columns are the inputs of the fit", self._choose_inputs)
        self.page = Chooser("Columns listed", "Which of the columns are listed", self._turn_to)
        self.label_up, self._label_name = _Radio(), _Name()
        self._label_name.setStyleSheet(
            "::indicator { border: none; background: none; image: none }"
        )
        self._label_name.setEnabled(False)
        self._label_name.setAccessibleName("The label")
        describe(self.label_up, "Plot the label upwards", "Show f as a curve over one input")
        self.label_up.clicked.connect(partial(self._plot, None, upwards=True))
        self._label_row = holder(
            row(self._label_name, _axis_cell(self.label_up), spacing=0, grow=self._label_name)
        )
        self.at_medians = link("Medians", "Cut each of the other inputs at its median")
        self.at_point = link(
            "Selected point", "Cut the other inputs at the selected point's values"
        )
        self.at_medians.clicked.connect(lambda: store.set_layout(cuts={}))
        self.at_point.clicked.connect(self._cut_at_selection)
        self._cuts = column(row(label("Slice at"), self.at_medians, self.at_point, None), spacing=4)
        self._slicing = holder(self._cuts)
        self.standardise = link("Standardise", "Or distances will mostly measure one of the inputs")
        self.standardise.clicked.connect(lambda: edits.standardise(store, True))
        self._unequal = holder(row(label("The scales differ.", "bad"), self.standardise, None))
        captions = (_axis_cell(label(each, "faint")) for each in ("Across", "Up"))
        heading = row(label("Input", "faint"), None, *captions, spacing=0)
        self._list = column(spacing=4)
        listing = column(heading, self._list, self._label_row, spacing=4)
        top = titled("Fit", self.inputs, 52)
        self.setLayout(column(top, self.page, listing, self._unequal, self._slicing, spacing=5))

    def _refresh(self) -> None:
        document, cuts = self._store.document, self._store.layout.cuts
        points = document.points
        if self._first >= len(points.columns):
            self._first = 0
        names = document.column_titles, points.label_column, points.dated
        if (shown := (names, points.roles, document.model.task, self._first)) != self._shown:
            self._shown = shown
            self._arrange(document)
        if not self._store.gesture:  # the controls hold still during a drag
            self._unequal.setVisible(edits.needs_standardising(document))
        if not self._slicing.isHidden():
            place = points.typical_row(cuts)
            for each in self.rows[: len(place) - self._first]:
                each.show_cut(points, float(place[each.index]))
            self.at_medians.setEnabled(bool(cuts))
            self.at_point.setEnabled(len(self._store.selection) == 1)

    def _arrange(self, document: Document) -> None:
        points, task, count = document.points, document.model.task, len(document.points.columns)
        listed = range(self._first, min(self._first + PAGE, count))
        while len(self.rows) < len(listed):
            self._add_row()
        for each, index in zip(self.rows, listed, strict=False):
            each.show_column(index, document)
        held = held_columns(document)
        for place, each in enumerate(self.rows):
            each.setVisible(place < len(listed))
            each.cutting.setVisible(place < len(listed) and each.index in held)
        pages = ((k, min(k + PAGE, count)) for k in range(0, count, PAGE))
        titles = ((str(k), f"Columns {k + 1} to {last} of {count}", "") for k, last in pages)
        self.page.offer(titles, str(self._first))
        self.page.setVisible(count > PAGE)
        self._label_name.show_name(f"{points.label_column or 'y'} (label)")
        self.label_up.setChecked(points.roles.up is None)
        self._label_row.setVisible(task == "classify" or points.roles.up is None)
        self._slicing.setVisible(bool(held))
        every = replace(points.roles, inputs=tuple(range(count))).inputs_for(task)
        used = points.roles.inputs_for(task)
        options = [
            ("plotted", "The inputs on screen", "The fit follows the columns that are plotted"),
            ("all", f"All {len(every)} inputs", "The picture is then a slice"),
            ("ticked", f"The {len(used)} ticked", "These stay, whichever columns are plotted"),
        ]
        chosen = "all" if len(used) == len(every) else "ticked"
        self.inputs.offer(options, "plotted" if points.roles.inputs is None else chosen)

    def _add_row(self) -> None:
        new = ColumnRow(self._session)
        new.fitted.clicked.connect(lambda: self._tick(new.index))
        new.across.clicked.connect(lambda: self._plot(new.index, upwards=False))
        new.up.clicked.connect(lambda: self._plot(new.index, upwards=True))
        self._list.addWidget(new)
        self._cuts.addWidget(new.cutting)
        above: QWidget = self.rows[-1].up if self.rows else self.page
        cut_above: QWidget = self.rows[-1].field if self.rows else self.at_point
        for order in (above, new.fitted, new.across, new.up), (cut_above, new.slider, new.field):
            for first, second in pairwise(order):
                self.setTabOrder(first, second)
        self.rows.append(new)

    def _plot(self, index: int | None, *, upwards: bool) -> None:
        roles.plot(self._store, index, upwards=upwards)
        self._show_anew()

    def _tick(self, index: int) -> None:
        document = self._store.document
        if inputs := {*document.points.roles.inputs_for(document.model.task)} ^ {index}:
            roles.fit(self._store, inputs)
        else:
            self._session.notice.emit("A fit needs an input. Tick another one first.")
        self._show_anew()

    def _choose_inputs(self, key: str) -> None:
        points, task = self._store.document.points, self._store.document.model.task
        sets = {"all": range(len(points.columns)), "ticked": points.roles.inputs_for(task)}
        roles.fit(self._store, sets.get(key))
        self._show_anew()

    def _turn_to(self, key: str) -> None:
        self._first = int(key)
        self._refresh()

    def _show_anew(self) -> None:
        """A click that changed nothing has still toggled its button."""
        self._shown = None
        self._refresh()

    def _cut_at_selection(self) -> None:
        document = self._store.document
        values = document.points.values[self._store.selection[0]]
        self._store.set_layout(cuts={k: float(values[k]) for k in held_columns(document)})
