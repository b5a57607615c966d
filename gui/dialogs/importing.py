"""The dialog that asks which columns and classes of a table are the points."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from marginlab import files
from marginlab.document import Document, Scene
from marginlab.files import Choice, Remark, Table
from marginlab.files.classes import missing_words
from marginlab.files.dates import Order
from marginlab.files.numerals import Decimal
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.point_symbols import point_markers
from marginlab.gui.dialogs.file_options import AS_SHOWN, FileOptions
from marginlab.gui.dialogs.input_list import InputList
from marginlab.gui.figure.axis import scales_of
from marginlab.gui.figure.marks import Figure
from marginlab.gui.figure.plot import Plot
from marginlab.gui.formats import one_line
from marginlab.gui.panels.model import TASKS
from marginlab.gui.state.job_queue import Request
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, column, holder, label, row
from marginlab.import_jobs import Imported, ImportRequest, TableQuestion, likely, points_of, read
from marginlab.regions import MOST_CLASSES
from marginlab.solvers.model import Task
from marginlab.wording import counted
from marginlab.worker import Job

_PREVIEW = "preview"
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _MOST_CLASSES = 30, 100, 200
_MOST_REMARKS = 5
_THE_REST = ("", "All the others", "")
_ONE_INPUT = ("", "None: plot the label", "One input, with f as a curve over it")
_NO_WEIGHTS = ("", "None: all count alike", "")
_INPUTS = (
    ("plotted", "Those plotted", "The other columns of numbers are kept, to be chosen later"),
    ("all", "All columns of numbers", "The picture is then a slice of the fit"),
    ("ticked", "Those ticked below", ""),
)
_DECIMALS = (AS_SHOWN, (".", "Point: 1,234.5", ""), (",", "Comma: 1.234,5", ""))
_ORDERS = (
    AS_SHOWN,
    ("day-first", "Day first: 31/01/2024", ""),
    ("month-first", "Month first: 01/31/2024", ""),
)


class ImportDialog(QDialog):
    imported = Signal(object)  # an Imported

    def __init__(
        self, parent: QWidget, session: Session, request: ImportRequest, question: TableQuestion
    ) -> None:
        super().__init__(parent)
        self._session, self._trained, self._table = session, request.trained, question.table
        self._result: Imported | None = None
        self._fitted: tuple[int, ...] = ()  # the inputs in the last preview
        self._is_current = True  # the table is the one that the file options ask for
        kind = "Test Points from " if request.trained else ""
        self.setWindowTitle(f"Import {kind}{one_line(request.name)}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._form = QFormLayout(verticalSpacing=6, horizontalSpacing=14)
        self._form.addRow(label("Table", "heading"))
        source = request.source
        folder = str(source.parent) if isinstance(source, Path) else ""
        self.file = FileOptions(self._form, request, folder, self._read_again)
        heading = label("Points", "heading")
        heading.setContentsMargins(0, 10, 0, 0)
        self._form.addRow(heading)
        self._add_choosers()
        self.rows = _preview_table()
        self.plot = Plot(session.store.theme)
        self.plot.setAccessibleName("The points as chosen")
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.remarks, self.summary = label(wrap=True), label(wrap=True)
        self._notice = holder(row(self.remarks, margin=8), "toast")
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = buttons.button(standard.Ok)
        self.ok.setText("Import")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.imported.emit(self._result))
        self.finished.connect(lambda: session.io_queue.drop(_PREVIEW))
        shown = column(self.rows, self.plot, self._notice, spacing=10, grow=self.plot)
        middle = row(self._form, shown, spacing=16, grow=shown)
        bottom = row(self.summary, buttons, grow=self.summary)
        self.setLayout(column(middle, bottom, margin=14, spacing=10, grow=middle))
        self.resize(920, 600)
        self._show_table(question.table, question.guess)

    def _add_choosers(self) -> None:
        self.task = Chooser("Task", "What to predict", self._change_task)
        self.x_column = Chooser("x", "The column for the horizontal axis", self._preview)
        self.y_column = Chooser("y", "The column for the vertical axis", self._preview)
        self.label_column = Chooser("Label", "The column of the classes", self._change_label)
        self.inputs = Chooser("Inputs", "The columns that are fitted", self._change_inputs)
        self.input_list = InputList(self._preview)
        self.weights = Chooser("Weights", "A column that multiplies each loss", self._preview)
        self.classes = Chooser("Classes", "Keep them all, or make two of them", self._preview)
        self.positive = Chooser("Class +1", "The label that counts as +1", self._change_positive)
        self.negative = Chooser("Class −1", "The label that counts as −1", self._preview)
        self.decimal = Chooser("Decimal mark", "How to read 1,234 and 1.234", self._preview)
        self.dates = Chooser("Dates", "How to read 01/02/2024", self._preview)
        self.decimal.offer(_DECIMALS, "")
        self.dates.offer(_ORDERS, "")
        columns = self.x_column, self.y_column, self.inputs, self.label_column
        sides = self.classes, self.positive, self.negative
        for each in (self.task, *columns, *sides, self.weights, self.decimal, self.dates):
            each.setMinimumContentsLength(20)
            self._form.addRow(each.accessibleName(), each)
            if each is self.inputs:
                self._form.addRow("", self.input_list)

    def _read_again(self) -> None:
        self._is_current = False
        self._submit(Job(read, (self.file.request,), may_refuse=True), self._receive)

    def _receive(self, question: TableQuestion | Scene) -> None:
        if isinstance(question, Scene):
            self._refuse("The file has changed, and now holds a scene.")
        else:  # with the same columns, the choices made so far stand
            table, self._is_current = question.table, True
            same = (table.titles, table.sheet) == (self._table.titles, self._table.sheet)
            self._show_table(table, self._choice() if same else question.guess)

    def _show_table(self, table: Table, choice: Choice) -> None:
        self._table = table
        self.file.show(table)
        _fill(self.rows, table)
        self._show_remarks(table.remarks)
        self._show_choice(choice)

    def _show_choice(self, choice: Choice) -> None:
        self.task.offer(TASKS, choice.task or "classify")
        columns = [(str(index), title, "") for index, title in enumerate(self._table.titles)]
        self.x_column.offer(columns, str(choice.x))
        is_single = self.task.key == "classify" and choice.y is None and choice.inputs is not None
        single = [_ONE_INPUT] * (self.task.key == "classify")
        self.y_column.offer([*columns, *single], "" if is_single else str(choice.y))
        numeric = (each for each, c in zip(columns, self._table.columns, strict=True) if c.numeric)
        self.weights.offer([_NO_WEIGHTS, *numeric], str(choice.weights))
        is_plotted = choice.fitted == replace(choice, inputs=None).fitted
        key = "all" if choice.inputs == "all" else "plotted" if is_plotted else "ticked"
        self.inputs.offer(_INPUTS, key)
        self.input_list.offer(self._table, choice.fitted)
        labels = len(columns) - 1 if choice.label is None else choice.label
        self.label_column.offer(columns, str(labels))
        self._change_label(self.label_column.key, choice)

    def _change_task(self, task: str) -> None:
        self._show_choice(likely(self._table, cast(Task, task)))

    def _change_inputs(self, key: str) -> None:
        if key == "ticked":
            self.input_list.offer(self._table, self._fitted)
        self._preview()

    def _change_label(self, index: str, guess: Choice | None = None) -> None:
        classifies, table = self.task.key == "classify", self._table
        found = files.classes_in(table, int(index)) if classifies else {}
        self._classes = _entries(found)
        self._missing = _entries(missing_words(table, int(index))) if classifies else []
        guess = guess or Choice(positive=next(reversed(found), None), multiclass=True)
        kept = [("two", "Two: one against another or the rest", "")]
        if self._trained.points.is_multiclass if self._trained else 2 < len(found) <= MOST_CLASSES:
            kept.append(("all", f"All {len(found)}", ", ".join(islice(found, MOST_CLASSES))))
        self.classes.offer(kept, "all" if guess.multiclass or self._trained else "two")
        # In a test file the class that is +1 may be absent, or be all the others.
        rest = [_THE_REST] if guess.negative and not guess.positive else []
        self.positive.offer([*rest, *self._classes, *self._missing], guess.positive or "")
        self._change_positive(self.positive.key, guess.negative)

    def _change_positive(self, positive: str, negative: str | None = None) -> None:
        others = [each for each in self._classes if each[0] != positive]
        choices = others if len(others) == 1 else [_THE_REST, *others]
        choices += [each for each in self._missing if each[0] != positive]
        self.negative.offer(choices, negative or self.negative.key)
        self._preview()

    def _choice(self) -> Choice:
        classifies, keeps_all = self.task.key == "classify", self.classes.key == "all"
        x, y = int(self.x_column.key), _column_in(self.y_column)
        inputs: tuple[int, ...] | Literal["all"] | None = (x,) if y is None else None
        if self.inputs.key != "plotted":
            inputs = "all" if self.inputs.key == "all" else self.input_list.ticked
        return Choice(
            cast(Task, self.task.key),
            x,
            y,
            int(self.label_column.key) if classifies else None,
            None if keeps_all else self.positive.key or None,
            None if keeps_all else self.negative.key or None,
            cast(Decimal, self.decimal.key) or None,
            cast(Order, self.dates.key) or None,
            inputs,
            _column_in(self.weights),
            multiclass=keeps_all,
        )

    def _show_rows(self, choice: Choice) -> None:
        """Only those that bear on this table. Test points follow the training points' choices."""
        columns, trained = self._table.columns, self._trained
        classifies, has_spare = (
            choice.task == "classify",
            len(columns) > 2 + (choice.task == "classify"),
        )
        is_slice = trained is not None and trained.points.roles.is_slice(trained.model.task)
        used = (each for each in (choice.x, choice.y, *choice.fitted) if each is not None)
        shown = {
            self.task: not trained,
            self.x_column: not is_slice,
            self.y_column: not (is_slice and classifies),
            self.inputs: is_slice if trained else has_spare or self.inputs.key != "plotted",
            self.input_list: self.inputs.key == "ticked",
            self.label_column: classifies,
            self.classes: not trained and self.classes.count() > 1,
            self.positive: classifies and not choice.multiclass,
            self.negative: classifies and not choice.multiclass,
            self.weights: not trained and (has_spare or choice.y is None) and len(columns) > 2,
            self.dates: any(columns[each].dated for each in used),
        }
        for field, is_shown in shown.items():
            self._form.setRowVisible(field, is_shown)

    def _preview(self, _: str = "") -> None:
        table, choice = self._table, self._choice()
        self._show_rows(choice)
        self._fitted = choice.fitted
        if self._is_current:
            job = Job(points_of, (table, choice, self.file.request), may_refuse=True)
            self._submit(job, self._show)

    def _submit(self, job: Job, done: Callable[[Any], None]) -> None:
        self._result = None
        self.ok.setEnabled(False)
        request = Request(_PREVIEW, "Reading", job, done, self._refuse, patience=1)
        self._session.io_queue.drop(_PREVIEW)
        self._session.io_queue.submit(request)

    def _show(self, result: Imported) -> None:
        self._result, document = replace(result, remarks=()), result.document  # they are seen here
        self.ok.setEnabled(True)
        text = _summary(document)
        self._fitted = result.precedent.choice.fitted if result.precedent else self._fitted
        if skipped := document.skipped_rows:
            text += f" {counted(skipped, 'row')} with a missing value will be skipped."
        self.summary.setText(text)
        self._show_remarks(result.remarks)
        theme, box = self._session.store.theme, viewport.fitted(document)[0]
        marks = list(point_markers(document, document.points.plane, theme, labelled=True))
        self.plot.show_figure(Figure(marks, *scales_of(document), box), theme)

    def _show_remarks(self, remarks: tuple[Remark, ...]) -> None:
        self.remarks.setText("\n".join(each.text for each in remarks[:_MOST_REMARKS]))
        self._notice.setVisible(bool(remarks))

    def _refuse(self, reason: str) -> None:
        self.summary.setText("These choices give no points.")
        self._show_remarks(self._table.remarks)
        self.plot.show_figure(Figure(message=reason), self._session.store.theme)


def _column_in(chooser: Chooser) -> int | None:
    return int(chooser.key) if chooser.key else None


def _summary(document: Document) -> str:
    points = document.points
    text, inputs = counted(len(points), "point"), points.roles.inputs_for(document.model.task)
    if len(points.columns) <= 2:
        return f"{text}."
    return f"{text} with {len(points.columns)} columns, {len(inputs)} of them fitted."


def _entries(counts: dict[str, int]) -> list[tuple[str, str, str]]:
    first = islice(counts.items(), _MOST_CLASSES)
    return [(text, f"{text}  ({counted(rows, 'row')})", "") for text, rows in first]


def _preview_table() -> QTableWidget:
    widget = QTableWidget()
    widget.setTabKeyNavigation(False)
    widget.setWordWrap(False)
    widget.setAccessibleName("The first rows of the table")
    widget.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    widget.verticalHeader().setDefaultSectionSize(widget.fontMetrics().height() + 8)
    widget.horizontalHeader().setMinimumSectionSize(72)
    widget.setFixedHeight(190)
    return widget


def _fill(widget: QTableWidget, table: Table) -> None:
    """Each row is numbered as in the file, and so as in the remarks."""
    rows, titles = table.preview(_PREVIEW_ROWS), table.titles[:_PREVIEW_COLUMNS]
    widget.setRowCount(len(rows))
    widget.setColumnCount(len(titles))
    widget.setHorizontalHeaderLabels([one_line(title)[:40] for title in titles])
    widget.setVerticalHeaderLabels([str(line) for line in table.lines[: len(rows)]])
    for down, cells in enumerate(rows):
        for across, cell in enumerate(cells[:_PREVIEW_COLUMNS]):
            widget.setItem(down, across, QTableWidgetItem(one_line(cell)[:60]))
    widget.resizeColumnsToContents()
