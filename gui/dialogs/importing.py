"""The dialog that asks which columns and classes of a table are the points."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import cast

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
from marginlab.document import Document
from marginlab.files import Choice, Table
from marginlab.files.errors import counted
from marginlab.files.numerals import Decimal
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.context import point_markers
from marginlab.gui.figure.marks import Figure, Scale
from marginlab.gui.figure.plot import Plot
from marginlab.gui.formats import one_line
from marginlab.gui.panels.model import TASKS
from marginlab.gui.state.job_queue import Request
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, column, label, row
from marginlab.import_jobs import ImportRequest, TableQuestion, points_of
from marginlab.solvers.model import Task
from marginlab.worker import Job

_PREVIEW = "preview"
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _MOST_CLASSES = 30, 100, 200
_THE_REST = ("", "All the others", "")
_DECIMALS = (
    (".", "Point: 1,234 is a thousand and more", ""),
    (",", "Comma: 1,234 is one and more", ""),
)


class ImportDialog(QDialog):
    imported = Signal(object)  # the Document

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        request: ImportRequest,
        question: TableQuestion,
        reread: Callable[[ImportRequest], None],
    ) -> None:
        super().__init__(parent)
        self._session, self._request, self._table = session, request, question.table
        self.document: Document | None = None
        self.setWindowTitle(f"Import {one_line(request.name)}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def change_sheet(sheet: str) -> None:
            self.reject()
            reread(replace(request, sheet=sheet, ask=True))

        self.sheet = Chooser("Sheet", "The file holds several tables", change_sheet)
        self.task = Chooser("Task", "What to predict", self._change_task)
        self.x_column = Chooser("x", "The column for the horizontal axis", self._preview)
        self.y_column = Chooser("y", "The column for the vertical axis", self._preview)
        self.label_column = Chooser("Label", "The column of the classes", self._change_label)
        self.positive = Chooser("Class +1", "The label that counts as +1", self._change_positive)
        self.negative = Chooser("Class −1", "The label that counts as −1", self._preview)
        self.decimal = Chooser("Decimal mark", "The numbers can be read in two ways", self._preview)
        self._form = QFormLayout()
        choosers = self.sheet, self.task, self.x_column, self.y_column, self.label_column
        for chooser in (*choosers, self.positive, self.negative, self.decimal):
            chooser.setMinimumContentsLength(20)
            self._form.addRow(chooser.accessibleName(), chooser)
        self.plot = Plot(session.store.theme)
        self.plot.setAccessibleName("The points as chosen")
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.summary = label(wrap=True)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.ok = buttons.button(standard.Ok)
        self.ok.setText("Import")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.imported.emit(self.document))
        self.finished.connect(lambda: session.io_queue.drop(_PREVIEW))
        middle = row(self._form, self.plot, spacing=14, grow=self.plot)
        bottom, rows = row(self.summary, buttons, grow=self.summary), _rows_of(self._table)
        self.setLayout(column(rows, middle, bottom, margin=14, spacing=10, grow=middle))
        self.resize(820, 600)
        self._show_choice(question.guess)

    def _show_choice(self, choice: Choice) -> None:
        table = self._table
        self.sheet.offer(((name, name, "") for name in table.sheets), table.sheet or "")
        self.task.offer(TASKS, choice.task or "classify")
        self.decimal.offer(_DECIMALS, self.decimal.key)
        columns = [(str(index), title, "") for index, title in enumerate(table.titles)]
        self.x_column.offer(columns, str(choice.x))
        self.y_column.offer(columns, str(choice.y))
        labels = len(columns) - 1 if choice.label is None else choice.label
        self.label_column.offer(columns, str(labels))
        self._form.setRowVisible(self.sheet, bool(table.sheets))
        self._form.setRowVisible(self.task, self._request.trained is None)
        self._form.setRowVisible(self.decimal, self._is_ambiguous)
        for chooser in (self.label_column, self.positive, self.negative):
            self._form.setRowVisible(chooser, self.task.key == "classify")
        self._change_label(self.label_column.key, choice)

    @property
    def _is_ambiguous(self) -> bool:
        return any(each.numeric and each.decimal is None for each in self._table.columns)

    def _change_task(self, task: str) -> None:
        self._show_choice(files.guess(self._table, cast(Task, task)))

    def _change_label(self, index: str, guess: Choice | None = None) -> None:
        found = files.classes_in(self._table, int(index)) if self.task.key == "classify" else {}
        self._classes = [
            (text, f"{text}  ({counted(rows, 'row')})", "")
            for text, rows in islice(found.items(), _MOST_CLASSES)
        ]
        guess = guess or Choice(positive=next(reversed(found), None))
        # In a test file the class that is +1 may be absent, or be all the others.
        rest = [_THE_REST] if guess.negative and not guess.positive else []
        self.positive.offer([*rest, *self._classes], guess.positive or "")
        self._change_positive(self.positive.key, guess.negative)

    def _change_positive(self, positive: str, negative: str | None = None) -> None:
        others = [each for each in self._classes if each[0] != positive]
        choices = others if len(others) == 1 else [_THE_REST, *others]
        self.negative.offer(choices, negative or self.negative.key)
        self._preview()

    def _preview(self, _: str = "") -> None:
        classifies = self.task.key == "classify"
        choice = Choice(
            cast(Task, self.task.key),
            int(self.x_column.key),
            int(self.y_column.key),
            int(self.label_column.key) if classifies else None,
            self.positive.key or None,
            self.negative.key or None,
            cast(Decimal, self.decimal.key) if self._is_ambiguous else None,
        )
        self.document = None
        self.ok.setEnabled(False)
        job = Job(points_of, (self._table, choice, self._request.trained), may_refuse=True)
        request = Request(_PREVIEW, "Reading", job, self._show, self._refuse, patience=1)
        self._session.io_queue.submit(request)

    def _show(self, document: Document) -> None:
        self.document = document
        self.ok.setEnabled(True)
        text = counted(len(document.points), "point") + "."
        if skipped := document.skipped_rows:
            text += f" {counted(skipped, 'row')} with a missing value will be skipped."
        self.summary.setText(text)
        theme, names = self._session.store.theme, document.points.titles
        marks = list(point_markers(document, document.points.values, theme, labelled=True))
        axes = Scale(names[0]), Scale(names[1])
        self.plot.show_figure(Figure(marks, *axes, viewport.fitted(document)[0]), theme)

    def _refuse(self, reason: str) -> None:
        self.summary.setText("These choices give no points.")
        self.plot.show_figure(Figure(message=reason), self._session.store.theme)


def _rows_of(table: Table) -> QTableWidget:
    rows, titles = table.preview(_PREVIEW_ROWS), table.titles[:_PREVIEW_COLUMNS]
    widget = QTableWidget(len(rows), len(titles))
    widget.setTabKeyNavigation(False)
    widget.setWordWrap(False)
    widget.setAccessibleName("The first rows of the table")
    widget.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    widget.setHorizontalHeaderLabels([one_line(title)[:40] for title in titles])
    widget.verticalHeader().setDefaultSectionSize(widget.fontMetrics().height() + 8)
    for down, cells in enumerate(rows):
        for across, cell in enumerate(cells[:_PREVIEW_COLUMNS]):
            widget.setItem(down, across, QTableWidgetItem(one_line(cell)[:60]))
    widget.resizeColumnsToContents()
    widget.setFixedHeight(190)
    return widget
