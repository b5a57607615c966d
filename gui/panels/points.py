"""The points as a table, in which coordinates and labels can be typed."""

from functools import partial

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from marginlab.dataset import SIGNS, Dataset
from marginlab.files import dates
from marginlab.gui.formats import exact, number, one_line, parsed
from marginlab.gui.panels import Panel
from marginlab.gui.state import edits
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import button, column, describe, row

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_MOST_RANGES = 2000  # Qt takes seconds over a selection in more pieces


class PointsModel(QAbstractTableModel):
    """It shows a snapshot, which is renewed only while the table is in sight."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._store = session, session.store
        self._document = session.store.document
        self._titles: list[str] = []

    def refresh(self) -> None:
        document = self._store.document
        points = document.points
        classes = [points.label_column or "label"] if document.model.task == "classify" else []
        titles = [one_line(each) for each in (*document.axis_titles, *classes, "f", "α")]
        if titles != self._titles or len(document.points) != len(self._document.points):
            self.beginResetModel()
            self._document, self._titles = document, titles
            self.endResetModel()
        elif rows := len(document.points):
            # A fit that arrives must not renew the cell that is being typed in.
            first = len(titles) - 2 if points is self._document.points else 0
            self._document, last = document, self.index(rows - 1, len(titles) - 1)
            self.dataChanged.emit(self.index(0, first), last, [_Role.DisplayRole])

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._document.points)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role != _Role.DisplayRole:
            return None
        return self._titles[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self._is_input(index) else flags

    def data(self, index: Index, role: int = 0) -> object:
        if role == _Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (_Role.DisplayRole, _Role.EditRole) or not index.isValid():
            return None
        value = self._input(index) if self._is_input(index) else self._output(index)
        if value is None:
            return ""
        if index.column() in self._document.points.dated and (day := dates.written(value)):
            return day
        return exact(value) if role == _Role.EditRole else number(value)

    def setData(self, index: Index, text: object, role: int = 0) -> bool:
        if self._document is not self._store.document or not index.isValid():
            return False
        points, which = self._document.points, np.array([index.row()])
        try:
            if index.column() == 2:
                name, points = "Relabel Point", points.relabelled(which, self._label(str(text)))
            else:
                xy = points.values[which]
                day = dates.parse(str(text).strip()) if index.column() in points.dated else None
                xy[0, index.column()] = edits.coordinate(parsed(str(text)) if day is None else day)
                name, points = "Type Coordinate", points.moved(which, xy)
        except ValueError as error:
            self._session.notice.emit(str(error))
            return False
        self._store.revise(name, points=points)
        return True

    def _label(self, text: str) -> int:
        names, typed = self._document.points.classes, text.strip().replace("−", "-").casefold()
        for label, spellings in ((1, ("1", "+1", "+")), (0, ("-1", "-", "0"))):
            own = names[label]
            if typed in spellings or (own and typed == own.casefold()):
                return label
        raise ValueError(f"A label is +1, −1 or the name of a class, and “{text}” is none of them.")

    def _is_input(self, index: Index) -> bool:
        return index.column() < len(self._titles) - 2

    def _input(self, index: Index) -> float:
        points, place, across = self._document.points, index.row(), index.column()
        return float(SIGNS[points.labels[place]] if across == 2 else points.values[place, across])

    def _output(self, index: Index) -> float | None:
        analysis = self._session.runner.analysis
        if not analysis or len(analysis.solution.values) != len(self._document.points):
            return None
        fit = analysis.solution
        if index.column() == len(self._titles) - 2:
            return float(fit.values[index.row()])
        scale = self._store.notation.multiplier_scale(fit)
        return None if fit.alphas is None else scale * float(fit.alphas[index.row()])


class PointsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.store.changed, session.store.layout_changed)
        self._syncing = False
        self.model = PointsModel(session)
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setModel(self.model)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setCornerButtonEnabled(False)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            # With the table's own, each repaint would ask about every selected cell.
            header.setSelectionModel(QItemSelectionModel(self.model, header))
        describe(table, "Points", "Type to change a coordinate or a label")
        table.setToolTip("")
        table.selectionModel().selectionChanged.connect(self._push_selection)
        self.add = button("Add", "Add a point, and type its coordinates", self._add)
        delete = partial(edits.delete, self._store)
        self.remove = button("Delete", "Delete the selected points", delete)
        self.setLayout(column(table, row(self.add, self.remove, None), margin=8))
        self._store.selection_changed.connect(self._pull_selection)

    def _refresh(self) -> None:
        self._syncing = True
        self.model.refresh()
        self._syncing = False
        self._pull_selection()

    def _add(self) -> None:
        points = self._store.document.points
        middle = points.values.mean(axis=0) if len(points) else np.zeros(2)
        self._store.revise("Add Point", points=points.joined(Dataset.of(middle)))
        self.table.setFocus()
        self.table.setCurrentIndex(self.model.index(len(points), 0))
        self.table.edit(self.table.currentIndex())

    def _selected_rows(self) -> np.ndarray:
        ranges = self.table.selectionModel().selection()
        spans = (ranges.at(place) for place in range(ranges.count()))
        rows = [np.arange(span.top(), span.bottom() + 1) for span in spans]
        return np.unique(np.concatenate(rows)) if rows else np.empty(0, dtype=np.intp)

    def _push_selection(self) -> None:
        if not self._syncing:
            self._store.select(self._selected_rows())

    def _pull_selection(self) -> None:
        chosen = self._store.selection
        self.remove.setEnabled(len(chosen) > 0)
        if not self.isVisible() or np.array_equal(chosen, self._selected_rows()):
            return
        runs = np.split(chosen, np.flatnonzero(np.diff(chosen) > 1) + 1) if len(chosen) else []
        selection, last = QItemSelection(), self.model.columnCount() - 1
        for run in runs if len(runs) <= _MOST_RANGES else ():
            selection.select(self.model.index(int(run[0]), 0), self.model.index(int(run[-1]), last))
        self._syncing = True
        instead = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.table.selectionModel().select(selection, instead)
        self._syncing = False
        if len(chosen):
            self.table.scrollTo(self.model.index(int(chosen[0]), 0))
